"""Keeps the index's rows for one transaction's changed entries consistent."""

import sqlite3
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import msgspec

from memhelper.index.catalog import unpack
from memhelper.index.names import name_key, names_of, resolve, slugs_for
from memhelper.index.sqlite.cards import write_cards
from memhelper.index.sqlite.text.documents import source_of
from memhelper.index.sqlite.text.shelf import as_json
from memhelper.index.sqlite.text.writer import TextWriter
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry, Evidence, fingerprint
from memhelper.model.state import state_key
from memhelper.store.layout import stem_of

_PAIRS = "(SELECT json_extract(value, '$[0]') AS one, json_extract(value, '$[1]') AS two FROM json_each(?))"
_UNSETTLED = f"""
SELECT one, two FROM {_PAIRS} CROSS JOIN entries ON scope = one AND stem = two
GROUP BY one, two HAVING count(*) > 1 OR max(slug) != two
"""
_LINKS_BY_KEY = f"""
SELECT links.id, type, name, links.scope, path, target
FROM {_PAIRS} CROSS JOIN links ON links.scope = one AND links.key = two CROSS JOIN entries ON entries.id = links.id
"""


class Rows:
    """Call `write` after each batch of changes and `finish` after the last: slugs and links depend on other entries."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self._text = db, TextWriter(db)
        last = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'entries'").fetchone()
        self._last_id: int = last[0] if last else 0
        self._waiting: list[tuple[int, Entry, bytes]] = []
        self._uncited: list[Evidence] = []
        self._stems: set[tuple[str, str]] = set()
        self._keys: set[tuple[str, str]] = set()
        self._links: list[tuple[int, str, str, str, str]] = []
        self._cards: set[int | None] = set()

    def put(self, entry: Entry, data: bytes, old: tuple[int, Entry] | None) -> None:
        if old:
            self._clear(*old)
            # A hub's thousands of links need no second look when it is merely edited.
            if _names(old[1]) != _names(entry):
                self._keys |= _keys(entry, old[1])
            if (old[1].trust == "candidate") != (entry.trust == "candidate"):
                self._cards.update(id for (id,) in self._db.execute("SELECT id FROM links WHERE target = ?", old[:1]))
        else:
            self._last_id += 1
            self._keys |= _keys(entry)
        self._waiting.append((old[0] if old else self._last_id, entry, data))

    def remove(self, entry_id: int, entry: Entry) -> None:
        self._clear(entry_id, entry)
        self._keys |= _keys(entry)

    def finish(self) -> None:
        self._drop_uncited_quotes()
        for scope, stem in self._db.execute(_UNSETTLED, (as_json(sorted(self._stems)),)).fetchall():
            self._settle_slugs(scope, stem)
        self._resolve_links()
        write_cards(self._db, filter(None, self._cards))
        self._text.flush()

    def write(self) -> None:
        many, waiting, self._waiting = self._db.executemany, self._waiting, []
        rows = [_row(entry_id, entry) for entry_id, entry, _ in waiting]
        many(f"INSERT OR REPLACE INTO entries VALUES (?{', ?' * 15})", rows)
        self._stems.update((scope or "", stem) for _, _, scope, stem, *_ in rows)
        many("INSERT INTO files VALUES (?, ?)", [(id, data) for id, entry, data in waiting if not entry.withheld])
        shown = [(entry_id, entry.scope or "", entry) for entry_id, entry, _ in waiting if not entry.withheld]
        names = [(scope, name_key(name), rank, name, id) for id, scope, e in shown for rank, name in names_of(e)]
        many("INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?, ?)", names)
        many("INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", [(*mark, id) for id, _, e in shown for mark in _marks(e)])
        quotes = [(evidence.source, evidence.quote) for _, _, entry in shown for evidence in entry.evidence]
        many("INSERT OR IGNORE INTO quotes VALUES (?, ?, NULL)", quotes)
        many("INSERT INTO unembedded VALUES (?)", [(entry_id,) for entry_id, _, _ in shown])
        self._links += [(id, link.type, link.target, scope, e.path) for id, scope, e in shown for link in e.links]
        self._cards.update(entry_id for entry_id, _, _ in shown)
        self._text.add([(entry_id, entry) for entry_id, _, entry in shown])

    def _clear(self, entry_id: int, entry: Entry) -> None:
        self._db.execute("DELETE FROM entries WHERE id = ?", (entry_id,))
        self._stems.add((entry.scope or "", stem_of(entry.path)))
        if entry.withheld:
            return
        many = self._db.executemany
        self._uncited += entry.evidence
        self._cards.add(entry_id)
        self._cards.update(id for (id,) in self._db.execute("SELECT target FROM links WHERE id = ?", (entry_id,)))
        self._db.execute("DELETE FROM files WHERE id = ?", (entry_id,))
        self._db.execute("DELETE FROM links WHERE id = ?", (entry_id,))
        many("DELETE FROM names WHERE scope = ? AND key = ? AND id = ?", [(*key, entry_id) for key in _keys(entry)])
        many("DELETE FROM marks WHERE kind = ? AND value = ? AND id = ?", [(*m, entry_id) for m in _marks(entry)])
        self._db.execute("DELETE FROM unembedded WHERE id = ?", (entry_id,))
        self._db.execute("UPDATE meanings SET id = NULL WHERE id = ?", (entry_id,))
        self._text.remove(entry_id)

    def _drop_uncited_quotes(self) -> None:
        self._db.executemany(
            "DELETE FROM quotes WHERE source = ? AND quote = ?"
            " AND NOT EXISTS (SELECT 1 FROM marks WHERE kind = 'quote' AND value = ?)",
            [(e.source, e.quote, fingerprint(e.source + e.quote)) for e in self._uncited],
        )

    def _settle_slugs(self, scope: str, stem: str) -> None:
        now = dict(self._db.execute("SELECT path, slug FROM entries WHERE scope = ? AND stem = ?", (scope, stem)))
        for path, slug in slugs_for(list(now)).items():
            if slug != now[path]:
                (packed,) = self._db.execute("SELECT entry FROM entries WHERE path = ?", (path,)).fetchone()
                packed = msgspec.msgpack.encode(msgspec.structs.replace(unpack(packed), slug=slug))
                self._db.execute("UPDATE entries SET slug = ?, entry = ? WHERE path = ?", (slug, packed, path))
                self._keys.add((scope, name_key(stem)))

    def _resolve_links(self) -> None:
        """Point old links whose names have changed hands, and new links, at the entries that they now mean."""
        meant = cache(partial(resolve, self._db))

        def target_of(name: str, scope: str, path: str) -> int | None:
            return meant(scope, name, path if "/" in name else "")

        old_links = self._db.execute(_LINKS_BY_KEY, (as_json(sorted(self._keys)),)).fetchall()
        for entry_id, link_type, name, scope, path, old_target in old_links:
            if (target := target_of(name, scope, path)) != old_target:
                self._cards.update((entry_id, target, old_target))
                self._db.execute(
                    "UPDATE links SET target = ? WHERE id = ? AND type = ? AND name = ?",
                    (target, entry_id, link_type, name),
                )
        links = [(*link[:4], name_key(link[2]), target_of(*link[2:])) for link in self._links]
        self._db.executemany("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?, ?, ?)", links)
        self._cards.update(link[-1] for link in links)


def _row(entry_id: int, entry: Entry) -> tuple[Any, ...]:
    assertion = entry.assertion
    return (
        *(entry_id, entry.path, None if entry.withheld else entry.scope or "", stem_of(entry.path), entry.slug),
        *(entry.trust, entry.kind, entry.status, int(entry.pinned), seconds(entry.updated), entry.valid_until),
        fingerprint(entry.body),
        assertion and state_key(assertion.subject, assertion.attribute),
        1 if entry.warnings or entry.withheld else 0,
        source_of(entry),
        msgspec.msgpack.encode(entry),
    )


def _names(entry: Entry) -> tuple[object, ...]:
    return (entry.scope, entry.withheld, *names_of(entry))


def _keys(*entries: Entry) -> set[tuple[str, str]]:
    return {(entry.scope or "", name_key(name)) for entry in entries for _, name in names_of(entry)}


def _marks(entry: Entry) -> Iterator[tuple[str, str]]:
    yield from (("source", evidence.source) for evidence in entry.evidence)
    yield from (("quote", fingerprint(evidence.source + evidence.quote)) for evidence in entry.evidence)
    yield from (("digest", digest) for digest in entry.digests)
    if not entry.digests and not entry.extracted:
        yield from (("source_without_digest", source) for source in {each.source for each in entry.evidence})
    yield from (("anchor", anchor.path) for anchor in entry.anchors)
    if entry.rules:
        yield "rules", ""
