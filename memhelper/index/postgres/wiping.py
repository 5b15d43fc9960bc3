"""Clears what PostgreSQL keeps of deleted rows, as far as a role without special rights can."""

from memhelper.database.postgres import PostgresConnection

_TABLES = "SELECT CAST(tablename AS text) FROM pg_catalog.pg_tables WHERE schemaname = current_schema()"
_COLUMNS = """
SELECT CAST(attname AS text), typcategory = 'N'
FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_type ON pg_type.oid = atttypid
WHERE attrelid = CAST(? AS regclass) AND attnum > 0 AND NOT attisdropped
AND typname IN ('int8', 'float8', 'text', 'bytea')
"""


def wipe_tables(db: PostgresConnection) -> None:
    """Replace the samples that the planner's statistics hold.

    Dead rows are left to autovacuum. A vacuum here would hold up every write, and still leave their bytes on disk.
    """
    tables = [table for (table,) in db.execute(_TABLES)]
    with db.transaction():
        for (table,) in db.run_script(" UNION ALL ".join(map(_if_empty_and_analysed, tables))).fetchall():
            _analyse_with_blank_row(db, table)
        db.run_script(f"ANALYZE {', '.join(tables)}")


def _if_empty_and_analysed(table: str) -> str:
    return f"""
        SELECT '{table}' WHERE NOT EXISTS (SELECT 1 FROM {table})
        AND EXISTS (SELECT 1 FROM pg_catalog.pg_stats WHERE schemaname = current_schema() AND tablename = '{table}')
    """


def _analyse_with_blank_row(db: PostgresConnection, table: str) -> None:
    """Replace an empty table's statistics, which ANALYZE by itself would leave as they are."""
    blanks = {name: "0" if is_number else "''" for name, is_number in db.execute(_COLUMNS, (table,))}
    insert = f"INSERT INTO {table} ({', '.join(blanks)}) VALUES ({', '.join(blanks.values())})"
    # Another host may add a row meanwhile, which must stay.
    own_row = "xmin = CAST(pg_current_xact_id() AS xid)"
    db.run_script(f"{insert}; ANALYZE {table}; DELETE FROM {table} WHERE {own_row}")
