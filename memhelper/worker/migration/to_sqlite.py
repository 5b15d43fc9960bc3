"""Moves a store out of PostgreSQL into a folder, which may be empty."""

from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from memhelper.config import Config
from memhelper.database import schema
from memhelper.database.postgres import PostgresConnection, connect
from memhelper.errors import MovedAwayError, NoStoreError, StoreError
from memhelper.index.backend import copy_index_to_sqlite
from memhelper.sources.added import moving
from memhelper.store import database_mark, inbox
from memhelper.store.atomic import flush_file, flush_folder, replace_file
from memhelper.store.database_mark import Mark
from memhelper.store.inbox import FolderInbox
from memhelper.store.layout import DATA, INBOX, LEDGER
from memhelper.store.lock import FolderLock
from memhelper.store.modes import request_limit
from memhelper.worker.migration import steps
from memhelper.worker.runtime.loop import PATIENCE_SECONDS
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.sql_ledger.moving import ledger_to_sqlite


def move(config: Config, progress: TickProgress) -> steps.Counts | None:
    """Return what was moved, or None if the folder has the store already."""
    folder = config.folder
    if _is_moved_already(config):
        return None
    with steps.locked(config) as (lock, db):
        store = schema.store_id(db)
        _require_no_store(folder)
        database_mark.join_store(folder, store)
        entries = steps.bring_up_to_date(config, lock, progress)

        database_mark.write_mark(folder, Mark(store, moving_to="sqlite"))
        with db.transaction():
            try:
                _copy(config, db, progress)
                counts = steps.count(db, entries)
                schema.mark_moved_away(db)
            except BaseException:
                _take_back(folder, store)
                raise
        _finish(folder, db)
        return counts


def settle(config: Config) -> None:
    """Finish a migration that was interrupted, or else take it back."""
    folder = config.folder
    with FolderLock(folder).hold(PATIENCE_SECONDS), closing(connect(config)) as db:
        mark = database_mark.read_mark(folder)
        if mark is None or mark.moving_to != "sqlite":  # another run has seen to it
            return
        try:
            has_store = schema.has_schema(db)  # which waits for a commit that is still under way
        except MovedAwayError:
            database_mark.require_same_store(folder, schema.store_id(db))
            _finish(folder, db)
            return
        database_mark.require_same_store(folder, schema.store_id(db) if has_store else "")
        _take_back(folder, mark.store)


def _is_moved_already(config: Config) -> bool:
    """Raises StoreError if there is neither anything to move nor a store in the folder."""
    is_in_folder = (config.folder / LEDGER).exists() and database_mark.read_mark(config.folder) is None
    with closing(connect(config)) as db:
        try:
            if schema.has_schema(db):
                return False
        except MovedAwayError:
            if not is_in_folder:
                raise
    if is_in_folder:
        return True
    raise NoStoreError(f"The database {db.place} holds no store. Correct 'database'.")


def _require_no_store(folder: Path) -> None:
    own = database_mark.own_state(folder)
    if own:
        raise StoreError(
            f"{folder} holds a store in SQLite already ({', '.join(own)}), and it was not overwritten. "
            "Name an empty folder as 'output'."
        )


def _copy(config: Config, db: PostgresConnection, progress: TickProgress) -> None:
    folder = config.folder
    progress.advance("Copying the ledger", done=0, total=3)
    ledger_to_sqlite(db, folder / LEDGER)
    progress.advance("Copying the index", done=1, total=3)
    copy_index_to_sqlite(config, db)
    # Each transaction of another host begins by reading this table. So what they have added so far is all there is.
    db.execute("LOCK TABLE store")
    progress.advance("Copying turns and requests", done=2, total=3)
    moving.turns_to_sqlite(db, folder)
    limit = request_limit(folder)
    for request_id, data in db.execute("SELECT id, request FROM inbox WHERE request IS NOT NULL"):
        replace_file(folder / inbox.request_path(request_id), data, limit)
    for path, data in inbox.open_inbox(config, db).rejected_requests():
        replace_file(folder / path, data, limit)
    steps.copy_small_state(config, replace(config, database=None), db)

    for path in database_mark.own_state(folder):
        flush_file(folder / path)
    for inner in (INBOX, inbox.RECEIPTS, DATA):
        flush_folder(folder / inner)


def _take_back(folder: Path, store: str) -> None:
    for request_id in FolderInbox(folder).waiting():
        (folder / inbox.request_path(request_id)).unlink()
    steps.remove_sqlite_state(folder)
    database_mark.write_mark(folder, Mark(store))


def _finish(folder: Path, db: PostgresConnection) -> None:
    schema.drop_moved_tables(db)
    database_mark.remove_mark(folder)
