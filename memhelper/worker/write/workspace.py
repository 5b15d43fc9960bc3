"""Gives the stages of a tick safe access to the index, the ledger and the entries, from any of the worker's threads."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from memhelper.config import Config
from memhelper.disk.sqlite import is_damage
from memhelper.errors import MemhelperError, StoreError
from memhelper.index.backend import open_writer
from memhelper.index.catalog import Catalog
from memhelper.model.entry import Anchor, Entry, Evidence, Freshness
from memhelper.store.archive import UNREDACTED
from memhelper.store.folder_copy import FolderCopy
from memhelper.store.inbox import open_inbox
from memhelper.store.lock import WorkerLock
from memhelper.store.modes import OWNER
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write import takeover
from memhelper.worker.write.changes import Changes, ConcurrentEdit
from memhelper.worker.write.erasure import ScopeErasure
from memhelper.worker.write.sql_ledger import open_ledger
from memhelper.worker.write.tombstones import Tombstones
from memhelper.worker.write.writer import Writer

T = TypeVar("T")
_CHANGE_ATTEMPTS = 20
_KNOWN_PATHS = 50
_UNDEFINED_TABLE = "42P01"  # PostgreSQL's code


class Interrupted(BaseException):
    """The workspace is closing, or its files are gone or damaged. No step may catch this and carry on."""


class ScopeErased(BaseException):
    """A scope was erased while a stage worked on it. The stage drops what it holds, and goes on with the next."""


class Workspace:
    """The open store of a process that holds the worker's lock.

    Every method, and every call to `ledger`, keeps other threads out by itself. A stage needs `locked` only to make
    several calls one step, and may use `index` and `catalog` directly only there.
    """

    def __init__(self, config: Config, worker_lock: WorkerLock, progress: TickProgress, stop: threading.Event) -> None:
        self.config = config
        self.folder = config.folder
        self.connection = worker_lock.connection
        self.inbox = open_inbox(config, self.connection)
        self.wake = worker_lock.wake
        self.stopping = threading.Event()
        self.known_paths: list[Path] = []  # a few entries, by which the folder is known again
        self.has_caught_up = False  # whether the index has the edits that were made before the workspace was opened
        self.has_checked_driver = False  # whether the clone is known to have the merge driver
        self.erased_sources: dict[str, str] = {}  # the signatures of those that say nothing but what was erased
        self._has_written = False
        self._worker_lock = worker_lock
        self._thread_lock = threading.RLock()
        self._holder: int | None = None  # the thread that is inside `locked`
        self._is_damaged = False
        self._logged_bugs: set[str] = set()
        differences = None
        if self.connection:  # before the index is opened, which may be made anew from the folder
            differences = takeover.restore_folder(config, self.connection, partial(interrupt_if_set, stop))
        self.ledger = open_ledger(config, self._guard_ledger, progress.problem, self.connection)
        try:
            self.index = open_writer(config, progress.problem, self.connection)
        except BaseException:
            self.ledger.close(is_sound=False)
            raise
        self.catalog = self.index.catalog
        self._writer = Writer(config, self.connection, self.index, self.ledger)
        if self.connection and differences:
            with self._held():
                takeover.settle(differences, config, self.connection, self.index, self._writer)
                self.has_caught_up = not (differences.edited or differences.unknown) and self.catalog.is_whole()
        with suppress(OSError):  # the first release left the files in it open to everyone
            (self.folder / UNREDACTED).chmod(OWNER)

    def close(self) -> None:
        self.stopping.set()
        with self._thread_lock:
            is_sound = self._is_sound()
            self.index.close(is_sound=is_sound)
            self.ledger.close(is_sound=is_sound)

    def change(self, plan: Callable[[Changes], T], progress: TickProgress | None = None) -> T:
        """Make and write a plan. It is made again when a person has just edited one of its files."""
        with self.locked():
            for _ in range(_CHANGE_ATTEMPTS):
                changes = Changes(self.catalog, self.connection)
                try:
                    result = plan(changes)
                    self._writer.write(changes)
                except ConcurrentEdit as edit:
                    self.index.sync([edit.path])
                    continue
                self._has_written |= any(change.is_entry for change in changes.files.values())
                if progress:
                    progress.add(changes.counts)
                if progress and changes.scope_erasure:
                    progress.drop_problems(changes.scope_erasure.may_concern)
                return result
        raise StoreError("Files kept changing while the worker tried to write them. It will try again.")

    @property
    def erasures(self) -> list[ScopeErasure]:
        """The scopes that were erased since the workspace was opened. A stage notes the length before it reads."""
        return self._writer.erasures

    def was_erased(self, scope: str | None, since: int) -> bool:
        """Tell whether the scope was erased after `erasures` had this length."""
        return any(erasure.scope == scope for erasure in self.erasures[since:])

    def check_not_erased(self, scope: str | None, since: int) -> None:
        """Raise ScopeErased if `was_erased` says so. Before a write, call this inside `locked`."""
        if self.was_erased(scope, since):
            raise ScopeErased

    def finish_wiping(self) -> None:
        """Clear the databases' files, if an erase could not."""
        with self.locked():
            self._writer.finish_wiping()

    def copy_small_folders(self) -> None:
        """Bring the copy in PostgreSQL up to date with the files that neither a write nor the index follows."""
        if self.connection:
            with self.locked():
                FolderCopy(self.connection, self.folder).record_small_folders()

    def take_written(self) -> bool:
        """Tell whether an entry was written or removed since the last call."""
        with self.locked():
            has_written = self._has_written
            self._has_written = False
            return has_written

    def read(self, query: Callable[[Catalog], T]) -> T:
        """Ask the catalog something. The answer must be complete on return, so a list and not an iterator."""
        with self.locked():
            return query(self.catalog)

    def reindex(self, paths: Iterable[str], progress: TickProgress, whole: bool = False) -> None:
        """Bring the index up to date with these files, and count those that a person has changed.

        `whole` says that they are all that a scan of the folder found changed.
        """
        with self.locked():
            progress.count("edited", self.index.sync(paths, whole=whole))

    def set_quote_states(self, states: Iterable[tuple[Evidence, Freshness]]) -> None:
        """Record whether each quote is still in its source."""
        with self.locked():
            self.index.set_quote_states(states)

    def hold_anchors(self, entry: Entry, anchors: tuple[Anchor, ...]) -> None:
        """Give an entry other anchors in the index alone."""
        with self.locked():
            self.index.hold_anchors(entry, anchors)

    def embed(self) -> None:
        """Embed the entries that need it. Other threads get their turn in between."""
        self.index.embed_rows(self._thread_lock, self.stopping.is_set)

    def has_unembedded(self) -> bool:
        with self.locked():
            return self.index.has_unembedded()

    def note_known_paths(self) -> None:
        """Remember a few entries in `known_paths`, unless there are none."""
        paths = self.read(lambda catalog: catalog.oldest_paths(_KNOWN_PATHS))
        if paths:
            self.known_paths = [self.folder / path for path in paths]

    def tombstones(self) -> Tombstones:
        """Return what must not be distilled again, for one pass over the sources. Ask it only inside a plan."""
        return Tombstones(self.index.archived, self.config)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make several calls one step, with no write half done and no other thread in between."""
        with self._held():
            self.check()
            self._writer.finish_interrupted()
            yield

    @contextmanager
    def _held(self) -> Iterator[None]:
        with self._thread_lock:
            earlier_holder = self._holder
            self._holder = threading.get_ident()
            try:
                yield
            finally:
                self._holder = earlier_holder

    def _guard_ledger(self) -> AbstractContextManager[None]:
        # The writer calls the ledger in the middle of a write, whose journal must not be replayed then.
        if self._holder == threading.get_ident():
            return nullcontext()
        return self.locked()

    def check(self) -> None:
        """Raise Interrupted unless it is safe to go on."""
        if self.stopping.is_set() or not self._is_sound():
            raise Interrupted

    def verify(self) -> None:
        """Read every page of both databases, to find damage where only readers would meet it."""
        if self.index.is_corrupt() or self.ledger.is_corrupt():
            self._is_damaged = True

    def _is_sound(self) -> bool:
        if self._is_damaged or self._worker_lock.is_lost():
            return False
        return not self.index.was_replaced() and not self.ledger.was_replaced()

    @contextmanager
    def step(self, name: str, progress: TickProgress) -> Iterator[None]:
        """Report a failure in a `with` block as a problem, and let the rest of the tick go on."""
        try:
            yield
        except Exception as error:
            if _is_damage(error):
                self._is_damaged = True
            self.check()
            if is_bug(error):
                self._report_bug(f"{name} failed: {error!r}", error, progress)
            else:
                progress.problem(f"{name} failed: {error}")

    def _report_bug(self, message: str, error: Exception, progress: TickProgress) -> None:
        """Report a bug, and log its traceback once, however often the step fails in the same way."""
        progress.problem(message)
        if message not in self._logged_bugs:
            self._logged_bugs.add(message)
            self.config.log.exception(message, error)


def interrupt_if_set(stop: threading.Event) -> None:
    if stop.is_set():
        raise Interrupted


def _is_damage(error: Exception) -> bool:
    """Tell whether the store must be opened again, which makes a damaged or deleted index anew."""
    return is_damage(error) or getattr(error, "sqlstate", None) == _UNDEFINED_TABLE


def is_bug(error: Exception) -> bool:
    """Tell whether the fault lies in the program, and not in its input, its files or the machine."""
    if isinstance(error, MemhelperError | OSError) or _is_damage(error):
        return False
    if isinstance(error, sqlite3.OperationalError):
        return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR  # a wrong statement
    return True
