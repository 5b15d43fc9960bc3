"""Deals with times that lie in the future because a file, a row or this machine's clock was wrong.

Such a time says nothing about when something happened, so nothing waits for it and nothing yields to it.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

DAY = 24 * 3600
_DRIFT_SECONDS = 5  # by which healthy clocks may differ


def is_future(moment: float) -> bool:
    return moment > time.time() + _DRIFT_SECONDS


def is_far_future(moment: float) -> bool:
    """Whether the moment lies further ahead than a local time that was taken for UTC would."""
    return moment > time.time() + DAY


def is_before(moment: float, other: float) -> bool:
    """Whether one moment is known to precede another. Two that are both a few hours ahead keep their order."""
    if is_far_future(other) or (is_future(other) and not is_future(moment)):
        return False
    return moment < other


def has_elapsed(seconds: float, since: float) -> bool:
    """Whether a wait is over. One that began in the future is, as the clock has been set back since."""
    return is_future(since) or max(time.time() - since, 0) >= seconds


def written_at(file: Path) -> float | None:
    """Return when the file was last written, or None if all of its times lie in the future."""
    status = file.stat()
    for moment in (status.st_mtime, status.st_ctime):
        if not is_future(moment):
            return moment
    return None


def age_of(file: Path) -> float:
    """Return the seconds since the file was last written. One with no credible time is touched, to age from now on."""
    moment = written_at(file)
    if moment is None:
        with suppress(OSError):
            os.utime(file)
        return 0
    return time.time() - moment
