"""Finds what a folder has of a scope that was erased in another worker's folder, beyond what the copy once had.

An edited note would otherwise pass for a person's new one, and bring the scope back at the next takeover.
"""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from memhelper.database.connection import Connection, Texts
from memhelper.filenames import from_os, to_os
from memhelper.store import archive, erased, folder_copy
from memhelper.store.format.parse import MAX_ENTRY_BYTES, parse_entry
from memhelper.store.layout import SCOPES, is_entry_path, scope_folder_of, scope_of_folder

_RECORDS = "SELECT path, data FROM json_each(?) CROSS JOIN folder_files ON path = value WHERE data IS NOT NULL"


def is_record(path: str) -> bool:
    """Tell whether a file is the one that an erase leaves."""
    return path.startswith(f"{erased.FOLDER}/")


def missed_erasures(db: Connection, folder: Path, differing: list[str]) -> dict[str, float]:
    """Return the times of the erasures whose record the folder lacks, by the hash of the scope."""
    missing = [path for path in filter(is_record, differing) if not os.path.lexists(folder / path)]
    records = {path: erased.decode_record(data) for path, data in db.execute(_RECORDS, (Texts(missing),))}
    return {path.split("/")[1]: record.at for path, record in records.items() if record}


def files_of_erased(folder: Path, erasures: Mapping[str, float], differing: list[str]) -> dict[str, float]:
    """Return the files of those scopes, each with the time of its scope's erase."""
    scope_folders = _scope_folders(folder, erasures, differing)
    scopes = dict.fromkeys(differing)  # by path
    for scope_folder, scope in scope_folders.items():
        if erased.scope_hash(scope) in erasures:
            scopes |= dict.fromkeys(_files_in(folder, scope_folder), scope)
    for path in filter(is_entry_path, list(scopes)):
        scopes[path] = _scope_of_note(folder, path, scope_folders.get(scope_folder_of(path)))
    for scope in set(scopes.values()):
        if scope is not None and erased.scope_hash(scope) in erasures:
            scopes |= dict.fromkeys(_files_in(folder, archive.scope_archive(scope)), scope)
    hashes = {path: erased.scope_hash(scope) for path, scope in scopes.items() if scope is not None}
    return {path: erasures[hashed] for path, hashed in hashes.items() if hashed in erasures}


def remove_older(db: Connection, folder: Path, files: Mapping[str, float]) -> list[str]:
    """Remove those that stem from before their erase, and return them. A later one starts the scope afresh."""
    once_copied = folder_copy.removed_among(db, files)
    removed = []
    for path, erased_at in files.items():
        file = to_os(f"{folder}/{path}")
        with suppress(FileNotFoundError, NotADirectoryError):
            if path in once_copied or os.lstat(file).st_mtime <= erased_at:
                os.unlink(file)
                removed.append(path)
    return removed


def _scope_folders(folder: Path, hashes: Collection[str], differing: list[str]) -> dict[str, str | None]:
    """Return the scope of each folder that may be concerned. Reading every `.scope` file would be slow."""
    candidates = set(map(scope_folder_of, differing)) - {""}
    with suppress(OSError):
        names = map(from_os, os.listdir(folder / SCOPES))
        candidates.update(f"{SCOPES}/{name}/" for name in names if erased.scope_hash(name) in hashes)
    found = {}
    for candidate in candidates:
        with suppress(OSError):
            if (folder / candidate).is_dir():
                found[candidate] = scope_of_folder(folder, candidate)
    return found


def _files_in(folder: Path, inner: str) -> Iterator[str]:
    """Yield the files below a folder. No link is followed."""
    if (folder / inner).is_symlink():
        return
    for parent, _, names in os.walk(folder / inner):
        yield from (from_os(Path(parent, name).relative_to(folder).as_posix()) for name in names)


def _scope_of_note(folder: Path, path: str, folder_scope: str | None) -> str | None:
    """A header may name another scope than the folder's."""
    file = Path(to_os(f"{folder}/{path}"))
    if not file.is_file() or not os.access(file, os.R_OK):
        return folder_scope
    with file.open("rb") as stream:
        entry = parse_entry(stream.read(MAX_ENTRY_BYTES), path, folder_scope, 0)
    if entry.withheld:
        return folder_scope
    return entry.scope
