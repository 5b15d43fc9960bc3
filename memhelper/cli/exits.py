"""Turns the way a program ends into its exit status."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn, TextIO

from memhelper.errors import MemhelperError, UsageError
from memhelper.filenames import IS_ASCII_LOCALE
from memhelper.text import printable

_CUT_SHORT = 141  # what a shell reports for a program that a broken pipe has ended
_INTERRUPTED = 130  # and for one that Ctrl-C has ended


@contextmanager
def reader_may_leave(stream: TextIO) -> Iterator[None]:
    """Drop what is written once the reader has gone, as after `| head`. The program goes on to its own exit status."""
    try:
        yield
    except BrokenPipeError:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def run_program(program: Callable[[], int | None]) -> int:
    """Run a program and return its exit status. What a user can fix is reported in one line, with no traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if IS_ASCII_LOCALE else None, errors="backslashreplace")
    # It warns of features that would be lost on saving, which reading does not need.
    warnings.filterwarnings("ignore", module="openpyxl")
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
        if isinstance(error, UsageError):
            return 2
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        for stream in (sys.stdout, sys.stderr):  # Python's own last flush would fail, and change the status
            with suppress(OSError), reader_may_leave(stream):
                stream.flush()


def run_hook(program: Callable[[], int | None]) -> int:
    """Run a hook, which always exits with 0.

    To a client, a hook's status 2, which argparse also uses, means: erase the prompt, or block the edit.
    """
    try:
        with _without_collecting_garbage():
            run_program(program)
    except SystemExit:
        pass
    except Exception as error:
        print(f"memhelper: the hook failed: {printable(repr(error))}", file=sys.stderr)
    return 0


@contextmanager
def _without_collecting_garbage() -> Iterator[None]:
    """Spare a process that ends at once the search for cycles among its modules."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # or the next collection would make up for it
        gc.enable()


def exit_at_once(status: int) -> NoReturn:
    """End the process without taking its modules apart. All files but the standard streams must be closed."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):  # it may be closed, or None
            stream.flush()
    os._exit(status)
