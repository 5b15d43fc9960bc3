"""Keeps the index in SQLite. `index/writer.py` says what each method means."""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress

from memhelper.config import Config
from memhelper.database.sqlite import connect_sqlite
from memhelper.disk.sqlite import inode_of, is_corrupt, wipe
from memhelper.index.files import changed_paths
from memhelper.index.sql.schema import VERSION
from memhelper.index.sql.writer import SqlIndex
from memhelper.index.sqlite import schema
from memhelper.index.sqlite.catalog import SqliteCatalog
from memhelper.index.sqlite.file import IndexFile
from memhelper.index.sqlite.kept_passages import carried_over
from memhelper.index.sqlite.storage import SqliteStorage

_SETTINGS = (
    "journal_mode = WAL",
    "synchronous = NORMAL",
    "journal_size_limit = 16000000",
    "temp_store = MEMORY",
    "cache_size = -64000",
)


class SqliteIndex(SqlIndex):
    """An `IndexWriter` on a file, or in memory if it is given none."""

    def __init__(self, config: Config, file: IndexFile | None = None) -> None:
        self._file = file
        self._db = connect_sqlite(file.path if file else ":memory:")
        super().__init__(config, SqliteStorage(self._db, file))
        self.catalog = SqliteCatalog(self._db, config)
        if file is None:
            self.catalog.archived.catch_up = self.archived.catch_up
        try:
            self._prepare()
        except sqlite3.Error:
            self._db.close()
            raise
        self._inode = inode_of(file.path) if file else None

    @classmethod
    def stored(cls, config: Config, report_problem: Callable[[str], None]) -> "SqliteIndex":
        """Open the memory folder's own index, or a new one in place of a damaged one."""
        file = IndexFile(config.folder)
        file.repair(report_problem)
        return cls(config, file)

    def rebuild(self, purged_scopes: Iterable[str | None] = ()) -> None:
        self._db.execute("PRAGMA secure_delete = ON")
        with self._db.transaction():
            # A person may have deleted any file since it was indexed, or may do so meanwhile.
            indexed = self.signatures()
            self._keep_as_vanished(indexed)
            with carried_over(self._db, self.passages):
                schema.create_tables(self._db)
                self.sync(changed_paths(self._config, {}), whole=True, own=True)
            self.forget_vanished(path for path in indexed if not self._is_gone(path))
        self.wipe()

    def erase_scope(self, scope: str, paths: Iterable[str]) -> None:
        with self._db.transaction():
            super().erase_scope(scope, paths)
            # FTS5 records a deletion by writing the row's words once more. Only a merge of all its segments drops them.
            self._db.execute("INSERT INTO words (words) VALUES ('optimize')")

    def wipe(self) -> bool:
        return wipe(self._db)

    def was_replaced(self) -> bool:
        return self._file is not None and inode_of(self._file.path) != self._inode

    def is_corrupt(self) -> bool:
        return self._file is not None and is_corrupt(self._file.path)

    def close(self, *, is_sound: bool = False) -> None:
        self._db.close()
        if self._file:
            self._file.note_closed(is_sound)

    def _prepare(self) -> None:
        """Set up the connection, and make the tables anew unless they are of this version."""
        for setting in _SETTINGS:
            self._db.execute(f"PRAGMA {setting}")
        if schema.version_of(self._db) == VERSION:
            return
        with self._db.transaction():
            with suppress(sqlite3.OperationalError):  # a new file, or tables that we do not know
                self._keep_as_vanished(filter(self._is_gone, self.signatures()))
            schema.create_tables(self._db)

    def _follow_whole_archive(self) -> None:
        # A reader's own index reads a scope's archive only when it is asked about the past.
        if self._file:
            super()._follow_whole_archive()
