"""Moves a folder's SQLite state into PostgreSQL."""

import os
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from memhelper.config import Config
from memhelper.database import schema
from memhelper.database.postgres import PostgresConnection, connect
from memhelper.errors import StoreError
from memhelper.index.backend import copy_index_to_postgres
from memhelper.sources.added import moving
from memhelper.store import database_mark, inbox
from memhelper.store.database_mark import Mark
from memhelper.store.folder_copy import FolderCopy, files_below
from memhelper.store.inbox import FolderInbox
from memhelper.store.layout import LEDGER
from memhelper.worker.migration import steps
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.sql_ledger.moving import ledger_to_postgres

# A worker that has had nothing to do leaves only git's files. What applications have left so far is kept.
_IS_USED = """
SELECT EXISTS (SELECT 1 FROM sources) OR EXISTS (SELECT 1 FROM journal)
    OR EXISTS (SELECT 1 FROM folder_files WHERE data IS NOT NULL AND path !~ '(^|/)[.]git[a-z]+$')
"""


def move(config: Config, progress: TickProgress) -> steps.Counts | None:
    """Return what was moved, or None if the folder's store is in the database already."""
    folder = config.folder
    if database_mark.read_mark(folder) is None:
        with closing(connect(config)) as db:
            schema.renew_if_moved_away(db)
    with steps.locked(config) as (lock, db):
        store = schema.store_id(db)
        database_mark.require_same_store(folder, store)
        if database_mark.read_mark(folder) and not database_mark.own_state(folder):
            _finish(folder, db)
            return None
        _require_unused(folder, db)
        assert lock.folder_lock
        entries = steps.bring_up_to_date(replace(config, database=None), lock.folder_lock, progress)

        mark = Mark(store, moving_to="postgresql", migration=os.urandom(8).hex())
        database_mark.write_mark(folder, mark)
        with db.transaction():
            try:
                _copy(config, db, progress)
                db.execute("UPDATE store SET migration = ?", (mark.migration,))
            except BaseException:
                database_mark.remove_mark(folder)
                raise
        _finish(folder, db)
        db.execute("ANALYZE sources, pending, turns, added_turns, folder_files")
        return steps.count(db, entries)


def settle(config: Config) -> None:
    """Finish a migration that was interrupted, or else take it back."""
    with steps.locked(config) as (_, db):
        database_mark.require_same_store(config.folder, schema.store_id(db))
        mark = database_mark.read_mark(config.folder)
        if mark is None or mark.moving_to != "postgresql":  # another run has seen to it
            return
        if db.execute("SELECT migration FROM store").fetchone() == (mark.migration,):
            _finish(config.folder, db)
        else:
            database_mark.remove_mark(config.folder)


def _require_unused(folder: Path, db: PostgresConnection) -> None:
    if not db.execute(_IS_USED).fetchone()[0]:
        return
    advice = "Name an empty database."
    own = database_mark.own_state(folder)
    if own:
        advice = f"Name an empty database. If that store is the one to keep, move {', '.join(own)} out of {folder}."
    raise StoreError(f"The database {db.place} holds a store already, and it was not overwritten. {advice}")


def _copy(config: Config, db: PostgresConnection, progress: TickProgress) -> None:
    folder = config.folder
    moving.require_short_scopes(folder)
    progress.advance("Copying the ledger", done=0, total=4)
    ledger_to_postgres(folder / LEDGER, db, progress.problem)
    progress.advance("Copying the folder", done=1, total=4)
    FolderCopy(db, folder).record(path for path, _ in files_below(folder))
    progress.advance("Copying the index", done=2, total=4)
    copy_index_to_postgres(config, db)
    # These come last, as applications that use the database already have to wait from here on.
    progress.advance("Copying turns and requests", done=3, total=4)
    moving.turns_to_postgres(folder, db)
    _copy_requests(folder, db)
    rejected = [(Path(path).stem, data) for path, data in FolderInbox(folder).rejected_requests()]
    db.executemany("INSERT INTO rejected_requests (id, request) VALUES (?, ?) ON CONFLICT DO NOTHING", rejected)
    steps.copy_small_state(replace(config, database=None), config, db)


def _copy_requests(folder: Path, db: PostgresConnection) -> list[Path]:
    """Copy the waiting requests that the database does not know, and return the files of all."""
    files = [folder / inbox.request_path(request_id) for request_id in FolderInbox(folder).waiting()]
    with db.transaction():
        for file in files:
            db.execute(
                "INSERT INTO inbox (id, request) VALUES (?, ?) ON CONFLICT (id) DO NOTHING",
                (file.stem, file.read_bytes()),
            )
    return files


def _finish(folder: Path, db: PostgresConnection) -> None:
    for file in _copy_requests(folder, db):  # one may have been on its way when the folder was marked
        file.unlink()
    steps.remove_sqlite_state(folder)
    database_mark.write_mark(folder, Mark(schema.store_id(db)))
