"""Records where the last pass over a database ended."""

import os
import re
from contextlib import suppress
from pathlib import Path

import msgspec

from memhelper.disk.stamps import outwait_tick
from memhelper.sources.identity import digest


class Cursor(msgspec.Struct):
    """Lets the next pass skip what has not changed. The ledger stores it, so the field names are fixed."""

    settings: str
    files: str | None = None  # the state of a SQLite database's files
    marks: dict[str, str] = {}  # each table's watermark: its highest `updated_column` value, as SQL
    withheld: dict[str, int] = {}  # by table
    deleted: dict[str, int] = {}  # by table: the rows that are marked as deleted
    problems: list[str] = []  # repeated while the files do not change
    skipped: dict[str, int] = {}
    notes: list[str] = []

    @classmethod
    def read(cls, text: str | None, settings: str) -> "Cursor":
        """An empty cursor unless the text is one that was made under the same settings."""
        with suppress(msgspec.DecodeError):
            cursor = msgspec.json.decode(text or "", type=cls)
            if cursor.settings == settings and all(map(_LITERAL.fullmatch, cursor.marks.values())):
                return cursor
        return cls(settings)

    def text(self) -> str:
        return msgspec.json.encode(self).decode()


_LITERAL = re.compile(r"-?\d[\d.e+-]*|'[\w :.+/-]+'")


def as_watermark(value: object) -> str | None:
    """Spell a number or a time as an SQL literal. Anything else cannot serve as a watermark."""
    if isinstance(value, int | float):
        literal = repr(value)
    else:
        literal = f"'{value}'"
    if value is not None and _LITERAL.fullmatch(literal):
        return literal
    return None


def state_of_files(file: Path) -> str:
    """Return a digest that differs after every write to a SQLite database. Raises OSError if that is missing."""
    states = [file.stat()]
    with suppress(FileNotFoundError):
        log = os.stat(f"{os.path.realpath(file)}-wal")
        if log.st_size:  # merely reading leaves an empty one
            states.append(log)
    for state in states:
        outwait_tick(state.st_mtime_ns)
    return digest([(state.st_ino, state.st_size, state.st_mtime_ns) for state in states])
