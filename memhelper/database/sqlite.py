"""Makes a connection of sqlite3 a `Connection`."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager


class SqliteConnection(sqlite3.Connection):
    """It adds only `transaction`, so that a statement costs no more than with sqlite3 itself."""

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE")
        with self:
            yield


def connect_sqlite(location: str | os.PathLike[str], *, uri: bool = False, timeout: float = 10) -> SqliteConnection:
    """Open a database for any thread. The caller keeps two from using it at once."""
    return sqlite3.connect(
        location, timeout=timeout, isolation_level=None, check_same_thread=False, factory=SqliteConnection, uri=uri
    )
