"""Lends connections to all but the worker, which has one of its own.

Nothing is kept in a session, so a pooler such as PgBouncer may give each transaction to another.
"""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from typing import TypeVar

import psycopg
from psycopg_pool import ConnectionPool, PoolTimeout

from memhelper.config import Config
from memhelper.database import schema
from memhelper.database.postgres import (
    SETTINGS,
    PostgresConnection,
    Session,
    explained,
    is_pooled,
    parameters,
    place_of,
)
from memhelper.errors import DatabaseAwayError, NoStoreError, StoreError

T = TypeVar("T")

MAX_CONNECTIONS = 10  # for reads, and as many for writes
PATIENCE_SECONDS = 5.0  # for a free connection, and for each answer
# These expressions of a SELECT do what SET LOCAL does.
LOCAL_SETTINGS = ", ".join(f"set_config('{name}', '{value}', true)" for name, value in SETTINGS.items())

_CLOSING_SECONDS = 0.2  # for the threads of a pool that is given up
_SET_LOCAL = ";".join(f"SET LOCAL {name} = {value}" for name, value in SETTINGS.items())
_BEGIN_READING = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_SET_LOCAL}"
_BEGIN_WRITING = f"BEGIN ISOLATION LEVEL READ COMMITTED; {_SET_LOCAL}"


class _Place(str):
    """The name of one of our pools."""


def _is_about_another_pool(record: logging.LogRecord) -> bool:
    return not any(isinstance(each, Session | _Place) for each in record.args or ())


# A pool's warnings would go to standard error. Ours add nothing to the error that the failed call raises.
logging.getLogger("psycopg.pool").addFilter(_is_about_another_pool)


def reading(config: Config) -> AbstractContextManager[PostgresConnection]:
    """Give a `with` block one snapshot. Raises DatabaseAwayError, or NoStoreError if nothing was ever stored."""
    return _transaction(config, writes=False)


def writing(config: Config) -> AbstractContextManager[PostgresConnection]:
    """Give a `with` block one transaction on the primary server. The store is made if there is none."""
    return _transaction(config, writes=True)


def with_reading_connection(config: Config, read: Callable[[PostgresConnection], T]) -> T:
    """Call a function that begins and ends a transaction by itself. It is called again if the connection was stale."""
    was_open = _key(writes=False) in config.pools.open
    deadline = time.monotonic() + PATIENCE_SECONDS
    try:
        with _lent(config, writes=False) as db:
            return read(db)
    except DatabaseAwayError:
        if not was_open or time.monotonic() > deadline:  # a server that is too slow needs no second try
            raise
    with _lent(config, writes=False) as db:
        return read(db)


@contextmanager
def _transaction(config: Config, writes: bool) -> Iterator[PostgresConnection]:
    with ExitStack() as stack:
        was_open = _key(writes) in config.pools.open
        try:
            db = stack.enter_context(_begun(config, writes))
        except DatabaseAwayError:
            if not was_open:
                raise
            # The server may have been restarted since the pool's connections were made.
            db = stack.enter_context(_begun(config, writes))
        yield db


@contextmanager
def _begun(config: Config, writes: bool) -> Iterator[PostgresConnection]:
    with _lent(config, writes) as db, db.transaction(_BEGIN_WRITING if writes else _BEGIN_READING):
        _check_store(db)
        yield db


@contextmanager
def _lent(config: Config, writes: bool) -> Iterator[PostgresConnection]:
    pool = _pool(config, writes)
    try:
        session = _borrow(config, writes, pool)
        try:
            session.patience = PATIENCE_SECONDS
            yield PostgresConnection(session, pool.name)
        finally:
            pool.putconn(session)
    except DatabaseAwayError:
        # Without a pool, the next call connects by itself, and so learns at once whether the server is back.
        if config.pools.open.get(_key(writes)) is pool:
            config.pools.open.pop(_key(writes), None)
            pool.close(timeout=_CLOSING_SECONDS)
        raise


def _borrow(config: Config, writes: bool, pool: ConnectionPool[Session]) -> Session:
    with explained(pool.name):
        with suppress(PoolTimeout):
            return pool.getconn()
        # The pool does not say whether its connections are in use or cannot be made.
        Session.connect(**parameters(config, writes=writes)).close()
    raise StoreError(
        f"All of this process's connections to the database {pool.name} stayed in use for {PATIENCE_SECONDS:g} "
        f"seconds. Make at most {MAX_CONNECTIONS} calls at once, or run more processes."
    )


def _check_store(db: PostgresConnection) -> None:
    try:
        (version,) = db.execute("SELECT version FROM store").fetchone()
    except psycopg.errors.UndefinedTable:
        raise NoStoreError(
            f"The database {db.place} holds no store that this role may read. "
            "Start a worker on it, run 'memhelper migrate', or correct 'database'."
        ) from None
    schema.check_version(db.place, version)


def _pool(config: Config, writes: bool) -> ConnectionPool[Session]:
    pool: ConnectionPool[Session] | None = config.pools.open.get(_key(writes))
    if pool is None:
        new = _open_pool(config, writes)
        pool = config.pools.open.setdefault(_key(writes), new)
        if pool is not new:  # another thread was quicker
            new.close(timeout=_CLOSING_SECONDS)
    return pool


def _open_pool(config: Config, writes: bool) -> ConnectionPool[Session]:
    """Try the server first. A pool would keep trying until its time is up, and then not say what went wrong."""
    place = place_of(config)
    arguments = parameters(config, writes=writes)
    with explained(place), closing(Session.connect(**arguments, prepare_threshold=None)) as session:
        session.patience = PATIENCE_SECONDS
        if is_pooled(session):
            arguments["prepare_threshold"] = None  # a prepared statement belongs to one session
        if writes:
            schema.create_if_missing(PostgresConnection(session, place))
    return ConnectionPool(
        connection_class=Session,
        kwargs=arguments,
        name=_Place(place),
        min_size=1,
        max_size=MAX_CONNECTIONS,
        timeout=PATIENCE_SECONDS,
        reconnect_timeout=PATIENCE_SECONDS,
        num_workers=1,
        open=True,
    )


def _key(writes: bool) -> tuple[int, bool]:
    """A forked child must not use its parent's connections."""
    return os.getpid(), writes
