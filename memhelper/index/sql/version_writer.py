"""Keeps the words of archived versions as a corpus of each scope."""

import sqlite3

from memhelper.index.analysis.documents import Analyser, Document, archive_corpus_of
from memhelper.index.sql.text_writer import TextWriter
from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.model.event import EARLIER_TEXTS, Event


class VersionWriter:
    """Follows the archive's events in one transaction. Call `flush` after the last, and write no other text between."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._text = TextWriter(db)
        self._analyser = Analyser()
        self._documents: list[tuple[int, Document]] = []

    def add(self, event_id: int, event: Event, entry: Entry | None) -> bool:
        """Returns whether the entry's words are stored."""
        corpus = archive_corpus_of(event.scope)
        if event.former:
            sql = "INSERT INTO archive_renamings (event_id, corpus, former, slug, at) VALUES (?, ?, ?, ?, ?)"
            self._db.execute(sql, (event_id, corpus, event.former, event.slug, event.at))
        if entry is None or event.event not in EARLIER_TEXTS or not policy.was_ever_visible(entry):
            return False
        row = self._text.new_id()
        sql = "INSERT INTO archive_versions (id, event_id, corpus, slug, at, revision) VALUES (?, ?, ?, ?, ?, ?)"
        self._db.execute(sql, (row, event_id, corpus, event.slug, event.at, entry.revision))
        self._documents.append((row, self._analyser.document(entry)._replace(corpus=corpus)))
        return True

    def remove(self, event_id: int) -> None:
        self._db.execute("DELETE FROM archive_renamings WHERE event_id = ?", (event_id,))
        sql = "DELETE FROM archive_versions WHERE event_id = ? RETURNING id"
        for (row,) in self._db.execute(sql, (event_id,)).fetchall():
            self._text.remove(row)

    def flush(self) -> None:
        self._text.add(self._documents)
        self._text.flush()
