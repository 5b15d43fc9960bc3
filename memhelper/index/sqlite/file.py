"""Looks after the index's file: its state on disk, its permissions, and its repair."""

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memhelper.disk.sqlite import is_corrupt, remove_orphaned_log
from memhelper.store.layout import DATA, INDEX, LEDGER

# It holds the size and time with which a worker left a sound index, so that a routine start need not check each page.
_CLOSED_AS = f"{DATA}/index-closed"


class FileState(NamedTuple):
    """What a reader compares to learn whether its connection still serves.

    While there is a write-ahead log, SQLite itself keeps readers up to date, and only the inode and the permissions
    count. A file at rest is opened as immutable, so every change to it counts.
    """

    inode: int
    mode: int
    is_at_rest: bool = False
    size: int = 0
    modified_ns: int = 0
    changed_ns: int = 0


class IndexFile:
    """The index's file in a memory folder, with the write-ahead log beside it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / INDEX
        self._ledger = folder / LEDGER
        self._closed_as = folder / _CLOSED_AS
        # Each read looks at both files, and strings are quicker for that than paths.
        self._name = str(self.path)
        self._log_name = f"{self.path}-wal"

    def state(self) -> FileState | None:
        """Return the file's state, or None if there is no file."""
        status = _stat(self._name)
        if status is None:
            return None
        if os.access(self._log_name, os.F_OK):
            return FileState(status.st_ino, status.st_mode)
        return FileState(
            inode=status.st_ino,
            mode=status.st_mode,
            is_at_rest=True,
            size=status.st_size,
            modified_ns=status.st_mtime_ns,
            changed_ns=status.st_ctime_ns,
        )

    def is_readable(self) -> bool:
        """Whether this user may read the file. Connecting is no test, as SQLite may reuse a descriptor from before."""
        return os.access(self._name, os.R_OK, effective_ids=os.access in os.supports_effective_ids)

    def written_ns(self) -> int:
        """Tell when a worker last wrote to the index. An empty log does not count, since a reader can leave one."""
        return max((status.st_mtime_ns for status in self._statuses() if status.st_size), default=0)

    def restrict(self, mode_limit: int) -> None:
        """Narrow the mode of the index and the ledger. The most private entry decides for all that is in them."""
        for database in (self.path, self._ledger):
            for suffix in ("", "-wal", "-shm"):
                file = Path(f"{database}{suffix}")
                with suppress(FileNotFoundError):
                    mode = stat.S_IMODE(file.stat().st_mode)
                    if mode & ~mode_limit:
                        file.chmod(mode & mode_limit)

    def repair(self, report_problem: Callable[[str], None]) -> None:
        """Delete the file if it is damaged, so that it is built anew."""
        if not self._is_as_closed() and is_corrupt(self.path):
            self.path.unlink()
            report_problem("The index was damaged, and is built anew from the files.")
        remove_orphaned_log(self.path)

    def note_closed(self, is_sound: bool) -> None:
        """Record how the worker leaves the file."""
        with suppress(OSError):
            if is_sound:
                self._closed_as.write_bytes(self._sizes_and_times())
            else:
                self._closed_as.unlink()

    def _is_as_closed(self) -> bool:
        try:
            return self._closed_as.read_bytes() == self._sizes_and_times()
        except OSError:
            return False

    def _sizes_and_times(self) -> bytes:
        return repr([(status.st_size, status.st_mtime_ns) for status in self._statuses()]).encode()

    def _statuses(self) -> list[os.stat_result]:
        statuses = (_stat(self._name), _stat(self._log_name))
        return [status for status in statuses if status is not None]


def _stat(file: str) -> os.stat_result | None:
    try:
        return os.stat(file)
    except OSError:
        return None
