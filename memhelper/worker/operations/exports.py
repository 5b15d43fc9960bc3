"""Puts the records of an export into a scope. Where both sides have changed an entry, both versions stay."""

import os
import re
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import Literal

import msgspec
from msgspec import structs

from memhelper.errors import StoreError
from memhelper.model.entry import fingerprint, revision_of
from memhelper.model.exchange import EntryRecord, HistoryRecord
from memhelper.store import archive
from memhelper.store.atomic import read_if_there
from memhelper.store.format.splice import splice
from memhelper.store.layout import DATA, is_entry_path, scope_folder_of, stem_of
from memhelper.text import one_line
from memhelper.worker.write.changes import Changes, Refusal

Outcome = Literal["added", "updated", "unchanged", "kept", "left_out", "renamed", "archived", "history", "old_history"]
GONE = (*archive.REMOVALS, "expired", "retired")
_MAX_NAME_BYTES, _MAX_PATH_BYTES = 255, 1000


class Copier:
    def __init__(self, changes: Changes, scope: str | None, origin: str) -> None:
        self._changes, self._scope, self._origin = changes, scope, origin
        self._home = changes.scope_folder(scope)
        # The revision in which each record last came. Without this file, a doubt ends in keeping both.
        self._log_path = f"{DATA}/imported/{fingerprint(repr(scope))}.json"
        self._log: dict[str, str] = {}
        has_history = (changes.folder / archive.scope_archive(scope)).exists()
        if has_history or scope in changes.catalog.scope_sizes():  # a scope that was wiped starts afresh
            with suppress(msgspec.DecodeError):
                self._log = msgspec.json.decode(self._read(self._log_path) or b"{}", type=dict[str, str])

    def take(self, record: EntryRecord | HistoryRecord) -> tuple[Outcome, str]:
        return self._take_entry(record) if isinstance(record, EntryRecord) else self._take_history(record)

    def finish(self) -> None:
        self._changes.put(self._log_path, msgspec.json.encode(self._log))

    def _take_history(self, record: HistoryRecord) -> tuple[Outcome, str]:
        event, data = record.event, record.data
        if not re.fullmatch("[a-z]{1,30}", event.event):
            raise Refusal(f"'{one_line(event.event, 40)}' is no event.")
        path, revision = event.path and self._checked(event.path), None if data is None else revision_of(data)
        event = structs.replace(event, scope=self._scope, path=path, revision=revision)
        key = fingerprint(repr((event.slug, event.at, event.event)))
        known = ((each.at, each.event) for each in archive.history(self._changes.folder, self._scope, event.slug))
        is_new = key not in self._log and (event.at, event.event) not in known
        self._log[key] = ""  # so that what is purged here does not come back
        if is_new and revision:
            self._changes.put(archive.version_path(self._scope, event.slug, revision), data)
        if is_new:
            self._changes.add_event(event)
        return "history" if is_new else "old_history", event.slug

    def _take_entry(self, record: EntryRecord) -> tuple[Outcome, str]:
        path, key = self._checked(record.path), fingerprint(repr((self._origin, record.slug, record.path)))
        data = self._for_review(record)
        outcome = self._settle(record, path, key, data)
        self._log[key] = revision_of(data)
        return outcome

    def _settle(self, record: EntryRecord, path: str, key: str, data: bytes) -> tuple[Outcome, str]:
        changes, revision, last = self._changes, revision_of(data), self._log.get(key)
        stem, dot, extension = path.rpartition(".")
        places = [path, *(f"{stem}-{mark[:6]}{dot}{extension}" for mark in (key, revision))]
        found = {place: revision_of(there) for place in places if (there := self._read(place)) is not None}
        namesake = changes.named(self._scope, record.slug)  # its header may have let it live in another folder
        if {revision, revision_of(record.data or b"")} & {*found.values(), namesake and namesake.revision}:
            return "unchanged", record.slug
        if revision == last or (last and not found) or self._is_outdated(record, revision):
            return "kept" if found else "left_out", record.slug
        for place, current in found.items():
            is_behind = current in (last, *record.earlier) and not (changes.folder / place).is_symlink()
            if is_behind and (entry := changes.catalog.at_path(place)) and entry.scope == self._scope:
                changes.archive(entry, changes.read(entry), "updated", "a newer export was imported")
                changes.adopt(self._scope, place, data, record.modified, current)
                return "updated", entry.slug
        free = (place for place in places if place not in found and not os.path.lexists(changes.folder / place))
        if not (place := next(free, "")):
            raise Refusal(f"The file {path} is in the way. Rename it.")
        changes.adopt(self._scope, place, data, record.modified, None)
        return ("added", record.slug) if place == path else ("renamed", stem_of(place))

    def _is_outdated(self, record: EntryRecord, revision: str) -> bool:
        """Whether this very version was changed or removed here since it was exported."""
        events = archive.history(self._changes.folder, self._scope, record.slug)
        return revision not in record.earlier and any(event.revision == revision for event in events)

    def _for_review(self, record: EntryRecord) -> bytes:
        data = record.data or b""
        try:
            return splice(data, {"trust": "candidate"}) if self._changes.config.review == "all" else data
        except StoreError as error:
            raise Refusal(f"{record.path} cannot be made a candidate. {error}") from None

    def _read(self, path: str) -> bytes | None:
        if path in self._changes.files:
            return self._changes.files[path].data
        file = self._changes.folder / path
        return read_if_there(file) if os.path.isfile(file) else None

    def _checked(self, inner: str) -> str:
        """The path in the memory folder, if it names an entry inside the scope's folder on every system."""
        parts, on_windows, path = inner.split("/"), PureWindowsPath(inner), self._home + inner
        is_plain = all(0 < len(part.encode()) <= _MAX_NAME_BYTES for part in parts) and "\0" not in inner
        is_plain &= len(inner.encode()) <= _MAX_PATH_BYTES and not on_windows.anchor and ".." not in on_windows.parts
        if is_plain and is_entry_path(inner) and scope_folder_of(path) == self._home:
            folders = [self._changes.folder / self._home / "/".join(parts[:end]) for end in range(1, len(parts))]
            if not any(os.path.islink(folder) or os.path.isfile(folder) for folder in folders):
                return path
        raise Refusal(f"'{one_line(inner, 100)}' is no path of an entry inside the scope's folder.")
