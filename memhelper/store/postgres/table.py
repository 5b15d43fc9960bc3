"""Lets the same class serve the worker, which has its own connection, and the other hosts, which borrow one."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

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

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        if self._connection is None:
            with pools.writing(self._config) as db:
                yield db
        else:
            with self._connection.transaction():
                yield self._connection
