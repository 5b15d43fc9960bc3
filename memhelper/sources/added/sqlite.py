"""Keeps the added turns in the SQLite file `.data/turns.db`. `turn_store.py` says what each method does.

The global scope is stored as an empty text.
"""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from memhelper.disk.sqlite import inode_of, is_damage, remove_orphaned_log
from memhelper.errors import StoreError
from memhelper.model import dates, source_id
from memhelper.sources.added.group_commit import GroupCommit
from memhelper.sources.added.repeats import RecentTurn, known_turns, turns_to_compare
from memhelper.sources.added.turn_store import Added, Addition, StoredTurn, TurnStore
from memhelper.store import inbox
from memhelper.store.atomic import write_file
from memhelper.store.layout import DATA
from memhelper.store.modes import request_limit

TURNS = f"{DATA}/turns.db"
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
_TURNS = "SELECT number, scope, conversation, speaker, text, time, added_at, digest FROM turns"
# It gives one value, since Python hands the interpreter to another thread at each row.
_RECENT = """
SELECT json_group_array(json_array(number, follows, digest, time))
FROM (SELECT number, follows, digest, time FROM turns WHERE scope = ? AND conversation = ? ORDER BY number DESC LIMIT ?)
"""
_BY_ID = """
SELECT id_hash, number FROM turns INDEXED BY turns_by_id
WHERE scope = ? AND conversation = ? AND id_hash IN (SELECT value FROM json_each(?)) AND id_hash IS NOT NULL
"""
# Numbers follow the clock, so that a file which is restored from a backup gives none of them out a second time.
_INSERT = """
INSERT INTO turns (scope, conversation, id_hash, follows, digest, speaker, text, time, added_at, number)
VALUES (
    ?, ?, ?, ?, ?, ?, ?, ?, ?9, max(CAST(?9 * 1000 AS INTEGER), 1 + ifnull((SELECT seq FROM sqlite_sequence), 0))
)
"""


class SqliteTurnStore(TurnStore):
    """The threads of one object share a connection, and those that add at the same time share a commit."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / TURNS
        self._lock = threading.RLock()
        self._commits = GroupCommit(self._insert_all)
        self._db: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._id = ""

    def add(self, addition: Addition) -> Added:
        return self._commits.submit(addition)

    def newest(self) -> str | None:
        with self._lock:
            rows = self._read("SELECT seq FROM sqlite_sequence")
            if not rows:
                return None
            return source_id.of_added(self._id, rows[0][0])

    def owns(self, source: str) -> bool:
        if not source_id.is_added(source) or not self._file.exists():
            return False
        with self._connected():
            return source_id.added_number(source, self._id) is not None

    def after(self, source: str | None, limit: int) -> list[StoredTurn]:
        if not self._file.exists():
            return []
        with self._connected():
            number = source_id.added_number(source or "", self._id) or 0
            return self._turns("number > ? ORDER BY number LIMIT ?", number, limit)

    def get(self, sources: Collection[str]) -> list[StoredTurn]:
        if not self._file.exists():
            return []
        with self._connected():
            numbers = [source_id.added_number(source, self._id) for source in sources]
            return self._turns("number IN (SELECT value FROM json_each(?))", json.dumps(numbers))

    def scopes(self) -> set[str]:
        return {scope for (scope,) in self._read("SELECT DISTINCT scope FROM turns WHERE scope > ''")}

    def sources_of(self, scope: str | None) -> list[str]:
        with self._lock:
            rows = self._read("SELECT number FROM turns WHERE scope = ?", scope or "")
            return [source_id.of_added(self._id, number) for (number,) in rows]

    def rewrite(self, scope: str | None, edit: Callable[[StoredTurn], str]) -> None:
        if not self._file.exists():
            return
        with self._transaction() as db:
            for turn in self._turns("scope = ?", scope or ""):
                text = edit(turn)
                if text != turn.text:
                    db.execute("UPDATE turns SET text = ? WHERE number = ?", (text, turn.number))
        self._wipe()

    def erase(self, scope: str | None) -> int:
        if not self._file.exists():
            return 0
        with self._transaction() as db:
            count = db.execute("DELETE FROM turns WHERE scope = ?", (scope or "",)).rowcount
        self._wipe()
        return count

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def _insert_all(self, additions: list[Addition]) -> list[Added]:
        with self._transaction() as db:
            return [self._insert(db, addition) for addition in additions]

    def _insert(self, db: sqlite3.Connection, addition: Addition) -> Added:
        messages = addition.messages
        place = (addition.scope or "", addition.conversation)
        (rows,) = db.execute(_RECENT, (*place, turns_to_compare(messages))).fetchone()
        recent = sorted(RecentTurn(*row) for row in json.loads(rows))
        id_hashes = [message.id_hash for message in messages if message.id_hash]
        by_id = {}
        if id_hashes:
            by_id = dict(db.execute(_BY_ID, (*place, json.dumps(id_hashes))))

        last = recent[-1].number if recent else None
        said = dates.stamp()
        numbers = []
        new = 0
        for message, number in zip(messages, known_turns(messages, recent, by_id), strict=True):
            number = number or by_id.get(message.id_hash)  # an id may come twice in one call
            if number is None:
                said = message.time or said
                content = (message.digest, message.speaker, message.text, said, time.time())
                number = db.execute(_INSERT, (*place, message.id_hash, last, *content)).lastrowid
                new += 1
            if message.id_hash:
                by_id[message.id_hash] = number
            numbers.append(number)
            last = number
        return Added([source_id.of_added(self._id, number) for number in numbers or [last] if number], new)

    def _wipe(self) -> None:
        """Leave no old text in the file's unused space or in its log."""
        with self._connected() as db:
            db.execute("VACUUM")
            is_busy = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        if is_busy:
            raise StoreError(f"Another program keeps {self._file} open in a transaction. Close that program.")

    def _turns(self, condition: str, *values: object) -> list[StoredTurn]:
        turns = []
        for number, scope, *others in self._read(f"{_TURNS} WHERE {condition}", *values):
            turns.append(StoredTurn(source_id.of_added(self._id, number), number, scope or None, *others))
        return turns

    def _read(self, sql: str, *values: object) -> list[sqlite3.Row]:
        if not self._file.exists():
            return []
        with self._connected() as db:
            return db.execute(sql, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as db:
            db.execute("BEGIN IMMEDIATE")
            with db:
                yield db

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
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

    def _connect(self) -> sqlite3.Connection:
        if not self._file.exists():
            self._create()
        self._inode = inode_of(self._file)
        db = sqlite3.connect(self._file, isolation_level=None, check_same_thread=False, timeout=_BUSY_SECONDS)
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
