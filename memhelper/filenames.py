"""File names are UTF-8, also under an ASCII locale such as cron's.

There Python spells each byte of an accented name as a lone surrogate, and refuses the name in its real letters. The
programs could restart in Python's UTF-8 mode, but a library cannot. Under any other locale nothing here changes a name.
"""

import os
import sys
from pathlib import Path, PosixPath
from typing import Self

IS_ASCII_LOCALE = sys.getfilesystemencoding() == "ascii"


def from_os(name: str) -> str:
    """A name, argument or variable from the system, in its real letters."""
    if not IS_ASCII_LOCALE:
        return name
    try:
        return name.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # a surrogate that stands for no byte
        return name


def to_os(name: str) -> str:
    """A name or argument as the system takes it."""
    if not IS_ASCII_LOCALE:
        return name
    return os.fsdecode(name.encode("utf-8", "surrogateescape"))


def os_path(name: str | os.PathLike[str]) -> Path:
    """A path to which any name can be joined with `/`."""
    if not IS_ASCII_LOCALE:
        return Path(name)
    return _AsciiLocalePath(to_os(os.fspath(name)))


class _AsciiLocalePath(PosixPath):
    def __truediv__(self, name: str | os.PathLike[str]) -> Self:
        return super().__truediv__(to_os(os.fspath(name)))
