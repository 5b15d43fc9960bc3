"""Brings a worker's memory folder up to date with the copy in PostgreSQL, which another worker has written.

A file is replaced or removed only if the copy once had exactly its content at that path. Any other content is a
person's edit, and stays unless its scope was erased. A missing file is always brought back: in a folder that no worker
served, a deletion cannot be told from a `git clean` or a checkout that is behind.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from memhelper.database.connection import Connection, Texts
from memhelper.filenames import to_os
from memhelper.model.entry import revision_of
from memhelper.store import erased_leftovers, folder_copy, modes
from memhelper.store.atomic import flush_folder, replace_file
from memhelper.store.folder_copy import CopiedFile, files_below, is_copied, is_draft, revision_at
from memhelper.store.layout import ANCHORS, ARCHIVE, DATA, is_entry_path
from memhelper.store.overlap import overlapped

_LISTED_AT_ONCE = 20_000
_FETCHED_AT_ONCE = 200

_LISTING = """
SELECT path, modified_ns, length(data) FROM folder_files WHERE path > ? AND data IS NOT NULL ORDER BY path LIMIT ?
"""
_FILES = """
SELECT path, data, revision, modified_ns, mode_limit FROM json_each(?) CROSS JOIN folder_files ON path = value
"""

Reading = Callable[[], AbstractContextManager[Connection]]


class Differences(NamedTuple):
    """The files that a restore has left as they are, although the copy has something else."""

    edited: list[str]  # the copy has another content
    unknown: list[str]  # the copy has no such file
    archived: list[str]  # they are missing, and the folder's archive says why


class FolderRestore:
    """Restores one folder. The caller holds that folder's lock."""

    def __init__(self, reading: Reading, folder: Path, check_stop: Callable[[], None]) -> None:
        """`check_stop` is called between batches, and may raise."""
        self._reading = reading
        self._folder = folder
        self._check_stop = check_stop
        self._followed: int | None = None  # the number of the last change that the folder has

    def follow(self) -> None:
        """Make the changes since the last call. The first call compares everything."""
        with self._reading() as db:
            latest = folder_copy.last_number(db)
            if latest == self._followed:
                return
            if self._followed is None and folder_copy.is_in_step(db, self._folder):
                self._followed = latest
                return
            sql = "SELECT path FROM folder_files WHERE number > ? ORDER BY number LIMIT ?"
            paths = [path for (path,) in db.execute(sql, (self._followed or latest, _LISTED_AT_ONCE))]
        # A finished purge or erase leaves no path, and a backup that was restored has lower numbers.
        has_destroyed = None in paths or any(map(erased_leftovers.is_record, paths))
        if not self._followed or latest < self._followed or has_destroyed or len(paths) == _LISTED_AT_ONCE:
            self.restore_all()
        else:
            self._restore(paths, archived=set())
        self._followed = latest

    def restore_all(self) -> Differences:
        """Compare every file, by its size and time first."""
        present = dict(self._present())
        outdated = []
        for path, modified_ns, size in self._listing():
            if present.pop(path, None) != (modified_ns, size):
                outdated.append(path)
        # Versions that only this folder's archive has: it is ahead of the copy, as after a pull or an old backup.
        versions = [path for path in present if path.startswith(f"{ARCHIVE}/") and path.endswith(".md")]
        differing = [*outdated, *present]
        removed = self._erase_as_elsewhere(differing)
        archived = {path.split(".")[-2] for path in set(versions).difference(removed)}
        return self._restore(list(dict.fromkeys(differing + removed)), archived)

    def _erase_as_elsewhere(self, differing: list[str]) -> list[str]:
        """Repeat the erasures that the folder has missed, while its `.scope` files are still there."""
        with self._reading() as db:
            erasures = erased_leftovers.missed_erasures(db, self._folder, differing)
        if not erasures:
            return []
        files = erased_leftovers.files_of_erased(self._folder, erasures, differing)
        with self._reading() as db:
            removed = erased_leftovers.remove_older(db, self._folder, files)
        self._clear_up(removed)
        overlapped(flush_folder, {(self._folder / path).parent for path in removed})
        return removed

    def _present(self) -> Iterator[tuple[str, tuple[int, int]]]:
        for path, file in files_below(self._folder):
            with suppress(OSError):
                if is_copied(path):
                    status = file.stat()
                    yield path, (status.st_mtime_ns, status.st_size)
                elif is_draft(path):  # it may hold a text that has since been purged
                    os.unlink(file)

    def _listing(self) -> Iterator[tuple[str, int, int]]:
        after = ""
        while True:
            with self._reading() as db:
                rows = db.execute(_LISTING, (after, _LISTED_AT_ONCE)).fetchall()
            yield from rows
            if len(rows) < _LISTED_AT_ONCE:
                return
            after = rows[-1][0]

    def _restore(self, paths: list[str], archived: set[str]) -> Differences:
        left = Differences([], [], [])
        changed: list[CopiedFile] = []
        for start in range(0, len(paths), _FETCHED_AT_ONCE):
            self._check_stop()
            batch = list(filter(is_copied, paths[start : start + _FETCHED_AT_ONCE]))
            changed += self._restore_batch(batch, archived, left)
        self._clear_up([file.path for file in changed if file.revision is None])
        overlapped(flush_folder, {(self._folder / file.path).parent for file in changed})
        return left

    def _restore_batch(self, paths: list[str], archived: set[str], left: Differences) -> list[CopiedFile]:
        """Returns the files that it has written or removed, without their data."""
        local = {path: self._revision(path) for path in paths}
        with self._reading() as db:
            copies = {row[0]: CopiedFile(*row) for row in db.execute(_FILES, (Texts(paths),))}
            once_held = _once_held(db, filter(None, local.values()))
        changes = []
        for path, revision in local.items():
            copy = copies.get(path, CopiedFile(path))
            if revision == copy.revision:
                self._align(copy)
            elif revision is None and is_entry_path(path) and revision_of(copy.data or b"") in archived:
                left.archived.append(path)
            elif revision is None or revision in once_held or (path.startswith(f"{DATA}/") and copy.revision):
                changes.append(copy)
            elif copy.revision:
                left.edited.append(path)
            else:
                left.unknown.append(path)
        was_applied = overlapped(lambda copy: self._apply(copy, local[copy.path]), changes)
        left.edited.extend(copy.path for copy in changes if not was_applied[copy])
        return [copy._replace(data=None) for copy in changes]

    def _apply(self, copy: CopiedFile, expected: bytes | None) -> bool:
        """Write or remove a file, unless a person has changed it since it was read."""
        file = Path(to_os(f"{self._folder}/{copy.path}"))

        def is_unchanged() -> bool:
            return self._revision(copy.path) == expected

        if copy.data is None:
            if is_unchanged():
                file.unlink(missing_ok=True)
            return True
        if not replace_file(file, copy.data, copy.mode_limit or modes.OWNER, only_if=is_unchanged):
            return False
        self._align(copy)
        return True

    def _align(self, copy: CopiedFile) -> None:
        """Give a file the time of the original. It dates a note that has no header, and spares the index a reading."""
        if copy.modified_ns is not None:
            with suppress(OSError):
                os.utime(to_os(f"{self._folder}/{copy.path}"), ns=(copy.modified_ns, copy.modified_ns))

    def _clear_up(self, removed: list[str]) -> None:
        """Remove what may tell of purged or erased entries: folders with their names, and copies of their code."""
        for path in removed:
            with suppress(OSError):
                for parent in Path(path).parents[:-1]:
                    (self._folder / parent).rmdir()
        if removed:
            shutil.rmtree(self._folder / ANCHORS, ignore_errors=True)

    def _revision(self, path: str) -> bytes | None:
        """Returns None for a missing file. What is there but cannot be read is like nothing that the copy has had."""
        file = Path(to_os(f"{self._folder}/{path}"))
        if not os.path.lexists(file):
            return None
        with suppress(OSError):
            if file.is_file():
                return revision_at(path, file.read_bytes())
        return b"unreadable"


def _once_held(db: Connection, revisions: Iterable[bytes]) -> set[bytes]:
    rows = db.execute("SELECT revision FROM folder_history WHERE revision = ANY(?)", (list(revisions),))
    return {revision for (revision,) in rows}
