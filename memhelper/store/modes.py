"""Keeps each copy of an entry's text as private as the entry's own file.

A limit is the permission bits that a copy may have at most.
"""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from memhelper.store.layout import INDEX

EVERYONE = 0o777
GROUP = 0o770
OWNER = 0o700


def limit_of(folder: Path, path: str) -> int:
    """Return the limit that a file and the folders above it set, as far as they exist. The memory folder sets none."""
    limit = folder_limit(folder, path.rpartition("/")[0])
    with suppress(OSError):
        limit &= file_limit(folder, os.stat(folder / path))
    return limit


def file_limit(folder: Path, status: os.stat_result) -> int:
    """Return the limit that a file's own mode sets."""
    return _limit(folder, status, stat.S_IROTH, stat.S_IRGRP)


def folder_limit(folder: Path, inner: str) -> int:
    """Return the limit for whatever lies in this folder inside the memory folder."""
    limit = EVERYONE
    while inner:
        with suppress(OSError):
            limit &= _limit(folder, os.stat(folder / inner), stat.S_IXOTH, stat.S_IXGRP)
        inner = inner.rpartition("/")[0]
    return limit


def source_limit(folder: Path, file: Path) -> int:
    """Return the limit that a source's file sets, with those folders above it that do not hold the memory folder."""
    try:
        limit = file_limit(folder, os.stat(file))
        for parent in Path(os.path.realpath(file)).parents:
            if Path(os.path.realpath(folder)).is_relative_to(parent):
                break
            limit &= _limit(folder, os.stat(parent), stat.S_IXOTH, stat.S_IXGRP)
    except OSError:  # it has gone since it was read
        return OWNER
    return limit


def request_limit(folder: Path) -> int:
    """Return the limit for a request, which may be about a private entry.

    One from another user must stay open, or the worker could not read it.
    """
    with suppress(OSError):
        index = os.stat(folder / INDEX)
        if sys.platform != "win32" and index.st_uid == os.geteuid():
            return file_limit(folder, index)
    return EVERYONE


def _limit(folder: Path, status: os.stat_result, others_bit: int, group_bit: int) -> int:
    if status.st_mode & others_bit:
        return EVERYONE
    if status.st_mode & group_bit and status.st_gid == _group_of_new_files(folder):
        return GROUP
    return OWNER


def _group_of_new_files(folder: Path) -> int:
    status = os.stat(folder)
    if sys.platform == "linux" and not status.st_mode & stat.S_ISGID:
        return os.getegid()
    return status.st_gid
