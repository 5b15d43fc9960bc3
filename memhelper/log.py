"""The log of one store. Its lines hold no secrets or control characters, and writing one never fails the caller."""

import os
import sys
from contextlib import suppress
from datetime import datetime
from typing import Literal

from msgspec import Struct

from memhelper.errors import UsageError
from memhelper.filenames import os_path
from memhelper.text import one_line, printable

_MAX_LINE = 4000

Level = Literal["INFO", "WARNING", "ERROR"]
# Where lines go without a file. "logging" leaves that to the program that imports memhelper.
Fallback = Literal["logging", "stderr", "nowhere"]


class Log(Struct, frozen=True):
    """Says where lines go, and keeps no state. Each config carries its own as `config.log`."""

    file: str | None = None
    fallback: Fallback = "logging"

    def info(self, message: str) -> None:
        self._write("INFO", _safe_line(message))

    def warning(self, message: str) -> None:
        self._write("WARNING", _safe_line(message))

    def exception(self, message: str, error: BaseException) -> None:
        """Log a programming error. Its traceback is indented, so that no line of it passes for a log line."""
        import traceback

        from memhelper.redact import redact

        trace = redact("".join(traceback.format_exception(error)))
        indented = [f"    {printable(line[:_MAX_LINE])}" for line in trace.splitlines()]
        self._write("ERROR", "\n".join([_safe_line(message), *indented]))

    def clear_if_under(self, folder: os.PathLike[str]) -> None:
        """Empty a log that lies in this folder. Its lines do not tell their scope, so an erase must take them all."""
        if self.file and os.path.realpath(self.file).startswith(os.path.join(os.path.realpath(folder), "")):
            with suppress(OSError):
                os.truncate(self.file, 0)

    def _write(self, level: Level, text: str) -> None:
        if self.file:
            try:
                _append(self.file, _stamped(level, text))
            except OSError as error:
                _to_stderr(_stamped(level, f"{text} (The log {self.file} cannot be written: {error.strerror}.)"))
        elif self.fallback == "stderr" or (self.fallback == "nowhere" and level == "ERROR"):  # never lose a traceback
            _to_stderr(_stamped(level, text))
        elif self.fallback == "logging":
            import logging  # slow to import

            logging.getLogger("memhelper").log(getattr(logging, level), "%s", text)


def open_log(path: str | os.PathLike[str] | None = None, fallback: Fallback = "logging") -> Log:
    """The log in the given file, else in $MEMHELPER_LOG. Raises UsageError if that file cannot be written."""
    path = path or os.environ.get("MEMHELPER_LOG")
    if not path:
        return Log(None, fallback)
    file = os.path.abspath(os_path(os.path.expanduser(path)))
    try:
        _append(file, "")
    except OSError as error:
        raise UsageError(f"Cannot write the log {file}: {error.strerror}. Name another file.") from None
    return Log(file, fallback)


def _append(file: str, text: str) -> None:
    """Add a line to the log. It is opened each time, so it and its folder may be rotated or removed."""
    os.makedirs(os.path.dirname(file), exist_ok=True)
    with open(file, "a", encoding="utf-8", errors="backslashreplace") as stream:
        stream.write(text)


def _to_stderr(text: str) -> None:
    with suppress(OSError, ValueError):  # it is closed
        print(text, end="", file=sys.stderr, flush=True)


def _stamped(level: Level, text: str) -> str:
    time = datetime.now().isoformat(" ", "milliseconds").replace(".", ",")
    return f"{time} {level} {text}\n"


def _safe_line(message: str) -> str:
    from memhelper.redact import redact

    return one_line(redact(message), _MAX_LINE)
