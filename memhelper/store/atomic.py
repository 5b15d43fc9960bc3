"""Writes files so that each is whole or absent, also after a power cut."""

import glob
import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from memhelper.store.modes import EVERYONE


def write_file(path: Path, data: bytes, limit: int = EVERYONE) -> None:
    """Replace a file durably."""
    replace_file(path, data, limit)
    flush_folder(path.parent)


def replace_file(path: Path, data: bytes, limit: int = EVERYONE, *, only_if: Callable[[], bool] = lambda: True) -> bool:
    """Replace the file, keeping its mode as far as `limit` allows; it is durable once its folder is flushed.

    `only_if` is asked at the last moment, and its answer is returned.
    """
    draft = write_draft(path, data, limit)
    try:
        if not only_if():
            return False
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    return True


def write_unflushed(path: Path, data: bytes, limit: int = EVERYONE) -> None:
    """Replace a file so that others see it whole. A power cut may leave it empty until `flush_file` is called."""
    draft = write_draft(path, data, limit, flush=False)
    try:
        os.replace(draft, path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def write_draft(path: Path, data: bytes, limit: int = EVERYONE, *, flush: bool = True) -> Path:
    """Write a temporary file that is ready to take the place of `path`, and return it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        old = path.stat()
    except FileNotFoundError:
        old = None
    # Whoever opens a file before its mode is narrowed can go on reading it, so a replacement starts out closed.
    first_mode = 0o600 if old else 0o666 & limit
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
            if old:
                _keep_access(temporary, old, limit)
            file.write(data)
            if flush:
                file.flush()
                os.fsync(file.fileno())
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
    return temporary


def _keep_access(file: Path, old: os.stat_result, limit: int) -> None:
    """Give a new file the group and the mode of the one that it replaces, within the limit."""
    mode = stat.S_IMODE(old.st_mode) & (limit | ~EVERYONE)
    if sys.platform != "win32" and file.stat().st_gid != old.st_gid:
        try:
            os.chown(file, -1, old.st_gid)
        except OSError:
            if not mode & stat.S_IROTH:  # the group's rights must not pass to another group
                mode &= ~stat.S_IRWXG
    os.chmod(file, mode)


def remove_leftovers(path: Path) -> None:
    """Remove the temporary files that a killed write of this path left."""
    for leftover in path.parent.glob(f".{glob.escape(path.name[:40])}.????????.tmp"):
        leftover.unlink(missing_ok=True)


def flush_file(path: Path) -> None:
    """Make a file and its name durable."""
    with open(path, "r+b") as file:  # Windows flushes only what is open for writing
        os.fsync(file.fileno())
    flush_folder(path.parent)


def flush_folder(folder: Path) -> None:
    """Make the renames and removals in a folder durable."""
    with suppress(OSError):  # Windows and some network file systems cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def read_if_there(path: Path) -> bytes | None:
    """Return a file's bytes, or None if there is no such file."""
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
