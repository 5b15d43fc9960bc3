"""The `Storage` for PostgreSQL. The rows of a call travel as one array for each column.

A statement looks each of them up in a lateral subquery. That is always a search of an index, whereas a join's plan
would depend on statistics, which a table does not have while its first transaction fills it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from memhelper.database.postgres import PostgresConnection, explained
from memhelper.index.analysis.documents import Document
from memhelper.index.keys import bounded
from memhelper.index.sql.storage import Row
from memhelper.store import modes

_COPIED_FROM = 200  # rows; COPY is quicker for each row, and takes a second round trip
_ANALYSED_FROM = 2000  # rows


class PostgresStorage:
    """`index/sql/storage.py` says what each method means."""

    joining_function = "string_agg"

    def __init__(self, db: PostgresConnection) -> None:
        self.db = db
        self._added: Counter[str] = Counter()  # to each table, since it was last analysed
        self._sizes: dict[str, float] = {}  # as the planner knows them

    def select(self, sql: str, rows: Iterable[Row]) -> list[Any]:
        given = _Given(rows)
        if not given.arrays:
            return []
        query = f"SELECT found.* FROM {given.table}, LATERAL ({given.put_into(sql)} OFFSET 0) AS found"
        return self.db.execute(query, given.arrays).fetchall()

    def insert(self, table: str, columns: str, rows: Iterable[Row], on_conflict: str = "") -> None:
        rows = list(rows)
        if not rows:
            return
        if len(rows) >= _COPIED_FROM and not on_conflict:
            self._copy(table, columns, rows)
        else:
            given = _Given(rows)
            sql = f"INSERT INTO {table} ({columns}) SELECT {', '.join(given.values)} FROM {given.table}"
            if on_conflict:
                sql += f" ON CONFLICT {on_conflict}"
            self.db.execute(sql, given.arrays)
        self._analyse_if_grown(table, len(rows))

    def update(self, table: str, assignments: str, condition: str, rows: Iterable[Row]) -> None:
        given = _Given(rows)
        if given.arrays:
            found = _found(given, table, condition)
            sql = f"UPDATE {table} SET {assignments} FROM {found} WHERE {table}.ctid = found.place"
            self.db.execute(given.put_into(sql), given.arrays)

    def delete(self, table: str, condition: str, rows: Iterable[Row]) -> None:
        given = _Given(rows)
        if given.arrays:
            sql = f"DELETE FROM {table} WHERE ctid = ANY (ARRAY(SELECT place FROM {_found(given, table, condition)}))"
            self.db.execute(given.put_into(sql), given.arrays)

    def scope_key(self, scope: str | None) -> str:
        return bounded(scope or "")

    def last_id(self) -> int:
        (last_id,) = self.db.execute("SELECT value FROM meta WHERE key = 'last_id'").fetchone()
        return int(last_id)

    def save_last_id(self, last_id: int) -> None:
        self.db.execute("UPDATE meta SET value = ? WHERE key = 'last_id'", (str(last_id),))

    def add_words(self, documents: Sequence[tuple[int, Document]]) -> None:
        """The postings are the only full-text index."""

    def remove_words(self, documents: Sequence[tuple[int, Document]]) -> None:
        """The postings are the only full-text index."""

    def mode_limit(self) -> int:
        """Tell how open a file may be that holds this index, as after a migration to SQLite."""
        row = self.db.execute("SELECT value FROM meta WHERE key = 'mode_limit'").fetchone()
        return int(row[0]) if row else modes.EVERYONE

    def restrict_access(self, mode_limit: int) -> None:
        """Only note the limit. Who may read the database is up to its roles."""
        if mode_limit == modes.EVERYONE:
            return
        present = self.mode_limit()
        if present & ~mode_limit:
            row = ("mode_limit", str(present & mode_limit))
            self.insert("meta", "key, value", [row], "(key) DO UPDATE SET value = excluded.value")

    def _copy(self, table: str, columns: str, rows: list[Row]) -> None:
        with self.db.transaction(), explained(self.db.place), self.db.session.cursor() as cursor:
            cursor.execute(f"SELECT {columns} FROM {table} LIMIT 0", prepare=False)
            types = [column.type_code for column in cursor.description or ()]
            with cursor.copy(f"COPY {table} ({columns}) FROM STDIN (FORMAT binary)") as copy:
                copy.set_types(types)
                for row in rows:
                    copy.write_row(row)

    def _analyse_if_grown(self, table: str, added: int) -> None:
        """Renew a table's statistics, and with them all plans, when it may have grown fourfold.

        The server's own analysis sees no row before the commit, and may come a minute after it.
        """
        self._added[table] += added
        if self._added[table] < max(_ANALYSED_FROM, 3 * self._sizes.get(table, 0)):
            return
        sql = "SELECT reltuples FROM pg_catalog.pg_class WHERE oid = CAST(? AS regclass)"
        (self._sizes[table],) = self.db.execute(sql, (table,)).fetchone()
        if self._added[table] >= 3 * self._sizes[table]:
            self.db.run_script(f"ANALYZE (SKIP_LOCKED) {table}")
            self._added[table] = 0


class _Given:
    """The rows of one call as a table."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self.arrays: list[list[Any]] = []
        self.values: list[str] = []  # how SQL names each value of a row
        names = []
        for number, column in enumerate(zip(*rows, strict=True)):
            types = set(map(type, column))
            if types == {type(None)}:  # an array of these would have no type
                self.values.append("NULL")
                continue
            if types >= {int, float}:
                column = tuple(None if value is None else float(value) for value in column)
            self.arrays.append(list(column))
            names.append(f"given_{number}")
            self.values.append(names[-1])
        parameters = ", ".join(f"${number}" for number in range(1, len(names) + 1))
        self.table = f"unnest({parameters}) AS given ({', '.join(names)})"

    def put_into(self, sql: str) -> str:
        """Replace the parameters of a statement for one row by this table's columns."""
        places = count(1)
        return re.sub(r"\?(\d*)", lambda found: self.values[int(found[1] or next(places)) - 1], sql)


def _found(given: _Given, table: str, condition: str) -> str:
    """Join the given rows to the places of those that they find. The offset keeps the subquery from being merged."""
    return f"{given.table}, LATERAL (SELECT ctid AS place FROM {table} WHERE {condition} OFFSET 0) AS found"
