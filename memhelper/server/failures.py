"""Keeps the text of an unexpected error from a caller."""

import traceback
from pathlib import Path

from memhelper.log import Log


def masked(error: Exception, log: Log) -> str:
    """Log an unexpected error, and return what the caller is told instead. Its own text may quote anything."""
    frames = reversed(traceback.extract_tb(error.__traceback__)[-5:])
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    log.warning(f"A call failed with {type(error).__name__}: {error} (at {places})")
    return "The server met an unexpected error. Its log has the cause."
