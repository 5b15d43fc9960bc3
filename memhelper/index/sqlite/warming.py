"""Brings a large index into the system's file cache, where otherwise each search would wait for some 50 disk reads."""

import os
import sqlite3
import threading
from contextlib import closing, suppress

from memhelper.disk.sqlite import read_only_uri

AFTER_READS = 2  # a reader that answers twice is likely to stay
_MIN_BYTES, _MAX_BYTES = 30_000_000, 1_000_000_000
_SEARCHED = {"cards": "card", "postings": "ids || impacts", "entries": "entry", "words_content": "c2"}


def warm_in_background(path: str) -> None:
    with suppress(OSError, RuntimeError):  # the file is gone, or no thread is to be had
        if _MIN_BYTES <= os.path.getsize(path) <= _MAX_BYTES:
            threading.Thread(target=_read_through, args=(path,), name="memhelper-warming", daemon=True).start()


def _read_through(path: str) -> None:
    # Opened as immutable, it takes no lock and holds up no writer. What it reads may be torn, and is thrown away.
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{read_only_uri(path)}&immutable=1", uri=True)) as db:
        for table, column in _SEARCHED.items():
            db.execute(f"SELECT max(length({column})) FROM {table}").fetchall()
