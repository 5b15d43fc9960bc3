"""Times ticks over a large SQLite table against a bare read of its rows, and reports the worker's peak memory.

No model is configured, so this measures reading and queueing alone.
"""

import argparse
import json
import resource
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from memhelper import Memhelper

FILL = """
CREATE TABLE messages (id INTEGER PRIMARY KEY, content TEXT, updated_at INTEGER);
CREATE INDEX by_time ON messages (updated_at);
CREATE TABLE sessions (id);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {rows})
INSERT INTO messages SELECT i, 'Message ' || i || ' of an ordinary length, about nothing much.', 1700000000 + i FROM n;
"""
OTHER_WRITE = "INSERT INTO sessions VALUES (1)"  # changes the file, but no message


def tick(root, expected_sources, bare_seconds, **settings):
    """Time one tick, with these settings for the database."""
    database = {"driver": "sqlite", "path": "chat.db", **settings}
    config = root / "config.yaml"
    config.write_text(json.dumps({"output": "memory", "input_dbs": [database]}))
    memory = Memhelper(config)
    start = time.perf_counter()
    report = memory.work()
    seconds = time.perf_counter() - start
    assert report["sources"] == expected_sources, report
    return {"seconds": round(seconds, 2), "vs_bare_read": round(seconds / bare_seconds, 2)}


def measure(root, rows):
    with closing(sqlite3.connect(root / "chat.db")) as db:
        db.executescript(FILL.format(rows=rows))
        start = time.perf_counter()
        sum(1 for _ in db.execute("SELECT * FROM messages"))
        bare = time.perf_counter() - start
        figures = {"bare_read_seconds": round(bare, 2)}
        figures["first_tick"] = tick(root, rows, bare, updated_column="updated_at")
        db.executescript(OTHER_WRITE)
        figures["idle_tick"] = tick(root, 0, bare, updated_column="updated_at")
        db.executescript("INSERT INTO messages VALUES (NULL, 'New.', 1900000000)")
        figures["one_new_row"] = tick(root, 1, bare, updated_column="updated_at")
        db.executescript(OTHER_WRITE)
        figures["full_pass"] = tick(root, 0, bare)
    figures["peak_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(Path(scratch), parser.parse_args().rows)))
