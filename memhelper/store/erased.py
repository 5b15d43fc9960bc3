"""Keeps what `erase` leaves of a scope: two times and some hashes, by which its old sources are known again.

The files are named after their content and never change, so they cannot conflict in a merge.
"""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from memhelper.model.entry import fingerprint, revision_of

FOLDER = ".erased"


class Erased(Struct, frozen=True):
    """What must not be learned again in one scope. The times are in seconds."""

    at: float
    before: float  # whatever is dated earlier was said before the erase, whether or not it is among the hashes
    hashes: frozenset[str]

    def joined(self, other: "Erased | None") -> "Erased":
        if other is None:
            return self
        return Erased(max(self.at, other.at), max(self.before, other.before), self.hashes | other.hashes)


def scope_hash(scope: str | None) -> str:
    """Return what stands for a scope where its name must not."""
    return fingerprint(ascii(scope).replace(" ", r"\x20"))


def erased_folder(scope: str) -> str:
    return f"{FOLDER}/{scope_hash(scope)}"


def erased_file(scope: str, erased: Erased) -> tuple[str, bytes]:
    """Return the path and the content of a record."""
    data = msgspec.json.encode(erased, order="deterministic") + b"\n"
    return f"{erased_folder(scope)}/{revision_of(data)}.json", data


def read_erased(folder: Path, scope: str | None) -> Erased | None:
    """Return all the records of a scope as one, or None if it was never erased."""
    if scope is None:
        return None
    erased = None
    for file in (folder / erased_folder(scope)).glob("*.json"):
        with suppress(FileNotFoundError):
            record = decode_record(file.read_bytes())
            if record:
                erased = record.joined(erased)
    return erased


def decode_record(data: bytes) -> Erased | None:
    """Returns None for a damaged one."""
    try:
        return msgspec.json.decode(data, type=Erased)
    except msgspec.DecodeError:
        return None
