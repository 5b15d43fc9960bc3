"""Runs programs under a deadline, and leaves nothing of them running afterwards."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Lock
from typing import IO

from memhelper.filenames import to_os
from memhelper.llm import MODEL_CALL
from memhelper.llm.deadline import POLL_SECONDS, Deadline
from memhelper.llm.model import ModelUnavailableError
from memhelper.llm.replies import MAX_REPLY_BYTES, too_large
from memhelper.text import decode

_MAX_STDERR_BYTES = 25 * MAX_REPLY_BYTES


@dataclass(frozen=True)
class Output:
    """What a program printed, and its exit status."""

    status: int
    stdout: str
    stderr: str

    @property
    def last_words(self) -> str:
        """The last lines of each stream, the very last first, as that is where a program says why it failed."""
        lines: list[str] = []
        for stream in (self.stderr, self.stdout):
            lines += reversed(stream.strip().splitlines()[-5:])
        return "\n".join(lines)


class Processes:
    """Runs programs from any thread. Closing it ends those that still run."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._closed = Event()
        self._lock = Lock()
        self._running: set[subprocess.Popen[bytes]] = set()

    def run(self, arguments: Sequence[str], stdin: str, folder: Path, env: Mapping[str, str] | None = None) -> Output:
        deadline = Deadline(self._seconds, self._closed)
        # Files in place of pipes: neither input that is never read nor a grandchild that holds one open can block us.
        with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
            given.write(stdin.encode("utf-8", "replace"))
            given.seek(0)
            with self._lock:
                deadline.check()
                process = subprocess.Popen(
                    list(map(to_os, arguments)),
                    stdin=given,
                    stdout=out,
                    stderr=err,
                    cwd=folder,
                    env={**(env or os.environ), MODEL_CALL: "1"},
                    start_new_session=True,
                )
                self._running.add(process)
            try:
                _wait(process, deadline, out, err)
            finally:
                self._end(process)
            if self._closed.is_set():
                deadline.check()
            return Output(process.returncode, _tail(out), _tail(err))

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            running = list(self._running)
        for process in running:
            self._end(process)

    def _end(self, process: subprocess.Popen[bytes]) -> None:
        with self._lock:
            if process in self._running:
                self._running.remove(process)
                _kill_group(process)
        process.wait()


def find_program(name: str, folder: Path, fix: str) -> str:
    """Return a program's full path. A name with a slash is relative to `folder`; any other is looked up in PATH."""
    program = folder / name if os.path.dirname(name) else name
    found = shutil.which(program)
    if found:
        return os.path.abspath(found)
    raise ModelUnavailableError(f"The program '{name}' is missing or not executable. {fix}")


def _wait(process: subprocess.Popen[bytes], deadline: Deadline, out: IO[bytes], err: IO[bytes]) -> None:
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(POLL_SECONDS)
        ended = process.returncode is not None
        if _size(out) > MAX_REPLY_BYTES or _size(err) > _MAX_STDERR_BYTES:
            raise too_large()
        if ended:
            return
        deadline.check()


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group that holds only zombies
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _tail(file: IO[bytes]) -> str:
    file.seek(max(_size(file) - MAX_REPLY_BYTES, 0))
    return decode(file.read(MAX_REPLY_BYTES))
