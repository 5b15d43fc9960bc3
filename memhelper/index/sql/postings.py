"""Reads each corpus's vocabulary, and for each term an array of the rows that have it.

A posting holds the weight that FTS5 would work out for a term in a row, so a large search only has to add arrays up.
Postings also list the rows of each filter term, such as a tag or a date.
"""

import sqlite3
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memhelper.index.analysis.documents import LANGUAGE_PREFIX
from memhelper.index.sql.values import as_json

BLOCK = 32_768  # postings are stored by ranges of this many ids, so that an edit rewrites a bounded amount

_MAX_CACHED = 2_000_000  # postings, or 10 MB
_TERM_OVERHEAD = 50  # a cached term takes about as much room as this many postings
_LAST_CHARACTER = "\U0010ffff"

_COUNTS = """
SELECT term, row_count FROM json_each(?2) CROSS JOIN vocabulary ON corpus = ?1 AND term = value
UNION ALL
SELECT * FROM (
    SELECT term, row_count FROM json_each(?3)
    CROSS JOIN vocabulary ON corpus = ?1 AND term >= value AND term < value || ?4
    LIMIT 2000
)
"""
_SHAPED_LIKE = """
SELECT term, row_count FROM vocabulary INDEXED BY vocabulary_by_shape
WHERE corpus = :corpus AND substr(term, 1, 4) = substr(:term, 1, 4)
AND length(term) BETWEEN :length - 1 AND :length + 1
AND (term GLOB :same_start OR term GLOB :same_end)
"""


class Postings(NamedTuple):
    """The rows that have a term."""

    ids: bytes  # 32 bits each, in rising order
    impacts: bytes  # 8 bits each

    @property
    def row_ids(self) -> Sequence[int]:
        return memoryview(self.ids).cast("I")

    def has(self, row_id: int) -> bool:
        ids = self.row_ids
        place = bisect_left(ids, row_id)
        return place < len(ids) and ids[place] == row_id


NO_POSTINGS = Postings(b"", b"")


class ScopePostings:
    """Reads one corpus's vocabulary and postings. It caches them, so it holds for one state of the index."""

    def __init__(self, db: sqlite3.Connection, corpus: int) -> None:
        self._db = db
        self._corpus = corpus
        self._cached: dict[str, Postings] = {}
        self._cached_size = 0
        rows_by_language = self.counts([], [LANGUAGE_PREFIX])
        self.languages = tuple(term.removeprefix(LANGUAGE_PREFIX) for term in rows_by_language)
        self.size = sum(rows_by_language.values())

    def counts(self, terms: Iterable[str], prefixes: Iterable[str] = ()) -> dict[str, int]:
        """Count the rows that have each of these terms, and each term that starts with one of the prefixes."""
        return dict(self._db.execute(_COUNTS, (self._corpus, as_json(terms), as_json(prefixes), _LAST_CHARACTER)))

    def shaped_like(self, term: str) -> dict[str, int]:
        """Count the rows of each term that has the same language and first letter, and may be one typo away."""
        # One typo leaves either the start or the end of the stem as it was.
        middle = (len("en:") + len(term)) // 2
        values = {
            "corpus": self._corpus,
            "term": term,
            "length": len(term),
            "same_start": f"{term[:middle]}*",
            "same_end": f"*{term[middle + 1 :]}",
        }
        return dict(self._db.execute(_SHAPED_LIKE, values))

    def postings(self, terms: Sequence[str]) -> list[Postings]:
        """Return each term's postings, in the same order."""
        if not terms:
            return []
        if self._cached_size > _MAX_CACHED:
            self._cached = {}
            self._cached_size = 0
        new = {term for term in terms if term not in self._cached}
        if new:
            self._cached |= self._read(new)
        return [self._cached[term] for term in terms]

    def _read(self, terms: set[str]) -> dict[str, Postings]:
        id_blocks: dict[str, list[bytes]] = {term: [] for term in terms}
        impact_blocks: dict[str, list[bytes]] = {term: [] for term in terms}
        # The table's index gives each term's blocks in order.
        sql = "SELECT term, ids, impacts FROM json_each(?2) CROSS JOIN postings ON corpus = ?1 AND term = value"
        for term, ids, impacts in self._db.execute(sql, (self._corpus, as_json(terms))):
            id_blocks[term].append(ids)
            impact_blocks[term].append(impacts)
            self._cached_size += len(impacts)
        self._cached_size += _TERM_OVERHEAD * len(terms)
        return {term: Postings(b"".join(id_blocks[term]), b"".join(impact_blocks[term])) for term in terms}
