"""The ledger's tables, and the connection through which each of its jobs reads and writes them."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

VERSION = 1
TABLES = """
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
LATER_TABLES = """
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

Guard = Callable[[], AbstractContextManager[object]]
Values = Sequence[object] | Mapping[str, object]


class Tables:
    """One connection to the tables. Every statement runs inside the guard, which keeps other threads out."""

    def __init__(self, db: sqlite3.Connection, guard: Guard) -> None:
        self._db = db
        self._guard = guard

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._guard():
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                yield

    def _run(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        """Run one statement, and return all its rows."""
        with self._guard():
            return self._db.execute(sql, values).fetchall()

    def _value(self, sql: str, values: Values = ()) -> Any:
        """Run a query for one value, and return None if it finds no row."""
        rows = self._run(sql, values)
        return rows[0][0] if rows else None
