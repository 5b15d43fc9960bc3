"""Finds the files that have changed, and reads them."""

import os
import stat
import zlib
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from memhelper.disk import stamps
from memhelper.filenames import to_os
from memhelper.model.entry import Entry
from memhelper.store import modes
from memhelper.store.format.parse import MAX_ENTRY_BYTES, parse_entry, unreadable
from memhelper.store.layout import is_entry_path, scope_folder_of, scope_of_folder, walk

_RECHECK = 0  # the signature of a file that the next scan must read again
_BATCH_FILES, _BATCH_BYTES = 1000, 4_000_000


class File(NamedTuple):
    path: str  # as it is stored
    entry: Entry | None  # None when the file is gone
    data: bytes = b""
    signature: int = _RECHECK


class _Content(NamedTuple):
    data: bytes
    status: os.stat_result
    has_settled: bool


def read_in_batches(folder: Path, paths: Iterable[str]) -> Iterator[list[File]]:
    """Each of these files once. Doing one step for many files at a time is much quicker than the other way round."""
    scopes, size = _Folders(folder), 0
    batch: list[tuple[str, _Content | OSError]] = []
    for path in {_storable(path): path for path in paths if is_entry_path(path)}.values():
        try:
            batch.append((path, content := _read(to_os(f"{folder}/{path}"))))
            size += len(content.data)
        except OSError as error:
            batch.append((path, error))
        if len(batch) >= _BATCH_FILES or size >= _BATCH_BYTES:
            yield [_parsed(*each, scopes) for each in batch]
            batch, size = [], 0
    yield [_parsed(*each, scopes) for each in batch]


def _parsed(path: str, content: _Content | OSError, scopes: "_Folders") -> File:
    stored = _storable(path)
    if isinstance(content, FileNotFoundError | NotADirectoryError | IsADirectoryError):
        return File(stored, None)
    if stored != path:
        return File(stored, unreadable(stored, "its name is not valid UTF-8. Rename it"))
    try:
        if isinstance(content, OSError):
            raise content
        data, status, has_settled = content
        entry = parse_entry(data, stored, scopes.scope(path), status.st_mtime)
        entry = structs.replace(entry, mode_limit=scopes.mode_limit(path, status))
    except OSError as error:
        return File(stored, unreadable(stored, f"it cannot be read: {error.strerror}"))
    return File(stored, entry, data, _signature(status, scopes.signature(path)) if has_settled else _RECHECK)


class _Folders:
    """The scope that each folder spells and who may enter it, read once. Both are part of its entries' signatures."""

    def __init__(self, folder: Path) -> None:
        self.scope_of_folder = cache(partial(scope_of_folder, folder))
        self._folder = folder
        self._folder_limit = cache(partial(modes.folder_limit, folder))

    def mode_limit(self, path: str, status: os.stat_result) -> int:
        return self._folder_limit(path.rpartition("/")[0]) & modes.file_limit(self._folder, status)

    def scope(self, path: str) -> str | None:
        return self.scope_of_folder(scope_folder_of(path))

    def signature(self, path: str) -> int:
        try:
            closed_bits = modes.EVERYONE ^ self._folder_limit(path.rpartition("/")[0])
            return zlib.crc32((self.scope(path) or "").encode(), closed_bits)
        except OSError:
            return -1


def changed_paths(folder: Path, signatures: dict[str, int]) -> list[str]:
    """The files that are new, changed or gone. It needs no lock, and uses up `signatures`."""
    closed: list[str] = []
    changed, scope_files = [], _Folders(folder)
    for path, status in walk(folder, closed):
        if signatures.pop(path, None) != _signature(status, scope_files.signature(path) if "/" in path else 0):
            changed.append(path)
        if not path.isascii():
            signatures.pop(_storable(path), None)
    return sorted(changed) + [path for path in signatures if not path.startswith(tuple(closed))]


def _read(file: str) -> _Content:
    status = os.stat(file)
    if not stat.S_ISREG(status.st_mode):  # reading a pipe would never end
        raise FileNotFoundError(file)
    has_settled = stamps.has_settled(status)
    with open(file, "rb", buffering=0) as stream:
        data = stream.read(MAX_ENTRY_BYTES + 1) if status.st_size > MAX_ENTRY_BYTES else stream.readall()
    return _Content(data, status, has_settled)


def _signature(status: os.stat_result, scope_file: int) -> int:
    return hash((*stamps.state_of(status), scope_file))


def _storable(path: str) -> str:
    return path if path.isascii() else path.encode("utf-8", "backslashreplace").decode()
