"""Counts the judge's calls, which readers make without the worker's lock and so cannot book in the ledger."""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Protocol

from memhelper.config import Config
from memhelper.database.connection import Connection
from memhelper.store import inbox
from memhelper.store.heartbeat import Usage
from memhelper.store.layout import DATA

_FOLDER = f"{DATA}/judge"
_LINE = re.compile(rb"(?m)^(-?\d{1,12}) (-?\d{1,12})\n")


class JudgeUsage(Protocol):
    """The judge's use of the model by day. A day is an ISO date."""

    def book(self, day: str, used: Usage) -> Usage:
        """Add to a day's use and return the sum. Negative numbers take a booking back. Raises OSError or StoreError."""

    def used_on(self, day: str) -> Usage: ...

    def by_day(self) -> dict[str, Usage]: ...

    def used_today(self) -> Usage:
        return self.used_on(date.today().isoformat())

    def used_in_all(self) -> Usage:
        return sum(self.by_day().values(), Usage())


def open_judge_usage(config: Config, connection: Connection | None = None) -> JudgeUsage:
    """Return the judge's use in the config's store. The worker passes its own connection."""
    if config.database is None:
        return FolderJudgeUsage(config.folder)
    from memhelper.store.postgres.judge_usage import PostgresJudgeUsage

    return PostgresJudgeUsage(config, connection)


class FolderJudgeUsage(JudgeUsage):
    """Each day has a file. A line is appended in one write, so several processes need no lock between them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._days = folder / _FOLDER

    def book(self, day: str, used: Usage) -> Usage:
        inbox.prepare(self._folder)
        self._days.mkdir(exist_ok=True)
        with open(self._days / day, "ab", buffering=0) as file:
            file.write(f"{used.calls} {used.tokens}\n".encode())
        return self.used_on(day)

    def used_on(self, day: str) -> Usage:
        used = Usage()
        with suppress(OSError):
            for calls, tokens in _LINE.findall((self._days / day).read_bytes()):
                used += Usage(int(calls), int(tokens))
        return used

    def by_day(self) -> dict[str, Usage]:
        return {file.name: self.used_on(file.name) for file in sorted(self._days.glob("*"))}
