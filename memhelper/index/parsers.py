"""Parses batches of entry files. Thousands of files are parsed by child processes, while the caller indexes them.

The children are plain subprocesses, because `multiprocessing` would either fork the application that has imported
memhelper or run its main module again. A child only turns the bytes that it is sent into entries, and it ends when its
input does. If it cannot start or it dies, its batches are parsed in this process.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import cycle

from memhelper.model.entry import Entry
from memhelper.store.format.parse import SavedFile, parse_entries

MANY_FILES = 3000  # fewer do not make up for the time that the children take to start
_CHILDREN = 2  # the caller could not keep up with more
_PROGRAM = "from memhelper.index.parsers import serve; serve()"


def parse_batches(batches: Iterable[list[SavedFile]], total_files: int) -> Iterator[list[Entry]]:
    """Give the entries of each batch, in order."""
    if total_files >= MANY_FILES and _processors() > 1 and _can_start_python():
        return _parse_in_children(batches)
    return map(parse_entries, batches)


def serve() -> None:
    """Be a child: answer each batch on standard input with its entries."""
    with suppress(EOFError):
        while True:
            entries = parse_entries(pickle.load(sys.stdin.buffer))
            with open(sys.stdout.fileno(), "wb", closefd=False) as output:
                pickle.dump(entries, output)


def _parse_in_children(batches: Iterable[list[SavedFile]]) -> Iterator[list[Entry]]:
    with ExitStack() as stack:
        children = [stack.enter_context(closing(_Child())) for _ in range(_CHILDREN)]
        busy: deque[_Child] = deque()
        for batch, child in zip(batches, cycle(children)):
            entries = None
            if child in busy:
                entries = busy.popleft().receive()
            # The child gets its next batch first, so that it works while the caller does.
            child.send(batch)
            busy.append(child)
            if entries is not None:
                yield entries
        for child in busy:
            yield child.receive()


class _Child:
    """A process that parses one batch at a time."""

    def __init__(self) -> None:
        self._batch: list[SavedFile] = []
        self._process: subprocess.Popen[bytes] | None = None
        with suppress(OSError):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM],  # -P: import nothing from the current folder
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, map(str, sys.path)))},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    def send(self, batch: list[SavedFile]) -> None:
        self._batch = batch
        if self._process and self._process.stdin:
            try:
                pickle.dump(batch, self._process.stdin)
                self._process.stdin.flush()
            except OSError:
                self.close()

    def receive(self) -> list[Entry]:
        """Wait for the entries of the batch that was sent last."""
        if self._process and self._process.stdout:
            try:
                entries: list[Entry] = pickle.load(self._process.stdout)
                return entries
            except Exception:  # pickle raises errors of many kinds for an answer that is cut off or garbled
                self.close()
        return parse_entries(self._batch)

    def close(self) -> None:
        if self._process:
            self._process.kill()
            with suppress(OSError):
                self._process.communicate()  # closes the pipes, and waits for the end
            self._process = None


def _processors() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _can_start_python() -> bool:
    """In a frozen application, or in one that embeds Python as uWSGI does, `sys.executable` is the application."""
    program = os.path.basename(sys.executable or "")
    return program.lower().startswith("python") and not getattr(sys, "frozen", False)
