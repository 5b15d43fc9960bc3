"""Keeps a copy of the active worker's memory folder in PostgreSQL.

Hosts without a folder read the archive from it, and other workers bring their folders up to date with it
(`folder_restore.py`). Each change of a row gives it a higher number. A hash of every content that a path has ever had
is kept too, by which an outdated file is told from a person's edit.
"""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from memhelper.database.connection import Connection, Texts
from memhelper.filenames import from_os, to_os
from memhelper.store import modes
from memhelper.store.atomic import read_if_there
from memhelper.store.layout import ARCHIVE, DATA, SCOPE_FILE, is_entry_path, scope_folder_of

_MAX_FILE_BYTES = 100_000_000
_MAX_PATH_BYTES = 1000
_IN_STEP = f"{DATA}/in-step"  # names the last change that this folder made to the copy
_BATCH_FILES = 500
_BATCH_BYTES = 8_000_000
# In these, each file is named after its content, and may come or go with no write of the worker's.
_NAMED_BY_CONTENT = (".distilled/", ".erased/", f"{DATA}/objections/")
_WORKING_STATE = tuple(f"{DATA}/{name}" for name in ("leases.json", "ratings/", "imported/", "unredacted/"))
_OWN_FOLDERS = (f"{ARCHIVE}/", *_NAMED_BY_CONTENT, *_WORKING_STATE)
_FOLDER_MARKS = (SCOPE_FILE, ".gitignore", ".gitkeep", ".gitattributes")
_DRAFT = re.compile(r"\..*\.[0-9a-f]{8}\.tmp")

_STORED = """
SELECT path, revision, modified_ns, mode_limit FROM json_each(?) CROSS JOIN folder_files ON path = value
WHERE data IS NOT NULL
"""
# '0' is the character after the slash.
_STORED_BELOW = """
SELECT path FROM json_each(?) CROSS JOIN folder_files ON path > value || '/' AND path < value || '0'
WHERE data IS NOT NULL
"""
_PUT = """
INSERT INTO folder_files (key, path, data, revision, modified_ns, mode_limit, number) VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (key) DO UPDATE SET path = excluded.path, data = excluded.data, revision = excluded.revision,
    modified_ns = excluded.modified_ns, mode_limit = excluded.mode_limit, number = excluded.number
"""
_SOME_PATHS = """
SELECT path FROM folder_files WHERE data IS NOT NULL AND path NOT LIKE '.%' AND path NOT LIKE '%/.%' LIMIT 10
"""
_LAST_CHANGE = "SELECT number, key, revision FROM folder_files ORDER BY number DESC LIMIT 1"


class CopiedFile(NamedTuple):
    """A file as the copy has it. One that was removed has only its path."""

    path: str
    data: bytes | None = None
    revision: bytes | None = None
    modified_ns: int | None = None
    mode_limit: int | None = None


class FolderCopy:
    """Writes the copy, through the active worker's connection."""

    def __init__(self, db: Connection, folder: Path) -> None:
        self._db = db
        self._folder = folder

    def record(self, paths: Iterable[str]) -> None:
        """Make the copy of these files, and of the `.scope` files above them, what they now are on disk."""
        wanted = sorted(_with_scope_files(filter(is_copied, paths)))
        if not wanted:
            return
        with self._db.transaction():
            for batch in self._read_in_batches(wanted):
                self._write(batch)

    def record_folders(self, folders: Iterable[str]) -> None:
        """Record the files that came or went below folders in which each is named after its content."""
        names = [folder.rstrip("/") for folder in folders]
        stored = {path for (path,) in self._db.execute(_STORED_BELOW, (Texts(names),))}
        present = {path for name in names for path, _ in files_below(self._folder, f"{name}/")}
        self.record(stored ^ present)

    def record_small_folders(self) -> None:
        """Record what a pull, or the worker outside its journal, may have changed beside the entries and archive."""
        self.record_folders(_NAMED_BY_CONTENT)

    def forget_removed_names(self) -> None:
        """Drop the paths of removed files, as a purge or an erase must."""
        self._db.execute("UPDATE folder_files SET path = NULL WHERE data IS NULL AND path IS NOT NULL")

    def mark_in_step(self) -> None:
        """Note in the folder that the copy has nothing which the folder has not had.

        If the transaction then fails or the note is lost, the two differ, and the folder is merely compared once more.
        """
        (self._folder / _IN_STEP).write_bytes(_last_change(self._db))

    def _read_in_batches(self, paths: list[str]) -> Iterator[list[CopiedFile]]:
        batch = []
        size = 0
        for path in paths:
            file = self._read(path)
            if file:
                batch.append(file)
                size += len(file.data or b"")
            if len(batch) >= _BATCH_FILES or size >= _BATCH_BYTES:
                yield batch
                batch = []
                size = 0
        yield batch

    def _read(self, path: str) -> CopiedFile | None:
        """Returns None for a file that cannot be read, whose last copy then stays."""
        file = to_os(f"{self._folder}/{path}")
        try:
            status = os.stat(file)
            if not stat.S_ISREG(status.st_mode):
                return CopiedFile(path)
            if status.st_size > _MAX_FILE_BYTES:
                return None
            with open(file, "rb") as stream:
                data = stream.read()
        except (FileNotFoundError, NotADirectoryError):
            return CopiedFile(path)
        except OSError:
            return None
        return CopiedFile(path, data, revision_at(path, data), status.st_mtime_ns, modes.limit_of(self._folder, path))

    def _write(self, files: list[CopiedFile]) -> None:
        rows = self._db.execute(_STORED, (Texts(file.path for file in files),))
        stored = {path: CopiedFile(path, None, *details) for path, *details in rows}
        changed = [file for file in files if file._replace(data=None) != stored.get(file.path, CopiedFile(file.path))]
        if not changed:
            return
        first = last_number(self._db) + 1
        self._db.executemany(_PUT, [(_key(file.path), *file, number) for number, file in enumerate(changed, first)])
        revisions = [(file.revision,) for file in changed if file.revision]
        self._db.executemany("INSERT INTO folder_history (revision) VALUES (?) ON CONFLICT DO NOTHING", revisions)
        self.mark_in_step()


def is_in_step(db: Connection, folder: Path) -> bool:
    """Tell whether this folder made the copy's last change. Whatever differs in it was then done by a person."""
    return read_if_there(folder / _IN_STEP) == _last_change(db)


def has_all_entries(db: Connection, folder: Path) -> bool:
    """Tell whether this folder can stand in for the store, as no other has added to the copy since."""
    own_number = re.match(rb"\((\d+)", read_if_there(folder / _IN_STEP) or b"")
    if own_number and int(own_number[1]) >= last_number(db):  # the note is written just before the commit
        return True
    return not any(is_entry_path(path) for (path,) in db.execute(_SOME_PATHS))


def removed_among(db: Connection, paths: Iterable[str]) -> set[str]:
    """Return those at which the copy has had a file, and has none now."""
    by_key = {_key(path): path for path in filter(is_copied, paths)}
    rows = db.execute("SELECT key FROM folder_files WHERE key = ANY(?) AND data IS NULL", (list(by_key),))
    return {by_key[key] for (key,) in rows}


def last_number(db: Connection) -> int:
    """Return the number of the copy's last change, or 0 before the first."""
    (number,) = db.execute("SELECT coalesce(max(number), 0) FROM folder_files").fetchone()
    return int(number)


def revision_at(path: str, data: bytes) -> bytes:
    """Return the hash that stands for this content at this path."""
    return sha256(path.encode() + b"\0" + data).digest()[:16]


def is_copied(path: str) -> bool:
    """Tell whether a file belongs in the copy. Pictures and other files that people keep beside their notes do not."""
    folder, _, name = path.rpartition("/")
    if _DRAFT.fullmatch(name) or ".." in path.split("/") or not _is_storable(path):
        return False
    if path.startswith(_OWN_FOLDERS):
        return True
    if name in _FOLDER_MARKS:
        return is_entry_path(f"{folder}/note.md")
    return is_entry_path(path)


def files_below(folder: Path, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Yield each file in the folders that may hold files of the copy. No link to a folder is followed."""
    with suppress(OSError), os.scandir(to_os(f"{folder}/{prefix}")) as children:
        for child in children:
            path = prefix + from_os(child.name)
            if not child.is_dir(follow_symlinks=False):
                yield path, child
            elif path == DATA or is_copied(f"{path}/note.md"):
                yield from files_below(folder, f"{path}/")


def is_draft(path: str) -> bool:
    """Tell whether a file is what a killed write has left."""
    return bool(_DRAFT.fullmatch(path.rpartition("/")[2]))


def _with_scope_files(paths: Iterable[str]) -> set[str]:
    found = set(paths)
    scope_folders = set(map(scope_folder_of, found)) - {""}
    return found | {folder + SCOPE_FILE for folder in scope_folders}


def _last_change(db: Connection) -> bytes:
    return repr(db.execute(_LAST_CHANGE).fetchone()).encode()


def _key(path: str) -> bytes:
    return sha256(path.encode()).digest()[:16]


def _is_storable(path: str) -> bool:
    """Tell whether a path is valid Unicode, and short enough for an index of PostgreSQL."""
    if path.isascii():
        return len(path) <= _MAX_PATH_BYTES
    return not re.search("[\ud800-\udfff]", path) and len(path.encode()) <= _MAX_PATH_BYTES
