"""The tables that a database has."""

from dataclasses import dataclass

from sqlalchemy.dialects.postgresql.base import PGInspector

from memhelper.config import InputDatabase
from memhelper.sources.databases import names
from memhelper.sources.databases.connection import Connection

_INTERNAL_ENDINGS = ("config", "content", "data", "docsize", "idx", "segdir", "segments", "stat")  # of full-text tables
_OTHER_SCHEMAS = """
    SELECT DISTINCT schemaname FROM pg_tables
    WHERE schemaname !~ '^pg_|^information_schema$' AND schemaname <> ALL (current_schemas(false)) ORDER BY 1"""
_DESCENDANTS = """
    WITH RECURSIVE line (child, ancestor) AS (
        SELECT inhrelid, inhparent FROM pg_inherits
        UNION SELECT child, inhparent FROM line JOIN pg_inherits ON inhrelid = ancestor
    ), named AS (
        SELECT c.oid, relispartition AS is_partition, name
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace,
            unnest(ARRAY[nspname || '.' || relname, CASE WHEN pg_table_is_visible(c.oid) THEN relname::text END]) name
        WHERE relkind IN ('r', 'p', 'f') AND name IS NOT NULL
    )
    SELECT c.name, c.oid, c.is_partition, array_agg(a.name)
    FROM line JOIN named c ON c.oid = child JOIN named a ON a.oid = ancestor GROUP BY 1, 2, 3"""


@dataclass(frozen=True, slots=True)
class Descendant:
    """A PostgreSQL table whose rows also show in others: a partition, or one that inherits."""

    oid: int
    is_partition: bool
    ancestors: list[str]


def table_names(connection: Connection, database: InputDatabase) -> list[str]:
    """The default schema's tables, and the views and other schemas' tables that `include_tables` may name."""
    if database.query:
        return [names.QUERY]
    inspector = connection.inspector
    found = list(inspector.get_table_names())  # a copy, since the inspector keeps its own
    if connection.driver == "sqlite":
        virtual = connection.rows("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE%'")
        internal = {f"{row[0]}_{ending}" for row in virtual for ending in _INTERNAL_ENDINGS}
        found = [name for name in found if name not in internal]
    if database.include_tables:
        found += _read_on_request(connection, None)
    schemas = {name.partition(".")[0] for name in database.include_tables if "." in name and name not in found}
    for schema in schemas and schemas.intersection(inspector.get_schema_names()):
        in_schema = inspector.get_table_names(schema) + _read_on_request(connection, schema)
        found += [f"{schema}.{name}" for name in in_schema]
    return sorted(found)


def _read_on_request(connection: Connection, schema: str | None) -> list[str]:
    """Views of either kind and foreign tables. They repeat other tables' rows, or ask another server."""
    inspector = connection.inspector
    found = list(inspector.get_view_names(schema))
    if isinstance(inspector, PGInspector):
        found += inspector.get_materialized_view_names(schema)
        found += inspector.get_foreign_table_names(schema)
    return found


def other_schemas(connection: Connection) -> list[str]:
    """Those with tables that discovery does not see."""
    if connection.driver == "postgres":
        return [row[0] for row in connection.rows(_OTHER_SCHEMAS)]
    return []


def descendants(connection: Connection, database: InputDatabase) -> dict[str, Descendant]:
    """Return the tables that inherit from another or partition it, by name, with and without the schema."""
    if connection.driver != "postgres" or database.query:
        return {}
    return {row[0]: Descendant(*row[1:]) for row in connection.rows(_DESCENDANTS)}
