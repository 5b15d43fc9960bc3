"""Indexes the archive's events in SQLite. `index/archived.py` says what each look-up means.

The worker's own events are indexed as it writes them. Events from elsewhere, as after a pull, show in the status of the
scope's archive folder or by an entry that comes or goes. Those are hints, and an hourly listing is the truth.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from posixpath import dirname

import msgspec

from memhelper.filenames import from_os
from memhelper.index.archived import EventKey, Tombstone, hash_key, keys_of, tombstone_of
from memhelper.index.source_passages import archived_texts
from memhelper.index.sql.version_writer import VersionWriter
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry
from memhelper.model.timeline import created_at
from memhelper.store import archive
from memhelper.store.layout import ARCHIVE

LISTING_SECONDS = 3600

_INSERT_EVENT = """
INSERT INTO archive_events (folder, name, event, at, tombstone, scope, slug, moment, created)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
"""
_UNRESTORED_TOMBSTONES = """
SELECT tombstone FROM archive_keys CROSS JOIN archive_events AS this USING (id)
WHERE key = ? AND NOT EXISTS (
    SELECT 1 FROM archive_events INDEXED BY archive_restorations
    WHERE folder = this.folder AND event = 'restored' AND at >= this.at
)
"""


class SqliteArchiveIndex:
    """An `ArchiveIndex`. The archive has a folder for each scope, and in that a folder of events for each slug."""

    def __init__(self, db: sqlite3.Connection, folder: Path, restrict_access: Callable[[int], None]) -> None:
        """`restrict_access` is told the mode limit of each entry whose text is about to be stored."""
        self._db = db
        self._folder = folder
        self._restrict_access = restrict_access
        self._versions: VersionWriter | None = None  # while a transaction has changes for it

    def has(self, scope: str | None, key: EventKey) -> bool:
        found = self._db.execute("SELECT 1 FROM archive_keys WHERE key = ? LIMIT 1", (hash_key(scope, key),))
        return found.fetchone() is not None

    def tombstones(self, scope: str | None, keys: Iterable[EventKey]) -> Iterator[Tombstone]:
        for key in keys:
            for (packed,) in self._db.execute(_UNRESTORED_TOMBSTONES, (hash_key(scope, key),)).fetchall():
                yield msgspec.msgpack.decode(packed, type=Tombstone)

    def purge_hashes(self, scope: str | None) -> set[str]:
        rows = self._db.execute("SELECT text FROM archive_texts WHERE scope = ? AND fate = 'purged'", (scope or "",))
        return {text for (text,) in rows}

    def catch_up(self, scope: str | None) -> None:
        scope_folder = archive.scope_archive(scope)
        with self._transaction():
            if not self._is_up_to_date(scope_folder):
                self._index_scope(scope_folder)
            self._index_slug(archive.slug_archive(scope, archive.PURGED))

    def catch_up_everywhere(self) -> None:
        """Do `catch_up` for every scope that has an archive, or had one."""
        scopes = f"{ARCHIVE}/scopes"
        folders = {archive.scope_archive(None)}
        if self._state_of(scopes):
            folders.update(f"{scopes}/{name}" for name in self._names_in(scopes))
        folders.update(folder for (folder,) in self._db.execute("SELECT folder FROM archive_scopes WHERE state != ''"))
        with self._transaction():
            for folder in sorted(folders):
                if not self._is_up_to_date(folder):
                    self._index_scope(folder)

    def list_scope(self, scope: str) -> None:
        """Index a scope's archive as it is now, even if it shows no sign of a change. Call this in a transaction."""
        self._index_scope(archive.scope_archive(scope))

    def look_again(self, entries: Iterable[Entry]) -> None:
        """Index the events of entries that have just come, changed or gone."""
        known = "SELECT 1 FROM archive_events WHERE folder = ? LIMIT 1"
        with self._transaction():
            for entry in entries:
                slug_folder = archive.slug_archive(entry.scope, entry.slug)
                if self._db.execute(known, (slug_folder,)).fetchone():
                    self._index_slug(slug_folder)

    @contextmanager
    def own_writes(self, paths: Iterable[str]) -> Iterator[None]:
        slug_folders = {dirname(path) for path in paths if path.startswith(f"{ARCHIVE}/") and path.endswith(".json")}
        scope_folders = {dirname(folder) for folder in slug_folders}
        up_to_date = [folder for folder in scope_folders if self._is_up_to_date(folder)]
        yield
        with self._transaction():
            for slug_folder in sorted(slug_folders):
                self._index_slug(slug_folder)
            for scope_folder in up_to_date:
                sql = """
                    INSERT INTO archive_scopes (folder, state, listed) VALUES (?, ?, ?)
                    ON CONFLICT DO UPDATE SET state = excluded.state
                """
                self._db.execute(sql, (scope_folder, self._state_of(scope_folder), time.time()))

    def _is_up_to_date(self, scope_folder: str) -> bool:
        """Whether a scope's archive was listed lately, and shows no sign of a change since."""
        present_state = self._state_of(scope_folder)
        sql = "SELECT state, listed FROM archive_scopes WHERE folder = ?"
        row = self._db.execute(sql, (scope_folder,)).fetchone()
        if row is None:
            return not present_state
        state, listed = row
        return str(state) == present_state and abs(time.time() - listed) < LISTING_SECONDS

    def _index_scope(self, scope_folder: str) -> None:
        state = self._state_of(scope_folder)
        # '0' is the character after the slash, so this finds the folders inside the scope's.
        sql = "SELECT DISTINCT folder FROM archive_events WHERE folder > ?1 || '/' AND folder < ?1 || '0'"
        known = {folder for (folder,) in self._db.execute(sql, (scope_folder,))}
        present = {f"{scope_folder}/{name}" for name in self._names_in(scope_folder)}
        for slug_folder in sorted(known | present):
            self._index_slug(slug_folder)
        sql = "INSERT OR REPLACE INTO archive_scopes (folder, state, listed) VALUES (?, ?, ?)"
        self._db.execute(sql, (scope_folder, state, time.time()))

    def _index_slug(self, slug_folder: str) -> None:
        """Add new events and drop those that are gone. None changes, since its file is named after its content."""
        known = dict(self._db.execute("SELECT name, id FROM archive_events WHERE folder = ?", (slug_folder,)))
        present = {name for name in self._names_in(slug_folder) if name.endswith(".json")}
        for name in known.keys() - present:
            self._db.execute("DELETE FROM archive_events WHERE id = ?", (known[name],))
            self._db.execute("DELETE FROM archive_keys WHERE id = ?", (known[name],))
            self._db.execute("DELETE FROM archive_texts WHERE id = ?", (known[name],))
            self._version_writer().remove(known[name])
        for name in sorted(present - known.keys()):
            self._add_event(slug_folder, name)

    def _add_event(self, slug_folder: str, name: str) -> None:
        event = archive.read_event(self._folder / slug_folder / name)
        if event is None:
            return
        entry = archive.version(self._folder, event)
        if event.revision and entry is None:  # a checkout may be under way, so it is tried again
            return
        tombstone = tombstone_of(event, entry) if entry else None
        texts = list(archived_texts(event, entry))
        if entry and (tombstone or texts):
            self._restrict_access(entry.mode_limit)
        packed = None
        if tombstone:
            packed = msgspec.msgpack.encode(tombstone)
        created = created_at(entry) if entry else None
        place = (event.scope or "", event.slug, seconds(event.at), created)
        event_id = self._db.execute(_INSERT_EVENT, (slug_folder, name, event.event, event.at, packed, *place)).lastrowid
        assert event_id is not None
        if self._version_writer().add(event_id, event, entry) and entry:
            self._restrict_access(entry.mode_limit)
        rows = [(hash_key(event.scope, key), event_id) for key in keys_of(event, entry, tombstone)]
        self._db.executemany("INSERT OR IGNORE INTO archive_keys (key, id) VALUES (?, ?)", rows)
        sql = "INSERT INTO archive_texts (id, scope, fate, source, text) VALUES (?, ?, ?, ?, ?)"
        self._db.executemany(sql, [(event_id, event.scope or "", *text) for text in texts])

    def _version_writer(self) -> VersionWriter:
        if self._versions is None:
            self._versions = VersionWriter(self._db)
        return self._versions

    def _names_in(self, folder: str) -> list[str]:
        try:
            names = map(from_os, os.listdir(self._folder / folder))
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []
        return [name for name in names if name.isprintable()]  # SQLite cannot hold a name that is not UTF-8

    def _state_of(self, scope_folder: str) -> str:
        """Make a text that changes when a slug's folder comes or goes. It is empty while the scope has no archive."""
        try:
            status = os.stat(self._folder / scope_folder)
        except (FileNotFoundError, NotADirectoryError):
            return ""
        return f"{status.st_ino} {status.st_mtime_ns} {status.st_nlink}"

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        if self._db.in_transaction:  # that of a scan or a rebuild
            with self._writing_versions():
                yield
            return
        self._db.execute("BEGIN")
        with self._db, self._writing_versions():
            yield

    @contextmanager
    def _writing_versions(self) -> Iterator[None]:
        try:
            yield
            if self._versions:
                self._versions.flush()
        finally:
            self._versions = None
