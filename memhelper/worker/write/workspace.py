"""The open index and ledger of a memory folder, shared by the worker's threads under one lock."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from memhelper.config import Config
from memhelper.disk.sqlite import is_damage
from memhelper.errors import MemhelperError, StoreError
from memhelper.index.backend import open_writer
from memhelper.index.catalog import Catalog
from memhelper.model.entry import Evidence, Freshness
from memhelper.store.archive import UNREDACTED
from memhelper.store.atomic import read_if_there, remove_leftovers
from memhelper.store.layout import DATA, LEDGER, LOCK
from memhelper.store.modes import OWNER
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes, ConcurrentEdit
from memhelper.worker.write.sqlite_ledger import open_ledger, repair_ledger
from memhelper.worker.write.tombstones import Tombstones
from memhelper.worker.write.writer import JOURNAL, Writer

T = TypeVar("T")
_CLOSED_AS = f"{DATA}/closed"  # how the ledger was left, so that a routine start need not check every page
_CHANGE_ATTEMPTS = 20


class Interrupted(BaseException):
    """The workspace is closing, or its files are gone or damaged. No step may catch this and carry on."""


class Workspace:
    def __init__(self, config: Config, progress: TickProgress) -> None:
        """Call this with the worker lock held."""
        self.config, self.folder = config, config.folder
        self.lock = threading.RLock()
        self.stopping = threading.Event()
        self.damaged = False
        self._holder: int | None = None  # the thread that is inside `locked`
        self._logged_bugs: set[str] = set()
        if read_if_there(self.folder / _CLOSED_AS) != self._file_states():
            _repair(self.folder, progress)
        self.ledger = open_ledger(self.folder, self._guard_ledger)
        try:
            self.index = open_writer(config, progress.problem)
        except BaseException:
            self.ledger.close()
            raise
        self.catalog = self.index.catalog
        self._writer = Writer(config, self.index, self.ledger)
        self._inodes = self._current_inodes()
        self.ledger_inode = self._inodes[0] or 0
        remove_leftovers(self.folder / JOURNAL)
        with suppress(OSError):  # the first release left the files in it open to everyone
            (self.folder / UNREDACTED).chmod(OWNER)

    def close(self) -> None:
        self.stopping.set()
        with self.lock:
            sound = not self.damaged and not self._was_replaced()
            self.index.close(is_sound=sound)
            self.ledger.close()
            with suppress(OSError):
                (self.folder / _CLOSED_AS).write_bytes(self._file_states() if sound else b"")

    def tombstones(self) -> Tombstones:
        return Tombstones(self.index.archived)

    def check(self) -> None:
        """Raise Interrupted unless it is safe to go on."""
        if self.stopping.is_set() or self.damaged or self._was_replaced():
            raise Interrupted

    def verify(self) -> None:
        """Read every page of both databases, to find damage where only readers would meet it."""
        self.damaged |= self.index.is_corrupt() or self.ledger.is_corrupt()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make several steps one, with no write half done and no other thread in between."""
        with self.lock:
            earlier_holder = self._holder
            self._holder = threading.get_ident()
            try:
                self.check()
                self._writer.finish_interrupted()
                yield
            finally:
                self._holder = earlier_holder

    def _guard_ledger(self) -> AbstractContextManager[None]:
        # The writer calls the ledger in the middle of a write, whose journal must not be replayed then.
        if self._holder == threading.get_ident():
            return nullcontext()
        return self.locked()

    def read(self, query: Callable[[Catalog], T]) -> T:
        """Ask the catalog something. The answer must be complete on return, so a list and not an iterator."""
        with self.locked():
            return query(self.catalog)

    def reindex(self, paths: Iterable[str], progress: TickProgress) -> None:
        """Bring the index up to date with these files, and count those that a person has changed."""
        with self.locked():
            progress.count("edited", self.index.sync(paths))

    def set_quote_states(self, states: Iterable[tuple[Evidence, Freshness]]) -> None:
        """Record whether each quote is still in its source."""
        with self.locked():
            self.index.set_quote_states(states)

    def change(self, plan: Callable[[Changes], T], progress: TickProgress | None = None) -> T:
        """Make and write a plan. It is made again when a person has just edited one of its files."""
        with self.locked():
            for _ in range(_CHANGE_ATTEMPTS):
                changes = Changes(self.catalog)
                try:
                    result = plan(changes)
                    self._writer.write(changes)
                except ConcurrentEdit as overtaken:
                    self.index.sync([overtaken.path])
                    continue
                if progress:
                    progress.add(changes.counts)
                return result
        raise StoreError("Files kept changing while the worker tried to write them. It will try again.")

    @contextmanager
    def step(self, name: str, progress: TickProgress) -> Iterator[None]:
        """Report a failure and let the rest of the tick go on."""
        try:
            yield
        except Exception as error:
            self.damaged |= is_damage(error)
            self.check()
            if is_bug(error):
                self._report_bug(f"{name} failed: {error!r}", error, progress)
            else:
                progress.problem(f"{name} failed: {error}")

    def _report_bug(self, message: str, error: Exception, progress: TickProgress) -> None:
        """The traceback is logged once, however often the step fails in the same way."""
        progress.problem(message)
        if message not in self._logged_bugs:
            self._logged_bugs.add(message)
            self.config.log.exception(message, error)

    def _was_replaced(self) -> bool:
        return self.index.was_replaced() or self._current_inodes() != self._inodes

    def _current_inodes(self) -> list[int | None]:
        return [status and status.st_ino for status in map(self._stat, (LEDGER, LOCK))]

    def _file_states(self) -> bytes:
        files = map(self._stat, (LEDGER, f"{LEDGER}-wal"))
        return repr([status and (status.st_size, status.st_mtime_ns) for status in files]).encode()

    def _stat(self, name: str) -> os.stat_result | None:
        try:
            return os.stat(f"{self.folder}/{name}")
        except OSError:
            return None


def is_bug(error: Exception) -> bool:
    """Whether the fault lies in the program, and not in its input, its files or the machine."""
    if isinstance(error, sqlite3.OperationalError) and not is_damage(error):
        return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR  # a wrong statement
    return not (isinstance(error, MemhelperError | OSError) or is_damage(error))


def _repair(folder: Path, progress: TickProgress) -> None:
    message = repair_ledger(folder)
    if message:
        progress.problem(message)
