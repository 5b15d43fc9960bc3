"""The reading side of the index: the worker's file where there is a sound one, else an index built in memory."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar

import msgspec

from memhelper.config import Config
from memhelper.disk.sqlite import read_only_uri
from memhelper.errors import StoreError
from memhelper.index.catalog import Catalog
from memhelper.index.lag import changed_at, is_behind
from memhelper.index.sqlite import schema, warming
from memhelper.store.layout import INDEX, SCOPES, walk

if TYPE_CHECKING:
    from memhelper.index.sync import Index

T = TypeVar("T")
_RETRY_SECONDS = 1.0


class Reader:
    """Safe across threads. It notices when the worker's file appears, changes or is replaced."""

    def __init__(self, config: Config, *, catches_up: bool = True, warns: bool = True) -> None:
        self._catches_up, self._warns = catches_up, warns
        self._config, self._lock = config, threading.RLock()
        self._path, self._reads = "", 0
        self._catalog: Catalog | None = None
        self._opened_as: tuple[int, ...] | None = None
        self._unusable: str | None = None  # why the file is not being read
        self._retry_at = self._rescan_at = 0.0
        self._in_memory: Index | None = None
        self._folder_existed = self._had_entries = self._behind = False
        self._look_at = 0.0
        self._scopes_path = ""
        self._scopes_changed_ns = 0

    def read(self, question: Callable[[Catalog], T]) -> T:
        """Answer from one consistent snapshot. `question` may be asked again."""
        with self._lock:
            self._path = self._path or str(self._config.folder / INDEX)
            self._scopes_path = self._scopes_path or str(self._config.folder / SCOPES)
            for _ in range(3):
                state = self._file_state()
                try:
                    if not (catalog := self._open(state)):
                        break
                    if self._catches_up and len(state) > 1 and self._is_behind(catalog, state[2]):
                        return question(self._caught_up(catalog))
                    try:
                        catalog.begin()
                        answer = question(catalog)
                    finally:
                        catalog.db.rollback()
                    if len(state) == 1 or self._file_state() == state:
                        self._reads += 1
                        if self._reads == warming.AFTER_READS:
                            warming.warm_in_background(self._path)
                        return answer
                except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
                    self._give_up(f"the index cannot be read ({error})")
            return question(self._built_in_memory())

    def read_afresh(self, question: Callable[[Catalog], T]) -> T:
        """Answer from a private copy of the index that has caught up with every edit in the folder."""
        from memhelper.index.sync import Index

        with closing(Index(self._config, ":memory:")) as copy:
            self.read(lambda catalog: catalog.db.backup(copy.catalog.db))
            copy.scan()
            return question(copy.catalog)

    def close(self) -> None:
        with self._lock:
            if self._catalog:
                self._catalog.db.close()
            self._catalog = None

    def _file_state(self) -> tuple[int, ...]:
        """The inode while a worker has the file open; with size and time as well while it is at rest."""
        try:
            status = os.stat(self._path)
        except OSError:
            return ()
        if os.access(self._path + "-wal", os.F_OK):
            return (status.st_ino,)
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _open(self, state: tuple[int, ...]) -> Catalog | None:
        if state == self._opened_as and (self._catalog or time.monotonic() < self._retry_at):
            return self._catalog
        self.close()
        self._opened_as = state
        if not state:
            self._give_up("there is no index yet")
            return None
        # Opening a resting WAL database the usual way would create files beside it, which a reader must not do.
        uri = read_only_uri(self._path) + "&immutable=1" * (len(state) > 1)
        db = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
        self._catalog = Catalog(db, self._config)
        db.execute("PRAGMA cache_size = -16000")
        if db.execute("PRAGMA user_version").fetchone()[0] != schema.VERSION:
            self._give_up("the index is from another version of memhelper")
        elif not self._catalog.is_whole():
            self._give_up("the worker has not finished its first index")
        else:
            self._in_memory = self._unusable = None
            self._folder_existed, self._had_entries = True, not self._catalog.is_empty()
            self._behind, self._look_at = False, 0.0
        return self._catalog

    def _is_behind(self, catalog: Catalog, written_ns: int) -> bool:
        """Whether files have changed while no worker runs. It looks once a second, and at once for a new scope."""
        changed_ns = changed_at(self._scopes_path)
        if changed_ns != self._scopes_changed_ns:
            self._scopes_changed_ns = changed_ns
            self._look_at = self._rescan_at = 0.0
        if not self._behind and time.monotonic() >= self._look_at:
            self._behind = is_behind(catalog, written_ns)
            self._look_at = time.monotonic() + _RETRY_SECONDS
        return self._behind

    def _caught_up(self, catalog: Catalog) -> Catalog:
        from memhelper.index.sync import Index

        if self._in_memory is None:
            self._in_memory, self._rescan_at = Index(self._config, ":memory:"), 0.0
            catalog.db.backup(self._in_memory.catalog.db)
        return self._built_in_memory()

    def _give_up(self, reason: str) -> None:
        self.close()
        self._unusable, self._retry_at = reason, time.monotonic() + _RETRY_SECONDS

    def _built_in_memory(self) -> Catalog:
        from memhelper.index.sync import Index

        folder = self._config.folder
        self._folder_existed |= folder.exists()
        if self._folder_existed and not os.access(folder, os.R_OK | os.X_OK):
            raise StoreError(f"The memory folder {folder} cannot be read. Mount it, or fix its permissions.")
        if self._had_entries and not self._opened_as and next(walk(folder, []), None) is None:
            raise StoreError(f"The memory folder {folder} is empty, and its index is gone. Mount it, or sync it anew.")
        if self._in_memory is None:
            cause = self._unusable or "the index keeps changing" if folder.exists() else f"{folder} does not exist yet"
            if self._warns:
                advice = "'memhelper sync' builds the index."
                self._config.log.warning(f"Reading the files into memory, because {cause}. {advice}")
            self._in_memory, self._rescan_at = Index(self._config, ":memory:"), 0.0
        if (start := time.monotonic()) >= self._rescan_at:
            changed = self._in_memory.scan()
            # Looking at every file for every question would make a large store slow.
            took = time.monotonic() - start
            self._rescan_at = time.monotonic() + (0 if took < 0.01 else min(took * 5, 0.5 if changed else 5))
        return self._in_memory.catalog
