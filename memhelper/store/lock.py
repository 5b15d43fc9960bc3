"""The OS lock that makes one process the writer. The system frees it when that process dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from memhelper.errors import StoreError, WorkerRunningError
from memhelper.store import inbox
from memhelper.store.layout import LOCK


@contextmanager
def worker_lock(folder: Path, patience: float) -> Iterator[None]:
    """Some patience outlasts another process that merely looks whether the lock is free."""
    lock = FileLock(folder / LOCK, timeout=patience, thread_local=False)
    try:
        inbox.prepare(folder)
        lock.acquire(poll_interval=0.02)
    except Timeout:
        raise WorkerRunningError(f"Another worker is running on {folder}. Stop it, or leave the work to it.") from None
    except OSError as error:
        raise StoreError(f"Cannot write to {folder}: {error.strerror}. Fix its access, or change 'output'.") from None
    try:
        yield
    finally:
        lock.release()


def is_worker_running(folder: Path) -> bool | None:
    """None when this user may not look."""
    if not (folder / LOCK).exists():
        return False
    try:
        with FileLock(folder / LOCK, timeout=0.05):
            return False
    except Timeout:
        return True
    except OSError:
        return None
