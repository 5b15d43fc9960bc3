"""Limits the time that one call may take."""

import time
from threading import Event

from memhelper.llm.model import ModelUnavailableError

POLL_SECONDS = 0.05


class Deadline:
    """The moment at which a call is given up, unless `closed` is set sooner."""

    def __init__(self, seconds: float, closed: Event) -> None:
        self._seconds = seconds
        self._closed = closed
        self._end = time.monotonic() + seconds

    def check(self) -> None:
        """Raise ModelUnavailableError if the call is to be given up now."""
        if self._closed.is_set():
            raise ModelUnavailableError("The call was abandoned, because memhelper is stopping.")
        if time.monotonic() > self._end:
            raise ModelUnavailableError(
                f"The model timed out after {self._seconds:g} seconds. If it is only slow, raise ai.timeout_seconds."
            )
