"""What a tick did."""

import threading
from collections import Counter
from collections.abc import Callable
from typing import Literal, TypedDict

from memhelper.redact import redact
from memhelper.text import one_line

Count = Literal[
    "edited", "deleted", "expired", "proposals", "sources", "skipped", "distilled", "added", "updated", "retired",
    "refused", "compacted", "conflicts", "calls", "tokens",
]  # fmt: skip
Progress = Callable[[str, int, int | None], None]  # the stage, how much of it is done, and of how much

_MAX_PROBLEMS = 100


class TickReport(TypedDict):
    edited: int  # files that people changed
    deleted: int  # entries that were deleted, forgotten, rejected or purged
    expired: int
    proposals: int
    sources: int  # files and rows that were new or changed
    skipped: int
    distilled: int  # parts of sources that are settled
    added: int
    updated: int
    retired: int
    refused: int  # actions of the model that code did not allow
    compacted: int  # entries merged into others
    conflicts: int
    calls: int
    tokens: int
    pending: int
    parked: int
    problems: list[str]


class InputStatus(TypedDict):
    name: str
    away: bool
    skipped: dict[str, int]
    problems: list[str]


class TickProgress:
    """Collects a report from several threads."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.advance: Progress = progress or (lambda stage, done, total: None)
        self.inputs: list[InputStatus] = []
        self._counts, self._problems, self._lock = Counter[str](), dict[str, None](), threading.Lock()

    def count(self, what: Count, number: int = 1) -> None:
        with self._lock:
            self._counts[what] += number

    def add(self, counts: Counter[Count]) -> None:
        with self._lock:
            self._counts.update(counts)

    def problem(self, message: str) -> None:
        with self._lock:
            last = len(self._problems) >= _MAX_PROBLEMS
            self._problems["There are more problems." if last else one_line(redact(message), 1000)] = None

    def report(self, pending: int, parked: int) -> TickReport:
        counts = dict.fromkeys(TickReport.__annotations__, 0) | self._counts
        return counts | {"pending": pending, "parked": parked, "problems": list(self._problems)}  # type: ignore[return-value]
