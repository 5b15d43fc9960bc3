"""The connection through which each of the ledger's jobs reads and writes its tables."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from memhelper.database.connection import Connection, Values

Guard = Callable[[], AbstractContextManager[object]]


class Tables:
    """One connection to the tables. Every statement runs inside the guard, which keeps other threads out."""

    def __init__(self, db: Connection, guard: Guard) -> None:
        self._db = db
        self._guard = guard
        # What `look_ahead` has fetched. Whatever changes a row takes it out of these.
        self._values_ahead: dict[str, str | None] = {}
        self._sources_ahead: dict[str, dict[str, Any]] = {}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._guard(), self._db.transaction():
            yield

    def _run(self, sql: str, values: Values = ()) -> None:
        """Run a statement that gives no rows."""
        with self._guard():
            self._db.execute(sql, values)

    def _rows(self, sql: str, values: Values = ()) -> list[Any]:
        with self._guard():
            return self._db.execute(sql, values).fetchall()

    def _column(self, sql: str, values: Values = ()) -> list[Any]:
        return [value for (value,) in self._rows(sql, values)]

    def _value(self, sql: str, values: Values = ()) -> Any:
        """Run a query for one value, and return None if it finds no row."""
        rows = self._rows(sql, values)
        return rows[0][0] if rows else None
