"""Keeps and reads each corpus's vocabulary, and for each term an array of the rows that have it.

A posting holds the weight that FTS5 would work out for a term in a row, so a large search only has to add arrays up.
Postings also list the rows of each filter term, such as a tag or a date.
"""

import sqlite3
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memhelper.index.analysis.documents import LANGUAGE_PREFIX, Document
from memhelper.index.sql.values import as_json
from memhelper.index.sqlite import fts5

BLOCK = 32_768  # postings are stored by ranges of this many ids, so that an edit rewrites a bounded amount

_MAX_PENDING = 500_000
_MAX_CACHED = 2_000_000  # postings, or 10 MB
_TERM_OVERHEAD = 50  # a cached term takes about as much room as this many postings
_LAST_CHARACTER = "\U0010ffff"
_REMOVED = 0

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

_Changes = dict[int, int]  # a term's new impact in each row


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


class TextWriter:
    """Writes one transaction's rows to FTS5, and keeps the postings in step. Call `flush` after the last change."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        (last_id,) = db.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = 'entries'").fetchone()
        self._last_id: int = last_id or 0
        self._saved_id = self._last_id
        self._pending: dict[tuple[int, int], defaultdict[str, _Changes]] = {}  # by corpus and block, then by term
        self._pending_size = 0

    def new_id(self) -> int:
        """Return the id for a new row. Entries and all other rows share one sequence."""
        self._last_id += 1
        return self._last_id

    def add(self, documents: Sequence[tuple[int, Document]]) -> None:
        fts5.insert(self._db, documents)
        for row_id, document in documents:
            self._note(document.corpus, row_id, document.impacts())

    def remove(self, row_id: int) -> None:
        document = fts5.delete(self._db, row_id)
        self._note(document.corpus, row_id, dict.fromkeys(document.impacts(), _REMOVED))

    def flush(self) -> None:
        for (corpus, block), changes in self._pending.items():
            for term in sorted(changes):
                growth = self._write_block(corpus, term, block, changes[term])
                self._count(corpus, term, growth)
        self._pending.clear()
        self._pending_size = 0
        if self._last_id != self._saved_id:
            self._db.execute("DELETE FROM sqlite_sequence WHERE name = 'entries'")
            self._db.execute("INSERT INTO sqlite_sequence (name, seq) VALUES ('entries', ?)", (self._last_id,))
            self._saved_id = self._last_id

    def _note(self, corpus: int, row_id: int, impacts: dict[str, int]) -> None:
        changes = self._pending.setdefault((corpus, row_id // BLOCK), defaultdict(dict))
        for term, impact in impacts.items():
            changes[term][row_id] = impact
        self._pending_size += len(impacts)
        if self._pending_size > _MAX_PENDING:
            self.flush()

    def _write_block(self, corpus: int, term: str, block: int, changes: _Changes) -> int:
        """Apply the changes to one stored block, and return by how many rows it grew."""
        key = (corpus, term, block)
        where = "WHERE corpus = ? AND term = ? AND block = ?"
        stored = self._db.execute(f"SELECT ids, impacts FROM postings {where}", key).fetchone()
        old = Postings(*stored) if stored else NO_POSTINGS
        new = _changed(old, changes)
        if not new.ids:
            self._db.execute(f"DELETE FROM postings {where}", key)
        elif not stored:
            sql = "INSERT INTO postings (corpus, term, block, ids, impacts) VALUES (?, ?, ?, ?, ?)"
            self._db.execute(sql, (*key, *new))
        elif new != old:
            self._db.execute(f"UPDATE postings SET ids = ?, impacts = ? {where}", (*new, *key))
        return len(new.impacts) - len(old.impacts)

    def _count(self, corpus: int, term: str, growth: int) -> None:
        if growth:
            self._db.execute(
                "INSERT INTO vocabulary (corpus, term, row_count) VALUES (?, ?, ?)"
                " ON CONFLICT DO UPDATE SET row_count = row_count + excluded.row_count",
                (corpus, term, growth),
            )
        if growth < 0:
            self._db.execute("DELETE FROM vocabulary WHERE corpus = ? AND term = ? AND row_count = 0", (corpus, term))


def _changed(postings: Postings, changes: _Changes) -> Postings:
    """Return the postings with the changes made, still in the order of their ids."""
    ids = array("I", postings.ids)
    impacts = bytearray(postings.impacts)
    changed_ids = sorted(changes)
    only_appends = _REMOVED not in changes.values() and (not ids or ids[-1] < changed_ids[0])
    if only_appends:
        ids.extend(changed_ids)
        impacts.extend([changes[row_id] for row_id in changed_ids])
        return Postings(ids.tobytes(), bytes(impacts))
    for row_id in changed_ids:
        place = bisect_left(ids, row_id)
        if place < len(ids) and ids[place] == row_id:
            del ids[place]
            del impacts[place]
        if changes[row_id] != _REMOVED:
            ids.insert(place, row_id)
            impacts.insert(place, changes[row_id])
    return Postings(ids.tobytes(), bytes(impacts))
