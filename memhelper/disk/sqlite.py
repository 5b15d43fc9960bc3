"""Handles SQLite databases as files: opens them for reading only, and tells when they are damaged or replaced."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec


def read_only_uri(file: str | os.PathLike[str], *, immutable: bool = False) -> str:
    """Return the URI that opens an absolute path for reading only.

    An `immutable` database is read with no lock and without its write-ahead log, and no file is made beside it.
    """
    # `Path.as_uri` would take the server of a network share for a host, which SQLite refuses.
    path = os.fspath(file).replace("%", "%25").replace("?", "%3f").replace("#", "%23").replace(os.sep, "/")
    if not path.startswith("/"):
        path = f"/{path}"
    if immutable:
        return f"file://{path}?mode=ro&immutable=1"
    return f"file://{path}?mode=ro"


def inode_of(file: Path) -> int | None:
    """Return the number that changes when a file is replaced, or None if the file is not there."""
    try:
        return os.stat(file).st_ino
    except OSError:
        return None


def is_damage(error: Exception) -> bool:
    """Tell whether an error means that a database, or a value stored in it, is damaged."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return True
    if isinstance(error, sqlite3.Error):
        return "no such table" in str(error)
    return type(error) is msgspec.DecodeError


def is_corrupt(file: Path) -> bool:
    """Read every page of a database, and tell whether it is damaged. A missing one is not."""
    if not file.exists():
        return False
    try:
        with closing(sqlite3.connect(file, timeout=10)) as db:
            return db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]
    except sqlite3.DatabaseError as error:
        if is_damage(error) or error.sqlite_errorcode == sqlite3.SQLITE_ERROR:
            return True
        raise
    except UnicodeDecodeError:
        return True


def wipe(db: sqlite3.Connection) -> bool:
    """Leave no deleted row in a database's unused space or in its log. Returns False if a reader prevents that."""
    db.execute("VACUUM")
    is_busy = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    return not is_busy


def remove_orphaned_log(file: Path) -> None:
    """Remove the write-ahead log of a database that is gone, as it would be replayed into a new one."""
    if not file.exists():
        for suffix in ("-wal", "-shm"):
            Path(f"{file}{suffix}").unlink(missing_ok=True)
