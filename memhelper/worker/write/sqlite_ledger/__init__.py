"""Keeps the ledger in the SQLite file `.data/ledger.db`. `ledger.py` says what each method does.

This module opens the file, and the others each hold the statements of one job. The global scope is stored as an
empty text.
"""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from pathlib import Path

from memhelper.config import Config
from memhelper.disk.sqlite import inode_of, is_corrupt, read_only_uri, remove_orphaned_log
from memhelper.errors import NewerFormatError, StoreError
from memhelper.store.atomic import read_if_there
from memhelper.store.layout import LEDGER
from memhelper.worker.write.erasure import COMMIT_NOTE, ERASE_NOTE, Erasure, ScopeErasure
from memhelper.worker.write.ledger import Ledger
from memhelper.worker.write.sqlite_ledger.sources import SourceTables
from memhelper.worker.write.sqlite_ledger.tables import LATER_TABLES, TABLES, VERSION, Guard

_CLOSED_AS = "closed"  # a file that says how the ledger was left, so that a routine start need not check every page


def open_ledger(config: Config, guard: Guard, report_problem: Callable[[str], None]) -> Ledger:
    """Open the store's ledger, or make one. Every call runs inside `guard`, which keeps other threads out.

    A damaged one is set aside and reported.
    """
    file = config.folder / LEDGER
    is_as_left = read_if_there(file.with_name(_CLOSED_AS)) == _file_states(file)
    if not is_as_left and is_corrupt(file):
        aside = file.replace(f"{file}.damaged-{int(time.time())}")
        report_problem(f"The ledger was damaged and is set aside as {aside}. The entries' evidence stands in for it.")
    remove_orphaned_log(file)
    return SqliteLedger(file, guard)


def scratch_ledger(copy_from: Path | None = None) -> Ledger:
    """Open a ledger for one thread that is thrown away when closed. It is empty, or a copy of a folder's.

    Raises StoreError if the folder's ledger cannot be read.
    """
    ledger = SqliteLedger(None, nullcontext)
    if copy_from and (copy_from / LEDGER).exists():
        try:
            ledger.load(copy_from / LEDGER)
        except BaseException:
            ledger.close()
            raise
    return ledger


def check_ledger_version(folder: Path) -> None:
    """Raise NewerFormatError for a ledger from a newer memhelper. The worker mends other faults by itself."""
    file = folder / LEDGER
    uri = f"{read_only_uri(file)}&immutable=1"  # which leaves no file beside it
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as db:
        _checked_version(db, file)


def _checked_version(db: sqlite3.Connection, file: Path | None) -> int:
    version = int(db.execute("PRAGMA user_version").fetchone()[0])
    if version > VERSION:
        raise NewerFormatError(
            f"{file} has format version {version}, from a newer memhelper than this one. Upgrade it."
        )
    return version


def _file_states(file: Path) -> bytes:
    """Describe the database and its log by size and time, which any write to them changes."""
    states: list[tuple[int, int] | None] = []
    for path in (file, Path(f"{file}-wal")):
        try:
            status = path.stat()
        except OSError:
            states.append(None)
        else:
            states.append((status.st_size, status.st_mtime_ns))
    return repr(states).encode()


class SqliteLedger(SourceTables, Ledger):
    """A ledger in a SQLite file, or in a temporary database if no file is given."""

    def __init__(self, file: Path | None, guard: Guard) -> None:
        super().__init__(sqlite3.connect(file or "", isolation_level=None, check_same_thread=False, timeout=10), guard)
        self._file = file
        self._db.row_factory = sqlite3.Row
        try:
            self._prepare()
        except BaseException:
            self._db.close()
            raise
        self._inode = inode_of(file) if file else None

    def _prepare(self) -> None:
        version = _checked_version(self._db, self._file)
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON")
        self._db.execute("PRAGMA journal_size_limit = 4000000")
        if version == 0:
            self._db.executescript(f"BEGIN; {TABLES} PRAGMA user_version = {VERSION}; COMMIT")
        self._db.executescript(LATER_TABLES)

    def load(self, file: Path) -> None:
        """Replace what this ledger holds with a copy of the one in a file."""
        with closing(sqlite3.connect(file)) as stored:
            try:
                _checked_version(stored, file)
                if stored.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                    raise sqlite3.DatabaseError("it is damaged")
                stored.backup(self._db)
            except sqlite3.DatabaseError as error:
                raise StoreError(f"The ledger cannot be read ({error})") from None
        self._prepare()

    def close(self, is_sound: bool = True) -> None:
        self._db.close()
        if self._file:
            states = _file_states(self._file) if is_sound else b""
            with suppress(OSError):
                self._file.with_name(_CLOSED_AS).write_bytes(states)

    def was_replaced(self) -> bool:
        return self._file is not None and inode_of(self._file) != self._inode

    def is_corrupt(self) -> bool:
        return self._file is not None and is_corrupt(self._file)

    def erase(self, erasure: Erasure, will_commit: bool) -> None:
        scope = erasure.scope or ""
        with self.transaction():
            self._erase_from_queue(erasure)
            for path in erasure.paths:
                self._run("DELETE FROM compacted WHERE scope = ? AND path = ?", (scope, path))
                if will_commit:  # git must be told the path once more, but no commit message names it
                    self._run("UPDATE uncommitted SET note = ? WHERE path = ?", (COMMIT_NOTE, path))
                else:
                    self._run("DELETE FROM uncommitted WHERE path = ?", (path,))

    def erase_scope(self, erasure: ScopeErasure, will_commit: bool) -> None:
        with self.transaction():
            lost = self.get("lost", {})
            for source in self.sources_of(erasure.scope):
                lost.pop(source, None)
                self.drop_checkpoint(source)
                self._run("DELETE FROM settings WHERE key = ?", (f"reading {source}",))
            self.put("lost", lost)
            for table in ("sources", "pending", "turns", "distilled", "distilled_turns", "compacted"):
                self._run(f"DELETE FROM {table} WHERE scope = ?", (erasure.scope,))
            for path in erasure.paths:
                if will_commit:
                    self._run("UPDATE uncommitted SET note = ? WHERE path = ?", (ERASE_NOTE, path))
                else:
                    self._run("DELETE FROM uncommitted WHERE path = ?", (path,))
