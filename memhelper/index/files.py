"""Finds the files that have changed since they were indexed, and reads them.

A file's signature is a hash of its status, of the scope that its folder spells and of who may enter that folder. The
index stores it, and a file whose signature is still the same is not read again.

With `database`, the signature leaves out what differs between the copies of a folder on several hosts. As for rsync, a
file is then unchanged if it has the same time, size and mode.
"""

import os
import stat
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from posixpath import dirname
from typing import NamedTuple

from msgspec import structs

from memhelper.config import Config
from memhelper.disk import stamps
from memhelper.filenames import to_os
from memhelper.index.catalog import Catalog
from memhelper.index.keys import MAX_KEY_BYTES, fits
from memhelper.index.parsers import parse_batches
from memhelper.model.entry import Entry, fingerprint
from memhelper.store import modes
from memhelper.store.format.parse import MAX_ENTRY_BYTES, SavedFile, unreadable
from memhelper.store.layout import is_entry_path, scope_folder_of, scope_of_folder, walk

_READ_AGAIN = 0  # the signature of a file that the next scan must read again
_WALKED_AT_ONCE = 5000
_BATCH_FILES = 500
_BATCH_BYTES = 4_000_000
_SHOWN_CHARACTERS = 50  # of a path that is too long
_TOO_LONG = f"has more than the {MAX_KEY_BYTES:,} bytes that 'database' allows"


class EntryFile(NamedTuple):
    """A file of the memory folder as it was just read."""

    path: str  # as it is stored
    entry: Entry | None  # None when the file is gone
    data: bytes = b""
    signature: int = _READ_AGAIN


class _Content(NamedTuple):
    data: bytes
    status: os.stat_result
    has_settled: bool  # its time is old enough that another edit would change it


class _Unparsed(NamedTuple):
    saved: SavedFile
    mode_limit: int
    signature: int


class _Folders:
    """Tells what files take from the folders that they are in. Each folder is looked at once."""

    def __init__(self, config: Config) -> None:
        memory_folder = config.folder
        self._memory_folder = memory_folder
        self._has_database = bool(config.database)
        self._scope_of_folder = cache(partial(scope_of_folder, memory_folder))
        self._limit_of_folder = cache(partial(modes.folder_limit, memory_folder))

    def scope(self, path: str) -> str | None:
        return self._scope_of_folder(scope_folder_of(path))

    def mode_limit(self, path: str, status: os.stat_result) -> int:
        return self._limit_of_folder(dirname(path)) & modes.file_limit(self._memory_folder, status)

    def signature(self, path: str, status: os.stat_result) -> int:
        if self._has_database:
            return hash(
                (status.st_mtime_ns, status.st_size, self.mode_limit(path, status), self._folder_checksum(path))
            )
        return hash((*stamps.state_of(status), self._folder_checksum(path)))

    def storable(self, path: str) -> str:
        """Return a path as the index has it. That is another one if the database would not take it."""
        if not path.isascii():
            path = path.encode("utf-8", "backslashreplace").decode()
        if self.is_too_long(path):
            return f"{path[:_SHOWN_CHARACTERS]}...{fingerprint(path)}.md"
        return path

    def is_too_long(self, key: str | None) -> bool:
        """Tell whether the database cannot take a path or a scope."""
        return self._has_database and not fits(key or "")

    def _folder_checksum(self, path: str) -> int:
        folder, _, _ = path.rpartition("/")
        if not folder:
            return 0
        try:
            closed_bits = modes.EVERYONE ^ self._limit_of_folder(folder)
            return zlib.crc32((self.scope(path) or "").encode(), closed_bits)
        except OSError:
            return -1


def changed_paths(
    config: Config, signatures: dict[str, int], meanwhile: Callable[[], None] = lambda: None
) -> list[str]:
    """List the files that are new, changed or gone. This needs no lock, and it uses up `signatures`.

    In a large folder, it calls `meanwhile` now and then.
    """
    folders = _Folders(config)
    unlistable: list[str] = []
    changed = []
    for walked, (path, status) in enumerate(walk(config.folder, unlistable), 1):
        if walked % _WALKED_AT_ONCE == 0:
            meanwhile()
        if signatures.pop(path, None) != folders.signature(path, status):
            changed.append(path)
            signatures.pop(folders.storable(path), None)
    # The files in a folder that cannot be listed may well be there still.
    gone = [path for path in signatures if not path.startswith(tuple(unlistable))]
    return sorted(changed) + gone


def count_outdated(catalog: Catalog, signatures: dict[str, int]) -> int:
    """Count the files whose bytes are not the ones that were indexed."""
    config = catalog.config
    count = 0
    for batch in read_in_batches(config, changed_paths(config, signatures)):
        for file in batch:
            if _revision(file.entry) != _revision(catalog.at_path(file.path)):
                count += 1
    return count


def read_in_batches(config: Config, paths: Iterable[str]) -> Iterator[list[EntryFile]]:
    """Read each of these files once. Doing one step for many files at a time is much quicker than file by file."""
    folders = _Folders(config)
    distinct = {folders.storable(path): path for path in paths if is_entry_path(path)}
    waiting: deque[list[EntryFile | _Unparsed]] = deque()  # the parsers work a few batches ahead

    def saved_files() -> Iterator[list[SavedFile]]:
        for contents in _contents_in_batches(config.folder, distinct.values()):
            batch = [_examine(path, content, folders) for path, content in contents.items()]
            waiting.append(batch)
            yield [file.saved for file in batch if isinstance(file, _Unparsed)]

    for entries in parse_batches(saved_files(), len(distinct)):
        entry_at = {entry.path: entry for entry in entries}
        yield [_with_entry(file, entry_at, folders) for file in waiting.popleft()]


def _contents_in_batches(folder: Path, paths: Iterable[str]) -> Iterator[dict[str, _Content | OSError]]:
    batch: dict[str, _Content | OSError] = {}
    size = 0
    for path in paths:
        try:
            content = _read(to_os(f"{folder}/{path}"))
        except OSError as error:
            batch[path] = error
        else:
            batch[path] = content
            size += len(content.data)
        if len(batch) >= _BATCH_FILES or size >= _BATCH_BYTES:
            yield batch
            batch = {}
            size = 0
    yield batch


def _read(file: str) -> _Content:
    status = os.stat(file)
    if not stat.S_ISREG(status.st_mode):  # reading a pipe would never end
        raise FileNotFoundError(file)
    has_settled = stamps.has_settled(status)
    with open(file, "rb", buffering=0) as stream:
        if status.st_size > MAX_ENTRY_BYTES:
            return _Content(stream.read(MAX_ENTRY_BYTES + 1), status, has_settled)  # enough for the parser to refuse
        return _Content(stream.readall(), status, has_settled)


def _examine(path: str, content: _Content | OSError, folders: _Folders) -> EntryFile | _Unparsed:
    """Make a file ready for the parser, unless it is gone or cannot be read."""
    stored_path = folders.storable(path)
    if isinstance(content, FileNotFoundError | NotADirectoryError | IsADirectoryError):
        return EntryFile(stored_path, None)
    if folders.is_too_long(path):
        return EntryFile(stored_path, unreadable(stored_path, f"its path {_TOO_LONG}. Move it"))
    if stored_path != path:
        return EntryFile(stored_path, unreadable(stored_path, "its name is not valid UTF-8. Rename it"))
    if isinstance(content, OSError):
        return _unreadable_file(path, content)
    try:
        scope = folders.scope(path)
        mode_limit = folders.mode_limit(path, content.status)
    except OSError as error:
        return _unreadable_file(path, error)
    signature = folders.signature(path, content.status) if content.has_settled else _READ_AGAIN
    return _Unparsed(SavedFile(content.data, path, scope, content.status.st_mtime), mode_limit, signature)


def _with_entry(file: EntryFile | _Unparsed, entry_at: dict[str, Entry], folders: _Folders) -> EntryFile:
    if isinstance(file, EntryFile):
        return file
    entry = entry_at[file.saved.path]
    if folders.is_too_long(entry.scope):
        entry = unreadable(entry.path, f"its scope {_TOO_LONG}. Use a shorter one", key="scope")
    entry = structs.replace(entry, mode_limit=file.mode_limit)
    return EntryFile(entry.path, entry, file.saved.data, file.signature)


def _unreadable_file(path: str, error: OSError) -> EntryFile:
    return EntryFile(path, unreadable(path, f"it cannot be read: {error.strerror}"))


def _revision(entry: Entry | None) -> str | None:
    if entry is None:
        return None
    return entry.revision
