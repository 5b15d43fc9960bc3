"""Keeps the passages of long entries as rows of their own."""

import sqlite3
from heapq import heappop, heappush

from memhelper.index.analysis.documents import Analyser, Document
from memhelper.index.analysis.passages import MAX_UNCUT, split_passages
from memhelper.index.sql.text_writer import TextWriter
from memhelper.model.entry import Entry


class PassageWriter:
    """Writes the passages of the entries that change in one transaction."""

    def __init__(self, db: sqlite3.Connection, text: TextWriter, analyser: Analyser) -> None:
        self._db = db
        self._text = text
        self._analyser = analyser
        # Scores are kept in arrays with a place for each id, so edits must not use ids up.
        self._free_ids: list[int] = []

    def add(self, entry_id: int, entry: Entry, whole: Document) -> None:
        """Add the entry's passages, if it is long. `whole` is its own row."""
        if len(entry.body) <= MAX_UNCUT:
            return
        spans = split_passages(entry.body)
        ids = [self._new_id() for _ in spans]  # they rise, so ties between passages go by their order
        rows = [(row_id, entry_id, *span) for row_id, span in zip(ids, spans, strict=True)]
        self._db.executemany("INSERT INTO passages (id, entry_id, start, stop, heading) VALUES (?, ?, ?, ?, ?)", rows)
        self._db.executemany("INSERT INTO unembedded (id) VALUES (?)", [(row_id,) for row_id in ids])
        documents = [self._analyser.passage_of(entry, whole, span) for span in spans]
        self._text.add(list(zip(ids, documents, strict=True)))

    def remove(self, entry_id: int) -> None:
        removed = self._db.execute("SELECT id FROM passages WHERE entry_id = ?", (entry_id,)).fetchall()
        if not removed:
            return
        self._db.execute("DELETE FROM passages WHERE entry_id = ?", (entry_id,))
        self._db.executemany("DELETE FROM unembedded WHERE id = ?", removed)
        self._db.executemany("UPDATE meanings SET id = NULL WHERE id = ?", removed)
        for (row_id,) in removed:
            self._text.remove(row_id)
            heappush(self._free_ids, row_id)

    def _new_id(self) -> int:
        if self._free_ids:
            return heappop(self._free_ids)
        return self._text.new_id()
