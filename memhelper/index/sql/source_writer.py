"""Stores the passages of sources in SQLite. `index/source_passages.py` says what each method means."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from operator import attrgetter

import msgspec

from memhelper.index.analysis.documents import Analyser, Document, source_corpus_of
from memhelper.index.analysis.periods import date_terms
from memhelper.index.archived import ArchiveIndex
from memhelper.index.source_passages import Purged, SourceText
from memhelper.index.sql.source_passages import unpack_passage
from memhelper.index.sql.text_writer import TextWriter
from memhelper.index.sql.values import as_json
from memhelper.model.entry import fingerprint
from memhelper.model.source_passage import SourcePassage

_COPIED_AT_ONCE = 1000  # sources
_INSERT_PASSAGE = """
INSERT INTO source_passages (id, scope, origin, moment, turn_order, source_number, position, slug, digest, passage)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
"""
_MOVE_PASSAGE = """
UPDATE source_passages SET origin = ?, moment = ?, turn_order = ?, position = ?, passage = ? WHERE id = ?
"""
_RECORD_SOURCE = """
INSERT INTO source_texts (source, input, scope, signature) VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET input = excluded.input, scope = excluded.scope, signature = excluded.signature
RETURNING number
"""


class SqlitePassageWriter:
    """A `PassageWriter` on the index's connection."""

    def __init__(self, db: sqlite3.Connection, archived: ArchiveIndex, restrict_access: Callable[[int], None]) -> None:
        """`restrict_access` is told the mode limit of each source whose text is about to be stored."""
        self._db = db
        self._archived = archived
        self._restrict_access = restrict_access

    def signatures(self, input_name: str, sources: Sequence[str]) -> dict[str, str]:
        sql = "SELECT source, signature FROM json_each(?) CROSS JOIN source_texts ON source = value AND +input = ?"
        return dict(self._db.execute(sql, (as_json(sources), input_name)))

    def present_sources(self, input_name: str, after: str, limit: int) -> list[str]:
        sql = "SELECT source FROM source_texts WHERE input = ? AND source > ? ORDER BY source LIMIT ?"
        return [source for (source,) in self._db.execute(sql, (input_name, after, limit))]

    def write(self, texts: Sequence[SourceText]) -> None:
        for limit in {text.mode_limit for text in texts}:
            self._restrict_access(limit)
        for scope in {text.scope for text in texts}:
            self._archived.catch_up(scope)  # which tells what must not come back
        with self._transaction():
            self._write(texts)

    def remove(self, sources: Iterable[str]) -> None:
        sql = "SELECT number FROM json_each(?) CROSS JOIN source_texts ON source = value"
        numbers = [number for (number,) in self._db.execute(sql, (as_json(sources),))]
        if not numbers:
            return
        with self._transaction():
            rows = _Rows(self._db)
            for number in numbers:
                rows.remove(self._stored(number))
                self._db.execute("DELETE FROM source_texts WHERE number = ?", (number,))
            rows.flush()

    def is_complete(self, input_name: str) -> bool:
        found = self._db.execute("SELECT 1 FROM source_inputs WHERE name = ? AND is_complete", (input_name,))
        return found.fetchone() is not None

    def mark_complete(self, input_name: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO source_inputs (name, is_complete) VALUES (?, 1)", (input_name,))

    def inputs(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT name FROM source_inputs")]

    def discard(self, input_name: str) -> None:
        self._db.execute("UPDATE source_inputs SET is_complete = 0, is_discarded = 1 WHERE name = ?", (input_name,))

    def follow_archive(self) -> None:
        for (scope,) in self._db.execute("SELECT scope FROM source_scopes").fetchall():
            self._archived.catch_up(scope or None)

    def needs_rebuild(self) -> bool:
        if self._db.execute("SELECT 1 FROM source_inputs WHERE is_discarded").fetchone():
            return True
        scopes = self._db.execute("SELECT scope, purges FROM source_scopes").fetchall()
        return any(_summary(self._purge_hashes(scope)) != purges for scope, purges in scopes)

    @contextmanager
    def carried_over(self) -> Iterator[None]:
        """Keep the passages while the block makes all tables anew, except those that must go. Use a transaction."""
        self._db.execute("CREATE TEMP TABLE kept_inputs AS SELECT * FROM source_inputs WHERE NOT is_discarded")
        self._db.execute(
            "CREATE TEMP TABLE kept_passages AS"
            " SELECT source, input, source_texts.scope, signature, passage FROM source_texts"
            " LEFT JOIN source_passages ON source_number = number"
            " WHERE input IN (SELECT name FROM kept_inputs) ORDER BY number, position"
        )
        yield
        self._db.execute("INSERT INTO source_inputs SELECT * FROM kept_inputs")
        for (scope,) in self._db.execute("SELECT DISTINCT scope FROM kept_passages").fetchall():
            self._archived.catch_up(scope or None)
        batch = []
        for text in self._kept_texts():
            batch.append(text)
            if len(batch) == _COPIED_AT_ONCE:
                self._write(batch)
                batch = []
        self._write(batch)
        self._db.execute("DROP TABLE kept_inputs")
        self._db.execute("DROP TABLE kept_passages")

    def _kept_texts(self) -> Iterator[SourceText]:
        rows = self._db.execute("SELECT source, input, scope, signature, passage FROM kept_passages ORDER BY rowid")
        for (source, input_name, scope, signature), own in groupby(rows, key=lambda row: row[:-1]):
            passages = [unpack_passage(packed) for *_, packed in own if packed]
            yield SourceText(source, input_name, scope or None, signature, passages)

    def _write(self, texts: Sequence[SourceText]) -> None:
        inputs = {text.input_name for text in texts}
        self._db.executemany("INSERT OR IGNORE INTO source_inputs (name) VALUES (?)", zip(inputs))
        purged = {scope: self._purged(scope or "") for scope in {text.scope for text in texts}}
        rows = _Rows(self._db)
        for text in texts:
            values = (text.source, text.input_name, text.scope or "", text.signature)
            (number,) = self._db.execute(_RECORD_SOURCE, values).fetchone()
            passages = _without_purged(text.passages, purged[text.scope])
            if text.is_appended:
                self._append(rows, number, passages)
            else:
                self._replace(rows, number, passages)
        rows.flush()

    def _append(self, rows: "_Rows", number: int, passages: list[SourcePassage]) -> None:
        sql = "SELECT ifnull(max(position) + 1, 0) FROM source_passages WHERE source_number = ?"
        (start,) = self._db.execute(sql, (number,)).fetchone()
        for position, passage in enumerate(passages, start):
            rows.add(passage, number, position)

    def _replace(self, rows: "_Rows", number: int, passages: list[SourcePassage]) -> None:
        old_ids = {_indexed_as(passage): row_id for row_id, passage in self._stored(number).items()}
        for position, passage in enumerate(passages):
            row_id = old_ids.pop(_indexed_as(passage), None)
            if row_id is None:
                rows.add(passage, number, position)
            else:
                place = (passage.origin, passage.moment, passage.order, position)
                self._db.execute(_MOVE_PASSAGE, (*place, msgspec.msgpack.encode(passage), row_id))
        rows.remove(old_ids.values())

    def _stored(self, number: int) -> dict[int, SourcePassage]:
        rows = self._db.execute("SELECT id, passage FROM source_passages WHERE source_number = ?", (number,))
        return {row_id: unpack_passage(packed) for row_id, packed in rows}

    def _purged(self, scope: str) -> Purged:
        """Return what has been purged from a scope. If these are its first passages, note that they lack all that."""
        hashes = self._purge_hashes(scope)
        self._db.execute("INSERT OR IGNORE INTO source_scopes (scope, purges) VALUES (?, ?)", (scope, _summary(hashes)))
        return Purged(hashes)

    def _purge_hashes(self, scope: str) -> set[str]:
        rows = self._db.execute("SELECT text FROM archive_texts WHERE scope = ? AND fate = 'purged'", (scope,))
        return {text for (text,) in rows}

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield


class _Rows:
    """Adds and removes the rows of passages in one transaction. Call `flush` after the last change."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._text = TextWriter(db)
        self._analyser = Analyser()
        self._new_rows: list[tuple[object, ...]] = []
        self._new_documents: list[tuple[int, Document]] = []

    def add(self, passage: SourcePassage, source_number: int, position: int) -> None:
        row_id = self._text.new_id()
        place = (passage.scope or "", passage.origin, passage.moment, passage.order, source_number, position)
        self._new_rows.append((row_id, *place, passage.slug, passage.digest, msgspec.msgpack.encode(passage)))
        corpus = source_corpus_of(passage.scope)
        document = self._analyser.passage(corpus, passage.label, passage.text, date_terms(passage.time))
        self._new_documents.append((row_id, document))

    def remove(self, ids: Iterable[int]) -> None:
        for row_id in ids:
            self._db.execute("DELETE FROM source_passages WHERE id = ?", (row_id,))
            self._db.execute("DELETE FROM unembedded WHERE id = ?", (row_id,))
            self._db.execute("UPDATE meanings SET id = NULL WHERE id = ?", (row_id,))
            self._text.remove(row_id)

    def flush(self) -> None:
        self._db.executemany(_INSERT_PASSAGE, self._new_rows)
        self._db.executemany("INSERT INTO unembedded (id) VALUES (?)", [(row_id,) for row_id, _ in self._new_documents])
        self._text.add(self._new_documents)
        self._text.flush()


def _without_purged(passages: list[SourcePassage], purged: Purged) -> list[SourcePassage]:
    kept = []
    for _, of_one_part in groupby(passages, key=attrgetter("part")):
        part = list(of_one_part)
        if not purged.covers(part):
            kept += part
    return kept


def _indexed_as(passage: SourcePassage) -> tuple[str | None, str, str]:
    """Return all that the passage's terms depend on: its scope, its text as the slug names it, and its day."""
    return passage.scope, passage.slug, passage.time[:10]


def _summary(hashes: set[str]) -> str:
    return fingerprint(" ".join(sorted(hashes)))
