"""Lets the same class serve the worker, which has its own connection, and the other hosts, which borrow one."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

import psycopg

from memhelper.config import Config
from memhelper.database import pools
from memhelper.database.connection import Connection


class Table:
    """With a connection, every statement goes through that, and joins its transaction if it is in one."""

    def __init__(self, config: Config, connection: Connection | None) -> None:
        self._config = config
        self._connection = connection

    def _reading(self) -> AbstractContextManager[Connection]:
        if self._connection is None:
            return pools.reading(self._config)
        return nullcontext(self._connection)

    def _look_up(self, sql: str, *values: object) -> list[Any]:
        """Run a frequent query in one round trip. With no transaction around it, it must name each table's schema."""
        if self._connection is None:
            with suppress(psycopg.ProgrammingError):  # the usual way tells what is wrong with the store
                return pools.with_reading_connection(self._config, lambda db: db.execute(sql, values).fetchall())
        with self._reading() as db:
            return db.execute(sql, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        if self._connection is None:
            with pools.writing(self._config) as db:
                yield db
        else:
            with self._connection.transaction():
                yield self._connection
