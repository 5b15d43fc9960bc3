"""Makes the short list of a search by meaning from sign bits that are kept in memory."""

import numpy as np

from memhelper.database.connection import Numbers
from memhelper.database.sqlite import SqliteConnection
from memhelper.index.sql.postings import Postings
from memhelper.index.sql.vectors import VectorSearch

# The rows of a table of sign bits.
_NUMBER = 0
_ID = 1
_BITS = 2

_BY_NUMBER = """
SELECT meanings.id, vector FROM json_each(?) CROSS JOIN meanings ON meanings.number = value WHERE meanings.id NOT NULL
"""
_BY_ID = "SELECT meanings.id, vector FROM json_each(?) CROSS JOIN meanings ON meanings.id = value"


class SqliteVectorSearch(VectorSearch):
    def __init__(self, db: SqliteConnection) -> None:
        super().__init__(db)
        self._sqlite = db
        self._tables: dict[int, _SignTable] = {}  # by corpus

    def _short_list(
        self, edition: str, corpus: int, bits: bytes, filters: list[Postings], count: int, also: list[int]
    ) -> dict[int, bytes]:
        table = self._tables.get(corpus)
        if table is None or table.edition != edition:
            table = _SignTable(edition, corpus, len(bits) // 8)
            self._tables[corpus] = table
        table.catch_up(self._sqlite)

        numbers = table.closest(bits, filters, count)
        found = dict(self._db.execute(_BY_NUMBER, (Numbers(numbers),)))
        if len(numbers) - len(found) > count // 4:
            del self._tables[corpus]  # too many of its rows belong to entries that have changed since
        found.update(self._db.execute(_BY_ID, (Numbers(set(also).difference(found)),)))
        return found


class _SignTable:
    """One corpus's sign bits in memory, with a column for each vector. Columns are only ever added."""

    def __init__(self, edition: str, corpus: int, words_per_vector: int) -> None:
        self.edition = edition
        self._corpus = corpus
        self._size = 0
        self._columns = np.zeros((_BITS + words_per_vector, 0), np.uint64)

    def catch_up(self, db: SqliteConnection) -> None:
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
        distances = np.zeros(columns.shape[1], np.int64)
        for stored, asked in zip(columns[_BITS:], np.frombuffer(bits, np.uint64), strict=True):
            distances += np.bitwise_count(stored ^ asked)
        distances = distances * len(distances) - np.arange(len(distances))  # of two equals, the later one is taken
        places = np.argpartition(distances, count)[:count]
        return sorted(columns[_NUMBER].take(places).tolist())
