"""Opens another program's SQLite database so that no file appears beside it.

Even a read-only connection creates `-wal` and `-shm` beside a database in WAL mode. If they belong to another user
than the application, it can no longer write.
"""

import os
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

from memhelper.disk.sqlite import read_only_uri
from memhelper.disk.stamps import outwait_tick, state_of
from memhelper.sources.model import InputAwayError


class SQLiteFile:
    """Opens an application's SQLite file for reading, and tells whether it was written since."""

    def __init__(self, path: Path) -> None:
        self._path = Path(os.path.realpath(path))
        self._log = Path(f"{self._path}-wal")
        self._log_index = Path(f"{self._path}-shm")
        self._state_at_rest: tuple[int, ...] | None = None

    @property
    def is_unlocked(self) -> bool:
        """Whether the last connection takes no locks, so that a write can tear what it reads."""
        return self._state_at_rest is not None

    def was_written(self) -> bool:
        """Whether the file has changed under a connection that takes no locks."""
        return self.is_unlocked and state_of(self._path.stat()) != self._state_at_rest

    def open(self, timeout: float) -> sqlite3.Connection:
        self._state_at_rest = None
        address = read_only_uri(self._path)
        if self._is_at_rest():
            return self._open_at_rest()
        if not self._is_another_users():
            return sqlite3.connect(address, uri=True, timeout=timeout)
        connection = sqlite3.connect(f"{address}&readonly_shm=1", uri=True, timeout=timeout)
        try:
            connection.execute("PRAGMA schema_version")
        except sqlite3.Error as error:
            connection.close()
            self._remove_own_log()
            if self._is_at_rest():
                return self._open_at_rest()
            if self._log.exists() and not self._log_index.exists():
                advice = "Open the database once with its application, or read it as the same user."
                raise InputAwayError(f"{self._log.name} has no {self._log_index.name} beside it. {advice}") from error
            raise
        return connection

    def _open_at_rest(self) -> sqlite3.Connection:
        status = self._path.stat()
        outwait_tick(status.st_mtime_ns)
        self._state_at_rest = state_of(status)
        return sqlite3.connect(f"{read_only_uri(self._path)}&immutable=1", uri=True)

    def _is_at_rest(self) -> bool:
        """Whether the database is in WAL mode, with no program using it and everything in its main file."""
        with suppress(FileNotFoundError):
            if self._log.stat().st_size or self._log_index.exists():
                return False
        # SQLite refuses WAL mode without locks, before it creates anything. Reading the header ourselves would not
        # do: closing a file drops all of this process's locks on it, and the application may be this process.
        with closing(sqlite3.connect(f"{read_only_uri(self._path)}&nolock=1", uri=True)) as probe:
            try:
                probe.execute("PRAGMA schema_version")
            except sqlite3.Error as error:
                return error.sqlite_errorname == "SQLITE_CANTOPEN"
        return False

    def _is_another_users(self) -> bool:
        """Root does not count, as SQLite hands the files that root creates to the database's owner."""
        if sys.platform == "win32":
            return False
        return os.geteuid() not in (0, self._path.stat().st_uid)

    def _remove_own_log(self) -> None:
        """SQLite creates an empty log if the application closed the database just before we opened it."""
        if sys.platform == "win32":
            return
        with suppress(FileNotFoundError):
            log = self._log.stat()
            if log.st_uid == os.geteuid() and not log.st_size and not self._log_index.exists():
                self._log.unlink()
