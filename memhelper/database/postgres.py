"""Connects to PostgreSQL, and makes a connection of psycopg a `Connection`."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict, timeout_from_conninfo
from psycopg.pq import ExecStatus, TransactionStatus

from memhelper.config import Config, expand
from memhelper.database.adapters import adapters
from memhelper.database.connection import Rows, Values
from memhelper.database.dialect import for_postgres
from memhelper.errors import ConfigError, DatabaseAwayError, StoreError
from memhelper.text import one_line

T = TypeVar("T")

SCHEMA = "memhelper"

# Every statement is written for an index, also while a new table has no statistics that would tell the planner so.
SETTINGS = {
    "search_path": SCHEMA,
    "enable_seqscan": "off",
    "jit": "off",
    "plan_cache_mode": "force_generic_plan",
}

# With these, a server that cannot be reached is given up on within seconds. The URL may set others.
_DEFAULTS = {
    "application_name": "memhelper",
    "connect_timeout": "3",
    "keepalives_idle": "2",
    "keepalives_interval": "1",
    "keepalives_count": "3",
    "tcp_user_timeout": "4000",
}


class Session(psycopg.Connection[Any]):
    """A connection of psycopg that can give up on a server which takes statements and never answers."""

    patience: float | None = None  # in seconds, for each answer

    def wait(self, gen: PQGen[T], interval: float = 0.1, timeout: float | None = None) -> T:
        if timeout is not None or self.patience is None:
            return super().wait(gen, interval, timeout)
        try:
            return super().wait(gen, interval, self.patience)
        except psycopg.OperationalError as error:
            if self.info.transaction_status != TransactionStatus.ACTIVE or error.sqlstate:
                raise
            self.pgconn.finish()
            raise psycopg.OperationalError(f"no answer came in {self.patience:g} seconds") from None


class Request(NamedTuple):
    """A statement that is sent together with others."""

    sql: str
    values: Values
    take: Callable[[list[Any]], None]  # is given its rows


class PostgresConnection:
    """A `Connection`. A transaction keeps other threads out until it ends."""

    def __init__(self, session: Session, place: str) -> None:
        self.session = session  # for what only PostgreSQL has, such as COPY
        self.place = place
        self._lock = threading.RLock()
        self._pipeline_lock = threading.RLock()
        self._in_transaction = False

    @property
    def in_transaction(self) -> bool:
        return self._in_transaction

    def execute(self, sql: str, values: Values = (), /) -> Rows:
        statement = for_postgres(sql)
        with self._lock, explained(self.place):
            return self.session.execute(statement.sql, _in_order(statement.names, values), binary=True)

    def executemany(self, sql: str, rows: Iterable[Values], /) -> None:
        """Run a statement for each row, all in one round trip."""
        statement = for_postgres(sql)
        ordered = [_in_order(statement.names, values) for values in rows]
        if ordered:
            with self._lock, explained(self.place):
                self.session.cursor().executemany(statement.sql, ordered)

    def execute_together(self, requests: Sequence[Request]) -> None:
        """Run statements in one round trip. If one fails, those before it still hand over their rows."""
        cursors = []
        errors: list[psycopg.Error] = []
        with self._lock, explained(self.place):
            # Leaving a pipeline with an error under way would make psycopg log the next one.
            with self._pipeline_lock, _collecting(errors), self.session.pipeline(), _collecting(errors):
                for sql, values, _ in requests:
                    statement = for_postgres(sql)
                    ordered = _in_order(statement.names, values)
                    cursors.append(self.session.execute(statement.sql, ordered, binary=True))
            for request, cursor in zip(requests, cursors, strict=False):
                if cursor.pgresult and cursor.pgresult.status == ExecStatus.TUPLES_OK:
                    request.take(cursor.fetchall())
            if errors:
                raise errors[0]

    @contextmanager
    def pipeline(self) -> Iterator[None]:
        """Within a `with` block, only a statement whose rows are fetched waits for the server."""
        with self._lock, self._pipeline_lock, explained(self.place), self.session.pipeline():
            yield

    def ping(self) -> None:
        """Speak to the server from any thread. This does no harm within a transaction, even one that has failed.

        A pipeline speaks for itself, and a statement in the moment of its start or end would wedge the connection.
        """
        if self._pipeline_lock.acquire(blocking=False):
            try:
                self.session.execute("", prepare=False)
            finally:
                self._pipeline_lock.release()

    def run_script(self, sql: str) -> Rows:
        """Run statements without parameters in one round trip, and return the rows of the last."""
        with self._lock, explained(self.place):
            return self.session.execute(for_postgres(sql).sql, prepare=False).set_result(-1)

    @contextmanager
    def transaction(self, begin: str = "BEGIN") -> Iterator[None]:
        with self._lock:
            if self._in_transaction:
                yield
                return
            self._in_transaction = True
            try:
                self.run_script(begin)
                yield
                self._commit()
            except BaseException:
                with suppress(psycopg.Error):  # a lost connection has been rolled back by the server
                    self.session.rollback()
                raise
            finally:
                self._in_transaction = False

    def close(self) -> None:
        self.session.close()

    def _commit(self) -> None:
        with explained(self.place):
            # PostgreSQL would answer COMMIT by rolling back, with no error.
            if self.session.info.transaction_status == TransactionStatus.INERROR:
                raise StoreError(f"A statement failed in the database {self.place}, so nothing of its step was saved.")
            self.session.commit()


def connect(config: Config) -> PostgresConnection:
    """Open a connection of the caller's own to the primary server. Raises DatabaseAwayError."""
    place = place_of(config)
    with explained(place):
        session = Session.connect(**parameters(config, writes=True))
    db = PostgresConnection(session, place)
    try:
        db.run_script(";".join(f"SET {name} = {value}" for name, value in SETTINGS.items()))
    except BaseException:
        db.close()
        raise
    return db


def parameters(config: Config, *, writes: bool) -> dict[str, Any]:
    """Return the arguments of `Session.connect`. Of several servers in the URL, writes always go to the primary."""
    arguments: dict[str, Any] = _DEFAULTS | _in_url(config)
    if writes:
        arguments["target_session_attrs"] = "read-write"
    ours = {"autocommit": True, "client_encoding": "utf8", "context": adapters(), "cursor_factory": psycopg.RawCursor}
    return arguments | ours


def place_of(config: Config) -> str:
    """Name the database for a message, without the password."""
    named = _in_url(config)
    server = named.get("host", "the local server")
    if "port" in named:
        server = f"{server}:{named['port']}"
    return f"'{named.get('dbname') or named.get('user') or 'default'}' on {server}"


def is_pooled(session: Session) -> bool:
    """Tell whether a pooler such as PgBouncer stands in between. It makes up the process id that it announces."""
    return bool(session.execute("SELECT pg_backend_pid()").fetchall()[0][0] != session.info.backend_pid)


@contextmanager
def explained(place: str) -> Iterator[None]:
    """Turn the errors that are no bug of ours into ones that name the cause and the fix."""
    try:
        yield
    except psycopg.errors.InsufficientPrivilege as error:
        advice = f"Give this role CREATE on the database, or make it the owner of the schema '{SCHEMA}'."
        raise StoreError(f"The database {place} refuses: {_cause(error)}. {advice}") from None
    except psycopg.errors.ReadOnlySqlTransaction:
        raise _read_only(place) from None
    except (psycopg.OperationalError, psycopg.errors.IdleInTransactionSessionTimeout) as error:
        if "session is read-only" in str(error):
            raise _read_only(place) from None
        if (error.sqlstate or "").startswith(("53", "54", "55", "58")):  # its disk, its memory or a limit
            raise StoreError(f"The database {place} failed: {_cause(error)}. See the server's log.") from None
        advice = "Check that PostgreSQL runs there, and that 'database' is right."
        raise DatabaseAwayError(f"The database {place} cannot be used: {_cause(error)}. {advice}") from None


@contextmanager
def _collecting(errors: list[psycopg.Error]) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        errors.append(error)


def _read_only(place: str) -> StoreError:
    return StoreError(f"The database {place} is read-only, as a standby is. Name the primary in 'database' too.")


def _cause(error: psycopg.Error) -> str:
    """Return the first line. The others may quote a row."""
    return one_line(str(error).strip().partition("\n")[0], 300).rstrip(".")


def _in_url(config: Config) -> dict[str, Any]:
    url = expand(config.database or "", "database")
    advice = "Write postgresql://USER:PASSWORD@HOST/NAME, with %40 for an @ and %25 for a % in the password."
    if not url.startswith(("postgresql://", "postgres://")):
        raise ConfigError(f"'database' is no URL of PostgreSQL. {advice}")
    try:
        named: dict[str, Any] = conninfo_to_dict(url)
    except psycopg.ProgrammingError:  # its message would show the password
        raise ConfigError(f"'database' cannot be read as a URL. {advice}") from None
    # Part of a password with a bare @ or / would be taken for the host or the name, and shown in messages.
    if "@" in named.get("host", "")[1:] or "@" in named.get("dbname", ""):
        raise ConfigError(f"'database' has a password that is not escaped. {advice}")
    try:
        timeout_from_conninfo(named)
    except psycopg.ProgrammingError:
        raise ConfigError("'database' has a connect_timeout that is no number. Give it in seconds.") from None
    return named


def _in_order(names: tuple[str, ...], values: Values) -> Any:
    if isinstance(values, Mapping):
        return [values[name] for name in names]
    return values
