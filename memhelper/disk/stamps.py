"""Tells from its status that a file is unchanged, although the file system's clock moves in ticks."""

import os
import sys
import time

_SECOND = 1_000_000_000
_LISTINGS_HAVE_INODES = sys.platform != "win32"  # there, a listing gives 0 and os.stat the real one


def state_of(status: os.stat_result) -> tuple[int, int, int, int]:
    """Return a value that differs whenever the file does, provided that it had settled."""
    inode = status.st_ino if _LISTINGS_HAVE_INODES else 0
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, inode


def has_settled(status: os.stat_result) -> bool:
    """Tell whether a further write would get a new time. On Windows, only the time of modification moves."""
    now = time.time_ns()
    return all(abs(now - stamp) > _tick(stamp) for stamp in (status.st_mtime_ns, status.st_ctime_ns))


def outwait_tick(changed_ns: int) -> None:
    """Wait until the file system's clock has moved on, so that any edit after the coming read gets a new time."""
    tick = _tick(changed_ns)
    age = time.time_ns() - changed_ns
    if 0 <= age < tick:
        time.sleep((tick - age) / _SECOND)


def _tick(stamp_ns: int) -> int:
    """Return the step of the clock behind a time stamp. Some file systems count only whole or even seconds."""
    if stamp_ns % _SECOND == 0:
        return 2 * _SECOND
    return _SECOND // 50
