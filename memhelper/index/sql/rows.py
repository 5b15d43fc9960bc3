"""Writes the rows of the entries that change in one transaction, and keeps slugs and links consistent with them."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from msgspec import structs

from memhelper.index.analysis.documents import Analyser, source_of
from memhelper.index.names import name_key, names_of, slugs_for
from memhelper.index.sql.catalog import resolve_name
from memhelper.index.sql.contradictions import ContradictionWriter
from memhelper.index.sql.feature_writer import write_features
from memhelper.index.sql.passage_writer import PassageWriter
from memhelper.index.sql.source_passages import quote_key
from memhelper.index.sql.text_writer import TextWriter
from memhelper.index.sql.values import as_json, pack, unpack
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry, Evidence, Link, fingerprint
from memhelper.model.policy import is_candidate
from memhelper.model.state import state_key
from memhelper.model.timeline import created_at
from memhelper.store.layout import stem_of


class IndexedEntry(NamedTuple):
    """An entry with the id of its row."""

    id: int
    entry: Entry


class _ScopedName(NamedTuple):
    """A file's stem or a name's key, within a scope as the tables spell it."""

    scope: str
    name: str


class _NewLink(NamedTuple):
    """A link that is written once all entries are, since its target may be one of them."""

    id: int
    link: Link
    scope: str
    path: str


class _EntryRow(NamedTuple):
    """A row of the table `entries`. The fields are named after its columns."""

    id: int
    path: str
    scope: str | None
    stem: str
    slug: str
    trust: str
    kind: str | None
    status: str | None
    pinned: int
    created: float
    updated: float | None
    valid_until: str | None
    fingerprint: str
    state_key: str | None
    flawed: int
    source: int
    entry: bytes


_INSERT_ENTRY = f"""
INSERT OR REPLACE INTO entries ({", ".join(_EntryRow._fields)}) VALUES ({", ".join("?" for _ in _EntryRow._fields)})
"""
# A list of `_ScopedName` as a table.
_GIVEN = "(SELECT json_extract(value, '$[0]') AS scope, json_extract(value, '$[1]') AS name FROM json_each(?)) AS given"
# The given stems that several files share, or whose only file still goes by a longer slug.
_UNSETTLED_STEMS = f"""
SELECT given.scope, given.name FROM {_GIVEN}
CROSS JOIN entries ON entries.scope = given.scope AND entries.stem = given.name
GROUP BY given.scope, given.name HAVING count(*) > 1 OR max(slug) != given.name
"""
_LINKS_BY_KEY = " UNION ALL ".join(
    f"""
    SELECT links.id, links.type, links.name, links.choices, links.scope, entries.path, links.target FROM {_GIVEN}
    CROSS JOIN links ON links.scope = given.scope AND links.{key} = given.name
    CROSS JOIN entries ON entries.id = links.id
    """
    for key in ("key", "other_key")
)


class RowWriter:
    """Call `write` after each batch of changes and `finish` after the last: slugs and links depend on other entries."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._text = TextWriter(db)
        self._analyser = Analyser()
        self._passages = PassageWriter(db, self._text, self._analyser)
        self._contradictions = ContradictionWriter(db)
        # What waits for `write`.
        self._batch: list[IndexedEntry] = []
        self._file_data: dict[int, bytes] = {}
        # What waits for `finish`.
        self._removed_evidence: list[Evidence] = []
        self._changed_stems: set[_ScopedName] = set()
        self._changed_keys: set[_ScopedName] = set()
        self._new_links: list[_NewLink] = []
        self._outdated_features: set[int | None] = set()

    def put(self, entry: Entry, data: bytes, old: IndexedEntry | None) -> None:
        """Add an entry to the batch, in place of the old version if there is one."""
        if old is None:
            entry_id = self._text.new_id()
            self._changed_keys |= _name_keys(entry)
        else:
            entry_id = old.id
            self._delete_rows(old)
            # A hub's thousands of links need no second look when it is merely edited.
            if not _has_same_names(old.entry, entry):
                self._changed_keys |= _name_keys(entry) | _name_keys(old.entry)
            if is_candidate(old.entry) != is_candidate(entry):
                linking_here = self._db.execute("SELECT id FROM links WHERE target = ?", (entry_id,))
                self._outdated_features.update(other for (other,) in linking_here)
        self._batch.append(IndexedEntry(entry_id, entry))
        self._file_data[entry_id] = data

    def remove(self, old: IndexedEntry) -> None:
        self._delete_rows(old)
        self._changed_keys |= _name_keys(old.entry)

    def write(self) -> None:
        """Write the batch. A withheld entry gets a row in `entries` only, so that nothing leads to it."""
        rows = [_entry_row(entry_id, entry) for entry_id, entry in self._batch]
        self._db.executemany(_INSERT_ENTRY, rows)
        self._changed_stems.update(_ScopedName(row.scope or "", row.stem) for row in rows)

        readable = [each for each in self._batch if not each.entry.withheld]
        self._write_lookups(readable)
        self._contradictions.add(readable)
        files = [(each.id, self._file_data[each.id]) for each in readable]
        self._db.executemany("INSERT INTO files (id, data) VALUES (?, ?)", files)
        self._db.executemany("INSERT INTO unembedded (id) VALUES (?)", [(each.id,) for each in readable])
        documents = {each.id: self._analyser.document(each.entry) for each in readable}
        self._text.add(list(documents.items()))
        for entry_id, entry in readable:
            self._passages.add(entry_id, entry, documents[entry_id])
            self._outdated_features.add(entry_id)
            for link in entry.links:
                self._new_links.append(_NewLink(entry_id, link, entry.scope or "", entry.path))
        self._batch = []
        self._file_data = {}

    def finish(self) -> None:
        """Write what depends on all of the transaction's entries."""
        self._drop_uncited_quotes()
        for scope, stem in self._db.execute(_UNSETTLED_STEMS, (as_json(sorted(self._changed_stems)),)).fetchall():
            self._settle_slugs(scope, stem)
        self._resolve_links()
        self._contradictions.finish()
        write_features(self._db, filter(None, self._outdated_features))
        self._text.flush()

    def _write_lookups(self, entries: list[IndexedEntry]) -> None:
        """Write the names, look-up keys and quotes by which these entries are found."""
        names = []
        keys = []
        quotes = []
        for entry_id, entry in entries:
            for name in names_of(entry):
                names.append((entry.scope or "", name_key(name.text), name.rank, name.text, entry_id))
            for kind, value in _lookup_keys(entry):
                keys.append((kind, value, entry_id))
            for evidence in entry.evidence:
                quotes.append((evidence.source, evidence.quote))
        self._db.executemany("INSERT OR IGNORE INTO names (scope, key, rank, name, id) VALUES (?, ?, ?, ?, ?)", names)
        self._db.executemany("INSERT OR IGNORE INTO lookup_keys (kind, value, id) VALUES (?, ?, ?)", keys)
        self._db.executemany("INSERT OR IGNORE INTO quotes (source, quote) VALUES (?, ?)", quotes)

    def _delete_rows(self, old: IndexedEntry) -> None:
        entry = old.entry
        self._db.execute("DELETE FROM entries WHERE id = ?", (old.id,))
        self._changed_stems.add(_ScopedName(entry.scope or "", stem_of(entry.path)))
        if entry.withheld:
            return
        self._removed_evidence += entry.evidence
        linked = self._db.execute("SELECT target FROM links WHERE id = ?", (old.id,))
        self._outdated_features.update(target for (target,) in linked)
        self._outdated_features.add(old.id)

        for table in ("files", "links", "unembedded"):
            self._db.execute(f"DELETE FROM {table} WHERE id = ?", (old.id,))
        names = [(scope, key, old.id) for scope, key in _name_keys(entry)]
        self._db.executemany("DELETE FROM names WHERE scope = ? AND key = ? AND id = ?", names)
        keys = [(kind, value, old.id) for kind, value in _lookup_keys(entry)]
        self._db.executemany("DELETE FROM lookup_keys WHERE kind = ? AND value = ? AND id = ?", keys)
        self._db.execute("UPDATE meanings SET id = NULL WHERE id = ?", (old.id,))
        self._text.remove(old.id)
        self._passages.remove(old.id)
        self._contradictions.remove(old.id, entry)

    def _drop_uncited_quotes(self) -> None:
        sql = """
            DELETE FROM quotes WHERE source = ? AND quote = ?
            AND NOT EXISTS (SELECT 1 FROM lookup_keys WHERE kind = 'quote' AND value = ?)
        """
        self._db.executemany(sql, [(each.source, each.quote, quote_key(each)) for each in self._removed_evidence])

    def _settle_slugs(self, scope: str, stem: str) -> None:
        """Give each of the scope's files with this stem a slug of its own."""
        present = dict(self._db.execute("SELECT path, slug FROM entries WHERE scope = ? AND stem = ?", (scope, stem)))
        for path, slug in slugs_for(list(present)).items():
            if slug == present[path]:
                continue
            (packed,) = self._db.execute("SELECT entry FROM entries WHERE path = ?", (path,)).fetchone()
            renamed = structs.replace(unpack(packed), slug=slug)
            self._db.execute("UPDATE entries SET slug = ?, entry = ? WHERE path = ?", (slug, pack(renamed), path))
            self._changed_keys.add(_ScopedName(scope, name_key(stem)))

    def _resolve_links(self) -> None:
        """Point old links whose names have changed hands, and new links, at the entries that they now mean."""
        resolve = cache(partial(resolve_name, self._db))

        def target_of(names: Sequence[str], scope: str, path: str) -> int | None:
            for name in names:
                # Only a name with a slash depends on the linking file, so the others share one cached answer.
                origin = path if "/" in name else ""
                target = resolve(scope, name, origin)
                if target is not None:
                    return target
            return None

        keys = as_json(sorted(self._changed_keys))
        old_links = self._db.execute(_LINKS_BY_KEY, (keys, keys)).fetchall()
        for entry_id, link_type, name, choices, scope, path, old_target in old_links:
            target = target_of(json.loads(choices) if choices else [name], scope, path)
            if target != old_target:
                self._outdated_features.update((entry_id, target, old_target))
                sql = "UPDATE links SET target = ? WHERE id = ? AND type = ? AND name = ?"
                self._db.execute(sql, (target, entry_id, link_type, name))

        rows = []
        for entry_id, link, scope, path in self._new_links:
            target = target_of(link.names, scope, path)
            self._outdated_features.add(target)
            key = name_key(link.target)
            choices = as_json(link.choices) if link.choices else None
            other_key = next((other for other in map(name_key, link.choices) if other != key), None)
            rows.append((entry_id, link.type, link.target, scope, key, target, choices, other_key))
        sql = """
            INSERT OR IGNORE INTO links (id, type, name, scope, key, target, choices, other_key)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)
        """
        self._db.executemany(sql, rows)


def _entry_row(entry_id: int, entry: Entry) -> _EntryRow:
    scope: str | None = entry.scope or ""
    if entry.withheld:
        scope = None
    key = None
    if entry.assertion:
        key = state_key(entry.assertion.subject, entry.assertion.attribute)
    return _EntryRow(
        id=entry_id,
        path=entry.path,
        scope=scope,
        stem=stem_of(entry.path),
        slug=entry.slug,
        trust=entry.trust,
        kind=entry.kind,
        status=entry.status,
        pinned=int(entry.pinned),
        created=created_at(entry),
        updated=seconds(entry.updated),
        valid_until=entry.valid_until,
        fingerprint=fingerprint(entry.body),
        state_key=key,
        flawed=int(bool(entry.flaws)),
        source=source_of(entry),
        entry=pack(entry),
    )


def _has_same_names(old: Entry, new: Entry) -> bool:
    return old.scope == new.scope and old.withheld == new.withheld and list(names_of(old)) == list(names_of(new))


def _name_keys(entry: Entry) -> set[_ScopedName]:
    return {_ScopedName(entry.scope or "", name_key(name.text)) for name in names_of(entry)}


def _lookup_keys(entry: Entry) -> Iterator[tuple[str, str]]:
    """Give the kind and value of each key by which the entry is looked up. Some may come twice."""
    for evidence in entry.evidence:
        yield "source", evidence.source
        yield "quote", quote_key(evidence)
        if not entry.digests and not entry.copied_body_hash:
            yield "source_without_digest", evidence.source
    for digest in entry.digests:
        yield "digest", digest
    for anchor in entry.anchors:
        yield "anchor", anchor.path
    if entry.rules:
        yield "rules", ""
    if entry.profile:
        yield "profile", fingerprint(entry.scope or "")  # so that a look-up meets no other scope's
