"""Writes the rows of the text index, and keeps the postings in step."""

import sqlite3
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from memhelper.index.analysis.documents import Document
from memhelper.index.sql.postings import BLOCK, NO_POSTINGS, Postings
from memhelper.index.sqlite import fts5

_Changes = dict[int, int]  # a term's new impact in each row
_REMOVED = 0
_MAX_PENDING = 500_000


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
