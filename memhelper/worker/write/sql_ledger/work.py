"""The ledger's record of the worker's own work. `WorkLog` in `ledger.py` says what each method does."""

import json
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from memhelper.database.connection import Texts
from memhelper.worker.write.erasure import COMMIT_NOTE, ERASE_NOTE
from memhelper.worker.write.ledger import Spending, Written
from memhelper.worker.write.sql_ledger.tables import Tables

# A path may be too long for a unique key of PostgreSQL, so no statement that has one relies on a conflict.
# The first base stays for as long as no one else has changed the file between the worker's writes.
_WRITTEN_AGAIN = """
UPDATE uncommitted SET revision = :revision, note = :note,
    base = CASE WHEN coalesce(revision, '') IN (coalesce(:base, ''), coalesce(:revision, '')) THEN base ELSE :base END
WHERE path = :path
"""
_WRITTEN_FIRST = """
INSERT INTO uncommitted (path, revision, note, base) SELECT :path, :revision, :note, :base
WHERE NOT EXISTS (SELECT 1 FROM uncommitted WHERE path = :path)
"""
_COMMITTED = """
DELETE FROM uncommitted WHERE path = :path AND note = :note
    AND coalesce(revision, '') = coalesce(:revision, '') AND coalesce(base, '') = coalesce(:base, '')
"""
_SPENT = "SELECT coalesce(sum(calls), 0), coalesce(sum(tokens), 0) FROM usage"


class WorkTables(Tables):
    """Small values, compactions, spending and uncommitted files."""

    def get(self, key: str, default: Any = None) -> Any:
        with self._guard():
            if key in self._values_ahead:
                stored = self._values_ahead[key]
            else:
                stored = self._value("SELECT value FROM settings WHERE key = ?", (key,))
        if stored is None:
            return default
        return json.loads(stored)

    def put(self, key: str, value: Any) -> None:
        sql = "INSERT INTO settings (key, value) VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value"
        with self._guard():
            if self.get(key) != value:  # an idle tick writes nothing
                self._values_ahead.pop(key, None)
                self._run(sql, (key, json.dumps(value)))

    def _drop_value(self, key: str) -> None:
        self._values_ahead.pop(key, None)
        self._run("DELETE FROM settings WHERE key = ?", (key,))

    def compacted(self, scope: str | None) -> dict[str, str]:
        return dict(self._rows("SELECT path, fingerprint FROM compacted WHERE scope = ?", (scope or "",)))

    def record_compacted(self, scope: str | None, fingerprints: dict[str, str], gone: Iterable[str] = ()) -> None:
        sql = "INSERT INTO compacted (scope, fingerprint, path) VALUES (?, ?, ?)"
        with self.transaction():
            self._forget_compacted(scope, fingerprints)
            for path, fingerprint in fingerprints.items():
                self._run(sql, (scope or "", fingerprint, path))
            self._forget_compacted(scope, gone)

    def _forget_compacted(self, scope: str | None, paths: Iterable[str]) -> None:
        sql = "DELETE FROM compacted WHERE scope = ? AND path IN (SELECT value FROM json_each(?))"
        self._run(sql, (scope or "", Texts(paths)))

    def spend(self, calls: int, tokens: int) -> None:
        self._run(
            "INSERT INTO usage (day, calls, tokens) VALUES (?, ?, ?) ON CONFLICT (day)"
            " DO UPDATE SET calls = usage.calls + excluded.calls, tokens = usage.tokens + excluded.tokens",
            (date.today().isoformat(), calls, tokens),
        )

    def spent(self, day: str | None = None) -> Spending:
        if day is None:
            calls, tokens = self._rows(_SPENT)[0]
        else:
            calls, tokens = self._rows(f"{_SPENT} WHERE day = ?", (day,))[0]
        return Spending(int(calls), int(tokens))

    def record_written(self, files: Iterable[Written]) -> None:
        with self.transaction():
            for file in files:
                self._run(_WRITTEN_AGAIN, file._asdict())
                self._run(_WRITTEN_FIRST, file._asdict())

    def uncommitted(self) -> list[Written]:
        # In PostgreSQL, `rowid` is a column of this table.
        rows = self._rows("SELECT path, revision, note, base FROM uncommitted ORDER BY rowid")
        return [Written(*row) for row in rows]

    def record_committed(self, files: Sequence[Written]) -> None:
        with self._guard():
            with self.transaction():
                for file in files:
                    self._run(_COMMITTED, file._asdict())
            if any(file.note in (COMMIT_NOTE, ERASE_NOTE) for file in files):
                self.wipe()

    def _unname(self, paths: Iterable[str], note: str, will_commit: bool) -> None:
        """Forget files that were destroyed. Git must be told a path once more, but no commit message names it."""
        for path in paths:
            if will_commit:
                self._run("UPDATE uncommitted SET note = ? WHERE path = ?", (note, path))
            else:
                self._run("DELETE FROM uncommitted WHERE path = ?", (path,))

    @abstractmethod
    def wipe(self) -> bool: ...
