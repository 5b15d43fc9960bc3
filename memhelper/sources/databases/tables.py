"""What to select from each table, view or query."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import types
from sqlalchemy.dialects.mysql.base import ischema_names

from memhelper.config import InputDatabase
from memhelper.sources.databases import names
from memhelper.sources.databases.connection import Connection
from memhelper.sources.databases.pairs import Pair, find_pair
from memhelper.sources.fields import text_of, time_fields
from memhelper.sources.model import SourceError
from memhelper.text import did_you_mean

_TEXT_TYPES = (types.String, types.JSON, types.NullType, types.ARRAY)
GUESSED_COLUMNS = ("speaker_column", "conversation_column", "deleted_column")  # settings that overrule a guess
_SQL_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/|\S""", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Table:
    """Says which columns of a table, view or query serve as key, content, time and scope."""

    name: str
    relation: str  # what follows FROM
    columns: tuple[str, ...]
    key: tuple[str, ...]  # empty: a row is known by its content
    content: tuple[str, ...]
    pair: Pair | None  # among the content
    times: tuple[str, ...]
    scope: str | None
    updated: str | None
    numbered: bool  # the key is one whole number that no two rows share
    has_integer_key: bool
    withheld: tuple[str, ...]  # among the content: part of a row's signature, but not of its text
    zoned: tuple[str, ...]  # MySQL's TIMESTAMP columns
    binaries: tuple[str, ...]
    integers: tuple[str, ...] | None  # None for a query, whose types are unknown
    indexed: str | None  # the first column of the table's own key
    configured: dict[str, tuple[str, ...]]  # by each of GUESSED_COLUMNS: its column, if this table has that

    @property
    def selected(self) -> tuple[str, ...]:
        """The columns that the first release selected, in its order. Stored signatures are digests of their values."""
        scope = (self.scope,) if self.scope else ()
        return (*self.key, *self.content, *self.times, *scope)

    def in_utc(self, column: str, sql: str) -> str:
        """SQL for a value of that column, whatever the session's time zone.

        The session keeps the server's zone, so that NOW() in the user's SQL means what it does to the application.
        """
        if column not in self.zoned:
            return sql
        seconds = f"UNIX_TIMESTAMP({sql})"  # unlike CONVERT_TZ, exact in the hour that repeats in autumn
        return f"IF({seconds} > 0, TIMESTAMP '1970-01-01 00:00:00' + INTERVAL {seconds} SECOND, {sql})"


class _Shape(NamedTuple):
    """What the database says about a table."""

    relation: str
    columns: list[str]
    texts: list[str]
    binaries: list[str]
    integers: list[str]
    key: list[str]
    numbered: bool  # the key is SQLite's row number


def subquery(sql: str) -> str:
    """The user's statement as a relation, which also keeps it from being anything but a query."""
    ends = [token.end() for token in _SQL_TOKEN.finditer(sql) if not token[0].startswith((";", "--", "/*"))]
    return f"({sql[: max(ends, default=0)]}\n) AS q"


def describe(connection: Connection, database: InputDatabase, name: str) -> Table:
    """Work out what to select. Raises SourceError when the config names a column that must be there and is not."""
    if database.query:
        relation = subquery(database.query)
        columns = connection.columns(relation)
        shape = _Shape(relation, columns, texts=columns, binaries=[], integers=[], key=[], numbered=False)
    else:
        shape = _reflect(connection, name)
    columns = shape.columns
    texts = shape.texts
    # With several tables, a setting applies to those that have the column.
    strict = bool(database.query) or database.include_tables == (name,)

    def pick(setting: str, wanted: Iterable[str | None]) -> tuple[str, ...]:
        known = {column.lower(): column for column in columns} | {column: column for column in columns}
        found = {typed: known.get(typed) or known.get(typed.lower()) for typed in wanted if typed}
        for typed, column in found.items():
            if strict and not column:
                raise SourceError(f"{setting} names '{typed}', which is no column. {did_you_mean(typed, columns)}")
        return tuple(filter(None, found.values()))

    key = pick("primary_key", database.primary_key)
    if not key or len(key) < len(database.primary_key):
        key = tuple(shape.key) or tuple(column for column in columns if column.lower() == "id")
    scope = pick("scope_column", [database.scope_column])
    updated = pick("updated_column", [database.updated_column])
    times = time_fields(tuple(columns))
    if not names.is_off(database.time_column):
        times = pick("time_column", [database.time_column]) or times
    used = scope + updated + times
    if database.query:
        used += key
    content = pick("content_columns", database.content_columns)
    withheld: tuple[str, ...] = ()
    if not database.content_columns:
        content = tuple(column for column in texts if column not in used and names.is_content(column))
        withheld = tuple(filter(names.is_withheld_column, content))
    # A column that content_columns leaves out may still name the value if it is the key, which ids show anyway.
    shown = texts
    if database.content_columns:
        shown = [*content, *key]
    pair = find_pair([column for column in texts if column in shown and column not in scope + times], key, content)
    if pair and pair.name not in content:
        content = (pair.name, *content)
    configured = {}
    for setting in GUESSED_COLUMNS:
        typed = getattr(database, setting)
        configured[setting] = () if names.is_off(typed) else pick(setting, [typed])
    numbered = shape.numbered and key == tuple(shape.key)
    return Table(
        name=name,
        relation=shape.relation,
        columns=tuple(columns),
        key=key,
        content=content,
        pair=pair,
        times=times,
        scope=next(iter(scope), None),
        updated=next(iter(updated), None),
        numbered=numbered,
        has_integer_key=numbered or (len(key) == 1 and key[0] in shape.integers),
        withheld=withheld,
        zoned=connection.zoned_columns(shape.relation, (*key, *content, *times, *scope, *updated)),
        binaries=tuple(shape.binaries),
        integers=None if database.query else tuple(shape.integers),
        indexed=next(iter(shape.key), None),
        configured=configured,
    )


def _holds_text(kind: object) -> bool:
    base = getattr(kind, "data_type", None)  # of a PostgreSQL domain
    if base:
        return _holds_text(base)
    return isinstance(kind, _TEXT_TYPES)


def _holds_bytes(kind: object) -> bool:
    return type(kind).__name__.upper().endswith(("BLOB", "BINARY", "BYTEA"))


class Parent(NamedTuple):
    """The table and the column to which a foreign key refers."""

    relation: str
    column: str


def parent_of(connection: Connection, name: str, column: str) -> Parent | None:
    """Follow the foreign key of a table's column, if it has one."""
    inspector = connection.inspector
    schema, table = _schema_and_table(connection, name)
    if connection.driver == "sqlite":  # SQLAlchemy warns of many a key that it cannot parse
        for _id, _seq, parent, own, referred, *_ in connection.rows(
            f"PRAGMA foreign_key_list({connection.quote(table)})"
        ):
            if own == column:
                return Parent(connection.quote(parent), referred or "id")
        return None
    for key in inspector.get_foreign_keys(table, schema):
        if key["constrained_columns"] == [column]:
            relation = _relation(connection, key["referred_schema"], key["referred_table"])
            return Parent(relation, key["referred_columns"][0])
    return None


def _schema_and_table(connection: Connection, name: str) -> tuple[str | None, str]:
    if "." in name and name not in connection.inspector.get_table_names():
        schema, table = name.split(".", 1)
        return schema, table
    return None, name


def _relation(connection: Connection, schema: str | None, table: str) -> str:
    return ".".join(map(connection.quote, filter(None, (schema, table))))


def _reflect(connection: Connection, name: str) -> _Shape:
    inspector = connection.inspector
    schema, table = _schema_and_table(connection, name)
    relation = _relation(connection, schema, table)
    if connection.driver == "mysql" and table in inspector.get_view_names(schema):
        kinds = _mysql_view_columns(connection, relation)
        key = []
    else:
        kinds = {column["name"]: column["type"] for column in inspector.get_columns(table, schema)}
        key = inspector.get_pk_constraint(table, schema)["constrained_columns"]
    integers = [column for column, kind in kinds.items() if isinstance(kind, types.Integer)]
    texts = [column for column, kind in kinds.items() if _holds_text(kind)]
    binaries = [column for column, kind in kinds.items() if _holds_bytes(kind)]
    numbered = False
    if connection.driver == "sqlite":
        # SQLite stores text in a column of any declared type, and SQLAlchemy takes STRING for a number.
        described = connection.rows(f"PRAGMA table_xinfo({connection.quote(table)})")
        declared = {column: kind.upper() for _position, column, kind, *_ in described}
        texts = [column for column in kinds if column in texts or declared.get(column) in ("STRING", "ANY")]
        if not key and "id" not in map(str.lower, kinds) and name in inspector.get_table_names():
            key = ["rowid"]
        numbered = len(key) == 1 and declared.get(key[0], "INTEGER") == "INTEGER"
    return _Shape(relation, list(kinds), texts, binaries, integers, key, numbered)


def _mysql_view_columns(connection: Connection, relation: str) -> dict[str, object]:
    """Return the types of a view's columns. SQLAlchemy's way needs the SHOW VIEW privilege besides SELECT."""
    kinds: dict[str, object] = {}
    for column, declared, *_ in connection.rows(f"SHOW COLUMNS FROM {relation}"):
        type_name = re.split(r"\W", text_of(declared))[0]
        kinds[column] = ischema_names.get(type_name, types.NullType)()
    return kinds
