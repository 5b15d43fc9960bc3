"""Keeps the judge's use as one row for each day."""

from memhelper.store.heartbeat import Usage
from memhelper.store.judge_usage import JudgeUsage
from memhelper.store.postgres.table import Table

_BOOK = """
INSERT INTO judge_usage (day, calls, tokens) VALUES (?, ?, ?)
ON CONFLICT (day) DO UPDATE SET
    calls = judge_usage.calls + excluded.calls,
    tokens = judge_usage.tokens + excluded.tokens
RETURNING calls, tokens
"""


class PostgresJudgeUsage(Table, JudgeUsage):
    def book(self, day: str, used: Usage) -> Usage:
        with self._writing() as db:
            return Usage(*db.execute(_BOOK, (day, used.calls, used.tokens)).fetchone())

    def used_on(self, day: str) -> Usage:
        with self._reading() as db:
            row = db.execute("SELECT calls, tokens FROM judge_usage WHERE day = ?", (day,)).fetchone()
        if row is None:
            return Usage()
        return Usage(*row)

    def by_day(self) -> dict[str, Usage]:
        with self._reading() as db:
            rows = db.execute("SELECT day, calls, tokens FROM judge_usage ORDER BY day")
            return {day: Usage(calls, tokens) for day, calls, tokens in rows}
