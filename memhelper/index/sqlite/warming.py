"""Brings a large index into the system's file cache, so that a search does not wait for dozens of disk reads."""

import os
import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path

from memhelper.disk.sqlite import read_only_uri

_MIN_BYTES = 30_000_000  # a smaller index is soon cached by its searches
_MAX_BYTES = 1_000_000_000  # a larger one might push other programs' files out of the cache
_SEARCHED_COLUMNS = {
    "rank_features": "features",
    "postings": "ids || impacts",
    "entries": "entry",
    "documents": "body",
}


def warm_in_background(path: Path) -> None:
    """Start a thread that reads once through the tables that searches use, if the index is large."""
    with suppress(OSError, RuntimeError):  # the file is gone, or no thread is to be had
        if _MIN_BYTES <= os.path.getsize(path) <= _MAX_BYTES:
            threading.Thread(target=_read_through, args=(path,), name="memhelper-warming", daemon=True).start()


def _read_through(path: Path) -> None:
    # It reads through SQLite, because closing a plain file would drop the locks that this process holds on the index.
    # An immutable connection holds up no writer. What it reads may be torn, and is thrown away.
    uri = read_only_uri(path, immutable=True)
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as db:
        for table, column in _SEARCHED_COLUMNS.items():
            db.execute(f"SELECT max(length({column})) FROM {table}").fetchall()
