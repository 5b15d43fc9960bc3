"""Makes the index's tables in SQLite."""

import sqlite3

from memhelper.index.sql.schema import LINK_COLUMNS, QUOTE_COLUMNS, TABLE_NAMES, TABLES, VANISHED, VERSION

_SCRIPT = f"""
CREATE TABLE links ({LINK_COLUMNS}, PRIMARY KEY (id, type, name)) WITHOUT ROWID;
CREATE TABLE quotes ({QUOTE_COLUMNS}, PRIMARY KEY (source, quote)) WITHOUT ROWID;
{TABLES}
{VANISHED}
CREATE INDEX entries_by_slug ON entries (scope, slug, kind, status, trust);
CREATE INDEX links_by_target ON links (target, type);
CREATE INDEX quotes_unchecked ON quotes (source) WHERE state IS NULL;
CREATE INDEX quotes_stale ON quotes (source) WHERE state = 'stale';
CREATE INDEX archive_texts_by_fate ON archive_texts (scope, fate, source);

-- The full-text index of `documents`, and the totals that its bm25() works with (fts5.py).
CREATE INDEX documents_lengths ON documents (id, tokens, length_prior);
CREATE VIRTUAL TABLE words USING fts5(
    labels, body, targets, quotes, stop_words, content='', tokenize="ascii tokenchars ':.#+'"
);
CREATE TABLE word_totals AS SELECT 0 AS row_count, 0 AS tokens;
"""


def version_of(db: sqlite3.Connection) -> int:
    """Return the VERSION with which a database was made, or 0 for a new one."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    return int(version)


def create_tables(db: sqlite3.Connection) -> None:
    """Replace whatever tables there are by empty ones of this version. Only `vanished` keeps its rows."""
    # Virtual tables come first in this order. Dropping one drops the tables behind it.
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rootpage"
    for (name,) in db.execute(tables).fetchall():
        if name != "vanished":
            db.execute(f'DROP TABLE IF EXISTS "{name}"')
    # `executescript` would commit the caller's transaction.
    for statement in _SCRIPT.split(";\n"):
        db.execute(statement)
    db.execute(f"PRAGMA user_version = {VERSION}")


def shared_columns(db: sqlite3.Connection) -> dict[str, str]:
    """Return the tables that both back ends have, each with the names of its columns."""
    sql = "SELECT group_concat(name, ', ') FROM pragma_table_info(?)"
    return {table: db.execute(sql, (table,)).fetchone()[0] for table in (*TABLE_NAMES, "vanished")}
