"""Imports the records of an export into a scope. Where both sides have changed an entry, both versions stay."""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import PureWindowsPath
from typing import NamedTuple

import msgspec
from msgspec import structs

from memhelper.errors import StoreError
from memhelper.model.entry import Entry, fingerprint, revision_of
from memhelper.model.exchange import EntryRecord, HistoryRecord
from memhelper.store import archive
from memhelper.store.atomic import read_if_there
from memhelper.store.format.splice import splice
from memhelper.store.layout import DATA, is_entry_path, scope_folder_of, stem_of
from memhelper.text import one_line
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.mirror import Mirrored, mirror, review_fields

_MAX_NAME_BYTES = 255
_MAX_PATH_BYTES = 1000


class CopiedFile(NamedTuple):
    """A file in the memory folder that holds some version of an exported entry."""

    path: str
    revision: str
    slug: str


def import_log_path(scope: str | None) -> str:
    return f"{DATA}/imported/{fingerprint(repr(scope))}.json"


class RecordImporter:
    """Stages the records of one request in one scope. `origin` names the exported folder and scope."""

    def __init__(self, changes: Changes, scope: str | None, origin: str) -> None:
        self._changes = changes
        self._scope = scope
        self._origin = origin
        self._scope_folder = changes.scope_folder(scope)
        # The revision in which each record last came. Without this file, a doubt ends in keeping both.
        self._log_path = import_log_path(scope)
        self._log: dict[str, str] = {}
        has_history = (changes.folder / archive.scope_archive(scope)).exists()
        if has_history or scope in changes.catalog.scope_sizes():  # a scope that was wiped starts afresh
            with suppress(msgspec.DecodeError):
                self._log = msgspec.json.decode(_read(changes, self._log_path) or b"{}", type=dict[str, str])

    def import_entry(self, record: EntryRecord) -> Mirrored[CopiedFile]:
        key = fingerprint(repr((self._origin, record.slug, record.path)))
        path = self._checked_path(record.path)
        original = _OriginalRecord(self._changes, self._scope, record, path, key, self._log.get(key))
        mirrored = mirror(original)
        self._log[key] = original.revision
        return mirrored

    def import_history(self, record: HistoryRecord) -> bool:
        """Add an event, with its version, to the archive. Return whether it was new."""
        event = structs.replace(record.event, scope=self._scope, revision=None)
        if not re.fullmatch("[a-z]{1,30}", event.event):
            raise Refusal(f"'{one_line(event.event, 40)}' is no event.")
        if event.path:
            event = structs.replace(event, path=self._checked_path(event.path))

        key = fingerprint(repr((event.slug, event.at, event.event)))
        was_imported = key in self._log
        self._log[key] = ""  # so that what is purged here does not come back
        history = archive.history(self._changes.catalog.files, self._scope, event.slug)
        if was_imported or any(known.at == event.at and known.event == event.event for known in history):
            return False

        data = record.data
        if data is not None:
            revision = revision_of(data)
            event = structs.replace(event, revision=revision)
            self._changes.put(archive.version_path(self._scope, event.slug, revision), data)
        self._changes.add_event(event)
        return True

    def save_log(self) -> None:
        self._changes.put(self._log_path, msgspec.json.encode(self._log))

    def _checked_path(self, inner: str) -> str:
        """Return the path in the memory folder, if it names an entry inside the scope's folder on every system."""
        path = self._scope_folder + inner
        is_inside = _is_portable(inner) and is_entry_path(inner) and scope_folder_of(path) == self._scope_folder
        if not is_inside or self._is_obstructed(inner):
            raise Refusal(f"'{one_line(inner, 100)}' is no path of an entry inside the scope's folder.")
        return path

    def _is_obstructed(self, inner: str) -> bool:
        """Whether a link or a file stands where the path needs a folder."""
        folder = self._changes.folder / self._scope_folder
        for name in inner.split("/")[:-1]:
            folder /= name
            if os.path.islink(folder) or os.path.isfile(folder):
                return True
        return False


class _OriginalRecord:
    """An exported entry, as `mirror` needs to know it. `last_revision` is the one that the last import brought."""

    def __init__(
        self, changes: Changes, scope: str | None, record: EntryRecord, path: str, key: str, last_revision: str | None
    ) -> None:
        self._changes = changes
        self._scope = scope
        self._record = record
        self._last_revision = last_revision
        self._data = _marked_for_review(changes, record)
        self.revision = revision_of(self._data)
        self._same_revisions = {self.revision, revision_of(record.data or b"")}

        # Its own path, and two beside it for when that is taken.
        stem, dot, extension = path.rpartition(".")
        self._paths = [path, *(f"{stem}-{mark[:6]}{dot}{extension}" for mark in (key, self.revision))]
        self._files: list[CopiedFile] = []
        for candidate in self._paths:
            data = _read(changes, candidate)
            if data is not None:
                self._files.append(CopiedFile(candidate, revision_of(data), record.slug))

    def find_copy(self) -> CopiedFile | None:
        """Return None also where both sides have changed the entry, so that this version is added beside the other."""
        files = list(self._files)
        namesake = self._changes.named(self._scope, self._record.slug)  # its header may let it live in another folder
        if namesake:
            files.append(CopiedFile(namesake.path, namesake.revision, self._record.slug))
        same = next(filter(self.matches, files), None)
        if same:
            return same
        if self._brings_nothing_new:
            return next(iter(self._files), None)
        return next(filter(self.may_update, self._files), None)

    def was_removed(self) -> bool:
        return self._brings_nothing_new or (bool(self._last_revision) and not self._files)

    def matches(self, copy: CopiedFile) -> bool:
        return copy.revision in self._same_revisions

    def may_update(self, copy: CopiedFile) -> bool:
        if self._brings_nothing_new or copy.revision not in (self._last_revision, *self._record.earlier):
            return False
        return not (self._changes.folder / copy.path).is_symlink() and self._entry_at(copy.path) is not None

    def add(self) -> CopiedFile:
        taken = {file.path for file in self._files}
        for path in self._paths:
            if path not in taken and not os.path.lexists(self._changes.folder / path):
                self._changes.adopt(self._scope, path, self._data, self._record.modified, None)
                slug = self._record.slug if path == self._paths[0] else stem_of(path)
                return CopiedFile(path, self.revision, slug)
        raise Refusal(f"The file {self._paths[0]} is in the way. Rename it.")

    def update(self, copy: CopiedFile) -> CopiedFile:
        entry = self._entry_at(copy.path)
        assert entry, "may_update has found it"
        self._changes.archive(entry, self._changes.read(entry), "updated", "a newer export was imported")
        self._changes.adopt(self._scope, copy.path, self._data, self._record.modified, copy.revision)
        return CopiedFile(copy.path, self.revision, entry.slug)

    @cached_property
    def _brings_nothing_new(self) -> bool:
        """Whether this very version was imported before, or was changed or removed here since it was exported."""
        if self.revision == self._last_revision:
            return True
        if self.revision in self._record.earlier:
            return False
        history = archive.history(self._changes.catalog.files, self._scope, self._record.slug)
        return any(event.revision == self.revision for event in history)

    def _entry_at(self, path: str) -> Entry | None:
        entry = self._changes.catalog.at_path(path)
        if entry and entry.scope == self._scope:
            return entry
        return None


def _marked_for_review(changes: Changes, record: EntryRecord) -> bytes:
    data = record.data or b""
    fields = review_fields(changes.config)
    if not fields:
        return data
    try:
        return splice(data, fields)
    except StoreError as error:
        raise Refusal(f"{record.path} cannot be made a candidate. {error}") from None


def _read(changes: Changes, path: str) -> bytes | None:
    """Return a file's bytes, staged or on disk, or None if there is no such file."""
    if path in changes.files:
        return changes.files[path].data
    file = changes.folder / path
    if not os.path.isfile(file):
        return None
    return read_if_there(file)


def _is_portable(path: str) -> bool:
    """Whether every system can create this relative path, and it stays below its start on each."""
    if "\0" in path or len(path.encode()) > _MAX_PATH_BYTES:
        return False
    if not all(0 < len(name.encode()) <= _MAX_NAME_BYTES for name in path.split("/")):
        return False
    on_windows = PureWindowsPath(path)
    return not on_windows.anchor and ".." not in on_windows.parts
