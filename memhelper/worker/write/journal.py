"""Stores the write that is under way, where the next worker will find it: in the folder, or in the shared database."""

from pathlib import Path
from typing import Protocol

from memhelper.database.connection import Connection
from memhelper.store.atomic import read_if_there, remove_leftovers, write_file
from memhelper.store.layout import DATA

JOURNAL = f"{DATA}/journal"


class JournalStore(Protocol):
    """Holds at most one encoded journal."""

    def load(self) -> bytes | None:
        """Return the journal, if a write is unfinished. The worker asks before each step, so this must be quick."""

    def save(self, data: bytes, mode_limit: int) -> None:
        """Store a journal durably, in place of any other. From then on its write counts as made."""

    def clear(self) -> None: ...


def open_journal(folder: Path, db: Connection | None) -> JournalStore:
    if db:
        return TableJournal(db)
    return FileJournal(folder)


class FileJournal:
    """The file `.data/journal`."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / JOURNAL
        remove_leftovers(self._file)

    def load(self) -> bytes | None:
        return read_if_there(self._file)

    def save(self, data: bytes, mode_limit: int) -> None:
        write_file(self._file, data, mode_limit)

    def clear(self) -> None:
        self._file.unlink(missing_ok=True)


class TableJournal:
    """The one row of the table `journal`, which only the holder of the lock changes."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._is_known_empty = False

    def load(self) -> bytes | None:
        if self._is_known_empty:
            return None
        row = self._db.execute("SELECT data FROM journal").fetchone()
        if row is None:
            self._is_known_empty = not self._db.in_transaction  # a rollback could bring it back
            return None
        return bytes(row[0])

    def save(self, data: bytes, mode_limit: int) -> None:
        self._is_known_empty = False
        self._db.execute("WITH cleared AS (DELETE FROM journal) INSERT INTO journal (data) VALUES (?)", (data,))

    def clear(self) -> None:
        self._db.execute("DELETE FROM journal")
