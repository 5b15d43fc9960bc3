"""Marks the entries that a model found wrong after a change, and that could not be corrected.

A mark is an empty file, named by a hash of what the entry says and rests on. So it holds no text, and it ends when
someone edits or confirms the entry.
"""

from hashlib import sha256
from pathlib import Path

import msgspec

from memhelper.model.entry import Entry
from memhelper.store.atomic import replace_file
from memhelper.store.layout import DATA

_FOLDER = f"{DATA}/objections"


def has_objection(folder: Path, entry: Entry) -> bool:
    return objection_file(folder, entry).exists()


def add_objection(folder: Path, entry: Entry) -> None:
    if not has_objection(folder, entry):
        replace_file(objection_file(folder, entry), b"")


def drop_objection(folder: Path, entry: Entry) -> None:
    objection_file(folder, entry).unlink(missing_ok=True)


def objection_file(folder: Path, entry: Entry) -> Path:
    claim = msgspec.msgpack.encode([entry.scope, entry.text, entry.anchors, entry.evidence])
    return folder / _FOLDER / sha256(claim).hexdigest()[:32]
