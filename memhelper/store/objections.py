"""Marks the entries that a model found wrong after a change, and that could not be corrected.

A mark is an empty file, named by a hash of what the entry says and rests on. So it holds no text, and it ends when
someone edits or confirms the entry.
"""

from hashlib import sha256
from pathlib import Path

import msgspec

from memhelper.model.entry import Entry
from memhelper.store.atomic import replace_file
from memhelper.store.files import StoredFiles
from memhelper.store.layout import DATA

_FOLDER = f"{DATA}/objections"


def has_objection(files: StoredFiles, entry: Entry) -> bool:
    return files.exists(objection_path(entry))


def add_objection(folder: Path, entry: Entry) -> None:
    if not objection_file(folder, entry).exists():
        replace_file(objection_file(folder, entry), b"")


def drop_objection(folder: Path, entry: Entry) -> None:
    objection_file(folder, entry).unlink(missing_ok=True)


def objection_file(folder: Path, entry: Entry) -> Path:
    return folder / objection_path(entry)


def objection_path(entry: Entry) -> str:
    claim = msgspec.msgpack.encode([entry.scope, entry.text, entry.anchors, entry.evidence])
    return f"{_FOLDER}/{sha256(claim).hexdigest()[:32]}"
