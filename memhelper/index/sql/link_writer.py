"""Keeps slugs and links consistent with the entries that change in one transaction."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import msgspec
from msgspec import structs

from memhelper.index.keys import bounded
from memhelper.index.names import NamedEntry, best_match, name_key, names_of, slugs_for
from memhelper.index.sql.storage import Row, Storage
from memhelper.index.sql.values import pack, unpack
from memhelper.model.entry import Entry, Link
from memhelper.model.policy import is_candidate
from memhelper.store.layout import stem_of

_LINKS_BY_KEY = " UNION ".join(
    f"""
    SELECT id, type, name, choices, scope, (SELECT path FROM entries WHERE id = links.id), target FROM links
    WHERE scope = ?1 AND {key} = ?2
    """
    for key in ("key", "other_key")
)
_NAMED = """
SELECT names.scope, key, names.id, rank, name, slug, path FROM names CROSS JOIN entries ON entries.id = names.id
WHERE names.scope = ? AND key = ?
"""


class _ScopedName(NamedTuple):
    """A file's stem or a name's key, within a scope as the tables spell it."""

    scope: str
    name: str


class _PlacedLink(NamedTuple):
    """A link with the id, the scope and the path of the entry that has it."""

    id: int
    link: Link
    scope: str
    path: str


class LinkWriter:
    """Writes names at once, and slugs and links in `finish`, since those depend on the other entries."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._changed_stems: set[_ScopedName] = set()
        self._changed_keys: set[_ScopedName] = set()
        self._new_links: list[_PlacedLink] = []
        self._relinked: set[int | None] = set()

    def note_change(self, old: Entry | None, new: Entry | None) -> None:
        """Note that an entry comes, changes or goes, so that links to its names are looked at again."""
        versions = [entry for entry in (old, new) if entry]
        self._changed_stems.update(_ScopedName(entry.scope or "", stem_of(entry.path)) for entry in versions)
        # A hub's thousands of links need no second look when it is merely edited.
        if old and new and _has_same_names(old, new):
            return
        for entry in versions:
            self._changed_keys |= _name_keys(entry)

    def note_candidacy(self, entries: Iterable[tuple[int, Entry, Entry]]) -> None:
        """Take the id, the old and the new version of each changed entry. A candidate is no one's neighbour."""
        ids = [entry_id for entry_id, old, new in entries if is_candidate(old) != is_candidate(new)]
        linking_here = self._storage.select("SELECT id FROM links WHERE target = ?", zip(ids))
        self._relinked.update(other for (other,) in linking_here)

    def add(self, entries: Sequence[tuple[int, Entry]]) -> None:
        names: dict[Row, str] = {}
        for entry_id, entry in entries:
            scope = entry.scope or ""
            for name in names_of(entry):
                names.setdefault((scope, name_key(name.text), name.rank, entry_id), name.text)
            self._new_links += [_PlacedLink(entry_id, link, scope, entry.path) for link in entry.links]
        self._storage.insert("names", "scope, key, rank, id, name", [(*key, name) for key, name in names.items()])

    def remove(self, entries: Sequence[tuple[int, Entry]]) -> None:
        linking = [(entry_id,) for entry_id, entry in entries if entry.links]
        linked = self._storage.select("SELECT target FROM links WHERE id = ?", linking)
        self._relinked.update(target for (target,) in linked)
        self._storage.delete("links", "id = ?", linking)
        names = [(*key, entry_id) for entry_id, entry in entries for key in _name_keys(entry)]
        self._storage.delete("names", "scope = ? AND key = ? AND id = ?", names)

    def finish(self) -> set[int]:
        """Write slugs and links, and return the entries whose neighbours may have changed."""
        self._settle_slugs()
        self._resolve_old_links()
        self._write_new_links()
        return set(filter(None, self._relinked))

    def _settle_slugs(self) -> None:
        """Give each of a scope's files that share a stem a slug of its own."""
        slugs_by_stem: defaultdict[_ScopedName, dict[str, str]] = defaultdict(dict)
        sql = "SELECT scope, stem, path, slug FROM entries WHERE scope = ? AND stem = ?"
        for scope, stem, path, slug in self._storage.select(sql, sorted(self._changed_stems)):
            slugs_by_stem[_ScopedName(scope, stem)][path] = slug

        new_slugs = {}
        for (scope, stem), present in slugs_by_stem.items():
            if list(present.values()) == [stem]:
                continue
            for path, slug in slugs_for(list(present)).items():
                if slug != present[path]:
                    new_slugs[path] = slug
                    self._changed_keys.add(_ScopedName(scope, name_key(stem)))

        rows = []
        for path, packed in self._storage.select("SELECT path, entry FROM entries WHERE path = ?", zip(new_slugs)):
            renamed = structs.replace(unpack(packed), slug=new_slugs[path])
            rows.append((renamed.slug, pack(renamed), path))
        self._storage.update("entries", "slug = ?, entry = ?", "path = ?", rows)

    def _resolve_old_links(self) -> None:
        """Point the links whose names have changed hands at the entries that they now mean."""
        old_targets = {}
        found = self._storage.select(_LINKS_BY_KEY, sorted(self._changed_keys))
        for entry_id, link_type, name, choices, scope, path, target in found:
            link = Link(name, link_type, tuple(json.loads(choices)) if choices else ())
            old_targets[_PlacedLink(entry_id, link, scope, path)] = target
        rows = []
        for placed, target in zip(old_targets, self._targets(list(old_targets)), strict=True):
            if target != old_targets[placed]:
                self._relinked.update((placed.id, target, old_targets[placed]))
                rows.append((target, placed.id, placed.link.type, placed.link.target))
        self._storage.update("links", "target = ?", "id = ? AND type = ? AND name = ?", rows)

    def _write_new_links(self) -> None:
        rows: dict[Row, Row] = {}
        for (entry_id, link, scope, _), target in zip(self._new_links, self._targets(self._new_links), strict=True):
            self._relinked.add(target)
            key = name_key(link.target)
            choices = msgspec.json.encode(link.choices).decode() if link.choices else None
            other_key = next((other for other in map(name_key, link.choices) if other != key), None)
            rows.setdefault((entry_id, bounded(link.type), link.target), (scope, key, target, choices, other_key))
        columns = "id, type, name, scope, key, target, choices, other_key"
        self._storage.insert("links", columns, [(*identity, *rest) for identity, rest in rows.items()])

    def _targets(self, links: Sequence[_PlacedLink]) -> list[int | None]:
        """Find the id of the entry that each link means."""
        names = {(placed.scope, name) for placed in links for name in placed.link.names}
        keys = {_ScopedName(scope, name_key(name)) for scope, name in names}
        named: defaultdict[_ScopedName, list[NamedEntry]] = defaultdict(list)
        for scope, key, *entry in self._storage.select(_NAMED, sorted(keys)):
            named[_ScopedName(scope, key)].append(NamedEntry(*entry))

        @cache
        def resolve(scope: str, name: str, origin: str) -> NamedEntry | None:
            return best_match(named[_ScopedName(scope, name_key(name))], name, origin)

        def target_of(placed: _PlacedLink) -> int | None:
            for name in placed.link.names:
                # Only a name with a slash depends on the linking file, so the others share one cached answer.
                match = resolve(placed.scope, name, placed.path if "/" in name else "")
                if match:
                    return match.id
            return None

        return [target_of(placed) for placed in links]


def _has_same_names(old: Entry, new: Entry) -> bool:
    return old.scope == new.scope and old.withheld == new.withheld and list(names_of(old)) == list(names_of(new))


def _name_keys(entry: Entry) -> set[_ScopedName]:
    return {_ScopedName(entry.scope or "", name_key(name.text)) for name in names_of(entry)}
