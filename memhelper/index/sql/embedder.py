"""Embeds questions with the model that the worker used. It imports the model's libraries only when it needs them."""

import json
import math
import os
import threading
import time
from typing import TYPE_CHECKING, NamedTuple

from memhelper.config import Config
from memhelper.database.connection import Connection
from memhelper.errors import ConfigError, MemhelperError
from memhelper.index.retriever import QuestionVector

if TYPE_CHECKING:
    from memhelper.index.embeddings import ModelFiles

SETUP = "SELECT value FROM meta WHERE key = ?1"
SETUP_KEY = "semantic"

_RETRY_SECONDS = 60  # after this host could not get the model
_NOT_EMBEDDED = "the worker has not embedded the entries yet. 'memhelper sync' does."


class EmbeddingSetup(NamedTuple):
    """What the worker embeds with."""

    model: str
    files: "ModelFiles"  # on the worker's host
    edition: str  # new whenever the vectors start again
    checksum: str  # of the files


def read_setup(db: Connection) -> EmbeddingSetup | None:
    from memhelper.index.embeddings import ModelFiles

    row = db.execute(SETUP, (SETUP_KEY,)).fetchone()
    if row is None:
        return None
    model, files, edition, checksum = json.loads(row[0])
    return EmbeddingSetup(model, ModelFiles(*files), edition, checksum)


class Embedders:
    """Keeps one reader's embedder for as long as the worker's setup stays the same."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._latest = _QuestionEmbedder(config, None)

    def for_index(self, db: Connection) -> "_QuestionEmbedder":
        setup = read_setup(db)
        embedder = self._latest
        if setup != embedder.setup:
            embedder = _QuestionEmbedder(self._config, setup)
            self._latest = embedder
        return embedder


class _QuestionEmbedder:
    """A `QuestionEmbedder` that says once why it cannot embed. It is safe across threads."""

    def __init__(self, config: Config, setup: EmbeddingSetup | None) -> None:
        self.setup = setup
        self._config = config
        self._last_warning = ""
        self._lock = threading.Lock()
        self._own_files: ModelFiles | None = None
        self._failed_at = -math.inf

    def embed(self, text: str) -> QuestionVector | None:
        from memhelper.index.embeddings import load_embedder

        if self.setup is None:
            self._warn(_NOT_EMBEDDED)
            return None
        try:
            embedder = load_embedder(self._files(self.setup))
        except MemhelperError as error:
            self._warn(str(error))
            return None
        least_cosine = embedder.least_cosine(self.setup.model, text)
        return QuestionVector(embedder.embed(text).tobytes(), least_cosine, self.setup.edition)

    def _files(self, setup: EmbeddingSetup) -> "ModelFiles":
        from memhelper.index.embeddings import model_name

        if not self._config.database:  # so the worker is on this host
            if setup.model != model_name(self._config):
                raise ConfigError(_NOT_EMBEDDED)
            return setup.files
        with self._lock:
            if self._own_files is None:
                if time.monotonic() < self._failed_at + _RETRY_SECONDS:
                    raise ConfigError(self._last_warning)
                self._own_files = self._find_own_files(setup)
            return self._own_files

    def _find_own_files(self, setup: EmbeddingSetup) -> "ModelFiles":
        """Return this host's copy of the worker's model. It may have another path or name."""
        from memhelper.index.embeddings import checksum_of, fetch_model, model_name

        name = model_name(self._config)
        try:
            is_at_same_place = name == setup.model and all(map(os.path.isfile, setup.files))
            files = setup.files if is_at_same_place else fetch_model(self._config)
            if checksum_of(files) != setup.checksum:
                raise ConfigError(
                    f"this host's model '{name}' is not the worker's '{setup.model}'. Give 'semantic' the same files."
                )
        except MemhelperError as error:
            self._failed_at = time.monotonic()
            self._warn(str(error))
            raise
        return files

    def _warn(self, reason: str) -> None:
        if reason != self._last_warning:
            self._config.log.warning(f"Searching by words alone: {reason}")
        self._last_warning = reason
