"""Counts the judge's calls, which readers make without the worker's lock and so cannot book in the ledger.

Each day has a file. A line is appended in one write, so several processes need no lock between them.
"""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path

from memhelper.store import inbox
from memhelper.store.heartbeat import Usage
from memhelper.store.layout import DATA

_FOLDER = f"{DATA}/judge"
_LINE = re.compile(rb"(?m)^(-?\d{1,12}) (-?\d{1,12})\n")


def book(folder: Path, calls: int, tokens: int) -> None:
    """Add to today's use. Negative numbers take a booking back. Raises OSError."""
    inbox.prepare(folder)
    (folder / _FOLDER).mkdir(exist_ok=True)
    with open(folder / _FOLDER / date.today().isoformat(), "ab", buffering=0) as file:
        file.write(f"{calls} {tokens}\n".encode())


def used_today(folder: Path) -> Usage:
    return used_on(folder, date.today().isoformat())


def used_in_all(folder: Path) -> Usage:
    return used_on(folder, "*")


def used_on(folder: Path, days: str) -> Usage:
    """`days` is an ISO date, or a pattern for several."""
    used = Usage()
    for file in (folder / _FOLDER).glob(days):
        with suppress(OSError):
            for calls, tokens in _LINE.findall(file.read_bytes()):
                used += Usage(int(calls), int(tokens))
    return used
