"""The ledger's record of the worker's own work. `WorkLog` in `ledger.py` says what each method does."""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from memhelper.disk.sqlite import wipe
from memhelper.worker.write.erasure import COMMIT_NOTE, ERASE_NOTE
from memhelper.worker.write.ledger import Spending, Written
from memhelper.worker.write.sqlite_ledger.tables import Tables


class WorkTables(Tables):
    """Small values, compactions, spending and uncommitted files."""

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
            if any(file.note in (COMMIT_NOTE, ERASE_NOTE) for file in files):
                self.wipe()

    def wipe(self) -> bool:
        with self._guard():
            return wipe(self._db)
