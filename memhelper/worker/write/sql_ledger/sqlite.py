"""Keeps the ledger in the SQLite file `.data/ledger.db`, or in a temporary one."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from memhelper.database.sqlite import connect_sqlite
from memhelper.disk.sqlite import inode_of, is_corrupt, read_only_uri, remove_orphaned_log, wipe
from memhelper.errors import NewerFormatError, StoreError
from memhelper.store.atomic import read_if_there
from memhelper.worker.write.ledger import Ledger
from memhelper.worker.write.sql_ledger.sources import SourceTables
from memhelper.worker.write.sql_ledger.tables import Guard

CLOSED_AS = "closed"  # a file that says how the ledger was left, so that a routine start need not check every page

VERSION = 1
_TABLES = """
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE sources (id TEXT PRIMARY KEY, input TEXT, signature TEXT, scope TEXT, parts TEXT) WITHOUT ROWID;
CREATE TABLE pending (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT, key TEXT, scope TEXT, headings TEXT, text TEXT,
    time TEXT, has_own_time INTEGER, attempts INTEGER DEFAULT 0, due REAL DEFAULT 0, error TEXT, UNIQUE (source, key)
);
CREATE INDEX pending_by_scope ON pending (scope, id);
CREATE INDEX pending_failed ON pending (attempts) WHERE attempts > 0;
CREATE TABLE distilled (scope TEXT, digest TEXT, had_facts INTEGER, PRIMARY KEY (scope, digest)) WITHOUT ROWID;
CREATE TABLE compacted (scope TEXT, fingerprint TEXT, path TEXT, PRIMARY KEY (scope, path)) WITHOUT ROWID;
CREATE TABLE usage (day TEXT PRIMARY KEY, calls INTEGER, tokens INTEGER) WITHOUT ROWID;
CREATE TABLE uncommitted (path TEXT PRIMARY KEY, revision TEXT, note TEXT, base TEXT);
"""
# Added to a ledger that lacks them. What is held goes with its part, whatever removes that.
_LATER_TABLES = """
CREATE TABLE IF NOT EXISTS checkpoints (id TEXT PRIMARY KEY, signature TEXT, position TEXT, appended_at REAL);
CREATE INDEX IF NOT EXISTS pending_later ON pending (scope, due) WHERE due > 0;
CREATE TABLE IF NOT EXISTS held (part INTEGER PRIMARY KEY, actions TEXT);
CREATE TRIGGER IF NOT EXISTS drop_held AFTER DELETE ON pending BEGIN DELETE FROM held WHERE part = old.id; END;
CREATE TABLE IF NOT EXISTS turns (
    number INTEGER PRIMARY KEY, source TEXT, key TEXT, scope TEXT, conversation TEXT, moment REAL, position REAL,
    speaker_length INTEGER, UNIQUE (source, key)
);
CREATE INDEX IF NOT EXISTS turns_in_order ON turns (conversation, scope, moment, position);
CREATE TABLE IF NOT EXISTS distilled_turns (scope TEXT, key TEXT, source TEXT, PRIMARY KEY (scope, key)) WITHOUT ROWID;
"""


def open_file(file: Path, guard: Guard, report_problem: Callable[[str], None]) -> "SqliteLedger":
    """Open a ledger's file, or make one. A damaged one is set aside and reported."""
    is_as_left = read_if_there(file.with_name(CLOSED_AS)) == _file_states(file)
    if not is_as_left and is_corrupt(file):
        aside = file.replace(f"{file}.damaged-{int(time.time())}")
        report_problem(f"The ledger was damaged and is set aside as {aside}. The entries' evidence stands in for it.")
    remove_orphaned_log(file)
    return SqliteLedger(file, guard)


def check_version(file: Path) -> None:
    """Raise NewerFormatError for a file from a newer memhelper."""
    uri = read_only_uri(file, immutable=True)  # which leaves no file beside it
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

    _TEXT_BYTES = "length(CAST(text AS BLOB))"

    def __init__(self, file: Path | None, guard: Guard) -> None:
        self.connection = connect_sqlite(file or "")
        super().__init__(self.connection, guard)
        self._file = file
        try:
            self._prepare()
        except BaseException:
            self.connection.close()
            raise
        self._inode = inode_of(file) if file else None

    def _prepare(self) -> None:
        db = self.connection
        version = _checked_version(db, self._file)
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON")
        db.execute("PRAGMA journal_size_limit = 4000000")
        if version == 0:
            db.executescript(f"BEGIN; {_TABLES} PRAGMA user_version = {VERSION}; COMMIT")
        db.executescript(_LATER_TABLES)

    def load(self, file: Path) -> None:
        """Replace what this ledger holds with a copy of the one in a file."""
        with closing(sqlite3.connect(file)) as stored:
            try:
                _checked_version(stored, file)
                if stored.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                    raise sqlite3.DatabaseError("it is damaged")
                stored.backup(self.connection)
            except sqlite3.DatabaseError as error:
                raise StoreError(f"The ledger cannot be read ({error})") from None
        self._prepare()

    def close(self, is_sound: bool = True) -> None:
        self.connection.close()
        if self._file:
            states = _file_states(self._file) if is_sound else b""
            with suppress(OSError):
                self._file.with_name(CLOSED_AS).write_bytes(states)

    def wipe(self) -> bool:
        with self._guard():
            return wipe(self.connection)

    def was_replaced(self) -> bool:
        return self._file is not None and inode_of(self._file) != self._inode

    def is_corrupt(self) -> bool:
        return self._file is not None and is_corrupt(self._file)
