"""Moves whole tables between databases, without holding them in memory."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from memhelper.database.connection import Connection
from memhelper.database.postgres import PostgresConnection, explained

_ROWS_PER_FETCH = 5000
_cursor_numbers = count()


def copy_table(source: Connection, target: Connection, table: str, columns: str) -> None:
    """Add all rows of a table to the one of the same name in another database. `columns` has commas between them."""
    load(target, table, columns, stream(source, f"SELECT {columns} FROM {table}"))


def stream(db: Connection, sql: str) -> Iterator[Any]:
    """Yield the rows of a query as they are needed. A connection to PostgreSQL must be in a transaction."""
    if isinstance(db, sqlite3.Connection):
        yield from db.execute(sql)
        return
    cursor = f"rows_{next(_cursor_numbers)}"
    db.execute(f"DECLARE {cursor} NO SCROLL CURSOR FOR {sql}")
    while rows := db.execute(f"FETCH {_ROWS_PER_FETCH} FROM {cursor}").fetchall():
        yield from rows
    db.execute(f"CLOSE {cursor}")


def load(db: Connection, table: str, columns: str, rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows, each of whose values has just the type of its column. They must not come from `db` itself."""
    if not isinstance(db, PostgresConnection):
        places = ", ".join("?" for _ in columns.split(","))
        db.executemany(f"INSERT INTO {table} ({columns}) VALUES ({places})", rows)
        return
    with explained(db.place), db.session.cursor().copy(f"COPY {table} ({columns}) FROM STDIN (FORMAT BINARY)") as copy:
        for row in rows:
            copy.write_row(row)
