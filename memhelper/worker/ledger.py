"""What has been read, distilled, compacted and spent. Source text stays here only until it is distilled."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from memhelper.errors import StoreError
from memhelper.store.entry import Entry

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
PARKED_AFTER = 5  # failed attempts


class Pending(Struct, frozen=True):
    """A part of a source that waits for the model."""

    source: str
    key: str  # the digest, with a number where the source has the same text more than once
    scope: str | None
    headings: tuple[str, ...]
    text: str
    time: str  # when the source said it, as well as that is known
    has_own_time: bool
    attempts: int = 0
    id: int = 0

    @property
    def digest(self) -> str:
        return self.key.partition("+")[0]

    @property
    def whole_text(self) -> str:
        return "\n".join((*self.headings, self.text))


class Settled(Struct, frozen=True):
    source: str
    key: str
    scope: str | None
    had_facts: bool


class Postponed(NamedTuple):
    """A reason why parts wait for another try, with the first source that it holds back."""

    source: str
    error: str


class Written(NamedTuple):
    """A file that waits for a git commit."""

    path: str
    revision: str | None  # None once it is removed
    note: str
    base: str | None  # the revision that the worker's changes started from


class NewerLedgerError(StoreError):
    pass


def checked_version(db: sqlite3.Connection, path: Path | str) -> int:
    if (version := int(db.execute("PRAGMA user_version").fetchone()[0])) > VERSION:
        raise NewerLedgerError(
            f"{path} has format version {version}, from a newer memhelper than this one. Upgrade it."
        )
    return version


class Ledger:
    """Not thread-safe: the worker calls it under its own lock. The global scope is stored as ''."""

    def __init__(self, path: Path | str) -> None:
        self.db = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=10)
        try:
            version = checked_version(self.db, path)
            self.db.executescript("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON")
            self.db.execute("PRAGMA journal_size_limit = 4000000")
            if version == 0:
                self.db.executescript(f"BEGIN; {_TABLES} PRAGMA user_version = {VERSION}; COMMIT")
        except BaseException:
            self.db.close()
            raise

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def get(self, key: str, default: Any = None) -> Any:
        stored = self._one("SELECT value FROM settings WHERE key = ?", key)
        return default if stored is None else json.loads(stored)

    def put(self, key: str, value: Any) -> None:
        if self.get(key) != value:
            self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (key, json.dumps(value)))

    def signatures(self, input_name: str, ids: Sequence[str]) -> dict[str, str]:
        sql = f"SELECT id, signature FROM sources WHERE id IN ({','.join('?' * len(ids))}) AND input = ?"
        return dict(self.db.execute(sql, (*ids, input_name)))

    def present_sources(self, input_name: str, after: str, limit: int) -> list[str]:
        sql = "SELECT id FROM sources WHERE id > ? AND input = ? AND signature IS NOT NULL ORDER BY id LIMIT ?"
        return [source for (source,) in self.db.execute(sql, (after, input_name, limit))]

    def record(self, input_name: str, source: str, signature: str, scope: str | None, parts: list[Pending]) -> None:
        """Queue the parts that the source did not have before, and drop waiting ones that it has no more."""
        row = self.db.execute("SELECT scope, parts FROM sources WHERE id = ?", (source,)).fetchone()
        keys = [part.key for part in parts]
        before = set(row[1].split()) if row else set()
        known = before & set(keys) if row and row[0] == (scope or "") else set()
        if outdated := before - known:
            self.db.executemany("DELETE FROM pending WHERE source = ? AND key = ?", [(source, key) for key in outdated])
        self.db.executemany(
            "INSERT OR IGNORE INTO pending (source, key, scope, headings, text, time, has_own_time)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (source, part.key, scope or "", "\n".join(part.headings), part.text, part.time, part.has_own_time)
                for part in parts
                if part.key not in known
            ],
        )
        values = (source, input_name, signature, scope or "", " ".join(keys))
        self.db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?)", values)

    def record_gone(self, source: str) -> None:
        """Drop what still waits, but remember what was distilled, in case the source comes back."""
        waiting = {key for (key,) in self.db.execute("DELETE FROM pending WHERE source = ? RETURNING key", (source,))}
        keys = (self._one("SELECT parts FROM sources WHERE id = ?", source) or "").split()
        done = " ".join(key for key in keys if key not in waiting)
        self.db.execute("UPDATE sources SET signature = NULL, parts = ? WHERE id = ?", (done, source))

    def scope_changed(self, source: str, scope: str | None) -> list[str | None]:
        """The scope that the source had, if it was another."""
        rows = self.db.execute("SELECT scope FROM sources WHERE id = ? AND scope != ?", (source, scope or ""))
        return [old or None for (old,) in rows]

    def record_lost(self, entries: Iterable[Entry]) -> None:
        """Note the sources of entries that vanished with no one deleting them, for `reopen_lost` to read again."""
        lost = self.get("lost", {})
        for entry in entries:
            for evidence in entry.evidence:
                lost[evidence.source] = sorted({*lost.get(evidence.source, ()), *entry.digests})
        self.put("lost", lost)

    def sources_of(self, input_name: str) -> list[str]:
        return self.present_sources(input_name, "", -1)

    def due_scopes(self, now: float) -> list[str | None]:
        rows = self.db.execute("SELECT scope FROM pending WHERE due <= ? GROUP BY scope ORDER BY MIN(id)", (now,))
        return [scope or None for (scope,) in rows]

    def due(self, scope: str | None, now: float, after: int, limit: int) -> list[Pending]:
        rows = self.db.execute(
            "SELECT source, key, headings, text, time, has_own_time, attempts, id FROM pending"
            " WHERE scope = ? AND id > ? AND due <= ? ORDER BY id LIMIT ?",
            (scope or "", after, now, limit),
        )
        return [
            Pending(source, key, scope, tuple(filter(None, headings.split("\n"))), text, time, bool(own), *rest)
            for source, key, headings, text, time, own, *rest in rows
        ]

    def settle(self, parts: Iterable[Settled]) -> None:
        for part in parts:
            self.db.execute("DELETE FROM pending WHERE source = ? AND key = ?", (part.source, part.key))
            self.db.execute(
                "INSERT INTO distilled VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET had_facts = had_facts OR ?3",
                (part.scope or "", part.key.partition("+")[0], part.had_facts),
            )

    def had_facts(self, part: Pending) -> bool | None:
        """Whether the same text gave facts before. None if it has not been distilled here."""
        found = self._one(
            "SELECT had_facts FROM distilled WHERE scope = ? AND digest = ?", part.scope or "", part.digest
        )
        return None if found is None else bool(found)

    def postpone(self, parts: Iterable[Pending], due: float, error: str, attempts: int = 1) -> None:
        sql = "UPDATE pending SET attempts = attempts + ?, due = ?, error = ? WHERE id = ?"
        with self.transaction():
            self.db.executemany(sql, [(attempts, due, error, part.id) for part in parts])

    def retry(self) -> None:
        self.db.execute("UPDATE pending SET attempts = 0, due = 0, error = NULL WHERE attempts > 0")

    def reopen_lost(self) -> None:
        with self.transaction():
            for source, digests in self.get("lost", {}).items():
                keys = (self._one("SELECT parts FROM sources WHERE id = ?", source) or "").split()
                kept = " ".join(key for key in keys if key.partition("+")[0] not in digests)
                self.db.execute("UPDATE sources SET signature = '', parts = ? WHERE id = ?", (kept, source))
                self.db.execute("DELETE FROM settings WHERE key GLOB 'cursor *'")
            self.put("lost", {})

    def backlog(self) -> tuple[int, int]:
        """How many parts wait, and how many more are parked."""
        parked = self._one("SELECT COUNT(*) FROM pending WHERE attempts > 0 AND attempts >= ?", PARKED_AFTER)
        return self._one("SELECT COUNT(*) FROM pending") - parked, parked

    def postponed(self, limit: int) -> list[Postponed]:
        """Why parts that are not parked have failed so far."""
        rows = self.db.execute(
            "SELECT source, error, MIN(id) FROM pending WHERE attempts > 0 AND attempts < ?"
            " GROUP BY error ORDER BY 3 LIMIT ?",
            (PARKED_AFTER, limit),
        )
        return [Postponed(source, error) for source, error, _ in rows]

    def parked(self, limit: int) -> list[dict[str, str]]:
        sql = "SELECT DISTINCT source, error FROM pending WHERE attempts > 0 AND attempts >= ? LIMIT ?"
        return [{"source": source, "error": error} for source, error in self.db.execute(sql, (PARKED_AFTER, limit))]

    def drop_pending_with(self, texts: Iterable[str]) -> None:
        self.db.executemany("DELETE FROM pending WHERE instr(text, ?)", [(text,) for text in texts if text])

    def compacted(self, scope: str | None) -> dict[str, str]:
        return dict(self.db.execute("SELECT path, fingerprint FROM compacted WHERE scope = ?", (scope or "",)))

    def record_compacted(self, scope: str | None, fingerprints: dict[str, str], gone: Iterable[str] = ()) -> None:
        with self.transaction():
            rows = [(scope or "", fingerprint, path) for path, fingerprint in fingerprints.items()]
            self.db.executemany("INSERT OR REPLACE INTO compacted VALUES (?, ?, ?)", rows)
            self.db.executemany("DELETE FROM compacted WHERE scope = ? AND path = ?", [(scope or "", p) for p in gone])

    def spend(self, calls: int, tokens: int) -> None:
        self.db.execute(
            "INSERT INTO usage VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET calls = calls + ?2, tokens = tokens + ?3",
            (date.today().isoformat(), calls, tokens),
        )

    def spent(self, since: str) -> tuple[int, int]:
        """Calls and tokens from that day on."""
        calls, tokens = self.db.execute(
            "SELECT TOTAL(calls), TOTAL(tokens) FROM usage WHERE day >= ?", (since,)
        ).fetchone()
        return int(calls), int(tokens)

    def record_written(self, files: Iterable[Written]) -> None:
        self.db.executemany(
            "INSERT INTO uncommitted VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE"
            " SET revision = ?2, note = ?3, base = iif(revision IS ?4 OR revision IS ?2, base, ?4)",
            files,
        )

    def uncommitted(self) -> list[Written]:
        return [Written(*row) for row in self.db.execute("SELECT * FROM uncommitted ORDER BY rowid")]

    def record_committed(self, files: Iterable[Written]) -> None:
        with self.transaction():
            self.db.executemany(
                "DELETE FROM uncommitted WHERE path = ? AND revision IS ? AND note = ? AND base IS ?", files
            )

    def _one(self, sql: str, *values: object) -> Any:
        row = self.db.execute(sql, values).fetchone()
        return row and row[0]
