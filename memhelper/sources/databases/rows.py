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
from memhelper.sources.databases.content import RowReader
from memhelper.sources.databases.deletion import is_deleted
from memhelper.sources.databases.layout import PLACE, Layout
from memhelper.sources.databases.tables import Table
from memhelper.sources.fields import text_of
from memhelper.sources.identity import digest
from memhelper.sources.model import LATER_SIGNATURE, Content, Source, SourceError
from memhelper.sources.parts import PartMaker

REMEMBERED_IDS = 100_000
_UNSAFE_IN_KEY = re.compile(r"[%,\x00-\x1f\x7f]")
_PLAIN_KEY = re.compile(r"[\w .,:@+/-]+")  # safe between quotes in any dialect

Row = tuple[Any, ...]  # the table's selected columns, then the layout's binaries, details and place


class TableRows:
    """Selects a table's rows, and gives each an id, a signature and a scope."""

    def __init__(
        self, table: Table, layout: Layout, database: InputDatabase, maker: PartMaker, prefix: str, settings: str
    ) -> None:
        self._table = table
        self._layout = layout
        self._database = database
        self._maker = maker
        self._prefix = prefix
        has_chosen_columns = bool(database.content_columns) or "*" not in (database.query or "*")
        self._reader = RowReader(table, layout, maker, has_chosen_columns)
        self._settings = digest((settings, table.content, table.pair, table.times))[:8]
        self._layout_settings = ""
        if layout.summary() or layout.details:
            self._layout_settings = LATER_SIGNATURE + digest((layout.chat, layout.marks, database.time_epoch))[:4]
        self._columns = (*table.selected, *layout.binaries, *layout.details, PLACE)
        self._width = len(table.selected)
        self._binaries = slice(self._width, self._width + len(layout.binaries))
        self._details = slice(self._binaries.stop, self._binaries.stop + len(layout.details))
        self._marks = [[(column, self._columns.index(column)) for column in marks] for marks in layout.marks]
        self._secret_key = any(names.is_secret(column) and column.lower() != "key" for column in table.key)
        self.withheld = 0  # rows without a scope
        self.deleted = 0  # rows that are marked as deleted
        self.repeated = 0  # rows with the key of another
        # The first REMEMBERED_IDS of each kind.
        self.withheld_ids: set[str] = set()
        self.deleted_ids: set[str] = set()

    def sources(self, connection: Connection, conditions: list[str]) -> Iterator[Source]:
        for source_id, signature, row in self._identified(self._select(connection, conditions)):
            scope = ""
            if self._table.scope:
                scope = text_of(row[self._width - 1])
            if scope.strip():
                yield Source(source_id, signature, partial(self._read, source_id, row, scope))
            elif self._database.scope is not UNSET:
                yield Source(source_id, signature, partial(self._read, source_id, row, self._database.scope))
            elif not self._database.scope_column:
                yield Source(source_id, signature, partial(self._read, source_id, row, None))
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
                if len(found) + len(self.deleted_ids.intersection(ids)) == len(ids) or self._table.has_integer_key:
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

    def _select(self, connection: Connection, conditions: list[str]) -> Iterator[Sequence[Any]]:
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
        columns += [*self._layout.binaries.values(), *self._layout.details.values()]
        if self._layout.place:
            columns.append(self._layout.place)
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

    def _identified(self, rows: Iterator[Sequence[Any]]) -> Iterator[tuple[str, str, Row]]:
        """Yield each row's id, its signature and the row."""
        width = len(self._table.key)
        last_key = None
        repeats = 0
        recent: set[str] = set()
        for row in map(tuple, rows):
            content = self._digest(row)
            is_marked = bool(self._marks) and self._is_marked(row)
            if not width:
                if content in recent and not is_marked:
                    continue
                if len(recent) >= REMEMBERED_IDS:
                    recent.clear()
                key = content
            elif width == 1 and type(row[0]) is int:
                key = str(row[0])
            else:
                key = self._key_text(row[:width])
            if width and key == last_key:
                repeats += 1
                self.repeated += not is_marked
                key = f"{key}%{repeats + 1}"
            else:
                repeats = 0
                last_key = key
            if is_marked:
                self._note_deleted(self._prefix + key)
                continue
            if not width:
                recent.add(content)
            yield self._prefix + key, self._signature(content, row), row

    def _digest(self, row: Row) -> str:
        """Return the digest that the first release gave the row, unless it has text which that did not read."""
        if any(row[self._binaries]):
            return digest(row[: self._binaries.stop])
        return digest(row[: self._width])

    def _signature(self, content: str, row: Row) -> str:
        signature = self._settings + content + self._layout_settings
        if self._layout.details:
            signature += digest(row[self._details])[:8]
        return signature

    def _is_marked(self, row: Row) -> bool:
        """Whether the row, or its conversation, is marked as deleted."""
        return any(is_deleted((column, row[at]) for column, at in marks) for marks in self._marks)

    def _note_deleted(self, source_id: str) -> None:
        self.deleted += 1
        if self._table.key and self.deleted <= REMEMBERED_IDS:  # without a key, a live row may have the same id
            self.deleted_ids.add(source_id)

    def _key_text(self, values: Row) -> str:
        """Spell a key for an id. One that is a secret becomes a digest, as ids end up in entries and logs."""
        texts = [value.hex() if isinstance(value, bytes) else text_of(value) for value in values]
        key = ",".join(_UNSAFE_IN_KEY.sub(lambda found: f"%{ord(found[0]):02X}", text) for text in texts)
        if self._secret_key or len(key) > 200 or self._maker.clean(key) != key:
            return digest(key)
        return key

    def _read(self, source_id: str, row: Row, scope: str | None) -> Content:
        return self._reader.read(source_id, dict(zip(self._columns, row, strict=False)), scope)
