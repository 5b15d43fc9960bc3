"""The rows of one table as sources."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import UNSET

from memhelper.config import InputDatabase
from memhelper.sources.databases import names
from memhelper.sources.databases.connection import BATCH_ROWS, Connection
from memhelper.sources.databases.pairs import pair_text
from memhelper.sources.databases.tables import Table
from memhelper.sources.fields import first_time, lines_of, text_of
from memhelper.sources.identity import digest
from memhelper.sources.model import Content, Part, Source, SourceError
from memhelper.sources.parts import PartMaker

REMEMBERED_IDS = 100_000
_UNSAFE_IN_KEY = re.compile(r"[%,\x00-\x1f\x7f]")
_PLAIN_KEY = re.compile(r"[\w .,:@+/-]+")  # safe between quotes in any dialect

Row = Sequence[Any]  # the key, then content, times and scope


class TableRows:
    """Selects a table's rows, and gives each an id, a signature and a scope."""

    def __init__(self, table: Table, database: InputDatabase, maker: PartMaker, prefix: str, settings: str) -> None:
        self._table = table
        self._database = database
        self._maker = maker
        self._prefix = prefix
        self._settings = digest((settings, table.content, table.pair, table.times))[:8]
        self._content = slice(len(table.key), len(table.key) + len(table.content))
        self._times = slice(self._content.stop, self._content.stop + len(table.times))
        self._secret_key = any(names.is_secret(column) and column.lower() != "key" for column in table.key)
        self.withheld = 0  # rows without a scope
        self.repeated = 0  # rows with the key of another
        self.withheld_ids: set[str] = set()  # the first REMEMBERED_IDS of them

    def sources(self, connection: Connection, conditions: list[str]) -> Iterator[Source]:
        for source_id, signature, row in self._identified(self._select(connection, conditions)):
            scope = ""
            if self._table.scope:
                scope = text_of(row[-1])
            if scope.strip():
                yield Source(source_id, signature, partial(self._read, row, scope))
            elif self._database.scope is not UNSET:
                yield Source(source_id, signature, partial(self._read, row, self._database.scope))
            elif not self._database.scope_column:
                yield Source(source_id, signature, partial(self._read, row, None))
            else:
                self.withheld += 1
                if self.withheld <= REMEMBERED_IDS:
                    self.withheld_ids.add(source_id)

    def find(self, connection: Connection, conditions: list[str], ids: Collection[str]) -> list[Source]:
        """Return those of these rows that are still there. An index finds them where the id spells out the key."""
        found: list[Source] = []
        by_key = self._key_conditions(connection, ids)
        if by_key:
            with suppress(SourceError), connection.step():  # such as a digest that is compared with a UUID
                found = [row for row in self.sources(connection, conditions + by_key) if row.id in ids]
                if len(found) == len(ids) or self._table.has_integer_key:
                    return found
        # An id may be a digest, or spell a key otherwise than SQL does. Only the whole table proves such a row gone.
        with connection.step():
            return [row for row in self.sources(connection, conditions) if row.id in ids]

    def _key_conditions(self, connection: Connection, ids: Collection[str]) -> list[str]:
        texts = [source_id.removeprefix(self._prefix) for source_id in ids]
        keys = [text.split(",") for text in texts]
        if self._secret_key or not all(map(_PLAIN_KEY.fullmatch, texts)):
            return []
        if any(len(key) != len(self._table.key) for key in keys):
            return []
        conditions = []
        for position, column in enumerate(self._table.key):
            values = ", ".join(f"'{key[position]}'" for key in keys)
            conditions.append(f"{connection.quote(column)} IN ({values})")
        return conditions

    def _select(self, connection: Connection, conditions: list[str]) -> Iterator[Row]:
        table = self._table

        def selected(columns: tuple[str, ...]) -> list[str]:
            return [table.in_utc(column, connection.quote(column)) for column in columns]

        key = selected(table.key)
        content = selected(table.content)
        times = selected(table.times)
        if connection.driver == "mysql":  # as bytes, because PyMySQL gives up a whole result over one bad character
            content = [f"CAST(CONVERT({column} USING utf8mb4) AS BINARY)" for column in content]
        columns = key + content + times
        if table.scope:
            columns.append(connection.quote(table.scope))
        order = ", ".join(str(columns.index(column) + 1) for column in key or times[:1])

        def statement(*more: str) -> str:
            where = " AND ".join(f"({condition}\n)" for condition in (*conditions, *more)) or "1 = 1"
            sql = f"SELECT {', '.join(columns)} FROM {table.relation} WHERE {where}"
            if order:
                sql += f" ORDER BY {order}"
            return sql

        if not table.numbered:
            yield from connection.rows(statement())
            return
        # An open SQLite read can lock the application's writers out, so let go between pages.
        after: list[str] = []
        while page := list(connection.rows(f"{statement(*after)} LIMIT {BATCH_ROWS}")):
            yield from page
            after = [f"{key[0]} > {int(page[-1][0])}"]

    def _identified(self, rows: Iterator[Row]) -> Iterator[tuple[str, str, Row]]:
        """Yield each row's id, its signature and the row."""
        width = len(self._table.key)
        last_key = None
        repeats = 0
        recent: set[str] = set()
        for row in map(tuple, rows):
            content = digest(row)
            if not width:
                if content in recent:
                    continue
                if len(recent) >= REMEMBERED_IDS:
                    recent.clear()
                recent.add(content)
                key = content
            elif width == 1 and type(row[0]) is int:
                key = str(row[0])
            else:
                key = self._key_text(row[:width])
            if key == last_key:
                repeats += 1
                self.repeated += 1
                key = f"{key}%{repeats + 1}"
            else:
                repeats = 0
                last_key = key
            yield self._prefix + key, self._settings + content, row

    def _key_text(self, values: Row) -> str:
        """Spell a key for an id. One that is a secret becomes a digest, as ids end up in entries and logs."""
        texts = [value.hex() if isinstance(value, bytes) else text_of(value) for value in values]
        key = ",".join(_UNSAFE_IN_KEY.sub(lambda found: f"%{ord(found[0]):02X}", text) for text in texts)
        if self._secret_key or len(key) > 200 or self._maker.clean(key) != key:
            return digest(key)
        return key

    def _read(self, row: Row, scope: str | None) -> Content:
        values = dict(zip(self._table.content, row[self._content], strict=True))
        time = first_time(row[self._times])
        if not self._table.withheld:
            return Content(scope, self._parts(values, time))
        shown = {column: value for column, value in values.items() if column not in self._table.withheld}
        return Content(scope, self._parts(shown, time), unabridged=self._parts(values, time))

    def _parts(self, values: dict[str, object], time: str | None) -> tuple[Part, ...]:
        pair = self._table.pair
        if pair:
            text = pair_text(pair, values | {column: None for column in pair if column not in values})
        elif len(values) == 1:
            text = text_of(*values.values())
        else:
            text = lines_of(values.items())
        return tuple(self._maker.record(text, time=time))
