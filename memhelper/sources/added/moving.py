"""Copies the added turns between their SQLite file and PostgreSQL, within the caller's transaction there.

The store's id and the turns' numbers stay, since entries name their sources by them.
"""

from contextlib import closing
from pathlib import Path

from memhelper.database.bulk import load, stream
from memhelper.database.connection import Connection
from memhelper.database.limits import why_too_long
from memhelper.errors import StoreError
from memhelper.sources.added.sql import COLUMNS
from memhelper.sources.added.sqlite import SqliteTurnStore
from memhelper.store.layout import TURNS
from memhelper.text import one_line


def require_short_scopes(folder: Path) -> None:
    """Raise StoreError if PostgreSQL could not take one of the folder's turns."""
    with closing(SqliteTurnStore(folder)) as store:
        for scope in store.scopes():
            problem = why_too_long(scope)
            if problem:
                raise StoreError(f"Turns were added to the scope '{one_line(scope, 60)}'. {problem} Erase it first.")


def turns_to_postgres(folder: Path, db: Connection) -> None:
    """Copy the folder's turns. Any that were added to the database before, and that no worker has read, follow them."""
    if not (folder / TURNS).exists():
        return
    (last_early,) = db.execute("SELECT last_number FROM added_store FOR UPDATE").fetchone()
    early = sorted(db.execute(f"DELETE FROM added_turns RETURNING {COLUMNS}"))
    with closing(SqliteTurnStore(folder)) as store, store.transaction() as file:  # which waits for any adder
        (store_id,) = file.execute("SELECT id FROM store").fetchone()
        (last,) = file.execute("SELECT seq FROM sqlite_sequence").fetchone() or (0,)
        load(db, "added_turns", COLUMNS, stream(file, f"SELECT {COLUMNS} FROM turns"))
    if early:
        shift = max(0, last + 1 - early[0][0])
        _add_shifted(db, early, shift)
        last = last_early + shift
    db.execute("UPDATE added_store SET id = ?, last_number = ?", (store_id, last))


def turns_to_sqlite(db: Connection, folder: Path) -> None:
    """Make the folder's file of turns, which must not exist yet."""
    store_id, last = db.execute("SELECT id, last_number FROM added_store").fetchone()
    if not last:
        return
    with closing(SqliteTurnStore(folder)) as store, store.transaction() as file:
        file.execute("UPDATE store SET id = ?", (store_id,))
        file.execute("INSERT INTO sqlite_sequence (name, seq) VALUES ('turns', ?)", (last,))
        load(file, "turns", COLUMNS, stream(db, f"SELECT {COLUMNS} FROM added_turns ORDER BY number"))


def _add_shifted(db: Connection, turns: list[tuple[object, ...]], shift: int) -> None:
    """Insert turns under higher numbers. One whose message id is there already is a repeat."""
    values = "?1 + ?11, ?2, ?3, ?4, ?5 + ?11, ?6, ?7, ?8, ?9, ?10"
    sql = f"INSERT INTO added_turns ({COLUMNS}) VALUES ({values}) ON CONFLICT DO NOTHING"
    db.executemany(sql, [(*turn, shift) for turn in turns])
