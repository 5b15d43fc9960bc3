"""Keeps the ledger in SQLite or in PostgreSQL. `ledger.py` says what each method does.

`sqlite.py` and `postgres.py` have what differs between the two, and the other modules each hold the statements of one
job. The global scope is stored as an empty text.
"""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from memhelper.config import Config
from memhelper.errors import DatabaseAwayError, NewerFormatError, NoStoreError, StoreError
from memhelper.store.layout import LEDGER
from memhelper.worker.write.ledger import Ledger
from memhelper.worker.write.sql_ledger import sqlite
from memhelper.worker.write.sql_ledger.sqlite import SqliteLedger
from memhelper.worker.write.sql_ledger.tables import Guard

if TYPE_CHECKING:
    from memhelper.database.postgres import PostgresConnection


def open_ledger(
    config: Config, guard: Guard, report_problem: Callable[[str], None], connection: "PostgresConnection | None" = None
) -> Ledger:
    """Open the store's ledger, or make one. Every call runs inside `guard`, which keeps other threads out.

    `connection` is the one that holds the worker's lock, if the store is in PostgreSQL.
    """
    if connection is None:
        return sqlite.open_file(config.folder / LEDGER, guard, report_problem)
    from memhelper.worker.write.sql_ledger.postgres import PostgresLedger

    return PostgresLedger(connection, guard)


def scratch_ledger(copy_from: Config | Path | None = None) -> Ledger:
    """Open a ledger for one thread that is thrown away when closed. It is empty, or a copy of a store's or a folder's.

    Raises StoreError if that ledger cannot be read.
    """
    ledger = SqliteLedger(None, nullcontext)
    try:
        if isinstance(copy_from, Path):
            _load_folder(ledger, copy_from)
        elif copy_from and copy_from.database:
            _load_database(ledger, copy_from)
        elif copy_from:
            _load_folder(ledger, copy_from.folder)
    except BaseException:
        ledger.close()
        raise
    return ledger


def copy_or_empty_ledger(config: Config) -> tuple[Ledger, StoreError | None]:
    """Open a scratch copy of the store's ledger. If that is damaged, open an empty one, and give the error too."""
    try:
        return scratch_ledger(copy_from=config), None
    except (NewerFormatError, DatabaseAwayError):
        raise
    except StoreError as error:
        return scratch_ledger(), error


def check_ledger_version(config: Config) -> None:
    """Raise NewerFormatError for a ledger from a newer memhelper. The worker mends other faults by itself."""
    if not config.database:
        sqlite.check_version(config.folder / LEDGER)
        return
    from memhelper.database.pools import reading

    with suppress(NoStoreError), reading(config):  # which checks the version of all tables
        pass


def _load_folder(ledger: SqliteLedger, folder: Path) -> None:
    if (folder / LEDGER).exists():
        ledger.load(folder / LEDGER)


def _load_database(ledger: SqliteLedger, config: Config) -> None:
    from memhelper.database.pools import reading
    from memhelper.worker.write.sql_ledger.moving import copy_ledger

    with suppress(NoStoreError), reading(config) as db, ledger.transaction():
        copy_ledger(db, ledger.connection)
