"""Finds the entries that a commit deleted with no record in the archive, as a reviewer does in a pull request.

They must not come back from their sources in any clone. Nothing is written for them, since git is their archive.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from memhelper.disk.history import deletions, files_at, read_objects
from memhelper.index.archived import EventKey, Tombstone, keys_of, tombstone_of
from memhelper.model.entry import Entry
from memhelper.model.event import Event
from memhelper.store.format.parse import parse_entry
from memhelper.store.layout import is_entry_path, scope_folder_of, scope_of_folder


class GitDeletions:
    """Answers for one pass over the sources. It reads the history when it is first asked."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def tombstones(self, scope: str | None, keys: Iterable[EventKey]) -> Iterator[Tombstone]:
        for key in keys:
            yield from self._by_key.get((scope, key), ())

    @cached_property
    def _by_key(self) -> dict[tuple[str | None, EventKey], list[Tombstone]]:
        by_key = defaultdict(list)
        for entry in self._deleted_entries():
            event = Event(entry.slug, entry.updated, "deleted", scope=entry.scope, path=entry.path)
            tombstone = tombstone_of(event, entry)
            if tombstone:
                for key in keys_of(event, entry, tombstone):
                    by_key[entry.scope, key].append(tombstone)
        return by_key

    def _deleted_entries(self) -> Iterator[Entry]:
        gone = []
        for deletion in deletions(self._folder):
            blobs = {path: blob for path, blob in deletion.blobs.items() if is_entry_path(path)}
            if len(blobs) > 1 and not any(map(is_entry_path, files_at(self._folder, deletion.commit))):
                break  # someone emptied the folder to start afresh
            gone += [(path, blob) for path, blob in blobs.items() if not (self._folder / path).exists()]
        contents = read_objects(self._folder, [blob for _, blob in gone]) if gone else []
        for (path, _), data in zip(gone, contents, strict=True):
            if data:
                yield parse_entry(data, path, scope_of_folder(self._folder, scope_folder_of(path)), 0)
