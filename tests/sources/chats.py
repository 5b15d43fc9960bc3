"""Writes conversations as the coding agents store them."""

import json
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from itertools import count

_TABLES = """
PRAGMA journal_mode = WAL;
CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, time_updated INTEGER);
CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, data TEXT);
CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, time_updated INTEGER, data TEXT);
"""


def claude_says(file, folder, text, role="user", ago=0):
    message = {"role": role, "content": text}
    _append(file, {"type": role, "sessionId": file.stem, "cwd": str(folder), "message": message}, ago)


def codex_says(file, folder, text, remote=None):
    if not file.exists():
        _append(file, {"type": "session_meta", "payload": {"cwd": str(folder), "git": {"repository_url": remote}}})
    _append(file, {"type": "event_msg", "payload": {"type": "user_message", "message": text}})


def _append(file, line, ago=0):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as stream:
        print(json.dumps(line | {"timestamp": datetime.fromtimestamp(time.time() - ago, UTC).isoformat()}), file=stream)


class OpenCode:
    """The columns of its database that memhelper reads."""

    def __init__(self, file):
        self.file = file
        self._numbers = count(1000)
        with closing(sqlite3.connect(file)) as db:
            db.executescript(_TABLES)

    def session(self, session, folder, parent=None):
        self._insert("session", session, parent, str(folder), _milliseconds())

    def message(self, session, role, *parts, **fields):
        message = f"msg_{next(self._numbers)}"
        self._insert("message", message, session, _milliseconds(), json.dumps({"role": role} | fields))
        for part in parts:
            data = json.dumps({"type": "text"} | part)
            self._insert("part", f"prt_{next(self._numbers)}", message, session, _milliseconds(), data)

    def _insert(self, table, *values):
        with closing(sqlite3.connect(self.file)) as db, db:
            db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)


def _milliseconds():
    return int(time.time() * 1000)
