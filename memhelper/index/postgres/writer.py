"""Keeps the index in PostgreSQL, through the connection that holds the worker's lock.

`index/writer.py` says what each method means.
"""

from collections.abc import Iterable
from contextlib import suppress

import psycopg

from memhelper.config import Config
from memhelper.database.postgres import PostgresConnection
from memhelper.index.files import EntryFile
from memhelper.index.postgres import schema
from memhelper.index.postgres.catalog import PostgresCatalog
from memhelper.index.postgres.storage import PostgresStorage
from memhelper.index.postgres.wiping import wipe_tables
from memhelper.index.sql.writer import SqlIndex
from memhelper.store.folder_copy import FolderCopy


class PostgresIndex(SqlIndex):
    """An `IndexWriter`. A rebuild drops and truncates no table, as a reader's snapshot would then find it empty."""

    def __init__(self, config: Config, db: PostgresConnection) -> None:
        super().__init__(config, PostgresStorage(db))
        self._db = db
        self.catalog = PostgresCatalog(db, config)
        self._copy = FolderCopy(db, config.folder)
        if not schema.is_current(db):
            self._make_anew()

    def rebuild(self, purged_scopes: Iterable[str | None] = ()) -> None:
        """Remove only the rows that may hold earlier text. All others follow the files at each write."""
        with self._db.transaction():
            scopes = {*purged_scopes, *self.passages.remove_unwanted()}
            self.archived.read_again(scopes)
            self._db.execute("DELETE FROM meanings WHERE id IS NULL")
            # What a source says in a quote's place may be the purged text. The worker looks at it again.
            self._db.execute("UPDATE quotes SET state = NULL, nearest = NULL WHERE state = 'stale'")
        self.wipe()

    def wipe(self) -> bool:
        """Wipe all of the store's tables, as the index is wiped last."""
        wipe_tables(self._db)
        return True

    def was_replaced(self) -> bool:
        return False

    def is_corrupt(self) -> bool:
        return False  # the server checks its pages as it reads them

    def close(self, *, is_sound: bool = False) -> None:
        """The connection stays open, as it is the lock's."""

    def _note_files_read(self, files: list[EntryFile]) -> None:
        self._copy.record(file.path for file in files)

    def _note_archive_changed(self, slug_folders: set[str]) -> None:
        self._copy.record_folders(slug_folders)

    def _make_anew(self) -> None:
        """Make the tables of this version. Those of another one serve their readers until the new ones are whole."""
        schema.create_vanished(self._db)
        has_tables = schema.has_tables(self._db)
        if has_tables:
            with suppress(psycopg.ProgrammingError), self._db.transaction():  # tables that we do not know
                self._keep_as_vanished(filter(self._is_gone, self.signatures()))
        with self._db.transaction():
            if has_tables and self._may_create_schema():
                with schema.built_aside(self._db):
                    self.scan()
            else:
                # Filling them here would lock readers out. They are told instead that there is no index yet.
                schema.replace_tables(self._db)

    def _may_create_schema(self) -> bool:
        (may,) = self._db.execute("SELECT has_database_privilege(current_database(), 'CREATE')").fetchone()
        return bool(may)
