"""Indexes the archive's events. `index/archived.py` says what each look-up means.

The worker's own events are indexed as it writes them. Events from elsewhere, as after a pull, show in the status of the
scope's archive folder or by an entry that comes or goes. Those are hints, and an hourly listing is the truth.
"""

import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from posixpath import dirname

import msgspec

from memhelper.filenames import from_os
from memhelper.index.archived import EventKey, Tombstone, hash_key
from memhelper.index.sql.event_writer import EventFile, EventWriter
from memhelper.index.sql.storage import Row, Storage, in_batches
from memhelper.model.entry import Entry
from memhelper.store import archive
from memhelper.store.layout import ARCHIVE

LISTING_SECONDS = 3600
_SCOPES_AT_ONCE = 500

_UNRESTORED_TOMBSTONES = """
SELECT key, this.id, tombstone FROM archive_keys CROSS JOIN archive_events AS this ON this.id = archive_keys.id
WHERE key = ? AND NOT EXISTS (
    SELECT 1 FROM archive_events INDEXED BY archive_restorations
    WHERE folder = this.folder AND event = 'restored' AND at >= this.at
)
"""
_EVENTS_OF_SLUG = "SELECT folder, name, id FROM archive_events WHERE folder = ?"
# '0' is the character after the slash, so this finds the folders inside the scope's.
_EVENTS_OF_SCOPE = "SELECT folder, name, id FROM archive_events WHERE folder > ?1 || '/' AND folder < ?1 || '0'"


class SqlArchiveIndex:
    """An `ArchiveIndex`. The archive has a folder for each scope, and in that a folder of events for each slug."""

    def __init__(self, storage: Storage, folder: Path, note_changed: Callable[[set[str]], None]) -> None:
        """`note_changed` is told, inside the transaction, the slugs' folders in which events came or went."""
        self._storage = storage
        self._db = storage.db
        self._folder = folder
        self._note_changed = note_changed

    def has(self, scope: str | None, key: EventKey) -> bool:
        found = self._db.execute("SELECT 1 FROM archive_keys WHERE key = ? LIMIT 1", (hash_key(scope, key),))
        return found.fetchone() is not None

    def tombstones(self, scope: str | None, keys: Iterable[EventKey]) -> Iterator[Tombstone]:
        hashes = list(dict.fromkeys(hash_key(scope, key) for key in keys))
        rows = self._storage.select(_UNRESTORED_TOMBSTONES, zip(hashes))
        places = {key: place for place, key in enumerate(hashes)}
        for _, _, packed in sorted((places[key], event_id, packed) for key, event_id, packed in rows):
            yield msgspec.msgpack.decode(packed, type=Tombstone)

    def purge_hashes(self, scope: str | None) -> set[str]:
        sql = "SELECT text FROM archive_texts WHERE scope = ? AND fate = 'purged'"
        return {text for (text,) in self._db.execute(sql, (self._storage.scope_key(scope),))}

    def catch_up(self, scope: str | None) -> None:
        self.catch_up_in([scope])

    def catch_up_in(self, scopes: Collection[str | None]) -> None:
        """Do `catch_up` for each of these scopes."""
        with self._db.transaction():
            self._index_scopes(self._outdated({archive.scope_archive(scope) for scope in scopes}))
            self._index_slugs({archive.slug_archive(scope, archive.PURGED) for scope in scopes})

    def catch_up_everywhere(self) -> None:
        """Index what came from elsewhere in every scope that has an archive, or had one."""
        scopes = f"{ARCHIVE}/scopes"
        folders = {archive.scope_archive(None)}
        if self._state_of(scopes):
            folders.update(f"{scopes}/{name}" for name in self._names_in(scopes))
        folders.update(folder for (folder,) in self._db.execute("SELECT folder FROM archive_scopes WHERE state != ''"))
        with self._db.transaction():
            self._index_scopes(self._outdated(folders))

    def list_scope(self, scope: str) -> None:
        """Index a scope's archive as it is now, even if it shows no sign of a change. Call this in a transaction."""
        self._index_scopes({archive.scope_archive(scope)})

    def read_again(self, scopes: Iterable[str | None]) -> None:
        """Index these scopes' archives anew, since a purge rewrites the files there. Call this in a transaction."""
        self._index_scopes({archive.scope_archive(scope) for scope in scopes}, anew=True)

    def look_again(self, entries: Iterable[Entry]) -> None:
        """Index the events of entries that have just come, changed or gone. Call this in a transaction."""
        slug_folders = {archive.slug_archive(entry.scope, entry.slug) for entry in entries}
        known = self._storage.select(_EVENTS_OF_SLUG, zip(slug_folders))
        self._index({folder for folder, _, _ in known}, known)

    @contextmanager
    def own_writes(self, paths: Iterable[str]) -> Iterator[None]:
        slug_folders = {dirname(path) for path in paths if path.startswith(f"{ARCHIVE}/") and path.endswith(".json")}
        scope_folders = {dirname(folder) for folder in slug_folders}
        up_to_date = scope_folders - self._outdated(scope_folders)
        yield
        if not slug_folders:
            return
        with self._db.transaction():
            self._index_slugs(slug_folders)
            self._record_states(self._states_of(up_to_date), "state = excluded.state")

    def _outdated(self, scope_folders: set[str]) -> set[str]:
        """Return those archives that were not listed lately, or that show a sign of a change since."""
        sql = "SELECT folder, state, listed FROM archive_scopes WHERE folder = ?"
        rows = self._storage.select(sql, zip(scope_folders))
        states = {folder: state for folder, state, _ in rows}
        outdated = {folder for folder, _, listed in rows if abs(time.time() - listed) >= LISTING_SECONDS}
        return outdated | {folder for folder in scope_folders if self._state_of(folder) != states.get(folder, "")}

    def _index_scopes(self, scope_folders: set[str], *, anew: bool = False) -> None:
        for batch in in_batches(sorted(scope_folders), _SCOPES_AT_ONCE):
            states = self._states_of(batch)
            slug_folders = {f"{folder}/{name}" for folder in batch for name in self._names_in(folder)}
            self._index(slug_folders, self._storage.select(_EVENTS_OF_SCOPE, zip(batch)), anew=anew)
            self._record_states(states, "state = excluded.state, listed = excluded.listed")

    def _index_slugs(self, slug_folders: set[str]) -> None:
        self._index(slug_folders, self._storage.select(_EVENTS_OF_SLUG, zip(slug_folders)))

    def _index(self, slug_folders: set[str], known: list[Row], *, anew: bool = False) -> None:
        """Add the folders' new events and drop those that are gone. An event's file is named after its content."""
        ids = {EventFile(folder, name): event_id for folder, name, event_id in known}
        present = {
            EventFile(folder, name)
            for folder in slug_folders
            for name in self._names_in(folder)
            if name.endswith(".json")
        }
        unchanged = set() if anew else present & ids.keys()
        gone = ids.keys() - unchanged
        new = present - unchanged
        if not gone and not new:
            return
        events = EventWriter(self._storage, self._folder)
        events.remove([ids[file] for file in gone])
        events.add(sorted(new))
        events.finish()
        self._note_changed({file.folder for file in gone | new})

    def _states_of(self, scope_folders: Iterable[str]) -> dict[str, str]:
        return {folder: self._state_of(folder) for folder in scope_folders}

    def _record_states(self, states: dict[str, str], update: str) -> None:
        rows = [(folder, state, time.time()) for folder, state in states.items()]
        self._storage.insert("archive_scopes", "folder, state, listed", rows, f"(folder) DO UPDATE SET {update}")

    def _names_in(self, folder: str) -> list[str]:
        try:
            names = map(from_os, os.listdir(self._folder / folder))
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []
        return [name for name in names if name.isprintable()]  # no table can hold a name that is not UTF-8

    def _state_of(self, scope_folder: str) -> str:
        """Make a text that changes when a slug's folder comes or goes. It is empty while the scope has no archive."""
        try:
            status = os.stat(self._folder / scope_folder)
        except (FileNotFoundError, NotADirectoryError):
            return ""
        return f"{status.st_ino} {status.st_mtime_ns} {status.st_nlink}"
