"""Keeps the scans of a large memory folder from taking a running worker's time."""

import time
from collections.abc import Callable

_REST_FACTOR = 100  # so a scan takes about 1% of the time at most


class Scans:
    """Decides which scans a tick makes. They find what happened to the folder without the worker's knowledge."""

    def __init__(self) -> None:
        self.may_rest = False  # only where events tell of edits meanwhile
        self.serve: Callable[[], None] | None = None  # deals with edits and requests in the pauses of a scan
        self._rest_until: dict[str, float] = {}

    def demand(self) -> None:
        """Have the next tick make every scan, however long that takes."""
        self._rest_until.clear()

    def run_if_due(self, name: str, scan: Callable[[], float]) -> None:
        """Make a scan unless it is resting. It returns the processor time that it spent on looking."""
        if time.monotonic() < self._rest_until.get(name, 0):
            return
        seconds = scan()
        if self.may_rest:
            self._rest_until[name] = time.monotonic() + _REST_FACTOR * seconds
