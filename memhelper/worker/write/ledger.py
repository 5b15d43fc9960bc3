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
from memhelper.model.entry import Entry
from memhelper.worker.write.erasure import COMMIT_NOTE, PLACEHOLDER, Erasure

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
CREATE TABLE IF NOT EXISTS held (part INTEGER PRIMARY KEY, actions TEXT);
CREATE TRIGGER IF NOT EXISTS drop_held AFTER DELETE ON pending BEGIN DELETE FROM held WHERE part = old.id; END;
"""
PARKED_AFTER = 5  # failed attempts
# A failed part waits an hour at most, and a parked one for a day or for ever (9e999). Any other wait was set by a
# clock that ran ahead.
_IS_DUE = f"(due <= :now OR (due < 9e999 AND due > :now + iif(attempts < {PARKED_AFTER}, 3600, 86460)))"
_PART_COLUMNS = "source, key, scope, headings, text, time, has_own_time, attempts, id"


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
    held: str | None = None  # the actions, as JSON, for which the part has to stay until a later run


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


def _part_of(row: Sequence[Any]) -> Pending:
    source, key, scope, headings, text, time, has_own_time, attempts, part_id = row
    trail = tuple(filter(None, headings.split("\n")))
    return Pending(source, key, scope or None, trail, text, time, bool(has_own_time), attempts, part_id)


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
            self.db.executescript(_LATER_TABLES)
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
        self._queue(part for part in parts if part.key not in known)
        values = (source, input_name, signature, scope or "", " ".join(keys))
        self.db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?)", values)

    def record_appended(self, source: str, signature: str, parts: list[Pending]) -> None:
        """Queue parts that follow those which the source had."""
        self._queue(parts)
        keys = "".join(f" {part.key}" for part in parts)
        self.db.execute("UPDATE sources SET signature = ?, parts = parts || ? WHERE id = ?", (signature, keys, source))

    def _queue(self, parts: Iterable[Pending]) -> None:
        self.db.executemany(
            "INSERT OR IGNORE INTO pending (source, key, scope, headings, text, time, has_own_time)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (
                    part.source,
                    part.key,
                    part.scope or "",
                    "\n".join(part.headings),
                    part.text,
                    part.time,
                    part.has_own_time,
                )
                for part in parts
            ],
        )

    def keys_of(self, source: str) -> str:
        """The keys of the source's parts, with spaces between them."""
        return self._one("SELECT parts FROM sources WHERE id = ?", source) or ""

    def checkpoint(self, source: str) -> str | None:
        """Where the last reading of the source ended, unless its record has changed in another way since."""
        found: str | None = self._one(
            "SELECT position FROM checkpoints JOIN sources USING (id, signature) WHERE id = ?", source
        )
        return found

    def record_checkpoint(self, source: str, signature: str, position: str, appended_at: float | None) -> None:
        """`appended_at` is None after a whole reading. Otherwise the time of the first partial one is kept."""
        self.db.execute(
            "INSERT INTO checkpoints VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE"
            " SET signature = ?2, position = ?3, appended_at = iif(?4 IS NULL, NULL, coalesce(appended_at, ?4))",
            (source, signature, position, appended_at),
        )

    def drop_checkpoint(self, source: str) -> None:
        self.db.execute("DELETE FROM checkpoints WHERE id = ?", (source,))

    def appended_since(self) -> dict[str, float]:
        """By source: since when only its end has been read."""
        return dict(self.db.execute("SELECT id, appended_at FROM checkpoints WHERE appended_at IS NOT NULL"))

    def record_gone(self, source: str) -> None:
        """Drop what still waits, but remember what was distilled, in case the source comes back."""
        waiting = {key for (key,) in self.db.execute("DELETE FROM pending WHERE source = ? RETURNING key", (source,))}
        keys = (self._one("SELECT parts FROM sources WHERE id = ?", source) or "").split()
        done = " ".join(key for key in keys if key not in waiting)
        self.db.execute("UPDATE sources SET signature = NULL, parts = ? WHERE id = ?", (done, source))
        self.drop_checkpoint(source)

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
        rows = self.db.execute(
            f"SELECT scope FROM pending WHERE {_IS_DUE} GROUP BY scope ORDER BY MIN(id)", {"now": now}
        )
        return [scope or None for (scope,) in rows]

    def due(self, scope: str | None, now: float, after: int, limit: int) -> list[Pending]:
        rows = self.db.execute(
            f"SELECT {_PART_COLUMNS} FROM pending"
            f" WHERE scope = :scope AND id > :after AND {_IS_DUE} ORDER BY id LIMIT :limit",
            {"scope": scope or "", "after": after, "now": now, "limit": limit},
        )
        return [_part_of(row) for row in rows]

    def held_scopes(self) -> list[str | None]:
        rows = self.db.execute("SELECT DISTINCT scope FROM held CROSS JOIN pending ON id = part")
        return [scope or None for (scope,) in rows]

    def next_held(self, scope: str | None, after: int) -> tuple[Pending, str] | None:
        """The scope's next part whose actions wait for `max_retirements`, with those actions."""
        row = self.db.execute(
            f"SELECT actions, {_PART_COLUMNS} FROM held CROSS JOIN pending ON id = part"
            " WHERE scope = ? AND part > ? ORDER BY part LIMIT 1",
            (scope or "", after),
        ).fetchone()
        return (_part_of(row[1:]), row[0]) if row else None

    def _forget_held(self, scope: str | None) -> None:
        """Have the model asked again for the parts with held actions, whose text may name what is being purged."""
        held = "SELECT part FROM held CROSS JOIN pending ON id = part WHERE scope = ?"
        self.db.execute(f"UPDATE pending SET due = 0, error = NULL WHERE id IN ({held})", (scope or "",))
        self.db.execute(f"DELETE FROM held WHERE part IN ({held})", (scope or "",))

    def _hold(self, part: Settled) -> None:
        which = (part.source, part.key)
        self.db.execute(
            "INSERT OR REPLACE INTO held SELECT id, ? FROM pending WHERE source = ? AND key = ?", (part.held, *which)
        )
        self.db.execute("UPDATE pending SET attempts = 0, due = 9e999 WHERE source = ? AND key = ?", which)

    def settle(self, parts: Iterable[Settled]) -> None:
        for part in parts:
            if part.held:
                self._hold(part)
                continue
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

    def erase(self, erasure: Erasure, will_commit: bool) -> None:
        """Take out a purged entry. A part that waits in its scope keeps whatever else it says."""
        self._forget_held(erasure.scope)
        sql = "SELECT id, key, headings, text, error FROM pending WHERE scope = ?"
        for part_id, key, headings, text, error in self.db.execute(sql, (erasure.scope or "",)).fetchall():
            rest = erasure.cut_from(text)
            rest_of_headings = erasure.cut_from(headings)
            rest_of_error = error and erasure.cut_from(error)  # it may quote the model's reply
            if rest.strip() == PLACEHOLDER or key.partition("+")[0] in erasure.digests:
                self.db.execute("DELETE FROM pending WHERE id = ?", (part_id,))
            elif rest != text or rest_of_headings != headings or rest_of_error != error:
                update = "UPDATE pending SET headings = ?, text = ?, error = ? WHERE id = ?"
                self.db.execute(update, (rest_of_headings, rest, rest_of_error, part_id))
        for path in erasure.paths:
            self.db.execute("DELETE FROM compacted WHERE scope = ? AND path = ?", (erasure.scope or "", path))
            if will_commit:  # git must be told the path once more, but no commit message names it
                self.db.execute("UPDATE uncommitted SET note = ? WHERE path = ?", (COMMIT_NOTE, path))
            else:
                self.db.execute("DELETE FROM uncommitted WHERE path = ?", (path,))

    def wipe(self) -> None:
        """Leave no trace of deleted rows in the file or its log."""
        self.db.execute("VACUUM")
        self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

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

    def spent(self, day: str) -> tuple[int, int]:
        """The calls and tokens of one day or, for an empty text, of all days."""
        calls, tokens = self.db.execute(
            "SELECT TOTAL(calls), TOTAL(tokens) FROM usage WHERE ? IN (day, '')", (day,)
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

    def record_committed(self, files: Sequence[Written]) -> None:
        with self.transaction():
            self.db.executemany(
                "DELETE FROM uncommitted WHERE path = ? AND revision IS ? AND note = ? AND base IS ?", files
            )
        if any(file.note == COMMIT_NOTE for file in files):
            self.wipe()

    def _one(self, sql: str, *values: object) -> Any:
        row = self.db.execute(sql, values).fetchone()
        return row and row[0]
