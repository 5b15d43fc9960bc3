"""Tells whether a memory folder's state is in its own `.data/` or in PostgreSQL, and keeps the config in line with it.

A worker that looked in the wrong place would find an empty or outdated ledger, and pay for every source again.
"""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from memhelper.config import Config
from memhelper.errors import MigrationNeededError, StoreError
from memhelper.store.atomic import flush_folder, read_if_there, write_file
from memhelper.store.layout import DATABASE_MARK, INBOX, INDEX, LEDGER, TOKENS, TURNS

Backend = Literal["postgresql", "sqlite"]


class Mark(Struct, frozen=True, omit_defaults=True):
    """The content of `.data/database`. A folder has it for as long as it belongs to a store in PostgreSQL."""

    store: str  # that store's id
    moving_to: Backend | None = None  # while a migration is unfinished
    migration: str = ""  # an id, which the database gets when that migration is committed


def read_mark(folder: Path) -> Mark | None:
    file = folder / DATABASE_MARK
    data = read_if_there(file)
    if data is None:
        return None
    try:
        return msgspec.json.decode(data, type=Mark)
    except (msgspec.DecodeError, ValueError):
        raise StoreError(f"{file} is damaged. Delete it, and keep 'database' in the config.") from None


def write_mark(folder: Path, mark: Mark) -> None:
    write_file(folder / DATABASE_MARK, msgspec.json.encode(mark))


def remove_mark(folder: Path) -> None:
    file = folder / DATABASE_MARK
    file.unlink(missing_ok=True)
    flush_folder(file.parent)


def own_state(folder: Path) -> list[str]:
    """Return the files in which the folder keeps what a store in PostgreSQL would have there, but for requests."""
    return [path for path in (LEDGER, TURNS, TOKENS, INDEX) if (folder / path).exists()]


def require_matching(config: Config) -> None:
    """Raise MigrationNeededError unless the config looks for the store where its folder has it."""
    if not config.database:
        require_unmarked(config.folder)
    elif config.has_folder:
        require_migrated(config.folder)


def require_unmarked(folder: Path) -> None:
    """Raise MigrationNeededError unless the folder may be written under a config that has no `database`."""
    if not (folder / DATABASE_MARK).exists():
        return
    raise MigrationNeededError(
        f"The store of {folder} is in PostgreSQL, and this config has no 'database'. Put that line in, and restart. "
        "To do without it, first run 'memhelper migrate --to sqlite' with the line in place."
    )


def require_migrated(folder: Path) -> None:
    """Raise MigrationNeededError unless the folder may be written under a config that has `database`."""
    mark = read_mark(folder)
    if mark and mark.moving_to:
        raise MigrationNeededError(
            f"A migration of {folder} is not finished. Run 'memhelper migrate --to {mark.moving_to}' again."
        )
    if own_state(folder) or any((folder / INBOX).glob("[!.]*.json")):
        raise MigrationNeededError(
            f"The config has 'database', but {folder} still keeps its store in SQLite. "
            "Run 'memhelper migrate' to move it there, or take 'database' out."
        )


def require_same_store(folder: Path, store: str) -> None:
    """Raise MigrationNeededError if the folder belongs to another store, whose entries would be mixed into this one."""
    mark = read_mark(folder)
    if mark and mark.store != store:
        raise MigrationNeededError(
            f"{folder} belongs to another store than the one in this database. Correct 'database', restore a backup "
            f"of it, or use an empty folder. To add the folder's entries to this store, delete {DATABASE_MARK} in it."
        )


def join_store(folder: Path, store: str) -> None:
    """Mark a worker's folder as this store's. The caller holds the folder's lock."""
    require_migrated(folder)
    require_same_store(folder, store)
    if read_mark(folder) is None:
        write_mark(folder, Mark(store))
