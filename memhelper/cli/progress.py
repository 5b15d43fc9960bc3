"""Runs a tick for a command, with a progress bar on a terminal."""

import threading
from collections.abc import Mapping
from typing import Any

from memhelper.console import Console
from memhelper.model.operations import Sync


def sync_with_progress(memory: Console, options: Sync) -> Mapping[str, Any]:
    """Do a tick and return its report."""
    from tqdm import tqdm  # slow to import

    lock = threading.Lock()  # the worker reports from several threads
    shown_stage = None
    with tqdm(desc="Starting", unit=" items", leave=False, disable=None) as bar:

        def show_progress(stage: str, done: int, total: int | None) -> None:
            nonlocal shown_stage
            with lock:
                if stage != shown_stage:
                    shown_stage = stage
                    bar.total = total
                    bar.reset()
                    bar.set_description(stage)
                bar.update(done - bar.n)

        return memory.sync(options, show_progress)
