"""The memory folder, its index and the worker."""

import os
import time
from collections.abc import Iterator
from contextlib import closing

from memhelper.cli.doctor.result import Result, failure, ok, warning
from memhelper.config import Config
from memhelper.index.backend import open_reader
from memhelper.model import dates
from memhelper.store import inbox
from memhelper.store.heartbeat import EVERY_SECONDS, read_heartbeat
from memhelper.store.layout import DATA
from memhelper.store.lock import is_worker_running
from memhelper.text import counted
from memhelper.worker.write.sqlite_ledger import check_ledger_version

_SILENT_SECONDS = 12 * EVERY_SECONDS
_SYNC = "Run 'memhelper sync'."


def check_folder(config: Config) -> Iterator[Result]:
    folder = config.folder
    if not folder.is_dir():
        yield failure(f"There is no folder {folder}.", "Mount it, correct 'output', or make it with 'memhelper sync'.")
    elif not os.access(folder, os.R_OK | os.X_OK):
        yield failure(f"{folder} cannot be read.", "Fix its permissions.")
    elif closed := [each for each in (folder, folder / DATA) if each.exists() and not os.access(each, os.W_OK)]:
        yield warning(f"{closed[0]} is read-only for you.", "To run the worker or change memory, fix its permissions.")
    else:
        yield ok(str(folder))
    check_ledger_version(folder)


def check_index(config: Config) -> Iterator[Result]:
    with closing(open_reader(config)) as reader:
        health = reader.health()
    if health.state == "missing":
        yield warning("There is none yet, so each reader builds its own.", _SYNC)
    elif health.state == "unusable":
        fix = f"Run 'memhelper sync'. If this stays, delete {health.location} first; nothing is lost."
        yield failure("It is damaged, unfinished or from another version.", fix)
    elif health.files_behind:
        yield warning(f"It is behind by {counted(health.files_behind, 'file')}.", _SYNC)
    else:
        yield ok(counted(health.entries, "entry", "entries"))
    if health.flawed_files:
        yield warning(f"{counted(health.flawed_files, 'file')} cannot be read in full.", "'memhelper lint' says where.")


def check_worker(config: Config) -> Iterator[Result]:
    running, beat = is_worker_running(config.folder), read_heartbeat(config.folder)
    moment = dates.seconds(beat.at)
    is_silent = moment is not None and abs(time.time() - moment) > _SILENT_SECONDS
    if running and is_silent:
        fix = "If it has just started, wait. Otherwise read its log and restart it."
        yield failure(f"It holds the lock, but its last heartbeat was at {beat.at} (pid {beat.pid}).", fix)
    elif running or (running is None and moment and not is_silent):
        yield ok(f"running (pid {beat.pid}); last heartbeat: {beat.at or 'none yet'}")
    else:
        waiting = counted(len(inbox.waiting(config.folder)), "request")
        fix = "Start a client that was set up, or see 'memhelper setup supervisord' and 'memhelper setup systemd'."
        yield warning(f"None is running; last tick: {beat.last_tick or 'never'}; {waiting} waiting.", fix)
    for problem in beat.problems[:10]:
        yield warning(f"At its last tick: {problem}", "Once that is put right, run 'memhelper sync'.")
    if beat.parked:
        yield warning("The model kept failing on some sources.", "'memhelper status' lists them.")
