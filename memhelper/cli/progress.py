"""Runs a command's long job and shows its progress: as a bar on a terminal, and elsewhere as a line now and then."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from memhelper.console import Console
from memhelper.model.operations import Sync
from memhelper.model.stage import Stage
from memhelper.text import printable

SECONDS_BETWEEN_LINES = 5.0  # and before the first, so that a short sync prints none

Job = Callable[[Callable[[Stage], None]], Mapping[str, Any]]  # it tells of each stage, and returns a report


def sync_with_progress(memory: Console, options: Sync) -> Mapping[str, Any]:
    """Do a tick and return its report."""
    return with_progress(partial(memory.sync, options))


def with_progress(job: Job) -> Mapping[str, Any]:
    if sys.stderr.isatty():
        return _with_bar(job)
    return _with_lines(job)


def _with_bar(job: Job) -> Mapping[str, Any]:
    from tqdm import tqdm  # slow to import

    lock = threading.Lock()  # the worker reports from several threads
    with tqdm(desc="Starting", bar_format="{desc}", leave=False) as bar:

        def show(stage: Stage) -> None:
            with lock:
                bar.bar_format = "{desc} |{bar}|" if stage.total else "{desc}"
                bar.total = stage.total
                bar.n = stage.done
                bar.set_description_str(printable(str(stage)))

        return job(show)


def _with_lines(job: Job) -> Mapping[str, Any]:
    latest = deque[Stage](maxlen=1)
    is_done = threading.Event()

    def print_changes() -> None:
        shown = None
        while not is_done.wait(SECONDS_BETWEEN_LINES):
            if latest and latest[0] != shown:
                shown = latest[0]
                print(printable(str(shown)), file=sys.stderr, flush=True)

    printer = threading.Thread(target=print_changes, daemon=True)
    printer.start()
    try:
        return job(latest.append)
    finally:
        is_done.set()
        printer.join()
