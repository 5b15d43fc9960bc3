"""Reads from the worker's index file where there is a sound one, and else from an index that is built in memory."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import msgspec

from memhelper.config import Config
from memhelper.database.sqlite import connect_sqlite
from memhelper.disk.sqlite import read_only_uri
from memhelper.errors import StoreError
from memhelper.index.catalog import Catalog
from memhelper.index.lag import LagDetector, ScopesWatch
from memhelper.index.reader import IndexHealth
from memhelper.index.sql.schema import VERSION
from memhelper.index.sqlite import schema
from memhelper.index.sqlite.catalog import SqliteCatalog
from memhelper.index.sqlite.file import FileState, IndexFile
from memhelper.index.sqlite.warming import warm_in_background
from memhelper.store.layout import walk

if TYPE_CHECKING:
    from memhelper.index.sqlite.writer import SqliteIndex

T = TypeVar("T")
_ATTEMPTS = 3
_RETRY_SECONDS = 1.0
_READS_BEFORE_WARMING = 10  # more than a hook makes, so this reader is likely to stay
_READ_ERRORS = (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError)


class SqliteReader:
    """A `Reader` that notices when the worker's file appears, changes or is replaced."""

    def __init__(self, config: Config, *, warns: bool = True, has_file: bool = True) -> None:
        """Without `has_file` it always reads the folder, for a store whose index is in a database that lacks it yet."""
        self.config = config
        self._has_file = has_file
        self._warns = warns
        self._lock = threading.RLock()
        self._stored: SqliteCatalog | None = None
        self._opened_as: FileState | None = None
        self._why_unusable: str | None = None
        self._retry_at = 0.0
        self._reads = 0
        self._in_memory: _IndexInMemory | None = None
        self._copied_write = 0  # when the stored index that `_in_memory` started from was written
        # What was there earlier tells a folder that is new from one that has been unmounted.
        self._folder_existed = False
        self._had_entries = False

    def read(self, question: Callable[[Catalog], T]) -> T:
        with self._lock:
            if not self._has_file:
                self._why_unusable = "there is no index yet in the database, or none of this version"
                return question(self._from_files())
            self._reads += 1
            if self._reads == _READS_BEFORE_WARMING:
                warm_in_background(self._file.path)
            for _ in range(_ATTEMPTS):
                state = self._file.state()
                try:
                    stored = self._open(state)
                    if state is None or stored is None:
                        break
                    if self._lag.is_behind(stored, self._file.written_ns, may_have_writer=not state.is_at_rest):
                        return question(self._caught_up(stored))
                    self._in_memory = None
                    if not state.is_at_rest:
                        return _in_snapshot(stored, question)
                    # A file at rest is read with no lock, so a worker that started meanwhile may have torn the answer.
                    answer = question(stored)
                    if self._file.state() == state:
                        return answer
                except _READ_ERRORS as error:
                    self._give_up(f"the index cannot be read ({error})")
            return question(self._from_files())

    def read_afresh(self, question: Callable[[Catalog], T]) -> T:
        with closing(_empty_index(self.config)) as copy:

            def copy_from(catalog: Catalog) -> None:
                assert isinstance(catalog, SqliteCatalog)
                catalog.db.backup(copy.catalog.db)

            self.read(copy_from)
            copy.scan()
            return question(copy.catalog)

    def checksum(self, scope: str | None) -> int:
        with self._lock:
            self._lag.look_closely()
            return self.read(lambda catalog: catalog.checksum(scope))

    def health(self) -> IndexHealth:
        location = str(self._file.path)
        with self._lock:
            for _ in range(_ATTEMPTS):
                state = self._file.state()
                if state is None:
                    return IndexHealth("missing", location)
                try:
                    health = self._health_of(state, location)
                except _READ_ERRORS:
                    health = IndexHealth("unusable", location)
                if self._file.state() == state:
                    break
            return health

    def close(self) -> None:
        with self._lock:
            if self._stored:
                self._stored.db.close()
            self._stored = None

    def _health_of(self, state: FileState, location: str) -> IndexHealth:
        stored = self._open(state)
        if stored is None:
            return IndexHealth("unusable", location)
        if state.is_at_rest:
            return _checked(stored, location)
        return _in_snapshot(stored, lambda catalog: _checked(catalog, location))

    @cached_property
    def _file(self) -> IndexFile:
        return IndexFile(self.config.folder)

    @cached_property
    def _lag(self) -> LagDetector:
        return LagDetector(self.config.folder)

    def _open(self, state: FileState | None) -> SqliteCatalog | None:
        """Return the catalog of the stored index, or None if that is unusable. A connection is kept while it serves."""
        if state == self._opened_as and (self._stored or time.monotonic() < self._retry_at):
            return self._stored
        self.close()
        self._opened_as = state
        if state is None:
            self._give_up("there is no index yet")
            return None
        if not self._file.is_readable():
            self._give_up("this user may not open the index")
            return None
        # Opening a resting database the usual way would create files beside it, which a reader must not do.
        uri = read_only_uri(self._file.path, immutable=state.is_at_rest)
        db = connect_sqlite(uri, uri=True, timeout=5)
        self._stored = SqliteCatalog(db, self.config)
        db.execute("PRAGMA cache_size = -16000")
        if schema.version_of(db) != VERSION:
            self._give_up("the index is from another version of memhelper")
        elif not self._stored.is_whole():
            self._give_up("the worker has not finished its first index")
        else:
            self._in_memory = None
            self._why_unusable = None
            self._folder_existed = True
            self._had_entries = not self._stored.is_empty()
            self._lag.reset()
            if state.is_at_rest:
                self._stored.begin_snapshot()  # it blocks no writer, and lasts as long as the connection
        return self._stored

    def _give_up(self, reason: str) -> None:
        self.close()
        self._why_unusable = reason
        self._retry_at = time.monotonic() + _RETRY_SECONDS

    def _caught_up(self, stored: SqliteCatalog) -> Catalog:
        """Return a copy of the stored index with the edits that no worker has indexed."""
        last_write = self._file.written_ns()
        if self._in_memory is None or self._copied_write != last_write:
            copy = _IndexInMemory(self.config)
            stored.db.backup(copy.index.catalog.db)
            self._in_memory = copy
            self._copied_write = last_write
        return self._from_files()

    def _from_files(self) -> Catalog:
        """Return the index in memory, brought up to date with the files."""
        self._check_folder()
        if self._in_memory is None:
            self._warn_of_reading_files()
            self._in_memory = _IndexInMemory(self.config)
        return self._in_memory.refreshed()

    def _check_folder(self) -> None:
        """Raise an error if the folder has gone away, since an empty answer would pass for an empty memory."""
        folder = self.config.folder
        if folder.exists():
            self._folder_existed = True
        if self._folder_existed and not os.access(folder, os.R_OK | os.X_OK):
            raise StoreError(f"The memory folder {folder} cannot be read. Mount it, or fix its permissions.")
        if self._had_entries and self._opened_as is None and next(walk(folder, []), None) is None:
            raise StoreError(f"The memory folder {folder} is empty, and its index is gone. Mount it, or sync it anew.")

    def _warn_of_reading_files(self) -> None:
        if not self._warns:
            return
        if self.config.is_mapping and next(walk(self.config.folder, []), None) is None:
            return  # an application's first start
        cause = self._why_unusable or "the index keeps changing"
        if not self.config.folder.exists():
            cause = f"{self.config.folder} does not exist yet"
        self.config.log.warning(f"Reading the files into memory, because {cause}. 'memhelper sync' builds the index.")


class _IndexInMemory:
    """A reader's own index, which follows the files without a worker."""

    def __init__(self, config: Config) -> None:
        self.index = _empty_index(config)
        self._scopes = ScopesWatch(config.folder)
        self._rescan_at = 0.0

    def refreshed(self) -> Catalog:
        """Scan the folder if that is due, and return the catalog."""
        start = time.monotonic()
        if self._scopes.has_changed() or start >= self._rescan_at:
            changed = self.index.scan()
            end = time.monotonic()
            self._rescan_at = end + _pause_after_scan(end - start, changed)
        return self.index.catalog


def _pause_after_scan(took: float, changed: int) -> float:
    """Say for how many seconds a scan holds. Looking at every file for every question would make a large store slow."""
    if took < 0.01:
        return 0
    if changed:
        return min(5 * took, 0.5)
    return min(5 * took, 5)


def _empty_index(config: Config) -> "SqliteIndex":
    from memhelper.index.sqlite.writer import SqliteIndex  # late, to spare a prompt hook the writing side

    return SqliteIndex(config)


def _in_snapshot(stored: SqliteCatalog, question: Callable[[SqliteCatalog], T]) -> T:
    try:
        stored.begin_snapshot()
        return question(stored)
    finally:
        stored.db.rollback()


def _checked(stored: SqliteCatalog, location: str) -> IndexHealth:
    from memhelper.index.files import count_outdated  # late, as above

    if stored.db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        return IndexHealth("unusable", location)
    return IndexHealth(
        "sound",
        location,
        entries=sum(stored.scope_sizes().values()),
        files_behind=count_outdated(stored, stored.signatures()),
        flawed_files=len(stored.flawed()),
    )
