"""Moves a store between its folder's SQLite files and PostgreSQL, with no model call.

Both directions take the same steps, under the locks of the database and of the folder:

1. The store is opened as by a worker, which finishes any journal and brings the folder and the index up to date.
2. The folder's mark says that a migration is under way. That keeps workers and SQLite's writers out.
3. One transaction in PostgreSQL copies everything, and records that it has done so.
4. The old copy is removed, so that it cannot outlive an erase, and then the mark is put right.

The next run finishes a migration that was killed after that commit, and takes back one that was killed before.
"""

import sqlite3
from typing import TypedDict

from memhelper.config import Config
from memhelper.database.postgres import place_of
from memhelper.errors import ConfigError, StoreError, WorkerRunningError
from memhelper.store.database_mark import Backend, read_mark
from memhelper.worker.migration import to_postgres, to_sqlite
from memhelper.worker.runtime.report import ProgressCallback, TickProgress


class Migration(TypedDict):
    """What a migration did."""

    to: Backend
    place: str  # the database or the folder that has the store now
    moved: dict[str, int] | None  # entries, sources, turns, requests and tokens; None if the store was there already
    problems: list[str]


def migrate(config: Config, to: Backend, on_progress: ProgressCallback | None = None) -> Migration:
    """Move the store between the config's folder and its database."""
    if not config.database:
        raise ConfigError("migrate needs 'database: postgresql://…' in the config, in either direction. Add that line.")
    progress = TickProgress(on_progress)
    try:
        _settle_earlier(config)
        if to == "sqlite":
            place = str(config.folder)
            moved = to_sqlite.move(config, progress)
        else:
            place = f"the database {place_of(config)}"
            moved = to_postgres.move(config, progress)
    except WorkerRunningError:
        raise WorkerRunningError(
            f"A worker is running on {config.folder} or on the database. Stop all workers, also those that wait."
        ) from None
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot migrate {config.folder}: {error}. Check its disk, and migrate again.") from None
    return Migration(to=to, place=place, moved=moved, problems=progress.report()["problems"])


def _settle_earlier(config: Config) -> None:
    mark = read_mark(config.folder)
    if mark and mark.moving_to == "postgresql":
        to_postgres.settle(config)
    elif mark and mark.moving_to == "sqlite":
        to_sqlite.settle(config)
