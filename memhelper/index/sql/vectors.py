"""Finds the rows that are nearest in meaning: sign bits give a short list, and whole vectors rank it."""

import json
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from memhelper.config import Config
from memhelper.database.connection import Connection, PerValue
from memhelper.errors import MemhelperError
from memhelper.index.embeddings import ModelFiles, Vector, load_embedder, model_name, near_rows, signs, unit
from memhelper.index.retriever import NearRow, QuestionVector
from memhelper.index.sql.postings import Postings
from memhelper.index.sql.retriever import EMBEDDING_SETUP, SETUP_KEY

VECTORS = PerValue("SELECT meanings.id, vector FROM json_each(?1) CROSS JOIN meanings ON meanings.id = value")


class EmbeddingSetup(NamedTuple):
    """What the worker embeds with."""

    model: str
    files: ModelFiles
    edition: str  # new whenever the vectors start again


def read_setup(db: Connection) -> EmbeddingSetup | None:
    row = db.execute(EMBEDDING_SETUP, (SETUP_KEY,)).fetchone()
    if row is None:
        return None
    model, files, edition = json.loads(row[0])
    return EmbeddingSetup(model, ModelFiles(*files), edition)


class _QuestionEmbedder:
    """Embeds questions with the worker's model, and says once why it cannot."""

    def __init__(self, config: Config, setup: EmbeddingSetup | None) -> None:
        self.setup = setup
        self._config = config
        self._last_warning = ""

    def embed(self, text: str) -> QuestionVector | None:
        if self.setup is None or self.setup.model != model_name(self._config):
            self._warn("the worker has not embedded the entries yet. 'memhelper sync' does.")
            return None
        try:
            embedder = load_embedder(self.setup.files)
        except MemhelperError as error:
            self._warn(str(error))
            return None
        least_cosine = embedder.least_cosine(self.setup.model, text)
        return QuestionVector(embedder.embed(text).tobytes(), least_cosine, self.setup.edition)

    def _warn(self, reason: str) -> None:
        if reason != self._last_warning:
            self._config.log.warning(f"Searching by words alone: {reason}")
        self._last_warning = reason


class VectorSearch(ABC):
    """Searches the stored vectors through one connection."""

    def __init__(self, db: Connection, config: Config) -> None:
        self._db = db
        self._config = config
        self._embedder = _QuestionEmbedder(config, None)

    @abstractmethod
    def _short_list(
        self, edition: str, corpus: int, bits: bytes, filters: list[Postings], count: int, also: list[int]
    ) -> dict[int, bytes]:
        """Return the vectors of the `count` rows nearest by their signs that pass the filters, and `also`."""

    def question_embedder(self) -> _QuestionEmbedder:
        setup = read_setup(self._db)
        if setup != self._embedder.setup:
            self._embedder = _QuestionEmbedder(self._config, setup)
        return self._embedder

    def nearest(
        self, corpus: int, question: QuestionVector, filters: list[Postings], count: int, also: list[int]
    ) -> list[NearRow]:
        """Return about `count` rows that pass the filters and are nearest, and `also` these."""
        setup = read_setup(self._db)
        if setup is None or setup.edition != question.edition:
            return []  # the worker has changed the model since the question was embedded
        asked: Vector = np.frombuffer(question.values, np.float32)
        found = self._short_list(setup.edition, corpus, signs(asked), filters, count, also)
        if not found:
            return []
        ids = sorted(found)
        stored = np.frombuffer(b"".join([found[row_id] for row_id in ids]), np.int8).reshape(len(ids), -1)
        return near_rows(ids, unit(stored.astype(np.float32)), asked, question.least_cosine)
