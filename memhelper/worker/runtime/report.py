"""Collects what a tick did, for its report."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from typing import Literal, TypedDict, cast, get_args

from memhelper.model.stage import Stage
from memhelper.redact import redact
from memhelper.text import one_line

Count = Literal[
    "edited", "deleted", "expired", "proposals", "sources", "skipped", "distilled", "added", "updated", "retired",
    "refused", "compacted", "conflicts", "confirmed", "corrected", "calls", "tokens",
]  # fmt: skip
ProgressCallback = Callable[[Stage], None]

_MAX_PROBLEMS = 100
_MAX_PROBLEM_LENGTH = 1000


class TickReport(TypedDict):
    """What one tick did, and what it left to do."""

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
    confirmed: int  # changed memories that the model found to hold
    corrected: int  # changed memories that it rewrote, or proposed a successor for
    calls: int
    tokens: int
    pending: int
    parked: int
    problems: list[str]
    withheld: list[str]  # a line for each input that holds conversations of other projects


class InputStatus(TypedDict):
    """How the reading of one input went, for `status`."""

    name: str
    away: bool
    skipped: dict[str, int]
    problems: list[str]
    withheld: list[str]
    notes: list[str]  # what was guessed about it


class TickProgress:
    """Collects the counts and problems of a tick from several threads."""

    def __init__(self, callback: ProgressCallback | None = None) -> None:
        self.inputs: dict[str, InputStatus] = {}  # by name
        self.unmended = 0  # changed memories that wait for the model's verdict
        self.pause: str | None = None  # why distillation had to stop calling the model
        self.stage: Stage | None = None  # the one that advanced last
        self._starts: dict[str, tuple[float, int]] = {}  # by stage: when it was first reported, and what was done then
        self._callback = callback
        self._counts = Counter[Count]()
        self._problems: list[str] = []
        self._lock = threading.Lock()

    def advance(self, name: str, done: int, total: int | None) -> None:
        """Note how far a stage has come, and tell whoever shows that."""
        now = time.monotonic()
        started, done_at_start = self._starts.setdefault(name, (now, done))
        seconds_left = None
        if total and done_at_start < done < total:
            seconds_per_item = (now - started) / (done - done_at_start)
            seconds_left = math.ceil(seconds_per_item * (total - done))
        stage = Stage(name, done, total, seconds_left)
        self.stage = stage
        if self._callback:
            self._callback(stage)

    def count(self, what: Count, number: int = 1) -> None:
        with self._lock:
            self._counts[what] += number

    def add(self, counts: Counter[Count]) -> None:
        with self._lock:
            self._counts.update(counts)

    def problem(self, message: str) -> None:
        """Add a problem to the report: once, on one line, and without any secret that it quotes."""
        with self._lock:
            if len(self._problems) < _MAX_PROBLEMS:
                line = one_line(redact(message), _MAX_PROBLEM_LENGTH)
            else:
                line = "There are more problems."
            if line not in self._problems:
                self._problems.append(line)

    def drop_problems(self, is_unwanted: Callable[[str], bool]) -> None:
        with self._lock:
            self._problems = [line for line in self._problems if not is_unwanted(line)]

    def report(self, pending: int = 0, parked: int = 0) -> TickReport:
        """Return what has been collected so far, with the size of the backlog."""
        counts = {name: self._counts[name] for name in get_args(Count)}
        withheld = [line for status in list(self.inputs.values()) for line in status["withheld"]]
        notes = {"problems": list(self._problems), "withheld": withheld}
        return cast(TickReport, {**counts, "pending": pending, "parked": parked, **notes})
