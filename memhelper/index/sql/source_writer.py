"""Stores the passages of sources. `index/source_passages.py` says what each method means."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import msgspec

from memhelper.index.analysis.documents import Analyser, Document, source_corpus_of
from memhelper.index.analysis.periods import date_terms
from memhelper.index.keys import bounded
from memhelper.index.source_passages import Purged, SourceText
from memhelper.index.sql.archived import SqlArchiveIndex
from memhelper.index.sql.source_passages import unpack_passage
from memhelper.index.sql.storage import Row, Storage, in_batches
from memhelper.index.sql.text_writer import TextWriter
from memhelper.model.entry import fingerprint
from memhelper.model.source_passage import SourcePassage

SOURCES_AT_ONCE = 1000

_PASSAGE_COLUMNS = "id, scope, origin, moment, turn_order, source_number, position, slug, digest, passage"
_LAST_POSITION = "SELECT source_number, position FROM source_passages WHERE source_number = ? ORDER BY 2 DESC LIMIT 1"
_OF_DISCARDED_INPUTS = """
SELECT number FROM source_inputs CROSS JOIN source_texts ON input = source_inputs.name WHERE is_discarded = 1
"""


class _Stored(NamedTuple):
    """A passage in its row."""

    position: int
    id: int
    passage: SourcePassage


class SqlPassageWriter:
    """A `PassageWriter` on the index's connection."""

    def __init__(self, storage: Storage, archived: SqlArchiveIndex) -> None:
        self._storage = storage
        self._db = storage.db
        self._archived = archived

    def signatures(self, input_name: str, sources: Sequence[str]) -> dict[str, str]:
        rows = self._storage.select("SELECT source, input, signature FROM source_texts WHERE source = ?", zip(sources))
        return {source: signature for source, name, signature in rows if name == input_name}

    def present_sources(self, input_name: str, after: str, limit: int) -> list[str]:
        sql = "SELECT source FROM source_texts WHERE input = ? AND source > ? ORDER BY source LIMIT ?"
        return [source for (source,) in self._db.execute(sql, (input_name, after, limit))]

    def write(self, texts: Sequence[SourceText]) -> None:
        if not texts:
            return
        for limit in {text.mode_limit for text in texts}:
            self._storage.restrict_access(limit)
        with self._db.transaction():
            self._archived.catch_up_in({text.scope for text in texts})  # which tells what must not come back
            self._write(texts)

    def remove(self, sources: Iterable[str]) -> None:
        self._remove(self._storage.select("SELECT number FROM source_texts WHERE source = ?", zip(set(sources))))

    def remove_scope(self, scope: str) -> None:
        """Drop the passages of a scope, and its name."""
        key = (self._storage.scope_key(scope),)
        self._remove(self._db.execute("SELECT number FROM source_texts WHERE scope = ?", key).fetchall())
        self._db.execute("DELETE FROM source_scopes WHERE scope = ?", key)

    def is_complete(self, input_name: str) -> bool:
        found = self._db.execute("SELECT 1 FROM source_inputs WHERE name = ? AND is_complete = 1", (input_name,))
        return found.fetchone() is not None

    def mark_complete(self, input_name: str) -> None:
        update = "(name) DO UPDATE SET is_complete = 1, is_discarded = 0"
        self._storage.insert("source_inputs", "name, is_complete", [(input_name, 1)], update)

    def inputs(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT name FROM source_inputs ORDER BY name")]

    def discard(self, input_name: str) -> None:
        self._db.execute("UPDATE source_inputs SET is_complete = 0, is_discarded = 1 WHERE name = ?", (input_name,))

    def follow_archive(self) -> None:
        scopes = [scope or None for (scope,) in self._db.execute("SELECT scope FROM source_scopes")]
        if scopes:
            self._archived.catch_up_in(scopes)

    def needs_rebuild(self) -> bool:
        if self._db.execute("SELECT 1 FROM source_inputs WHERE is_discarded = 1").fetchone():
            return True
        return bool(self._new_purges())

    def remove_unwanted(self) -> list[str | None]:
        """Drop the passages that `needs_rebuild` speaks of, and return the scopes in which there were new purges."""
        self._remove(self._db.execute(_OF_DISCARDED_INPUTS).fetchall())
        self._db.execute("DELETE FROM source_inputs WHERE is_discarded = 1")
        new_purges = self._new_purges()
        for scope, hashes in new_purges.items():
            self._remove_purged(scope, Purged(hashes))
            self._db.execute("UPDATE source_scopes SET purges = ? WHERE scope = ?", (_summary(hashes), scope))
        return [scope or None for scope in new_purges]

    def _write(self, texts: Sequence[SourceText]) -> None:
        self._storage.insert("source_inputs", "name", {(text.input_name,) for text in texts}, "(name) DO NOTHING")
        purged = self._purged({text.scope for text in texts})
        numbers = self._record_sources(texts)
        stored = self._stored({numbers[text.source] for text in texts if not text.is_appended})
        appended = {(numbers[text.source],) for text in texts if text.is_appended}
        last_positions = dict(self._storage.select(_LAST_POSITION, appended))

        rows = _Rows(self._storage)
        for text in texts:
            number = numbers[text.source]
            passages = _without_purged(text.passages, purged[text.scope])
            if text.is_appended:
                for position, passage in enumerate(passages, last_positions.get(number, -1) + 1):
                    rows.add(passage, number, position)
            else:
                rows.replace(number, stored[number], passages)
        rows.flush()

    def _record_sources(self, texts: Sequence[SourceText]) -> dict[str, int]:
        """Write a row for each source, and return the sources' numbers."""
        records = {
            text.source: (text.input_name, self._storage.scope_key(text.scope), text.signature) for text in texts
        }
        numbers = dict(self._storage.select("SELECT source, number FROM source_texts WHERE source = ?", zip(records)))
        changed = [(*records[source], number) for source, number in numbers.items()]
        self._storage.update("source_texts", "input = ?, scope = ?, signature = ?", "number = ?", changed)

        (first,) = self._db.execute("SELECT coalesce(max(number), 0) + 1 FROM source_texts").fetchone()
        new_sources = [source for source in records if source not in numbers]
        numbers.update((source, number) for number, source in enumerate(new_sources, first))
        added = [(numbers[source], source, *records[source]) for source in new_sources]
        self._storage.insert("source_texts", "number, source, input, scope, signature", added)
        return numbers

    def _remove(self, sources: list[Row]) -> None:
        """Drop the sources with these numbers."""
        if not sources:
            return
        with self._db.transaction():
            rows = _Rows(self._storage)
            for batch in in_batches(sources, SOURCES_AT_ONCE):
                ids = self._storage.select("SELECT id FROM source_passages WHERE source_number = ?", batch)
                rows.remove(row_id for (row_id,) in ids)
                rows.write()
                self._storage.delete("source_texts", "number = ?", batch)
            rows.flush()

    def _remove_purged(self, scope: str, purged: Purged) -> None:
        numbers = [
            number for (number,) in self._db.execute("SELECT number FROM source_texts WHERE scope = ?", (scope,))
        ]
        rows = _Rows(self._storage)
        for batch in in_batches(numbers, SOURCES_AT_ONCE):
            for number, stored in self._stored(batch).items():
                rows.replace(number, stored, _without_purged([each.passage for each in stored], purged))
            rows.write()
        rows.flush()

    def _stored(self, numbers: Collection[int]) -> dict[int, list[_Stored]]:
        """Return each of these sources' passages, in order."""
        stored: dict[int, list[_Stored]] = {number: [] for number in numbers}
        sql = "SELECT source_number, position, id, passage FROM source_passages WHERE source_number = ?"
        for number, position, row_id, packed in sorted(self._storage.select(sql, zip(numbers))):
            stored[number].append(_Stored(position, row_id, unpack_passage(packed)))
        return stored

    def _purged(self, scopes: set[str | None]) -> dict[str | None, Purged]:
        """Return what has been purged from each scope. For a scope's first passages, note that they lack all that."""
        keys = {scope: self._storage.scope_key(scope) for scope in scopes}
        hashes = self._purge_hashes(keys.values())
        rows = [(key, _summary(own)) for key, own in hashes.items()]
        self._storage.insert("source_scopes", "scope, purges", rows, "(scope) DO NOTHING")
        return {scope: Purged(hashes[key]) for scope, key in keys.items()}

    def _new_purges(self) -> dict[str, set[str]]:
        """Return all purges' hashes for each scope whose passages were stored before its last purge."""
        summaries = dict(self._db.execute("SELECT scope, purges FROM source_scopes").fetchall())
        hashes = self._purge_hashes(summaries)
        return {scope: own for scope, own in hashes.items() if _summary(own) != summaries[scope]}

    def _purge_hashes(self, scopes: Collection[str]) -> dict[str, set[str]]:
        hashes: dict[str, set[str]] = {scope: set() for scope in scopes}
        sql = "SELECT scope, text FROM archive_texts WHERE scope = ? AND fate = 'purged'"
        for scope, text in self._storage.select(sql, zip(hashes)):
            hashes[scope].add(text)
        return hashes


class _Rows:
    """Adds, moves and removes the rows of passages in one transaction. Call `flush` after the last change."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._text = TextWriter(storage)
        self._analyser = Analyser()
        self._new_rows: list[Row] = []
        self._new_documents: list[tuple[int, Document]] = []
        self._moved: dict[int, Row] = {}
        self._removed: set[int] = set()

    def add(self, passage: SourcePassage, source_number: int, position: int) -> None:
        row_id = self._text.new_id()
        place = (self._storage.scope_key(passage.scope), *_place(passage), source_number, position)
        self._new_rows.append((row_id, *place, passage.slug, passage.digest, msgspec.msgpack.encode(passage)))
        corpus = source_corpus_of(passage.scope)
        document = self._analyser.passage(corpus, passage.label, passage.text, date_terms(passage.time))
        self._new_documents.append((row_id, document))

    def replace(self, source_number: int, stored: list[_Stored], passages: list[SourcePassage]) -> None:
        """Give a source these passages. Those that it had before are not indexed again."""
        unused = {each.id for each in stored}
        known = {_indexed_as(each.passage): each for each in stored}
        for position, passage in enumerate(passages):
            old = known.pop(_indexed_as(passage), None)
            if old is None:
                self.add(passage, source_number, position)
                continue
            unused.remove(old.id)
            if old.position != position or old.passage != passage:
                self._moved[old.id] = (*_place(passage), position, msgspec.msgpack.encode(passage), old.id)
        self.remove(unused)

    def remove(self, ids: Iterable[int]) -> None:
        self._removed.update(ids)

    def write(self) -> None:
        """Write the rows so far. The postings wait for `flush`."""
        assignments = "origin = ?, moment = ?, turn_order = ?, position = ?, passage = ?"
        self._storage.update("source_passages", assignments, "id = ?", self._moved.values())
        removed = sorted(self._removed)
        self._storage.delete("source_passages", "id = ?", zip(removed))
        self._text.remove(removed)
        self._storage.insert("source_passages", _PASSAGE_COLUMNS, self._new_rows)
        self._storage.insert("unembedded", "id", [(row_id,) for row_id, _ in self._new_documents])
        self._text.add(self._new_documents)
        self._new_rows = []
        self._new_documents = []
        self._moved = {}
        self._removed = set()

    def flush(self) -> None:
        self.write()
        self._text.flush()


def _place(passage: SourcePassage) -> tuple[str, float, float]:
    return bounded(passage.origin), float(passage.moment), float(passage.order)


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
