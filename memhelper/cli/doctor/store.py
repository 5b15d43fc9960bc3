"""The memory folder, its index and the worker."""

import os
import time
from collections.abc import Iterator

from memhelper.cli.doctor.result import Result, failure, ok, warning
from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.index.files import changed_paths, read_in_batches
from memhelper.index.reader import Reader
from memhelper.model import dates
from memhelper.store import inbox
from memhelper.store.heartbeat import EVERY_SECONDS, read_heartbeat
from memhelper.store.layout import DATA, INDEX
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
    if (config.folder / INDEX).exists():
        yield from Reader(config, catches_up=False).read(lambda catalog: list(_state_of_index(catalog)))
    else:
        yield warning("There is none yet, so each reader builds its own.", _SYNC)


def _state_of_index(catalog: Catalog) -> Iterator[Result]:
    folder, db = catalog.config.folder, catalog.db
    is_stand_in = not db.execute("PRAGMA database_list").fetchone()[2]  # what a reader builds in memory
    if is_stand_in or db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        fix = f"Run 'memhelper sync'. If this stays, delete {folder / INDEX} first; nothing is lost."
        yield failure("It is damaged, unfinished or from another version.", fix)
        return
    suspects = changed_paths(folder, dict(db.execute("SELECT path, signature FROM signatures")))
    files = (file for batch in read_in_batches(folder, suspects) for file in batch)
    pairs = ((file.entry, catalog.at_path(file.path)) for file in files)
    if behind := sum((now and now.revision) != (known and known.revision) for now, known in pairs):
        yield warning(f"It is behind by {counted(behind, 'file')}.", _SYNC)
    else:
        yield ok(counted(sum(catalog.scope_sizes().values()), "entry", "entries"))
    if flawed := catalog.flawed():
        yield warning(f"{counted(len(flawed), 'file')} cannot be read in full.", "'memhelper lint' says where.")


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
