"""Reads the index in PostgreSQL. Each read has a connection and a catalog of its own, so reads run side by side."""

from collections.abc import Callable
from contextlib import closing
from functools import cached_property, partial
from typing import TypeVar

import psycopg

from memhelper.config import Config
from memhelper.database import pools
from memhelper.database.postgres import SCHEMA, PostgresConnection, place_of
from memhelper.database.schema import check_version
from memhelper.database.snapshot import Snapshot
from memhelper.errors import NoStoreError, StoreError
from memhelper.index.catalog import Catalog
from memhelper.index.postgres.catalog import SnapshotCatalog
from memhelper.index.reader import IndexHealth
from memhelper.index.sql.retriever import ReaderMemory
from memhelper.index.sql.schema import VERSION
from memhelper.index.sqlite.reader import SqliteReader
from memhelper.model.entry import Evidence
from memhelper.store.layout import walk

T = TypeVar("T")
_MAX_CHECKSUMS = 1000

_META = f"SELECT value FROM {SCHEMA}.meta WHERE key = '{{}}'"
_OPENING = (
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
    # The worker swaps in a rebuilt index under this table's lock. A snapshot from before that would see it empty.
    f"LOCK TABLE {SCHEMA}.meta IN ACCESS SHARE MODE",
    f"""
    SELECT version, ({_META.format("version")}), ({_META.format("whole")}), {pools.LOCAL_SETTINGS} FROM {SCHEMA}.store
    """,
)


class _NoIndexError(StoreError):
    """The database is there, but has no index that can be read."""


class PostgresReader:
    """A `Reader`. While the database has no whole index, the active worker's host reads its folder into memory."""

    def __init__(self, config: Config, *, warns: bool = True) -> None:
        self.config = config
        self._files_reader = SqliteReader(config, warns=warns, has_file=False)
        self._memory = ReaderMemory(config)
        self._checksums: dict[str | None, tuple[str, int]] = {}  # by scope, each with the snapshot that it is of

    def read(self, question: Callable[[Catalog], T]) -> T:
        try:
            return self._read_stored(question)
        except (_NoIndexError, NoStoreError):
            if not self._may_read_folder():
                raise
        return self._files_reader.read(question)

    def read_afresh(self, question: Callable[[Catalog], T]) -> T:
        from memhelper.index.files import changed_paths  # late, to spare a prompt hook the writing side
        from memhelper.index.sqlite.writer import SqliteIndex

        folder = self.config.folder
        try:
            signatures = self._read_stored(SnapshotCatalog.signatures)
        except (_NoIndexError, NoStoreError):
            if not self._may_read_folder():
                raise
            return self._files_reader.read_afresh(question)
        if signatures and next(walk(folder, []), None) is None:  # it would pass for a store without rules
            raise StoreError(f"The memory folder {folder} is empty, but the database is not. Run a worker on it first.")
        if not any(changed_paths(self.config, signatures)):
            return self._read_stored(question)
        with closing(SqliteIndex(self.config)) as copy:
            copy.scan()
            sql = "SELECT source, quote, state, nearest FROM quotes WHERE state IS NOT NULL"
            rows = self._read_stored(lambda catalog: catalog.db.execute(sql).fetchall())
            copy.set_quote_states((Evidence(source, quote), state) for source, quote, state, _ in rows)
            copy.set_nearest_words({Evidence(source, quote): words for source, quote, _, words in rows if words})
            return question(copy.catalog)

    def checksum(self, scope: str | None) -> int:
        def kept_or_new(catalog: Catalog) -> int:
            if not isinstance(catalog, SnapshotCatalog):
                return catalog.checksum(scope)
            (state,) = catalog.db.execute("SELECT CAST(pg_current_snapshot() AS text)").fetchone()
            as_of, checksum = self._checksums.get(scope, (None, 0))
            if as_of != state:
                checksum = catalog.checksum(scope)
                self._checksums[scope] = (state, checksum)
            return checksum

        if len(self._checksums) > _MAX_CHECKSUMS:
            self._checksums = {}
        return self.read(kept_or_new)

    def health(self) -> IndexHealth:
        location = f"the database {self._place}"
        try:
            return self._read_stored(partial(_checked, location))
        except (_NoIndexError, NoStoreError):
            return IndexHealth("missing", location)

    def close(self) -> None:
        """The connections belong to the config's pools, which their owner closes."""
        self._files_reader.close()

    @cached_property
    def _place(self) -> str:
        return place_of(self.config)

    def _may_read_folder(self) -> bool:
        """An empty or outdated folder would answer that there is nothing, or with what was erased since."""
        from memhelper.store.folder_copy import has_all_entries  # late, to keep a prompt hook quick

        if not self.config.has_folder:
            return False
        try:
            with pools.reading(self.config) as db:
                return has_all_entries(db, self.config.folder)
        except NoStoreError:
            return True

    def _read_stored(self, question: Callable[[SnapshotCatalog], T]) -> T:
        try:
            return pools.with_reading_connection(self.config, partial(self._in_snapshot, question))
        except (psycopg.errors.UndefinedTable, psycopg.errors.InvalidSchemaName):
            with pools.reading(self.config):  # which raises an error if there is no store either
                raise self._no_index("no worker has indexed it yet") from None

    def _in_snapshot(self, question: Callable[[SnapshotCatalog], T], db: PostgresConnection) -> T:
        with closing(Snapshot(db, _OPENING, self._check)) as snapshot:
            return question(SnapshotCatalog(snapshot, self.config, self._memory))

    def _check(self, row: tuple[int, str | None, str | None, object]) -> None:
        store_version, index_version, is_whole, *_ = row
        check_version(self._place, store_version)
        if index_version != str(VERSION):
            raise self._no_index("its index is from another version of memhelper")
        if not is_whole:
            raise self._no_index("the worker has not finished its first index")

    def _no_index(self, reason: str) -> _NoIndexError:
        advice = "Start a worker of this version, or wait until it has indexed the store."
        return _NoIndexError(f"The database {self._place} cannot be searched: {reason}. {advice}")


def _checked(location: str, catalog: SnapshotCatalog) -> IndexHealth:
    from memhelper.index.files import count_outdated  # late, as above

    entries = sum(catalog.scope_sizes().values())
    files_behind = count_outdated(catalog, catalog.signatures()) if catalog.config.has_folder else 0
    return IndexHealth("sound", location, entries, files_behind, flawed_files=len(catalog.flawed()))
