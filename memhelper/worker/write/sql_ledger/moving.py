"""Copies the ledger between its SQLite file and PostgreSQL, within the caller's transaction there."""

from collections.abc import Callable
from contextlib import closing, nullcontext
from pathlib import Path

from memhelper.database.bulk import copy_table
from memhelper.database.connection import Connection
from memhelper.database.limits import MAX_SCOPE_BYTES, MAX_SOURCE_BYTES
from memhelper.text import counted
from memhelper.worker.write.ledger import reading_key
from memhelper.worker.write.sql_ledger.sqlite import SqliteLedger

# The columns of each table, with `pending` before `held`, which refers to it.
_COLUMNS = {
    "settings": "key, value",
    "sources": "id, input, signature, scope, parts",
    "checkpoints": "id, signature, position, appended_at",
    "pending": "id, source, key, scope, headings, text, time, has_own_time, attempts, due, error",
    "held": "part, actions",
    "turns": "number, source, key, scope, conversation, moment, position, speaker_length",
    "distilled": "scope, digest, had_facts",
    "distilled_turns": "scope, key, source",
    "compacted": "scope, fingerprint, path",
    "usage": "day, calls, tokens",
    "uncommitted": "rowid, path, revision, note, base",
}
_NUMBERED = {"pending": "id", "turns": "number", "uncommitted": "rowid"}
_HAS_LONG_SCOPE = f"length(CAST(scope AS BLOB)) > {MAX_SCOPE_BYTES}"


def copy_ledger(source: Connection, target: Connection) -> None:
    """Fill an empty ledger's tables from another's. Both connections must be in a transaction."""
    for table, columns in _COLUMNS.items():
        copy_table(source, target, table, columns)


def ledger_to_postgres(file: Path, db: Connection, report_problem: Callable[[str], None]) -> None:
    """Put the file's ledger in the place of the database's."""
    db.execute(f"TRUNCATE {', '.join(_COLUMNS)}")
    with closing(SqliteLedger(file, nullcontext)) as ledger:
        ledger.connection.execute("BEGIN")  # it is never committed, so the file keeps all its rows
        left_out = _drop_long_names(ledger.connection)
        copy_ledger(ledger.connection, db)
    for table, column in _NUMBERED.items():
        db.execute(f"SELECT setval(pg_get_serial_sequence('{table}', '{column}'), max({column})) FROM {table}")
    if left_out:
        report_problem(
            f"{counted(left_out, 'source')} with a scope of over {MAX_SCOPE_BYTES:,} bytes or an id of over "
            f"{MAX_SOURCE_BYTES:,} will not be read any more. The entries from there are kept."
        )


def ledger_to_sqlite(db: Connection, file: Path) -> None:
    """Make a ledger's file, which must not exist yet."""
    with closing(SqliteLedger(file, nullcontext)) as ledger, ledger.transaction():
        copy_ledger(db, ledger.connection)


def _drop_long_names(db: Connection) -> int:
    """Remove what is too long for a key of PostgreSQL, and return the number of such sources."""
    sql = f"DELETE FROM sources WHERE {_HAS_LONG_SCOPE} OR length(CAST(id AS BLOB)) > {MAX_SOURCE_BYTES} RETURNING id"
    sources = db.execute(sql).fetchall()
    db.executemany("DELETE FROM checkpoints WHERE id = ?", sources)
    db.executemany("DELETE FROM pending WHERE source = ?", sources)
    db.executemany("DELETE FROM turns WHERE source = ?", sources)
    db.executemany("DELETE FROM settings WHERE key = ?", [(reading_key(source),) for (source,) in sources])
    for table in ("distilled", "distilled_turns", "compacted"):
        db.execute(f"DELETE FROM {table} WHERE {_HAS_LONG_SCOPE}")
    return len(sources)
