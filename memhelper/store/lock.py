"""Makes one process the writer. The lock is freed when that process dies."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from filelock import FileLock, Timeout

from memhelper.config import Config
from memhelper.errors import StoreError, WorkerRunningError
from memhelper.store import inbox
from memhelper.store.layout import LOCK

if TYPE_CHECKING:
    from memhelper.database.postgres import PostgresConnection

GRACE_SECONDS = 2.0  # with PostgreSQL, a waiting worker leaves a free lock to its last holder for this long
_LOOK_SECONDS = 0.05


class WorkerLock(Protocol):
    """The right to write to a store, which one process has at a time."""

    connection: "PostgresConnection | None"  # with PostgreSQL, the holder writes through this and nothing else
    wake: threading.Event  # is set when the holder has something to look at

    def hold(self, patience: float) -> AbstractContextManager[None]:
        """Hold the lock for a `with` block. Raises WorkerRunningError if it stays taken for `patience` seconds.

        Some patience outlasts another process that merely looks whether the lock is free.
        """

    def is_lost(self) -> bool:
        """Tell the holder whether another process could have taken the lock by now, so that it must stop writing."""

    def is_taken(self, patience: float = _LOOK_SECONDS) -> bool | None:
        """Tell whether a worker holds the lock. None means that this user may not look.

        With no patience the answer comes at once, but another process that is looking may be taken for a worker.
        """


def open_worker_lock(config: Config) -> WorkerLock:
    """Return the lock of the config's store, without taking it."""
    if config.database:
        from memhelper.store.database_lock import DatabaseLock  # psycopg is slow to import

        return DatabaseLock(config)
    return FolderLock(config.folder)


class FolderLock(WorkerLock):
    """The operating system's lock on the file `.data/lock`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / LOCK
        self._held_inode: int | None = None
        self.connection = None
        self.wake = threading.Event()

    @contextmanager
    def hold(self, patience: float) -> Iterator[None]:
        folder = self._folder
        lock = FileLock(self._file, timeout=patience, thread_local=False)
        try:
            inbox.prepare(folder)
            lock.acquire(poll_interval=0.02)
        except Timeout:
            message = f"Another worker is running on {folder}. Stop it, or leave the work to it."
            raise WorkerRunningError(message) from None
        except OSError as error:
            message = f"Cannot write to {folder}: {error.strerror}. Fix its access, or change 'output'."
            raise StoreError(message) from None
        try:
            self._held_inode = self._inode()
            yield
        finally:
            lock.release()

    def is_lost(self) -> bool:
        # Once the file is deleted, another process can lock a new one of the same name.
        return self._inode() != self._held_inode

    def is_taken(self, patience: float = _LOOK_SECONDS) -> bool | None:
        if not self._file.exists():
            return False
        try:
            with FileLock(self._file, timeout=patience):
                return False
        except Timeout:
            return True
        except OSError:
            return None

    def _inode(self) -> int | None:
        try:
            return self._file.stat().st_ino
        except OSError:
            return None
