"""What a caller is told of a fault that is not theirs."""

import traceback
from pathlib import Path

from memhelper.log import Log


def masked(error: Exception, log: Log) -> str:
    """An unexpected error may quote anything, so only the log gets its text."""
    frames = reversed(traceback.extract_tb(error.__traceback__)[-5:])
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    log.warning(f"A call failed with {type(error).__name__}: {error} (at {places})")
    return "The server met an unexpected error. Its log has the cause."
