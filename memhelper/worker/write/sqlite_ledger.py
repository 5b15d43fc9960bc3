"""Keeps the ledger in the SQLite file `.data/ledger.db`. `ledger.py` says what each method does.

The global scope is stored as an empty text.
"""

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from datetime import date
from pathlib import Path
from typing import Any

from memhelper.config import Config
from memhelper.disk.sqlite import inode_of, is_corrupt, read_only_uri, remove_orphaned_log
from memhelper.errors import StoreError
from memhelper.model.entry import Entry
from memhelper.store.atomic import read_if_there
from memhelper.store.layout import LEDGER
from memhelper.worker.write.erasure import COMMIT_NOTE, PLACEHOLDER, Erasure
from memhelper.worker.write.ledger import (
    PARKED_AFTER,
    Backlog,
    HeldPart,
    Ledger,
    NewerLedgerError,
    PartFailure,
    PendingPart,
    SettledPart,
    Spending,
    Written,
    digest_of,
)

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
# A failed part waits an hour at most, and a parked one for a day or for ever (9e999). Any other wait was set by a
# clock that ran ahead.
_IS_DUE = f"(due <= :now OR (due < 9e999 AND due > :now + iif(attempts < {PARKED_AFTER}, 3600, 86460)))"
_PART_COLUMNS = "source, key, scope, headings, text, time, has_own_time, attempts, id"
_NO_LIMIT = -1
_CLOSED_AS = "closed"  # a file that says how the ledger was left, so that a routine start need not check every page

Guard = Callable[[], AbstractContextManager[object]]
Values = Sequence[object] | Mapping[str, object]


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
    """Raise NewerLedgerError for a ledger from a newer memhelper. The worker mends other faults by itself."""
    file = folder / LEDGER
    uri = f"{read_only_uri(file)}&immutable=1"  # which leaves no file beside it
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as db:
        _checked_version(db, file)


def _checked_version(db: sqlite3.Connection, file: Path | None) -> int:
    version = int(db.execute("PRAGMA user_version").fetchone()[0])
    if version > VERSION:
        raise NewerLedgerError(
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


def _part_of(row: sqlite3.Row) -> PendingPart:
    return PendingPart(
        source=row["source"],
        key=row["key"],
        scope=row["scope"] or None,
        headings=tuple(heading for heading in row["headings"].split("\n") if heading),
        text=row["text"],
        time=row["time"],
        has_own_time=bool(row["has_own_time"]),
        attempts=row["attempts"],
        id=row["id"],
    )


class SqliteLedger(Ledger):
    """A ledger in a SQLite file, or in a temporary database if no file is given."""

    def __init__(self, file: Path | None, guard: Guard) -> None:
        self._file = file
        self._guard = guard
        self._db = sqlite3.connect(file or "", isolation_level=None, check_same_thread=False, timeout=10)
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
            self._db.executescript(f"BEGIN; {_TABLES} PRAGMA user_version = {VERSION}; COMMIT")
        self._db.executescript(_LATER_TABLES)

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

    # Sources

    def signatures(self, input_name: str, ids: Sequence[str]) -> dict[str, str]:
        placeholders = ", ".join("?" for _ in ids)
        sql = f"SELECT id, signature FROM sources WHERE id IN ({placeholders}) AND input = ?"
        return {row["id"]: row["signature"] for row in self._run(sql, (*ids, input_name))}

    def signature_of(self, source: str) -> str | None:
        signature: str | None = self._value("SELECT signature FROM sources WHERE id = ?", (source,))
        return signature

    def present_sources(self, input_name: str, after: str = "", limit: int | None = None) -> list[str]:
        sql = "SELECT id FROM sources WHERE id > ? AND input = ? AND signature IS NOT NULL ORDER BY id LIMIT ?"
        return [row["id"] for row in self._run(sql, (after, input_name, limit or _NO_LIMIT))]

    def keys_of(self, source: str) -> str:
        return self._value("SELECT parts FROM sources WHERE id = ?", (source,)) or ""

    def replace_keys(self, source: str, keys: Iterable[str]) -> None:
        self._run("UPDATE sources SET parts = ? WHERE id = ?", (" ".join(keys), source))

    def scope_changed(self, source: str, scope: str | None) -> list[str | None]:
        rows = self._run("SELECT scope FROM sources WHERE id = ? AND scope != ?", (source, scope or ""))
        return [row["scope"] or None for row in rows]

    def record(self, input_name: str, source: str, signature: str, scope: str | None, parts: list[PendingPart]) -> None:
        keys = [part.key for part in parts]
        with self.transaction():
            earlier = set(self.keys_of(source).split())
            known = earlier.intersection(keys)
            if known and self.scope_changed(source, scope):
                known = set()
            for key in earlier - known:
                self._dequeue(source, key)
            self._enqueue(part for part in parts if part.key not in known)
            self._run(
                "INSERT OR REPLACE INTO sources (id, input, signature, scope, parts) VALUES (?, ?, ?, ?, ?)",
                (source, input_name, signature, scope or "", " ".join(keys)),
            )

    def record_appended(self, source: str, signature: str, parts: list[PendingPart]) -> None:
        keys = "".join(f" {part.key}" for part in parts)
        with self.transaction():
            self._enqueue(parts)
            self._run("UPDATE sources SET signature = ?, parts = parts || ? WHERE id = ?", (signature, keys, source))

    def record_gone(self, source: str) -> None:
        with self.transaction():
            waiting = self.waiting_keys(source)
            distilled = " ".join(key for key in self.keys_of(source).split() if key not in waiting)
            self._run("DELETE FROM pending WHERE source = ?", (source,))
            self._run("UPDATE sources SET signature = NULL, parts = ? WHERE id = ?", (distilled, source))
            self.drop_checkpoint(source)

    def record_lost(self, entries: Iterable[Entry]) -> None:
        with self.transaction():
            lost = self.get("lost", {})
            for entry in entries:
                for evidence in entry.evidence:
                    earlier = lost.get(evidence.source, ())
                    lost[evidence.source] = sorted({*earlier, *entry.digests})
            self.put("lost", lost)

    def reopen_lost(self) -> None:
        with self.transaction():
            for source, digests in self.get("lost", {}).items():
                kept = " ".join(key for key in self.keys_of(source).split() if digest_of(key) not in digests)
                self._run("UPDATE sources SET signature = '', parts = ? WHERE id = ?", (kept, source))
                self._run("DELETE FROM settings WHERE key GLOB 'cursor *'")
            self.put("lost", {})

    # Checkpoints

    def checkpoint(self, source: str) -> str | None:
        sql = "SELECT position FROM checkpoints JOIN sources USING (id, signature) WHERE id = ?"
        position: str | None = self._value(sql, (source,))
        return position

    def record_checkpoint(self, source: str, signature: str, position: str, appended_at: float | None) -> None:
        self._run(
            "INSERT INTO checkpoints (id, signature, position, appended_at) VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET signature = excluded.signature, position = excluded.position,"
            " appended_at = iif(excluded.appended_at IS NULL, NULL, coalesce(appended_at, excluded.appended_at))",
            (source, signature, position, appended_at),
        )

    def drop_checkpoint(self, source: str) -> None:
        self._run("DELETE FROM checkpoints WHERE id = ?", (source,))

    def appended_since(self) -> dict[str, float]:
        rows = self._run("SELECT id, appended_at FROM checkpoints WHERE appended_at IS NOT NULL")
        return {row["id"]: row["appended_at"] for row in rows}

    # The queue of parts

    def _enqueue(self, parts: Iterable[PendingPart]) -> None:
        for part in parts:
            headings = "\n".join(part.headings)
            self._run(
                "INSERT OR IGNORE INTO pending (source, key, scope, headings, text, time, has_own_time)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                (part.source, part.key, part.scope or "", headings, part.text, part.time, part.has_own_time),
            )

    def _dequeue(self, source: str, key: str) -> None:
        self._run("DELETE FROM pending WHERE source = ? AND key = ?", (source, key))

    def due_scopes(self, now: float) -> list[str | None]:
        rows = self._run(f"SELECT scope FROM pending WHERE {_IS_DUE} GROUP BY scope ORDER BY MIN(id)", {"now": now})
        return [row["scope"] or None for row in rows]

    def due(self, scope: str | None, now: float, after: int, limit: int) -> list[PendingPart]:
        rows = self._run(
            f"SELECT {_PART_COLUMNS} FROM pending"
            f" WHERE scope = :scope AND id > :after AND {_IS_DUE} ORDER BY id LIMIT :limit",
            {"scope": scope or "", "after": after, "now": now, "limit": limit},
        )
        return [_part_of(row) for row in rows]

    def waiting_keys(self, source: str) -> set[str]:
        return {row["key"] for row in self._run("SELECT key FROM pending WHERE source = ?", (source,))}

    def held_scopes(self) -> list[str | None]:
        rows = self._run("SELECT DISTINCT scope FROM held CROSS JOIN pending ON id = part")
        return [row["scope"] or None for row in rows]

    def next_held(self, scope: str | None, after: int) -> HeldPart | None:
        rows = self._run(
            f"SELECT actions, {_PART_COLUMNS} FROM held CROSS JOIN pending ON id = part"
            " WHERE scope = ? AND part > ? ORDER BY part LIMIT 1",
            (scope or "", after),
        )
        if not rows:
            return None
        return HeldPart(_part_of(rows[0]), rows[0]["actions"])

    def settle(self, parts: Iterable[SettledPart]) -> None:
        with self.transaction():
            for part in parts:
                if part.held:
                    self._hold(part)
                else:
                    self._record_distilled(part)

    def _hold(self, part: SettledPart) -> None:
        self._run(
            "INSERT OR REPLACE INTO held (part, actions) SELECT id, ? FROM pending WHERE source = ? AND key = ?",
            (part.held, part.source, part.key),
        )
        self._run("UPDATE pending SET attempts = 0, due = 9e999 WHERE source = ? AND key = ?", (part.source, part.key))

    def _record_distilled(self, part: SettledPart) -> None:
        self._dequeue(part.source, part.key)
        self._run(
            "INSERT INTO distilled (scope, digest, had_facts) VALUES (?, ?, ?)"
            " ON CONFLICT DO UPDATE SET had_facts = had_facts OR excluded.had_facts",
            (part.scope or "", digest_of(part.key), part.had_facts),
        )

    def had_facts(self, part: PendingPart) -> bool | None:
        found = self._value(
            "SELECT had_facts FROM distilled WHERE scope = ? AND digest = ?", (part.scope or "", part.digest)
        )
        if found is None:
            return None
        return bool(found)

    def postpone(self, parts: Iterable[PendingPart], due: float, error: str, attempts: int = 1) -> None:
        sql = "UPDATE pending SET attempts = attempts + ?, due = ?, error = ? WHERE id = ?"
        with self.transaction():
            for part in parts:
                self._run(sql, (attempts, due, error, part.id))

    def retry(self) -> None:
        self._run("UPDATE pending SET attempts = 0, due = 0, error = NULL WHERE attempts > 0")

    def backlog(self) -> Backlog:
        with self._guard():
            # "attempts > 0" lets SQLite use the partial index, here and below.
            parked = self._value("SELECT COUNT(*) FROM pending WHERE attempts > 0 AND attempts >= ?", (PARKED_AFTER,))
            total = self._value("SELECT COUNT(*) FROM pending")
        return Backlog(waiting=total - parked, parked=parked)

    def postponed(self, limit: int) -> list[PartFailure]:
        rows = self._run(
            "SELECT source, error, MIN(id) AS first_id FROM pending WHERE attempts > 0 AND attempts < ?"
            " GROUP BY error ORDER BY first_id LIMIT ?",
            (PARKED_AFTER, limit),
        )
        return [PartFailure(row["source"], row["error"]) for row in rows]

    def parked(self, limit: int) -> list[PartFailure]:
        sql = "SELECT DISTINCT source, error FROM pending WHERE attempts > 0 AND attempts >= ? LIMIT ?"
        return [PartFailure(row["source"], row["error"]) for row in self._run(sql, (PARKED_AFTER, limit))]

    # The worker's own work

    def get(self, key: str, default: Any = None) -> Any:
        stored = self._value("SELECT value FROM settings WHERE key = ?", (key,))
        if stored is None:
            return default
        return json.loads(stored)

    def put(self, key: str, value: Any) -> None:
        with self._guard():
            if self.get(key) != value:  # an idle tick writes nothing
                self._run("INSERT OR REPLACE INTO settings (key, value) VALUES (?, ?)", (key, json.dumps(value)))

    def compacted(self, scope: str | None) -> dict[str, str]:
        rows = self._run("SELECT path, fingerprint FROM compacted WHERE scope = ?", (scope or "",))
        return {row["path"]: row["fingerprint"] for row in rows}

    def record_compacted(self, scope: str | None, fingerprints: dict[str, str], gone: Iterable[str] = ()) -> None:
        with self.transaction():
            for path, fingerprint in fingerprints.items():
                self._run(
                    "INSERT OR REPLACE INTO compacted (scope, fingerprint, path) VALUES (?, ?, ?)",
                    (scope or "", fingerprint, path),
                )
            for path in gone:
                self._run("DELETE FROM compacted WHERE scope = ? AND path = ?", (scope or "", path))

    def spend(self, calls: int, tokens: int) -> None:
        self._run(
            "INSERT INTO usage (day, calls, tokens) VALUES (?, ?, ?)"
            " ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, tokens = tokens + excluded.tokens",
            (date.today().isoformat(), calls, tokens),
        )

    def spent(self, day: str | None = None) -> Spending:
        sql = "SELECT TOTAL(calls) AS calls, TOTAL(tokens) AS tokens FROM usage WHERE :day IS NULL OR day = :day"
        totals = self._run(sql, {"day": day})[0]
        return Spending(int(totals["calls"]), int(totals["tokens"]))

    def record_written(self, files: Iterable[Written]) -> None:
        # The first base stays for as long as no one else has changed the file between the worker's writes.
        sql = (
            "INSERT INTO uncommitted (path, revision, note, base) VALUES (:path, :revision, :note, :base)"
            " ON CONFLICT DO UPDATE SET revision = :revision, note = :note,"
            " base = iif(revision IS :base OR revision IS :revision, base, :base)"
        )
        with self.transaction():
            for file in files:
                self._run(sql, file._asdict())

    def uncommitted(self) -> list[Written]:
        rows = self._run("SELECT path, revision, note, base FROM uncommitted ORDER BY rowid")
        return [Written(**row) for row in rows]

    def record_committed(self, files: Sequence[Written]) -> None:
        sql = "DELETE FROM uncommitted WHERE path = :path AND revision IS :revision AND note = :note AND base IS :base"
        with self._guard():
            with self.transaction():
                for file in files:
                    self._run(sql, file._asdict())
            if any(file.note == COMMIT_NOTE for file in files):
                self.wipe()

    # Purging

    def erase(self, erasure: Erasure, will_commit: bool) -> None:
        scope = erasure.scope or ""
        with self.transaction():
            self._forget_held(scope)
            for row in self._run("SELECT id, key, headings, text, error FROM pending WHERE scope = ?", (scope,)):
                self._erase_from_part(row, erasure)
            for path in erasure.paths:
                self._run("DELETE FROM compacted WHERE scope = ? AND path = ?", (scope, path))
                if will_commit:  # git must be told the path once more, but no commit message names it
                    self._run("UPDATE uncommitted SET note = ? WHERE path = ?", (COMMIT_NOTE, path))
                else:
                    self._run("DELETE FROM uncommitted WHERE path = ?", (path,))

    def _forget_held(self, scope: str) -> None:
        """Have the model asked again for the parts with held actions, whose text may name what is being purged."""
        held = "SELECT part FROM held CROSS JOIN pending ON id = part WHERE scope = ?"
        self._run(f"UPDATE pending SET due = 0, error = NULL WHERE id IN ({held})", (scope,))
        self._run(f"DELETE FROM held WHERE part IN ({held})", (scope,))

    def _erase_from_part(self, row: sqlite3.Row, erasure: Erasure) -> None:
        text = erasure.cut_from(row["text"])
        if text.strip() == PLACEHOLDER or digest_of(row["key"]) in erasure.digests:
            self._run("DELETE FROM pending WHERE id = ?", (row["id"],))
            return
        headings = erasure.cut_from(row["headings"])
        error = row["error"]
        if error:
            error = erasure.cut_from(error)  # it may quote the model's reply
        if text != row["text"] or headings != row["headings"] or error != row["error"]:
            sql = "UPDATE pending SET headings = ?, text = ?, error = ? WHERE id = ?"
            self._run(sql, (headings, text, error, row["id"]))

    def wipe(self) -> None:
        with self._guard():
            self._run("VACUUM")
            self._run("PRAGMA wal_checkpoint(TRUNCATE)")
