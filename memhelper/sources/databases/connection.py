"""A read-only connection that streams SQL exactly as it was written."""

import pickle
import re
import sqlite3
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

import sqlalchemy
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.types import NullType

from memhelper.config import Config, InputDatabase, expand
from memhelper.errors import ConfigError
from memhelper.sources.databases import tls
from memhelper.sources.databases.sqlite_file import SQLiteFile
from memhelper.sources.model import InputAwayError, SourceError
from memhelper.text import decode, one_line

CONNECT_SECONDS = 5
READ_SECONDS = 120  # for each batch of rows
BATCH_ROWS = 1000
_UNLOCKED_ATTEMPTS = 5
_SPOOL_BYTES = 20_000_000  # kept in memory
_MYSQL_TIMESTAMP = 7  # the type code in the protocol
_QUOTES = {"postgres": '"', "mysql": "`", "sqlite": "`"}  # SQLite takes an unknown "name" for a string

# Without parameters, drivers leave % and : alone.
_STREAMED: dict[str, Any] = {"stream_results": True, "no_parameters": True, "max_row_buffer": BATCH_ROWS}
# SQLAlchemy looks up arrays, enums and domains by itself.
_POSTGRES_TYPES = "SELECT format_type(oid, NULL) FROM pg_type WHERE typtype NOT IN ('e', 'd') AND typcategory <> 'A'"
_SQLITE_AWAY = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_NOTADB", "SQLITE_PROTOCOL")


class Connection:
    """Runs queries on one open database, each within a time limit."""

    def __init__(self, connection: sqlalchemy.Connection, driver: str, file: SQLiteFile | None) -> None:
        self.driver = driver
        self._connection = connection
        self._file = file
        self._deadline = time.monotonic() + READ_SECONDS
        self._watch_deadline()

    @cached_property
    def inspector(self) -> sqlalchemy.Inspector:
        """Describes the tables. A column of a type that SQLAlchemy does not know, such as xml, is a `NullType`.

        SQLAlchemy would warn of each such column, and a warning filter would change the whole host program.
        """
        dialect: Any = self._connection.dialect  # each engine has its own
        if self.driver == "mysql":
            dialect.ischema_names = defaultdict(lambda: NullType, dialect.ischema_names)
        elif self.driver == "postgres":
            on_server = {name.lower(): _unknown_type for (name,) in self.rows(_POSTGRES_TYPES)}
            dialect.ischema_names = on_server | dialect.ischema_names
        return sqlalchemy.inspect(self._connection)

    def quote(self, name: str) -> str:
        """Return a table's or a column's name as an SQL identifier."""
        quote = _QUOTES[self.driver]
        return quote + name.replace(quote, quote * 2) + quote

    def columns(self, relation: str) -> list[str]:
        with self._execute(f"SELECT * FROM {relation} LIMIT 0") as result:
            return list(result.keys())

    def zoned_columns(self, relation: str, columns: Sequence[str]) -> tuple[str, ...]:
        """Return the columns that MySQL shows in the session's time zone, without saying which zone that is."""
        if self.driver != "mysql" or not columns:
            return ()
        with self._execute(f"SELECT {', '.join(map(self.quote, columns))} FROM {relation} LIMIT 0") as result:
            kinds = [field[1] for field in result.cursor.description]
        return tuple(column for column, kind in zip(columns, kinds, strict=True) if kind == _MYSQL_TIMESTAMP)

    def rows(self, sql: str) -> Iterator[Sequence[Any]]:
        if self._file and self._file.is_unlocked:
            batches = self._untorn_batches(sql, self._file)
        else:
            batches = self._batches(sql)
        for batch in batches:
            yield from batch

    def value(self, sql: str) -> Any:
        """The first value of a query that gives one row at most."""
        rows = list(self.rows(sql))
        if rows:
            return rows[0][0]
        return None

    @contextmanager
    def step(self) -> Iterator[None]:
        """Turns a failure that the connection survives into a SourceError, and ends the transaction."""
        self._deadline = time.monotonic() + READ_SECONDS
        self._reopen_if_written()
        try:
            yield
        except (SQLAlchemyError, UnicodeError) as error:
            code = getattr(getattr(error, "orig", None), "sqlite_errorname", "")
            if self._connection.invalidated or code.startswith(_SQLITE_AWAY):
                raise
            raise SourceError(_cause(error)) from None
        finally:
            unread = getattr(self._raw, "_result", None)
            if self._connection.invalidated and unread:
                unread.unbuffered_active = False  # or PyMySQL prints a traceback when it is collected
            with suppress(SQLAlchemyError):
                self._connection.rollback()

    def _batches(self, sql: str) -> Iterator[Sequence[Sequence[Any]]]:
        with self._execute(sql) as result:
            while batch := result.fetchmany(BATCH_ROWS):
                yield batch
                self._deadline = time.monotonic() + READ_SECONDS

    def _untorn_batches(self, sql: str, file: SQLiteFile) -> Iterator[Sequence[Sequence[Any]]]:
        """Hands on what was read without a lock only when the file has stayed the same throughout."""
        for _ in range(_UNLOCKED_ATTEMPTS):
            self._reopen_if_written()
            with tempfile.SpooledTemporaryFile(_SPOOL_BYTES) as spool:
                count = 0
                try:
                    for batch in self._batches(sql):
                        pickle.dump([tuple(row) for row in batch], spool)
                        count += 1
                except DBAPIError:
                    if not file.was_written():
                        raise
                if not file.was_written():
                    spool.seek(0)
                    yield from (pickle.load(spool) for _ in range(count))
                    return
        raise InputAwayError("the file was written during each attempt to read it. The next pass tries again.")

    def _reopen_if_written(self) -> None:
        if self._file and self._file.was_written():
            self._connection.invalidate()
            self._connection.rollback()
            self._watch_deadline()

    def _watch_deadline(self) -> None:
        self._raw = self._connection.connection.dbapi_connection
        if isinstance(self._raw, sqlite3.Connection):
            self._raw.set_progress_handler(lambda: time.monotonic() > self._deadline, 1_000_000)

    def _execute(self, sql: str) -> sqlalchemy.CursorResult[Any]:
        self._deadline = time.monotonic() + READ_SECONDS
        return self._connection.exec_driver_sql(sql, execution_options=_STREAMED)


@contextmanager
def connect(config: Config, database: InputDatabase) -> Iterator[Connection]:
    """Open the database. Raises InputAwayError when it cannot be reached, or is lost within the block."""
    if database.driver == "sqlite":
        file = SQLiteFile(config.path(database.path or "", "input_dbs.path"))
        engine = _sqlite_engine(file)
    else:
        file = None
        engine = _server_engine(config, database)
    try:
        with engine.connect() as connection:
            yield Connection(connection, database.driver, file)
    except (SQLAlchemyError, engine.dialect.loaded_dbapi.Error, OSError, UnicodeError) as error:
        cause = _masked(_cause(error), expand(database.password or "", "input_dbs.password"))
        raise InputAwayError(f"{cause}. Check that the database is up, and its settings in input_dbs.") from None


def _unknown_type(*_arguments: object, **_options: object) -> NullType:
    return NullType()


def _masked(cause: str, password: str) -> str:
    """Mask the password in a driver's message.

    Drivers repeat it only in an address that was typed as another setting. Anywhere else the same letters are part
    of the message, and a mask would show what they are.
    """
    typed = re.escape(password)
    if password:
        return re.sub(rf"(?<=:){typed}(?=@)|(?<=password=){typed}(?!\w)", "***", cause)
    return cause


def _cause(error: BaseException) -> str:
    """Return the first line of the driver's message. SQLAlchemy would add the statement and a web address."""
    if isinstance(error, DBAPIError) and error.orig:
        error = error.orig
    text = str(error)
    if error.args and not isinstance(error, UnicodeError):
        text = str(error.args[-1])
    first_line = text.strip().partition("\n")[0]
    return one_line(first_line or type(error).__name__, 400).rstrip(".")


def _sqlite_engine(file: SQLiteFile) -> sqlalchemy.Engine:
    def open_file() -> sqlite3.Connection:
        connection = file.open(CONNECT_SECONDS)
        connection.text_factory = _text_of_cell
        connection.execute("PRAGMA query_only = ON")
        return connection

    return sqlalchemy.create_engine("sqlite://", creator=open_file, poolclass=sqlalchemy.NullPool)


def _server_engine(config: Config, database: InputDatabase) -> sqlalchemy.Engine:
    host = _setting(database, "host")
    port = _port(database)
    user = _setting(database, "user")
    password = _setting(database, "password")
    options: dict[str, Any] = {"connect_timeout": CONNECT_SECONDS}
    if database.driver == "mysql":
        scheme = "mysql+pymysql"
        prepare = _prepare_mysql
        # The greeting is read under read_timeout, so that stays short until the server has answered.
        options |= {"charset": "utf8mb4", "read_timeout": CONNECT_SECONDS, "write_timeout": READ_SECONDS}
        if host and host.startswith("/"):
            options["unix_socket"] = host
        if password:
            options["password"] = password.encode()  # PyMySQL would take it for Latin-1
        options |= tls.mysql_options(config, database)
    else:
        scheme = "postgresql+psycopg"
        prepare = _prepare_postgres
        options |= {"client_encoding": "utf8", "keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
        options |= {"prepare_threshold": None}  # a prepared statement would stay behind in a pooled session
        options |= tls.postgres_options(config, database)
    address = sqlalchemy.URL.create(scheme, user, password, host, port, _setting(database, "database"))
    engine = sqlalchemy.create_engine(address, connect_args=options, poolclass=sqlalchemy.NullPool)
    sqlalchemy.event.listen(engine, "connect", prepare)
    if database.driver == "postgres":
        sqlalchemy.event.listen(engine, "begin", _begin_postgres)
    return engine


def _setting(database: InputDatabase, key: str) -> str | None:
    """Return a setting with its variables filled in, or None if it is empty."""
    return expand(getattr(database, key) or "", f"input_dbs.{key}") or None


def _port(database: InputDatabase) -> int | None:
    port = _setting(database, "port")
    if port is None:
        return None
    if not (port.isdecimal() and 0 < int(port) < 65536):
        raise ConfigError("input_dbs.port is not a number from 1 to 65535. Correct it.")
    return int(port)


def _prepare_mysql(connection: Any, _record: object) -> None:
    connection._read_timeout = READ_SECONDS
    with connection.cursor() as cursor:
        cursor.execute("SET SESSION TRANSACTION READ ONLY")
        cursor.execute("SET net_write_timeout = 600")


def _prepare_postgres(connection: Any, _record: object) -> None:
    from psycopg.adapt import Loader

    class CellLoader(Loader):
        def load(self, data: Any) -> str:
            return _text_of_cell(bytes(data))

    as_text = ["date", "timestamp", "timestamptz"]  # Python has no value for 'infinity'
    if _stores_any_bytes(connection):
        as_text += ["text", "varchar", "bpchar", "name", '"char"', 0]  # type: ignore[list-item]
    for kind in as_text:
        connection.adapters.register_loader(kind, CellLoader)
    connection.commit()
    connection.read_only = True


def _begin_postgres(connection: sqlalchemy.Connection) -> None:
    """Apply the settings to this transaction only. A pooler such as PgBouncer then lends the session to others."""
    settings = [f"statement_timeout = '{READ_SECONDS}s'", "DateStyle = ISO"]
    if _stores_any_bytes(connection.connection.dbapi_connection):
        settings.append("client_encoding = SQL_ASCII")
    connection.exec_driver_sql("; ".join(f"SET LOCAL {setting}" for setting in settings))


def _stores_any_bytes(connection: Any) -> bool:
    return bool(connection.info.parameter_status("server_encoding") == "SQL_ASCII")


def _text_of_cell(data: bytes) -> str:
    """Read a cell that the database declares to be UTF-8. Only one that breaks the declaration goes to `decode`.

    Each pass reads every cell, and finding an encoding takes far longer than fetching the row.
    """
    try:
        return data.decode()
    except UnicodeDecodeError:
        return decode(data)
