"""Checks the database, the memory folder, its index and the worker."""

import json
import os
import time
from collections.abc import Iterator

from memhelper.cli.doctor.result import Result, failure, ok, warning
from memhelper.config import Config
from memhelper.console import Console
from memhelper.model import dates
from memhelper.store import inbox
from memhelper.store.heartbeat import EVERY_SECONDS, read_heartbeat
from memhelper.store.layout import DATA
from memhelper.store.lock import open_worker_lock
from memhelper.text import counted

_SILENT_SECONDS = 12 * EVERY_SECONDS
_SYNC = "Run 'memhelper sync'."
_START_WORKER = "Start a worker, on a host whose config has 'output' too."


def check_database(config: Config) -> Iterator[Result]:
    if config.database is None:
        return
    from memhelper.database.server import describe_server  # psycopg is slow to import

    server = describe_server(config)
    described = f"{server.place}, PostgreSQL {server.version}"
    if server.is_pooled:
        described += ", through a pooler"
    if server.is_standby:
        described += "; reads go to a standby"
    if not config.has_folder:
        described += "; this host has no memory folder, so it reads and leaves requests"
    yield ok(described)
    if not server.has_store:
        yield warning("It holds no store yet.", "Start a worker on it, or run 'memhelper migrate'.")
    if server.is_pooled and config.has_folder:
        yield warning("A worker cannot keep its lock through a pooler.", "Give a worker the URL of PostgreSQL itself.")


def check_folder(memory: Console) -> Iterator[Result]:
    folder = memory.config.folder
    read_only = [each for each in (folder, folder / DATA) if os.path.exists(each) and not os.access(each, os.W_OK)]
    if not folder.is_dir():
        yield failure(f"There is no folder {folder}.", "Mount it, correct 'output', or make it with 'memhelper sync'.")
    elif not os.access(folder, os.R_OK | os.X_OK):
        yield failure(f"{folder} cannot be read.", "Fix its permissions.")
    elif read_only:
        fix = "To run the worker or change memory, fix its permissions."
        yield warning(f"{read_only[0]} is read-only for you.", fix)
    else:
        yield ok(str(folder))
    memory.check_ledger()


def check_index(memory: Console) -> Iterator[Result]:
    health = memory.index_health()
    if health.state == "missing" and not memory.config.has_folder:
        yield failure("There is none yet, so every read on this host fails.", _START_WORKER)
        return
    if health.state == "missing":
        yield warning("There is none yet, so each reader builds its own.", _SYNC)
        return
    if health.state == "unusable":
        fix = f"Run 'memhelper sync'. If this stays, delete {health.location} first; nothing is lost."
        yield failure("It is damaged, unfinished or from another version.", fix)
        return
    if health.files_behind:
        yield warning(f"It is behind by {counted(health.files_behind, 'file')}.", _SYNC)
    else:
        yield ok(counted(health.entries, "entry", "entries"))
    if health.flawed_files:
        yield warning(f"{counted(health.flawed_files, 'file')} cannot be read in full.", "'memhelper lint' says where.")


def check_guard(memory: Console) -> Iterator[Result]:
    for each in memory.status()["rules_off"]:
        message = f"It is off for {each['slug']}, which is suspect ({each['reason']})."
        yield warning(message, f"Update the entry or, if it still holds, run: {each['fix']}")


def check_worker(config: Config) -> Iterator[Result]:
    running = open_worker_lock(config).is_taken()  # None where the lock cannot be tested
    beat = read_heartbeat(config)
    beat_time = dates.seconds(beat.at)
    is_silent = beat_time is not None and abs(time.time() - beat_time) > _SILENT_SECONDS
    seems_alive = running is None and beat_time is not None and not is_silent
    process = f"pid {beat.pid}"
    if config.database and beat.host:
        process += f" on {beat.host}"
    if running and is_silent:
        fix = "If it has just started, wait. Otherwise read its log and restart it."
        yield failure(f"It holds the lock, but its last heartbeat was at {beat.at} ({process}).", fix)
    elif running or seems_alive:
        yield ok(f"running ({process}); last heartbeat: {beat.at or 'none yet'}")
    else:
        waiting = counted(len(inbox.open_inbox(config).waiting()), "request")
        fix = "Start a client that was set up, or see 'memhelper setup supervisord' and 'memhelper setup systemd'."
        if not config.has_folder:
            fix = _START_WORKER
        yield warning(f"None is running; last tick: {beat.last_tick or 'never'}; {waiting} waiting.", fix)
    if config.database and beat.settings and beat.settings.semantic != config.semantic:
        fix = f"Set 'semantic: {json.dumps(beat.settings.semantic)}' here too."
        yield warning("Its 'semantic' differs from this host's, so searches here do not go by its embeddings.", fix)
    withheld = [each.get("withheld") for each in beat.inputs]  # which is no fault, and the sources' check tells of it
    problems = [problem for problem in beat.problems if [problem] not in withheld]
    for problem in problems[:10]:
        yield warning(f"At its last tick: {problem}", "Once that is put right, run 'memhelper sync'.")
    if beat.parked:
        yield warning("The model kept failing on some sources.", "'memhelper status' lists them.")
