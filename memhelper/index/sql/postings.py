"""Reads each corpus's vocabulary, and for each term an array of the rows that have it.

A posting holds the weight that FTS5 would work out for a term in a row, so a large search only has to add arrays up.
Postings also list the rows of each filter term, such as a tag or a date.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from memhelper.database.connection import Connection, PerValue, Texts
from memhelper.index.analysis.documents import LANGUAGE_PREFIX

BLOCK = 32_768  # postings are stored by ranges of this many ids, so that an edit rewrites a bounded amount
LAST_CHARACTER = "\U0010ffff"

_MAX_CACHED = 2_000_000  # postings, or 10 MB
_TERM_OVERHEAD = 50  # a cached term takes about as much room as this many postings
_MAX_PER_PREFIX = 500  # terms

COUNTS = PerValue("SELECT term, row_count FROM json_each(?1) CROSS JOIN vocabulary ON corpus = ?2 AND term = value")
COUNTS_BY_PREFIX = PerValue(f"""
SELECT term, row_count FROM json_each(?1) CROSS JOIN vocabulary ON corpus = ?2 AND term >= value AND term < coalesce(
    (
        SELECT term FROM vocabulary WHERE corpus = ?2 AND term >= value AND term < value || '{LAST_CHARACTER}'
        ORDER BY term LIMIT 1 OFFSET {_MAX_PER_PREFIX}
    ),
    value || '{LAST_CHARACTER}'
)
""")
LANGUAGES = f"""
SELECT term, row_count FROM vocabulary
WHERE corpus = ?1 AND term > '{LANGUAGE_PREFIX}' AND term < '{LANGUAGE_PREFIX}{LAST_CHARACTER}' ORDER BY term
"""
SHAPED_LIKE = """
SELECT term, row_count FROM vocabulary INDEXED BY vocabulary_by_shape
WHERE corpus = ?1 AND substr(term, 1, 4) = substr(?2, 1, 4) AND length(term) BETWEEN length(?2) - 1 AND length(?2) + 1
AND (substr(term, 1, length(?3)) = ?3 OR substr(term, length(term) - length(?4) + 1) = ?4)
AND NOT EXISTS (SELECT 1 FROM vocabulary WHERE corpus = ?1 AND term = ?2)
"""
POSTINGS = PerValue(
    "SELECT term, block, ids, impacts FROM json_each(?1) CROSS JOIN postings ON corpus = ?2 AND term = value"
)


class Postings(NamedTuple):
    """The rows that have a term."""

    ids: bytes  # 32 bits each, in rising order
    impacts: bytes  # 8 bits each

    @property
    def row_ids(self) -> Sequence[int]:
        return memoryview(self.ids).cast("I")

    def by_row(self) -> dict[int, int]:
        """Return each row's impact."""
        return dict(zip(self.row_ids, self.impacts, strict=True))

    def has(self, row_id: int) -> bool:
        ids = self.row_ids
        place = bisect_left(ids, row_id)
        return place < len(ids) and ids[place] == row_id


NO_POSTINGS = Postings(b"", b"")


class ScopePostings:
    """Reads one corpus's vocabulary and postings. It caches them, so it holds for one state of the index."""

    def __init__(self, db: Connection, corpus: int) -> None:
        self._db = db
        self.corpus = corpus
        self._cached: dict[str, Postings] = {}
        self._cached_size = 0
        rows_by_language = dict(db.execute(LANGUAGES, (corpus,)))
        self.languages = tuple(term.removeprefix(LANGUAGE_PREFIX) for term in rows_by_language)
        self.size = sum(rows_by_language.values())

    def counts(self, terms: Iterable[str], prefixes: Iterable[str] = ()) -> dict[str, int]:
        """Count the rows that have each of these terms, and each term that starts with one of the prefixes."""
        counts: dict[str, int] = {}
        for sql, listed in ((COUNTS, Texts(terms)), (COUNTS_BY_PREFIX, Texts(prefixes))):
            if self.size and listed.values:
                counts.update(self._db.execute(sql, (listed, self.corpus)))
        return counts

    def shaped_like(self, term: str) -> dict[str, int]:
        """Count the rows of each term that has the same language and first letter, and may be one typo away.

        A term that some row has is no typo, so it has none.
        """
        return dict(self._db.execute(SHAPED_LIKE, shape_of(self.corpus, term)))

    def postings(self, terms: Sequence[str]) -> list[Postings]:
        """Return each term's postings, in the same order."""
        if not terms or not self.size:
            return [NO_POSTINGS] * len(terms)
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
        rows = self._db.execute(POSTINGS, (Texts(terms), self.corpus))
        for term, _, ids, impacts in sorted(rows, key=itemgetter(1)):
            id_blocks[term].append(ids)
            impact_blocks[term].append(impacts)
            self._cached_size += len(impacts)
        self._cached_size += _TERM_OVERHEAD * len(terms)
        return {term: Postings(b"".join(id_blocks[term]), b"".join(impact_blocks[term])) for term in terms}


def shape_of(corpus: int, term: str) -> tuple[int, str, str, str]:
    """Return the values for SHAPED_LIKE. One typo leaves either the start or the end of the stem as it was."""
    middle = (len("en:") + len(term)) // 2
    return corpus, term, term[:middle], term[middle + 1 :]
