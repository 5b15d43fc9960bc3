"""Reads the copy of the memory folder that the worker keeps in the table `folder_files`."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from memhelper.database.connection import Connection, PerValue, Texts
from memhelper.store import modes
from memhelper.store.files import StoredFiles

_COLUMNS = "path, data, modified_ns, mode_limit"
AT_PATHS = PerValue(
    f"SELECT {_COLUMNS} FROM json_each(?1) CROSS JOIN folder_files ON path = value WHERE data IS NOT NULL"
)
# '0' is the character after the slash, so this finds what lies below each folder.
BELOW = PerValue(f"""
SELECT value, {_COLUMNS} FROM json_each(?1) CROSS JOIN folder_files ON path > value || '/' AND path < value || '0'
WHERE data IS NOT NULL AND path LIKE ?2
""")
ANY_ENDING = "%"


class _File(NamedTuple):
    data: bytes
    modified_ns: int
    mode_limit: int


class PostgresFiles(StoredFiles):
    """The files in one snapshot. It keeps what it has read, so each snapshot needs a new one."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._known: dict[str, _File | None] = {}  # None: there is no such file
        self._folders: dict[str, dict[str, _File]] = {}  # those that were read whole

    def expect(self, paths: Iterable[str] = (), folders: Iterable[str] = ()) -> None:
        new_folders = set(folders) - self._folders.keys()
        if new_folders:
            self._folders |= self._below(new_folders, ANY_ENDING)
        new_paths = set(paths) - self._known.keys()
        if new_paths:
            found = {path: _File(*rest) for path, *rest in self._db.execute(AT_PATHS, (Texts(new_paths),))}
            self._known |= {path: found.get(path) for path in new_paths}

    def exists(self, path: str) -> bool:
        return self._file(path) is not None

    def read(self, path: str) -> bytes | None:
        file = self._file(path)
        if file is None:
            return None
        return file.data

    def read_matching(self, folder: str, pattern: str) -> Iterator[bytes]:
        files = self._folders.get(folder)
        if files is None:
            files = self._below({folder}, ANY_ENDING + PurePosixPath(pattern).suffix)[folder]
        for path, file in files.items():
            if PurePosixPath(path.removeprefix(folder)).match(f"/{pattern}"):
                yield file.data

    def modified(self, path: str) -> float:
        file = self._file(path)
        if file is None:
            raise FileNotFoundError(path)
        return file.modified_ns / 1e9

    def mode_limit(self, path: str) -> int:
        file = self._file(path)
        if file is None:
            return modes.EVERYONE
        return file.mode_limit

    def outside_limit(self) -> int:
        return modes.OWNER  # this host's other users may not have the database's password

    def identity(self) -> str:
        return str(self._db.execute("SELECT id FROM store").fetchone()[0])

    def _file(self, path: str) -> _File | None:
        self.expect([path])
        return self._known[path]

    def _below(self, folders: set[str], ending: str) -> dict[str, dict[str, _File]]:
        """Fetch the files whose paths are LIKE `ending`, by folder and path."""
        found: dict[str, dict[str, _File]] = {folder: {} for folder in folders}
        for folder, path, *rest in self._db.execute(BELOW, (Texts(folders), ending)):
            file = _File(*rest)
            found[folder][path] = file
            self._known[path] = file
        return found
