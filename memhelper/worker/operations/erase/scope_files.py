"""Finds the files of one scope, outside `.data/`. A file that belongs to another scope is never among them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memhelper.filenames import from_os, to_os
from memhelper.model.entry import Entry
from memhelper.store import archive
from memhelper.store.format.parse import MAX_ENTRY_BYTES, parse_entry
from memhelper.store.layout import SCOPE_FILE, SCOPES, is_entry_path, scope_of_folder, stem_of
from memhelper.text import counted, decode, normalize
from memhelper.worker.write.changes import Changes, Refusal


class ScopeFiles:
    """The scope's own folders and its archive, and the entries elsewhere whose header names it."""

    def __init__(self, changes: Changes, scope: str) -> None:
        self._folder = changes.folder
        self._scope = scope
        self._paths: set[str] = set()
        self._folders: list[str] = []
        self._slugs: set[str] = set()
        self.entries: list[Entry] = list(changes.catalog.newest(scope))
        self.former_paths: list[str] = []  # where its archived entries once were
        self.remains: list[str] = []

        self._paths.update(entry.path for entry in self.entries)
        for scope_folder in self._scope_folders():
            self._take_folder(scope_folder)
        self._take_withheld([entry.path for entry in changes.catalog.flawed() if entry.withheld])
        self.entry_paths = sorted(filter(is_entry_path, self._paths))
        self.versions = self._take_archive()
        self.vanished = [entry.path for entry in changes.catalog.just_vanished() if entry.scope == scope]
        self.former_paths += self.vanished

        self.paths = sorted(self._paths)
        self.folders = tuple(self._folders)
        self.slugs = tuple(self._slugs.union(map(stem_of, self.entry_paths + self.vanished)))
        links = sum((self._folder / path).is_symlink() for path in self.paths)
        if links:
            self.remains.append(f"The targets of {counted(links, 'symbolic link')} are still where they were.")

    def _scope_folders(self) -> Iterator[str]:
        """Yield the scope's folders. A person may have given one any name."""
        for parent in os.listdir(self._folder):
            if parent.lower() != SCOPES or not (self._folder / parent).is_dir():
                continue
            for name in map(from_os, os.listdir(self._folder / parent)):
                scope_folder = f"{parent}/{name}/"
                if not self._may_be_own(scope_folder, name):
                    continue
                try:
                    is_own = scope_of_folder(self._folder, scope_folder) == self._scope
                except OSError:
                    is_own = name == self._scope
                if is_own and (self._folder / scope_folder).is_dir():
                    yield scope_folder.rstrip("/")

    def _may_be_own(self, scope_folder: str, name: str) -> bool:
        """Rule most folders out without guessing the encoding of their `.scope` file, which is slow for thousands."""
        if normalize(name) == self._scope or not self._scope.isprintable():
            return True
        try:
            with open(to_os(f"{self._folder}/{scope_folder}{SCOPE_FILE}"), "rb", buffering=0) as file:
                data = file.read()
        except OSError:
            return False
        is_plain = data.isascii() and b"\0" not in data and b"\\" not in data
        return not is_plain or self._scope.encode() in data

    def _take_folder(self, scope_folder: str) -> None:
        paths = set(self._files_in(scope_folder))
        foreign = {path for path in paths if is_entry_path(path) and self._is_of_another_scope(path)}
        self._paths |= paths - foreign
        if foreign:
            entries = counted(len(foreign), "note")
            self.remains.append(f"The scope's folder stays, with {entries} whose header names another scope.")

    def _is_of_another_scope(self, path: str) -> bool:
        entry = parse_entry(self._start_of(path), path, self._scope, 0)
        return not entry.withheld and entry.scope != self._scope

    def _take_withheld(self, paths: list[str]) -> None:
        """Take the unreadable files elsewhere that set this scope and no other."""
        unclear = 0
        for path in set(paths) - self._paths:
            text = decode(self._start_of(path))
            lines = re.findall(r"""(?im)^[ \t]*+["']?scope["']?[ \t]*+[:=](.*)""", text)
            if {line.strip(" \t\r\"'[]") for line in lines} == {self._scope}:
                self._paths.add(path)
            elif self._scope in text:
                unclear += 1
        if unclear:
            files = counted(unclear, "withheld file")
            self.remains.append(f"The scope's name stands in {files} whose scope is unclear. See 'memhelper lint'.")

    def _take_archive(self) -> list[str]:
        """Take the scope's archive, and return the paths of its versions. Another scope may be named like it."""
        paths = set(self._files_in(archive.scope_archive(self._scope)))
        for path in [path for path in paths if path.endswith(".json")]:
            event = archive.read_event(self._folder / path)
            if event is None:
                continue
            if event.scope != self._scope:
                paths -= {path, archive.version_path(event.scope, event.slug, event.revision or "")}
                continue
            self._slugs.add(event.slug)
            if event.path and not os.path.lexists(self._folder / event.path):
                self.former_paths.append(event.path)
        self._paths |= paths
        return [path for path in paths if path.endswith(".md")]

    def _files_in(self, inner: str) -> Iterator[str]:
        """Yield all that is below a folder, and note the folders, innermost first. No link is followed."""
        if (self._folder / inner).is_symlink():
            yield inner
            return
        for parent, folders, files in os.walk(self._folder / inner, topdown=False, onerror=_refuse_unless_gone):
            path = from_os(Path(parent).relative_to(self._folder).as_posix())
            self._folders.append(path)
            links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
            yield from (f"{path}/{from_os(name)}" for name in files + links)

    def _start_of(self, path: str) -> bytes:
        file = self._folder / path
        if not file.is_file() or not os.access(file, os.R_OK):
            return b""
        with file.open("rb") as stream:
            return stream.read(MAX_ENTRY_BYTES)


def _refuse_unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise Refusal(f"The worker cannot list one of the scope's folders: {error.strerror}. Fix its permissions.")
