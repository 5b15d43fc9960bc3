"""Keeps what each conversation has been told, in the user's cache folder, as readers write nothing in memory."""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

from memhelper.integrations.hooks.event import HookEvent

_KEPT_SECONDS = 30 * 24 * 3600  # as long as Claude Code keeps a conversation
_TABLES = """
PRAGMA synchronous = OFF;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS told (conversation TEXT, item TEXT, at REAL, PRIMARY KEY (conversation, item)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS told_by_time ON told (at);
"""


def digest(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=10).hexdigest()


@contextmanager
def already_told(event: HookEvent) -> Iterator[set[str]]:
    """The conversation's digests; what is added to them is kept. Hooks that run side by side take turns here."""
    conversation = digest(event.session_id, event.agent_id)
    now = time.time()
    with closing(_open() if event.session_id else _connect(":memory:")) as db:
        db.execute("DELETE FROM told WHERE at < ?", (now - _KEPT_SECONDS,))
        if event.hook_event_name == "SessionStart" and event.source in ("clear", "compact"):
            db.execute("DELETE FROM told WHERE conversation = ?", (conversation,))
        told = {item for (item,) in db.execute("SELECT item FROM told WHERE conversation = ?", (conversation,))}
        yield told
        rows = [(conversation, item, now) for item in told]
        with suppress(sqlite3.Error), db:
            db.executemany("INSERT OR IGNORE INTO told (conversation, item, at) VALUES (?, ?, ?)", rows)


def _open() -> sqlite3.Connection:
    """Open the cache. Without a usable one the hook repeats itself, which is better than silence."""
    with suppress(OSError, RuntimeError, sqlite3.Error):
        file = _cache_folder() / "memhelper" / "conversations.db"
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            return _connect(str(file))
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise
            file.unlink()
            return _connect(str(file))
    return _connect(":memory:")


def _connect(location: str) -> sqlite3.Connection:
    db = sqlite3.connect(location, timeout=3, isolation_level=None)
    try:
        db.executescript(_TABLES)
    except sqlite3.Error:
        db.close()
        raise
    return db


def _cache_folder() -> Path:
    named = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    if named:
        return Path(named)
    if sys.platform == "darwin":
        return Path.home() / "Library/Caches"
    return Path.home() / ".cache"
