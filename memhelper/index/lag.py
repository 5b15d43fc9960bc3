"""Tells a reader, without opening any entry, whether the folder has changed while no worker was there to index it."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from memhelper.filenames import from_os
from memhelper.index.catalog import Catalog
from memhelper.model import clock
from memhelper.store.layout import LOCK, SCOPE_FILE, SCOPES, walk

SMALL_STORE = 2000  # entries, or scopes
_WATCHED_STORE = 50_000  # entries, while a person has the explorer open
_LOOK_EVERY_SECONDS = 1.0


class ScopesWatch:
    """Notices when a folder comes to `scopes/` or leaves it. That changes who may see its entries, so it is urgent."""

    def __init__(self, folder: Path) -> None:
        self._path = str(folder / SCOPES)
        self._changed_ns = 0

    def has_changed(self) -> bool:
        """Whether `scopes/` has changed since the last call."""
        before = self._changed_ns
        self._changed_ns = _changed_at(self._path)
        return self._changed_ns != before


class LagDetector:
    """Compares the folder with the index once a second, and at once when `scopes/` changes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._scopes = ScopesWatch(folder)
        self._look_at = 0.0
        self._max_files = SMALL_STORE
        self._behind_since_write: int | None = None  # when the index that proved to be behind was written

    def reset(self) -> None:
        """Forget the last finding, because the index is another one now."""
        self._look_at = 0.0
        self._behind_since_write = None

    def look_closely(self) -> None:
        """Have the next look compare the files of a large store too."""
        self._max_files = _WATCHED_STORE

    def is_behind(self, catalog: Catalog, written_ns: Callable[[], int], *, may_have_writer: bool) -> bool:
        """Whether files have changed that no worker is going to index. `written_ns` tells the index's last write."""
        if self._behind_since_write is not None:
            if self._behind_since_write == written_ns():
                return True
            self.reset()
        if not self._scopes.has_changed() and time.monotonic() < self._look_at:
            return False
        # A worker that was killed leaves the index looking open, so only the lock tells whether one is there.
        if not may_have_writer or _is_unlocked(self._folder):
            last_write = written_ns()
            if _has_changed_files(catalog, last_write, self._max_files) or _has_changed_scopes(catalog, last_write):
                self._behind_since_write = last_write
        self._max_files = SMALL_STORE
        self._look_at = time.monotonic() + _LOOK_EVERY_SECONDS
        return self._behind_since_write is not None


def _is_unlocked(folder: Path) -> bool:
    """Whether the worker's lock is known to be free. Unlike `is_worker_running`, this neither waits nor writes."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        with open(folder / LOCK, "rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return True
    except OSError:
        return False
    return True


def _has_changed_files(catalog: Catalog, written_ns: int, max_files: int) -> bool:
    """Look at every file's time. That takes a while, so a store with more than `max_files` counts as unchanged."""
    indexed = catalog.paths(max_files + 1)
    if len(indexed) > max_files:
        return False
    times = {path: status.st_ctime_ns for path, status in walk(catalog.config.folder, [])}
    # Moving a folder leaves the times of the files in it as they were, so their paths are compared too.
    if times.keys() != indexed:
        return True
    # An index that was written while the clock ran ahead looks newer than any edit.
    return max(times.values(), default=0) > written_ns or clock.is_future(written_ns / 1e9)


def _has_changed_scopes(catalog: Catalog, written_ns: int) -> bool:
    """Whether a scope's folder spells another scope now, or has files that are not indexed there."""
    for scope_folder in _scope_folders(catalog.config.folder):
        if _changed_at(os.path.join(scope_folder.path, SCOPE_FILE)) > written_ns:
            return True
        place = f"{SCOPES}/{from_os(scope_folder.name)}/"
        if _changed_at(scope_folder.path) > written_ns and _has_new_paths(catalog, place):
            return True
    return False


def _scope_folders(folder: Path) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder / SCOPES) as children:
        yield from islice(children, SMALL_STORE)


def _has_new_paths(catalog: Catalog, place: str) -> bool:
    paths = (path for path, _ in walk(catalog.config.folder, [], place))
    return any(catalog.at_path(path) is None for path in paths if path.isprintable())


def _changed_at(path: str) -> int:
    """Tell when a file or folder was last changed or moved, in nanoseconds. It is 0 if there is none."""
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return 0
