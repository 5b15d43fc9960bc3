"""One item of `input_dbs`. SQLAlchemy is imported only once there is something to read."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from memhelper.config import Config, InputDatabase, expand
from memhelper.errors import ConfigError
from memhelper.model.source_id import database_prefix, origin_of, table_of
from memhelper.sources.databases import names
from memhelper.sources.databases.cursor import Cursor, state_of_files
from memhelper.sources.fields import text_of
from memhelper.sources.identity import digest, unique_name
from memhelper.sources.model import InputAwayError, Reread, Scan, Source, SourceError
from memhelper.sources.parts import PartMaker

if TYPE_CHECKING:
    from memhelper.sources.databases.scan import TableScan

_READS_THE_CLOCK = re.compile(r"'now'|current_(date|time)|(unixepoch|date|time|julianday)\(\s*\)", re.IGNORECASE)


class DatabaseInput:
    """Makes a source of each row of a database. It implements `Input` and `Rereadable`."""

    def __init__(self, config: Config, database: InputDatabase, maker: PartMaker, taken_names: Collection[str]) -> None:
        self.name = unique_name(f"db:{_key(database)}", taken_names)
        self.has_passages = config.has_passages(database)
        self._config = config
        self._database = database
        self._maker = maker
        self._earlier = config.input_dbs[: config.input_dbs.index(database)]
        self._withheld_ids: set[str] = set()
        self._covers: Callable[[str], bool] = lambda _: True  # whether the last pass could see a table's rows
        self._owned_tables: dict[str, bool] = {}

    def file_of(self, source_id: str) -> Path | None:
        if self._database.driver != "sqlite":
            return None
        return self._config.path(self._database.path or "", "input_dbs.path")

    def owns(self, source_id: str) -> bool:
        try:
            if not source_id.startswith(self._prefix) or source_id in self._withheld_ids:
                return False
        except ConfigError:
            return False
        table = origin_of(source_id)
        if table not in self._owned_tables:
            name = table_of(source_id)
            is_mine = names.selects(self._database, name) and not self._is_taken(name)
            self._owned_tables[table] = is_mine and self._covers(name)
        return self._owned_tables[table]

    def sources(self, scan: Scan) -> Iterator[Source]:
        with self._away_on_failure():
            database = self._with_scope()
            shape = self._shape(database)
            settings = digest((shape, self._prefix, [replace(db, password=None) for db in (*self._earlier, database)]))
            before = Cursor.read(scan.cursor, settings)
            after = Cursor(settings, self._state_of_files())
            if after.files and after.files == before.files:
                scan.complete = False
                scan.problems += before.problems
                scan.notes += before.notes
                scan.skipped.update(before.skipped)
                return

            with self._tables(scan, before, after) as tables:
                yield from tables.sources()
        self._withheld_ids = tables.withheld_ids
        self._covers = tables.covers
        self._owned_tables = {}
        after.problems = list(scan.problems)
        after.notes = list(scan.notes)
        after.skipped = dict(scan.skipped)
        scan.cursor = after.text()

    def reread(self, ids: Collection[str], trusts_last_pass: bool = True) -> Reread:
        with self._away_on_failure(), self._tables(Scan(), Cursor(""), Cursor("")) as tables:
            return tables.reread(ids, trusts_last_pass)

    def pauses_compaction(self) -> bool:
        sql = self._database.compaction_pause_when
        if not sql:
            return False

        from memhelper.sources.databases.connection import connect
        from memhelper.sources.databases.tables import subquery

        with self._away_on_failure(), connect(self._config, self._database) as connection:
            try:
                with connection.step():
                    value = connection.value(f"SELECT * FROM {subquery(sql)} LIMIT 1")
            except SourceError as error:
                raise ConfigError(f"compaction_pause_when failed: {error}. Correct the query.") from None
        answer = text_of(value).strip().lower()
        with suppress(ValueError):
            return float(answer) != 0
        return answer not in ("", "false", "\0")

    @contextmanager
    def _tables(self, scan: Scan, before: Cursor, after: Cursor) -> Iterator["TableScan"]:
        from memhelper.sources.databases.connection import connect
        from memhelper.sources.databases.scan import TableScan

        database = self._with_scope()
        shape = self._shape(database)
        with connect(self._config, database) as connection:
            yield TableScan(
                self.name, connection, database, self._maker, self._prefix, shape, self._is_taken, scan, before, after
            )

    def _with_scope(self) -> InputDatabase:
        """The settings, with variables in the scope filled in."""
        if isinstance(self._database.scope, str):
            return replace(self._database, scope=expand(self._database.scope, "scope"))
        return self._database

    def _shape(self, database: InputDatabase) -> str:
        """A digest of the settings that shape a row's content."""
        return digest((database.scope, database.scope_column, self._config.max_source_bytes, self._config.redact))

    @cached_property
    def _prefix(self) -> str:
        return _prefix_of(self._database)

    def _is_taken(self, table: str) -> bool:
        for other in self._earlier:
            with suppress(ConfigError):
                if _prefix_of(other) == self._prefix and names.selects(other, table):
                    return True
        return False

    def _state_of_files(self) -> str | None:
        """Return the state of a SQLite file, or None where unchanged files do not mean unchanged rows."""
        database = self._database
        if database.driver != "sqlite":
            return None
        try:
            state = state_of_files(self._config.path(database.path or "", "input_dbs.path"))
        except OSError as error:
            raise InputAwayError(f"{database.path}: {error.strerror}. Mount it, or correct input_dbs.") from None
        if any(map(_READS_THE_CLOCK.search, (database.query or "", *database.where.values()))):
            return None
        return state

    @contextmanager
    def _away_on_failure(self) -> Iterator[None]:
        try:
            yield
        except (ConfigError, InputAwayError) as error:
            raise InputAwayError(f"{self.name}: {self._maker.clean(str(error))}") from None


def _naming_setting(database: InputDatabase) -> str:
    """Return the setting that gives the database its name in source ids."""
    if database.key:
        return "key"
    if database.driver == "sqlite":
        return "path"
    return "database"


def _key(database: InputDatabase) -> str:
    setting = _naming_setting(database)
    name = getattr(database, setting) or ""
    if setting == "path":
        return PurePath(name).stem
    return name


def _prefix_of(database: InputDatabase) -> str:
    setting = _naming_setting(database)
    expanded = replace(database, **{setting: expand(getattr(database, setting), f"input_dbs.{setting}")})
    return database_prefix(_key(expanded))
