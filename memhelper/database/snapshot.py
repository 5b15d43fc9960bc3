"""Reads one state of PostgreSQL in few round trips, by sending together the statements that are expected.

An expected statement is run for many sets of values at once, as the inner side of a lateral join. Its rows are kept
for each set, so the code that later asks for one of them needs to know nothing of this.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import lru_cache
from typing import Any, NamedTuple

import psycopg

from memhelper.database.connection import Numbers, PerValue, Rows, Texts, Values
from memhelper.database.postgres import PostgresConnection, Request

Key = tuple[Any, ...]  # the values for one run of a statement, with one value in the place of a `PerValue`'s list

_PARAMETER = re.compile(r"\?(\d+)")


class Reach(NamedTuple):
    """A statement whose rows are the values for another. It spares the round trip of fetching them first."""

    sql: str
    values: Values


class Snapshot:
    """A `Connection` that only reads. Its transaction begins with the first round trip."""

    in_transaction = True

    def __init__(self, db: PostgresConnection, opening: Sequence[str], check: Callable[[Any], None]) -> None:
        """`opening` begins the transaction. `check` is given the row of its last statement, and may raise an error."""
        self._db = db
        self._requests = [Request(sql, (), lambda _: None) for sql in opening[:-1]]
        self._requests.append(Request(opening[-1], (), lambda rows: check(rows[0])))
        self._known: defaultdict[str, dict[Key, list[Any]]] = defaultdict(dict)
        self._expected: defaultdict[str, set[Key]] = defaultdict(set)
        self.before_trip: Callable[[], None] = lambda: None  # the last chance to expect something

    def expect(self, sql: str, keys: Iterable[Key]) -> None:
        """Run a statement for these values with the next round trip. Its parameters must be numbered."""
        known = self._known[sql]
        self._expected[sql].update([key for key in keys if key not in known])

    def expect_reached(self, sql: str, reach: Reach) -> None:
        """Do the same for the values that another statement finds."""
        self._requests.append(Request(_for_each(sql, reach.sql), reach.values, lambda rows: self._keep(sql, rows)))

    def known(self, sql: str) -> Mapping[Key, list[Any]]:
        """Return the rows that have come for a statement, by its values."""
        return self._known[sql]

    def send(self) -> None:
        """Run all that is expected, if anything is."""
        if not self._requests and not any(self._expected.values()):
            return
        self.before_trip()
        requests = self._requests + [self._for_keys(sql, keys) for sql, keys in self._expected.items() if keys]
        self._requests = []
        self._expected.clear()
        self._db.execute_together(requests)

    def execute(self, sql: str, values: Values = (), /) -> Rows:
        if isinstance(values, Mapping):
            return _Rows(self._run(sql, values))
        known = self._known[sql]
        if isinstance(sql, PerValue):
            listed, *others = values
            keys = [(value, *others) for value in listed.values]
            if not all(key in known for key in keys):
                self.expect(sql, keys)
                self.send()
            return _Rows([row for key in keys for row in known[key]])
        key = tuple(values)
        if key in self._expected.get(sql, ()):
            self.send()
        if key not in known:
            known[key] = self._run(sql, values)
        return _Rows(known[key])

    def executemany(self, sql: str, rows: Iterable[Any], /) -> None:
        raise TypeError("A snapshot only reads.")

    def transaction(self) -> AbstractContextManager[None]:
        return nullcontext()

    def close(self) -> None:
        """End the transaction. A rollback would make psycopg forget the statements that it has prepared."""
        with suppress(psycopg.Error):  # all that was read is valid, and the pool drops a broken connection
            self._db.session.commit()

    def _run(self, sql: str, values: Values) -> list[Any]:
        rows: list[Any] = []
        self._requests.append(Request(sql, values, rows.extend))
        self.send()
        return rows

    def _for_keys(self, sql: str, keys: set[Key]) -> Request:
        columns = [_listed(column) for column in zip(*keys, strict=True)]
        return Request(_for_each(sql, None), columns, lambda rows: self._keep(sql, rows))

    def _keep(self, sql: str, rows: list[Any]) -> None:
        width = _width(sql)
        found: dict[Key, list[Any]] = {}
        for row in rows:
            own = found.setdefault(row[:width], [])
            if row[width]:
                own.append(row[width + 1 :])
        self._known[sql].update(found)


class _Rows:
    def __init__(self, rows: list[Any]) -> None:
        self._rows = iter(rows)

    def __iter__(self) -> Iterator[Any]:
        return self._rows

    def fetchone(self) -> Any:
        return next(self._rows, None)

    def fetchall(self) -> list[Any]:
        return list(self._rows)


@lru_cache(maxsize=200)
def _width(sql: str) -> int:
    """Count a statement's parameters."""
    return max(map(int, _PARAMETER.findall(sql)))


@lru_cache(maxsize=200)
def _for_each(sql: str, reach: str | None) -> str:
    """Make a statement that runs another for each row of `reach`, or else for each place in one list a parameter.

    Its rows have those values, then whether the statement found anything, and then the statement's own columns.
    A lateral join goes through each run's rows in their order. OFFSET keeps the planner from merging the runs.
    """
    places = range(1, _width(sql) + 1)
    columns = ", ".join(f"p{place}" for place in places)
    if reach is None:
        given = f"unnest({', '.join(f'?{place}' for place in places)})"
    else:
        given = f"(SELECT DISTINCT * FROM ({reach}) AS reached)"
    once = _PARAMETER.sub(r"given.p\1", sql.replace("json_each(?1)", "(SELECT ?1 AS value) AS json_each"))
    found = f"SELECT true, * FROM ({once}) AS once OFFSET 0"
    return f"SELECT given.*, found.* FROM {given} AS given ({columns}) LEFT JOIN LATERAL ({found}) AS found ON true"


def _listed(values: Sequence[Any]) -> Numbers | Texts:
    if isinstance(values[0], str):
        return Texts(values)
    return Numbers(values)
