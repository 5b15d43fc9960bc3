"""Tells a reader, without opening any entry, whether the folder has changed since a resting index was written."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from memhelper.filenames import from_os
from memhelper.index.catalog import Catalog
from memhelper.model import clock
from memhelper.store.layout import SCOPE_FILE, SCOPES, walk

SMALL_STORE = 2000  # entries, or scopes


def is_behind(catalog: Catalog, written_ns: int) -> bool:
    """Only a small store is quick enough to look through. In a large one it looks for what has changed its scope."""
    folder = catalog.config.folder
    (count,) = catalog.db.execute(f"SELECT COUNT(*) FROM (SELECT 1 FROM signatures LIMIT {SMALL_STORE + 1})").fetchone()
    if count <= SMALL_STORE:
        # Moving a folder leaves the times of the files in it as they were, so their paths are compared too.
        times = {path: status.st_ctime_ns for path, status in walk(folder, [])}
        indexed = {path for (path,) in catalog.db.execute("SELECT path FROM signatures")}
        # An index that was written while the clock ran ahead looks newer than any edit.
        may_be_older = max(times.values(), default=0) > written_ns or clock.is_future(written_ns / 1e9)
        if times.keys() != indexed or may_be_older:
            return True
    for scope_folder in _scope_folders(folder):
        place = f"{SCOPES}/{from_os(scope_folder.name)}/"
        if changed_at(os.path.join(scope_folder.path, SCOPE_FILE)) > written_ns:
            return True
        if changed_at(scope_folder.path) > written_ns and _has_new_paths(catalog, place):
            return True
    return False


def changed_at(path: str) -> int:
    """When a file or folder was last changed or moved, in nanoseconds. 0 if there is none."""
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return 0


def _scope_folders(folder: Path) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder / SCOPES) as children:
        yield from islice(children, SMALL_STORE)


def _has_new_paths(catalog: Catalog, place: str) -> bool:
    paths = (path for path, _ in walk(catalog.config.folder, [], place))
    return any(catalog.at_path(path) is None for path in paths if path.isprintable())
