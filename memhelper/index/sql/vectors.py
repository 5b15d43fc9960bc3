"""Finds the rows that are nearest in meaning: sign bits give a short list, and whole vectors rank it."""

import json
import sqlite3
from typing import NamedTuple

import numpy as np

from memhelper.config import Config
from memhelper.errors import MemhelperError
from memhelper.index.embeddings import ModelFiles, Vector, load_embedder, model_name, near_rows, signs, unit
from memhelper.index.retriever import NearRow, QuestionVector
from memhelper.index.sql.postings import Postings
from memhelper.index.sql.values import as_json

# The rows of a table of sign bits.
_NUMBER = 0
_ID = 1
_BITS = 2

_BY_NUMBER = """
SELECT meanings.id, vector FROM json_each(?) CROSS JOIN meanings ON meanings.number = value WHERE meanings.id NOT NULL
"""
_BY_ID = "SELECT meanings.id, vector FROM json_each(?) CROSS JOIN meanings ON meanings.id = value"


class EmbeddingSetup(NamedTuple):
    """What the worker embeds with."""

    model: str
    files: ModelFiles
    edition: str  # new whenever the vectors start again


def read_setup(db: sqlite3.Connection) -> EmbeddingSetup | None:
    row = db.execute("SELECT value FROM meta WHERE key = 'semantic'").fetchone()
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


class VectorSearch:
    """Searches the stored vectors through one connection."""

    def __init__(self, db: sqlite3.Connection, config: Config) -> None:
        self._db = db
        self._config = config
        self._embedder = _QuestionEmbedder(config, None)
        self._tables: dict[int, _SignTable] = {}  # by corpus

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
        bits = signs(asked)
        table = self._tables.get(corpus)
        if table is None or table.edition != setup.edition:
            table = _SignTable(setup.edition, corpus, len(bits) // 8)
            self._tables[corpus] = table
        table.catch_up(self._db)

        numbers = table.closest(bits, filters, count)
        found = dict(self._db.execute(_BY_NUMBER, (as_json(numbers),)))
        if len(numbers) - len(found) > count // 4:
            del self._tables[corpus]  # too many of its rows belong to entries that have changed since
        found.update(self._db.execute(_BY_ID, (as_json(set(also).difference(found)),)))
        if not found:
            return []
        stored = np.frombuffer(b"".join(found.values()), np.int8).reshape(len(found), -1)
        return near_rows(list(found), unit(stored.astype(np.float32)), asked, question.least_cosine)


class _SignTable:
    """One corpus's sign bits in memory, with a column for each vector. Columns are only ever added."""

    def __init__(self, edition: str, corpus: int, words_per_vector: int) -> None:
        self.edition = edition
        self._corpus = corpus
        self._size = 0
        self._columns = np.zeros((_BITS + words_per_vector, 0), np.uint64)

    def catch_up(self, db: sqlite3.Connection) -> None:
        """Add the vectors that were stored since the last call."""
        last = int(self._columns[_NUMBER, self._size - 1]) if self._size else 0
        sql = "SELECT number, id, signs FROM meanings WHERE corpus = ? AND number > ? AND id NOT NULL ORDER BY number"
        cursor = db.execute(sql, (self._corpus, last))
        while rows := cursor.fetchmany(10_000):
            numbers, ids, bits = zip(*rows, strict=True)
            start = self._size
            end = start + len(rows)
            if end > self._columns.shape[1]:
                self._columns = np.pad(self._columns[:, :start], ((0, 0), (0, len(rows) + end // 2)))
            self._columns[_NUMBER, start:end] = numbers
            self._columns[_ID, start:end] = ids
            self._columns[_BITS:, start:end] = np.frombuffer(b"".join(bits), np.uint64).reshape(len(rows), -1).T
            self._size = end

    def closest(self, bits: bytes, filters: list[Postings], count: int) -> list[int]:
        """Return the numbers of the vectors that pass the filters and differ from these bits in the fewest places."""
        columns = self._columns[:, : self._size]
        for postings in filters:
            columns = columns[:, np.isin(columns[_ID], np.frombuffer(postings.ids, np.uint32))]
        if columns.shape[1] <= count:
            return list(columns[_NUMBER].tolist())
        distances = np.zeros(columns.shape[1], np.int32)
        for stored, asked in zip(columns[_BITS:], np.frombuffer(bits, np.uint64), strict=True):
            distances += np.bitwise_count(stored ^ asked)
        places = np.argpartition(distances, count)[:count]
        return sorted(columns[_NUMBER].take(places).tolist())
