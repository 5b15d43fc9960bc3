"""The graph's SQLite file. It can be deleted at any time, and only the worker writes it."""

import sqlite3
from pathlib import Path

from memhelper.config import Config
from memhelper.disk.sqlite import read_only_uri
from memhelper.store.layout import DATA

VERSION = 3  # raise it whenever the tables, the facts or the way they are linked change
_TABLES = f"""
BEGIN;
CREATE TABLE files (
    id INTEGER PRIMARY KEY, root TEXT NOT NULL, path TEXT NOT NULL, signature TEXT, text_hash TEXT,
    problem TEXT, linked INTEGER NOT NULL DEFAULT 0, facts BLOB NOT NULL, UNIQUE (root, path)
);
CREATE INDEX files_by_hash ON files (text_hash);
CREATE INDEX files_unlinked ON files (linked) WHERE NOT linked;
CREATE TABLE symbols (
    name TEXT, file INTEGER REFERENCES files ON DELETE CASCADE, PRIMARY KEY (file, name)
) WITHOUT ROWID;
CREATE INDEX symbols_by_name ON symbols (name);
CREATE TABLE edges (
    file INTEGER REFERENCES files ON DELETE CASCADE, target INTEGER, kind TEXT, PRIMARY KEY (file, target)
) WITHOUT ROWID;
CREATE INDEX edges_by_target ON edges (target);
CREATE TABLE calls (
    file INTEGER REFERENCES files ON DELETE CASCADE, caller TEXT, line INTEGER, target INTEGER, callee TEXT
);
CREATE INDEX calls_by_file ON calls (file);
CREATE INDEX calls_by_target ON calls (target);
CREATE TABLE former_files (root TEXT, path TEXT, PRIMARY KEY (root, path)) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
COMMIT;
"""


def database_file(config: Config) -> Path:
    return config.folder / DATA / "code.db"


def open_for_writing(file: Path | str) -> sqlite3.Connection:
    """Open or create the graph. Raises sqlite3.DatabaseError for a file that is damaged or of another version."""
    connection = sqlite3.connect(file, timeout=30)
    try:
        # Not WAL, where a reader has to create files. Without spilling, readers wait only for the commit itself.
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA cache_spill = OFF;")
        if not connection.execute("SELECT 1 FROM sqlite_schema").fetchone():
            connection.executescript(_TABLES)
        return _checked(connection)
    except sqlite3.Error:
        connection.close()
        raise


def open_for_reading(config: Config) -> sqlite3.Connection:
    """Open the graph read-only. Raises sqlite3.Error for a file that is absent, damaged or of another version."""
    if not config.has_folder:
        raise sqlite3.OperationalError("a host without a memory folder keeps no code graph")
    connection = sqlite3.connect(read_only_uri(database_file(config)), uri=True, timeout=2)
    try:
        return _checked(connection)
    except sqlite3.Error:
        connection.close()
        raise


def _checked(connection: sqlite3.Connection) -> sqlite3.Connection:
    if connection.execute("PRAGMA user_version").fetchone()[0] != VERSION:
        raise sqlite3.DatabaseError("the code graph is of another version")
    return connection
