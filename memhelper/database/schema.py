"""Makes the tables that a store keeps in PostgreSQL for good. docs/formats.md describes them.

The index's tables are not among them: the worker makes those, and can make them anew.
"""

import os

from memhelper.database.postgres import SCHEMA, PostgresConnection
from memhelper.errors import NewerFormatError, StoreError

VERSION = 1

# The keys of advisory locks, which a whole database shares. The first number spells "memh".
WORKER_LOCK = (0x6D656D68, 1)
_CREATION_LOCK = (0x6D656D68, 2)

WAKE_CHANNEL = "memhelper_requests"  # the worker listens here for new requests and turns

_STORE = """
CREATE TABLE store (version INTEGER NOT NULL, id TEXT NOT NULL);
"""

# The worker's unfinished write, and its copy of the memory folder (store/folder_copy.py).
_FOLDER = """
CREATE TABLE journal (data BLOB NOT NULL);
CREATE TABLE folder_files (
    key BLOB PRIMARY KEY, path TEXT, data BLOB, revision BLOB, modified_ns INTEGER, mode_limit INTEGER,
    number INTEGER NOT NULL
);
CREATE INDEX folder_files_by_path ON folder_files (path);
CREATE INDEX folder_files_by_number ON folder_files (number);
CREATE TABLE folder_history (revision BLOB PRIMARY KEY);
"""

_TABLES = (
    _STORE,
    _FOLDER,
)


def has_schema(db: PostgresConnection) -> bool:
    """Tell whether the database holds a store. Raises NewerFormatError for one from a newer memhelper."""
    sql = "SELECT 1 FROM pg_catalog.pg_tables WHERE schemaname = ? AND tablename = 'store'"
    if db.execute(sql, (SCHEMA,)).fetchone() is None:
        return False
    (version,) = db.execute(f"SELECT version FROM {SCHEMA}.store").fetchone()
    check_version(db.place, version)
    return True


def check_version(place: str, version: int) -> None:
    if version > VERSION:
        raise NewerFormatError(
            f"The database {place} has format version {version}, from a newer memhelper than this one. Upgrade it."
        )


def create_if_missing(db: PostgresConnection) -> None:
    """Make an empty store, unless there is one. Several hosts may try at once."""
    if has_schema(db):
        return
    with db.transaction(f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL search_path = {SCHEMA}"):
        db.execute(f"SELECT pg_advisory_xact_lock{_CREATION_LOCK}")
        if has_schema(db):
            return
        if db.execute("SELECT current_setting('server_encoding')").fetchone() != ("UTF8",):
            raise StoreError(f"The database {db.place} cannot hold all text. Create one with ENCODING 'UTF8'.")
        # "IF NOT EXISTS" would need the right to create a schema, even where one was made for this role.
        if db.execute("SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = ?", (SCHEMA,)).fetchone() is None:
            db.execute(f"CREATE SCHEMA {SCHEMA}")
        db.run_script("".join(_TABLES))
        db.execute("INSERT INTO store (version, id) VALUES (?, ?)", (VERSION, os.urandom(8).hex()))
