"""How the programs end."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from memhelper.errors import MemhelperError, UsageError
from memhelper.filenames import IS_ASCII_LOCALE
from memhelper.text import printable

_CUT_SHORT = 141  # what a shell reports for a program that a broken pipe has ended


@contextmanager
def reader_may_leave(stream: TextIO) -> Iterator[None]:
    """Drop what is written once the reader has gone, as after `| head`. The program goes on to its own exit status."""
    try:
        yield
    except BrokenPipeError:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def guarded(program: Callable[[], int | None]) -> int:
    """A program's exit status, with one line in place of a traceback for what a user can fix."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if IS_ASCII_LOCALE else None, errors="backslashreplace")
    try:
        status = program() or 0
        with reader_may_leave(sys.stdout):
            sys.stdout.flush()
        return status
    except BrokenPipeError:  # never 0: it may have been on its way to a failure, or to blocking a commit
        return _CUT_SHORT
    except (MemhelperError, OSError) as error:
        with reader_may_leave(sys.stderr):
            print(f"memhelper: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    finally:
        for stream in (sys.stdout, sys.stderr):  # Python's own last flush would fail, and change the status
            with suppress(OSError), reader_may_leave(stream):
                stream.flush()


def harmless(program: Callable[[], int | None]) -> int:
    """To a client, a hook's status 2, which argparse also uses, means: erase the prompt, or block the edit."""
    try:
        guarded(program)
    except SystemExit:
        pass
    except Exception as error:
        print(f"memhelper: the hook failed: {printable(repr(error))}", file=sys.stderr)
    return 0
