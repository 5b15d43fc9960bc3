"""Reads events from the archive's files, and writes the rows by which they are found."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from memhelper.index.archived import hash_key, keys_of, tombstone_of
from memhelper.index.keys import bounded
from memhelper.index.source_passages import archived_texts
from memhelper.index.sql.storage import Row, Storage, in_batches
from memhelper.index.sql.version_writer import VersionWriter
from memhelper.model.dates import seconds
from memhelper.model.timeline import created_at
from memhelper.store import archive
from memhelper.store.files import FolderFiles

_EVENTS_AT_ONCE = 500
_EVENT_COLUMNS = "id, folder, name, event, at, tombstone, scope, slug, moment, created"


class EventFile(NamedTuple):
    """Where an event's file is, inside the memory folder."""

    folder: str
    name: str


class EventWriter:
    """Removes and adds events in one transaction. Call `finish` after the last."""

    def __init__(self, storage: Storage, folder: Path) -> None:
        self._storage = storage
        self._folder = folder
        self._versions = VersionWriter(storage)
        # The rows of one batch.
        self._events: list[Row] = []
        self._keys: set[Row] = set()
        self._texts: list[Row] = []

    def remove(self, ids: Sequence[int]) -> None:
        for table in ("archive_events", "archive_keys", "archive_texts"):
            self._storage.delete(table, "id = ?", zip(ids))
        self._versions.remove(ids)

    def add(self, files: Iterable[EventFile]) -> None:
        (first_id,) = self._storage.db.execute("SELECT coalesce(max(id), 0) + 1 FROM archive_events").fetchone()
        for batch in in_batches(enumerate(files, first_id), _EVENTS_AT_ONCE):
            for event_id, file in batch:
                self._read(event_id, file)
            self._write()

    def finish(self) -> None:
        self._versions.finish()

    def _read(self, event_id: int, file: EventFile) -> None:
        event = archive.read_event(self._folder / file.folder / file.name)
        if event is None:
            return
        entry = archive.version(FolderFiles(self._folder), event)
        if event.revision and entry is None:  # a checkout may be under way, so it is tried again
            return
        tombstone = tombstone_of(event, entry) if entry else None
        texts = list(archived_texts(event, entry))
        has_words = self._versions.add(event_id, event, entry)
        if entry and (tombstone or texts or has_words):
            self._storage.restrict_access(entry.mode_limit)

        scope = self._storage.scope_key(event.scope)
        packed = msgspec.msgpack.encode(tombstone) if tombstone else None
        created = created_at(entry) if entry else None
        place = (scope, event.slug, seconds(event.at), created)
        self._events.append((event_id, *file, event.event, bounded(event.at), packed, *place))
        self._keys.update((hash_key(event.scope, key), event_id) for key in keys_of(event, entry, tombstone))
        self._texts += [(event_id, scope, *text) for text in texts]

    def _write(self) -> None:
        self._storage.insert("archive_events", _EVENT_COLUMNS, self._events)
        self._storage.insert("archive_keys", "key, id", self._keys)
        self._storage.insert("archive_texts", "id, scope, fate, source, text", self._texts)
        self._versions.write()
        self._events = []
        self._keys = set()
        self._texts = []
