"""Gives a reader the memory folder's files, from the folder itself or from the database's copy of it."""

import os
import platform
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from memhelper.store import modes
from memhelper.store.atomic import read_if_there


class StoredFiles(Protocol):
    """The files of one store, by their paths in the memory folder. A folder's path has no slash at its end."""

    def expect(self, paths: Iterable[str] = (), folders: Iterable[str] = ()) -> None:
        """Say what is about to be read, so that a database can send it all at once."""

    def exists(self, path: str) -> bool: ...

    def read(self, path: str) -> bytes | None:
        """Return a file's bytes, or None if there is no such file. Raises OSError."""

    def read_matching(self, folder: str, pattern: str) -> Iterator[bytes]:
        """Yield the readable files that match, in no order. A pattern is like `*.json` or `*/*.json`."""

    def modified(self, path: str) -> float:
        """Return when a file was last changed, in seconds since 1970."""

    def mode_limit(self, path: str) -> int:
        """Return how open a copy of the file may be inside the store."""

    def outside_limit(self) -> int:
        """Return how open a copy of any file may be once it leaves the store."""

    def identity(self) -> str:
        """Return what tells this store from any other."""


class FolderFiles(StoredFiles):
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def expect(self, paths: Iterable[str] = (), folders: Iterable[str] = ()) -> None:
        """A folder gains nothing by that."""

    def exists(self, path: str) -> bool:
        return (self._folder / path).exists()

    def read(self, path: str) -> bytes | None:
        return read_if_there(self._folder / path)

    def read_matching(self, folder: str, pattern: str) -> Iterator[bytes]:
        if not os.path.isdir(self._folder / folder):  # most entries have no history, and a glob is slow
            return
        for file in (self._folder / folder).glob(pattern):
            with suppress(OSError):
                yield file.read_bytes()

    def modified(self, path: str) -> float:
        return (self._folder / path).stat().st_mtime

    def mode_limit(self, path: str) -> int:
        return modes.limit_of(self._folder, path)

    def outside_limit(self) -> int:
        return modes.folder_limit(self._folder.parent, self._folder.name)

    def identity(self) -> str:
        return f"{platform.node()} {self._folder}"
