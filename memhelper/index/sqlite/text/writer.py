"""Writes the FTS5 table, and keeps the postings that are derived from it in step."""

import sqlite3
from array import array
from bisect import bisect_left
from collections import defaultdict

from memhelper.index.sqlite.text.documents import Analyser, Document
from memhelper.model.entry import Entry

# Postings are stored by ranges of ids, so that an edit rewrites a bounded amount however large the store is.
BLOCK = 32_768
_MAX_PENDING = 500_000

_Changes = defaultdict[str, dict[int, int]]  # term, then entry id, then its new impact; 0 removes it


class TextWriter:
    """Collects one transaction's changes. Call `flush` after the last."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self._analyser = db, Analyser()
        self._pending: defaultdict[tuple[int, int], _Changes] = defaultdict(lambda: defaultdict(dict))
        self._size = 0

    def add(self, entries: list[tuple[int, Entry]]) -> None:
        """Many at once, because FTS5 writes a new segment whenever another statement comes between two inserts."""
        documents = [(entry_id, self._analyser.document(entry)) for entry_id, entry in entries]
        self._db.executemany(
            "INSERT INTO words (rowid, shelf, labels, body, targets, stops, marks) VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(entry_id, *document) for entry_id, document in documents],
        )
        for entry_id, document in documents:
            self._note(entry_id, document, document.impacts())

    def remove(self, entry_id: int) -> None:
        document = Document(*self._db.execute("SELECT * FROM words WHERE rowid = ?", (entry_id,)).fetchone())
        self._db.execute("DELETE FROM words WHERE rowid = ?", (entry_id,))
        self._note(entry_id, document, dict.fromkeys(document.impacts(), 0))

    def _note(self, entry_id: int, document: Document, impacts: dict[str, int]) -> None:
        changes = self._pending[int(document.shelf), entry_id // BLOCK]
        for term, impact in impacts.items():
            changes[term][entry_id] = impact
        self._size += len(impacts)
        if self._size > _MAX_PENDING:
            self.flush()

    def flush(self) -> None:
        for (shelf, block), changes in self._pending.items():
            for term in sorted(changes):
                self._write((shelf, term, block), changes[term])
        self._pending.clear()
        self._size = 0

    def _write(self, key: tuple[int, str, int], changes: dict[int, int]) -> None:
        run, where = self._db.execute, "WHERE shelf = ? AND term = ? AND block = ?"
        row, *old = run(f"SELECT rowid, ids, impacts FROM postings {where}", key).fetchone() or (None, b"", b"")
        ids, impacts = _changed(array("I", old[0]), bytearray(old[1]), changes)
        if not ids:
            run("DELETE FROM postings WHERE rowid = ?", (row,))
        elif row is None:
            run("INSERT INTO postings VALUES (?, ?, ?, ?, ?)", (*key, ids, impacts))
        elif [ids.tobytes(), impacts] != old:
            run("UPDATE postings SET ids = ?, impacts = ? WHERE rowid = ?", (ids, impacts, row))
        if growth := len(ids) - len(old[1]):
            grow = "ON CONFLICT DO UPDATE SET entries = entries + excluded.entries"
            run(f"INSERT INTO vocabulary VALUES (?, ?, ?) {grow}", (*key[:2], growth))
        if growth < 0:
            run("DELETE FROM vocabulary WHERE shelf = ? AND term = ? AND entries = 0", key[:2])


def _changed(ids: "array[int]", impacts: bytearray, changes: dict[int, int]) -> "tuple[array[int], bytearray]":
    """The postings with the changes made, still in the order of their ids."""
    order = sorted(changes)
    if (not ids or ids[-1] < order[0]) and all(changes.values()):
        return ids + array("I", order), impacts + bytes(map(changes.__getitem__, order))
    for entry_id in order:
        at = bisect_left(ids, entry_id)
        if at < len(ids) and ids[at] == entry_id:
            del ids[at], impacts[at]
        if changes[entry_id]:
            ids.insert(at, entry_id)
            impacts.insert(at, changes[entry_id])
    return ids, impacts
