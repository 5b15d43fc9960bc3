"""Look-ups in the archive that cost the same however large it is.

The worker's own events are indexed as it writes them. Events from elsewhere, as after a pull, show in the status of the
scope's archive folder or by an entry that comes or goes. Those are hints, and an hourly listing is the truth.
"""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from memhelper.filenames import from_os
from memhelper.model.entry import Entry, Evidence, fingerprint
from memhelper.store import archive, modes
from memhelper.store.archive import Event
from memhelper.store.layout import ARCHIVE

LISTING_SECONDS = 3600

# The kind of mark, and its values: ("slug", "dog"), or ("distilled", source, digest). `_marks` gives all of them.
Mark = tuple[str, ...]

_UNRESTORED = """
SELECT tombstone FROM archive_marks CROSS JOIN archive_events AS this USING (id)
WHERE mark = ? AND NOT EXISTS (
    SELECT 1 FROM archive_events INDEXED BY archive_restorations
    WHERE folder = this.folder AND event = 'restored' AND at >= this.at
)
"""


class Tombstone(Struct, frozen=True):
    """An entry that left, and that old evidence must not bring back."""

    event: Event
    body_fingerprint: str
    description: str
    evidence: tuple[Evidence, ...]
    digests: tuple[str, ...]
    extracted: str | None


class ArchiveIndex:
    """Not thread-safe: the worker calls it under its own lock. `is_stored` is false for a database in memory."""

    def __init__(self, db: sqlite3.Connection, folder: Path, is_stored: bool) -> None:
        self._db = db
        self._folder = folder
        self._is_stored = is_stored

    def has(self, scope: str | None, mark: Mark) -> bool:
        found = self._db.execute("SELECT 1 FROM archive_marks WHERE mark = ? LIMIT 1", (_key(scope, mark),))
        return found.fetchone() is not None

    def tombstones(self, scope: str | None, marks: Iterable[Mark]) -> Iterator[Tombstone]:
        """Those with any of these marks, unless the entry has been restored since."""
        for mark in marks:
            for (packed,) in self._db.execute(_UNRESTORED, (_key(scope, mark),)).fetchall():
                yield msgspec.msgpack.decode(packed, type=Tombstone)

    def catch_up(self, scope: str | None) -> None:
        """Take in the events that came from elsewhere."""
        home = archive.scope_archive(scope)
        with self._transaction():
            if not self._is_current(home):
                self._list(home)
            self._read(archive.slug_archive(scope, archive.PURGED))

    def look_again(self, entry: Entry) -> None:
        """Take in the events of an entry that has just come or gone. Call this in a transaction."""
        folder = archive.slug_archive(entry.scope, entry.slug)
        if self._db.execute("SELECT 1 FROM archive_events WHERE folder = ? LIMIT 1", (folder,)).fetchone():
            self._read(folder)

    @contextmanager
    def own_writes(self, paths: Iterable[str]) -> Iterator[None]:
        """Index the events that the block writes to these paths, with no need to list their scopes' archives."""
        folders = {_parent(path) for path in paths if path.startswith(f"{ARCHIVE}/") and path.endswith(".json")}
        current = {home for home in set(map(_parent, folders)) if self._is_current(home)}
        yield
        with self._transaction():
            for folder in sorted(folders):
                self._read(folder)
            for home in current:
                sql = "INSERT INTO archive_scopes VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET state = ?2"
                self._db.execute(sql, (home, self._state(home), time.time()))

    def _is_current(self, home: str) -> bool:
        row = self._db.execute("SELECT state, listed FROM archive_scopes WHERE folder = ?", (home,)).fetchone()
        if row is None:
            return not self._state(home)
        state, listed = row
        return str(state) == self._state(home) and abs(time.time() - listed) < LISTING_SECONDS

    def _list(self, home: str) -> None:
        state = self._state(home)
        sql = "SELECT DISTINCT folder FROM archive_events WHERE folder > ?1 || '/' AND folder < ?1 || '0'"
        known = {folder for (folder,) in self._db.execute(sql, (home,))}
        present = {f"{home}/{name}" for name in self._names(home)}
        for folder in sorted(known | present):
            self._read(folder)
        self._db.execute("INSERT OR REPLACE INTO archive_scopes VALUES (?, ?, ?)", (home, state, time.time()))

    def _read(self, folder: str) -> None:
        """An event's file is named after its content, so only names that are new or gone matter."""
        known = dict(self._db.execute("SELECT name, id FROM archive_events WHERE folder = ?", (folder,)))
        present = {name for name in self._names(folder) if name.endswith(".json")}
        for name in known.keys() - present:
            self._db.execute("DELETE FROM archive_events WHERE id = ?", (known[name],))
            self._db.execute("DELETE FROM archive_marks WHERE id = ?", (known[name],))
        for name in sorted(present - known.keys()):
            self._add(folder, name)

    def _add(self, folder: str, name: str) -> None:
        event = archive.read_event(self._folder / folder / name)
        if event is None:
            return
        entry = archive.version(self._folder, event)
        if event.revision and entry is None:  # a checkout may be under way, so it is tried again
            return
        tombstone = _tombstone(event, entry) if entry else None
        if entry and tombstone and self._is_stored:
            modes.restrict_databases(self._folder, entry.mode_limit)
        added = self._db.execute(
            "INSERT INTO archive_events VALUES (NULL, ?, ?, ?, ?, ?)",
            (folder, name, event.event, event.at, tombstone and msgspec.msgpack.encode(tombstone)),
        )
        rows = [(_key(event.scope, mark), added.lastrowid) for mark in _marks(event, entry, tombstone)]
        self._db.executemany("INSERT OR IGNORE INTO archive_marks VALUES (?, ?)", rows)

    def _names(self, folder: str) -> list[str]:
        try:
            names = map(from_os, os.listdir(self._folder / folder))
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []
        return [name for name in names if name.isprintable()]  # SQLite cannot hold a name that is not UTF-8

    def _state(self, home: str) -> str:
        """Changes when a slug's folder is added or removed. Empty while the scope has no archive."""
        try:
            status = os.stat(self._folder / home)
        except (FileNotFoundError, NotADirectoryError):
            return ""
        return f"{status.st_ino} {status.st_mtime_ns} {status.st_nlink}"

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN")
        with self._db:
            yield


def _tombstone(event: Event, entry: Entry) -> Tombstone | None:
    # Without evidence, no source can bring a removed entry back.
    is_removed = bool(entry.evidence) and event.event in (*archive.REMOVALS, "expired")
    if not is_removed and event.event != "retired":
        return None
    return Tombstone(event, fingerprint(entry.body), entry.description, entry.evidence, entry.digests, entry.extracted)


def _marks(event: Event, entry: Entry | None, tombstone: Tombstone | None) -> Iterator[Mark]:
    for purged in event.hashes:
        yield "purged", purged
    if entry:
        yield from (("distilled", source, digest) for source in entry.sources for digest in entry.digests)
    if tombstone is None:
        return
    yield "slug", event.slug
    yield "body", tombstone.body_fingerprint
    yield from (("quote", evidence.source, evidence.quote) for evidence in tombstone.evidence)
    if tombstone.extracted:
        yield "extracted", tombstone.extracted
    if event.event != "retired":  # a retirement holds only against the same slug or text
        yield from (("source", evidence.source) for evidence in tombstone.evidence)
        yield from (("digest", digest) for digest in tombstone.digests)


def _key(scope: str | None, mark: Mark) -> str:
    return fingerprint(ascii((scope, *mark)).replace(" ", r"\x20"))  # or scopes that differ in spaces would be one


def _parent(path: str) -> str:
    return path.rpartition("/")[0]
