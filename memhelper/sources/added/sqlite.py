"""Keeps the added turns in the SQLite file `.data/turns.db`."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from memhelper.database.connection import Connection
from memhelper.database.sqlite import SqliteConnection, connect_sqlite
from memhelper.disk.sqlite import inode_of, is_damage, remove_orphaned_log, wipe
from memhelper.errors import StoreError
from memhelper.model import source_id
from memhelper.sources.added.group_commit import GroupCommit
from memhelper.sources.added.sql import RECENT, Numbering, SqlTurnStore
from memhelper.sources.added.turn_store import Added, Addition
from memhelper.store import inbox
from memhelper.store.atomic import write_file
from memhelper.store.database_mark import require_unmarked
from memhelper.store.layout import TURNS
from memhelper.store.modes import request_limit

VERSION = 1

_BUSY_SECONDS = 60
_TABLES = """
CREATE TABLE store (id TEXT NOT NULL);
INSERT INTO store (id) VALUES (lower(hex(randomblob(4))));
CREATE TABLE turns (
    number INTEGER PRIMARY KEY AUTOINCREMENT, scope TEXT NOT NULL, conversation TEXT NOT NULL, id_hash TEXT,
    follows INTEGER, digest TEXT NOT NULL, speaker TEXT NOT NULL, text TEXT NOT NULL, time TEXT NOT NULL,
    added_at REAL NOT NULL
);
CREATE INDEX turns_by_conversation ON turns (scope, conversation);
CREATE UNIQUE INDEX turns_by_id ON turns (scope, conversation, id_hash) WHERE id_hash IS NOT NULL;
"""
# It gives one value, since Python hands the interpreter to another thread at each row.
_RECENT = f"SELECT json_group_array(json_array(number, follows, digest, time)) FROM ({RECENT.format(turns='turns')})"
_LAST_NUMBER = "SELECT seq FROM sqlite_sequence"


class SqliteTurnStore(SqlTurnStore):
    """The threads of one object share a connection, and those that add at the same time share a commit."""

    _table = "turns"

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / TURNS
        self._lock = threading.RLock()
        self._commits = GroupCommit(self._insert_all)
        self._db: SqliteConnection | None = None
        self._inode: int | None = None

    def add(self, addition: Addition) -> Added:
        return self._commits.submit(addition)

    def newest(self) -> str | None:
        with self._lock:
            rows = self._read(_LAST_NUMBER)
            if not rows:
                return None
            return source_id.of_added(self._id, rows[0][0])

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def _insert_all(self, additions: list[Addition]) -> list[Added]:
        require_unmarked(self._folder)
        with self.transaction() as db:
            require_unmarked(self._folder)  # a migration may have copied the file while this waited for it
            (last_number,) = db.execute(_LAST_NUMBER).fetchone() or (0,)
            numbering = Numbering(last_number, time.time())
            return [self._insert(db, addition, numbering) for addition in additions]

    def _recent(self, db: Connection, values: tuple[str, str, int]) -> list[Any]:
        (rows,) = db.execute(_RECENT, values).fetchone()
        return list(json.loads(rows))

    def _store_id(self) -> str:
        if not self._file.exists():
            return ""
        with self._connected():
            return self._id

    def _wipe(self) -> None:
        """Leave no old text in the file's unused space or in its log."""
        with self._connected() as db:
            is_wiped = wipe(db)
        if not is_wiped:
            raise StoreError(f"Another program keeps {self._file} open in a transaction. Close that program.")

    def _read(self, sql: str, *values: object) -> list[Any]:
        if not self._file.exists():
            return []
        with self._connected() as db:
            return db.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[SqliteConnection]:
        with self._connected() as db, db.transaction():
            yield db

    @contextmanager
    def _connected(self) -> Iterator[SqliteConnection]:
        """Hold the connection to the file that is there now. A missing one is made."""
        with self._lock:
            try:
                if self._db is None or inode_of(self._file) != self._inode:
                    self.close()
                    self._db = self._connect()
                yield self._db
            except (OSError, sqlite3.Error) as error:
                self.close()
                advice = "Free space or fix access."
                if is_damage(error):
                    advice = "Restore it from a backup, or move it aside to start afresh."
                raise StoreError(f"Cannot use the added turns in {self._file}: {error}. {advice}") from None

    def _connect(self) -> SqliteConnection:
        if not self._file.exists():
            self._create()
        self._inode = inode_of(self._file)
        db = connect_sqlite(self._file, timeout=_BUSY_SECONDS)
        try:
            db.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON")
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > VERSION:
                raise StoreError(
                    f"{self._file} has format version {version}, from a newer memhelper. Upgrade this one."
                )
            self._id = db.execute("SELECT id FROM store").fetchone()[0]
        except BaseException:
            db.close()
            raise
        return db

    def _create(self) -> None:
        """Put a whole, empty database in place, so that no other process meets one that is half made."""
        inbox.prepare(self._folder)
        with FileLock(f"{self._file}.lock", timeout=_BUSY_SECONDS):
            if self._file.exists():
                return
            remove_orphaned_log(self._file)
            draft = self._file.with_suffix(".new")
            draft.unlink(missing_ok=True)
            db = sqlite3.connect(draft, isolation_level=None)
            try:
                db.executescript(f"PRAGMA synchronous = OFF; {_TABLES} PRAGMA user_version = {VERSION}")
                db.execute("PRAGMA journal_mode = WAL")
            finally:
                db.close()
            write_file(self._file, draft.read_bytes(), request_limit(self._folder))
            os.unlink(draft)
