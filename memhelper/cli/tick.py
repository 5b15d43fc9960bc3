"""A tick that a command asks for, with a progress bar on a terminal."""

import threading
from typing import cast

from msgspec.structs import replace
from tqdm import tqdm

from memhelper.cli.invocation import Invocation
from memhelper.config import Config
from memhelper.errors import MemhelperError, WorkerRunningError
from memhelper.model.operations import Sync
from memhelper.worker.runtime.loop import Worker
from memhelper.worker.runtime.report import TickReport


def tick(call: Invocation, wish: Sync) -> TickReport:
    """A tick in this process, or else by the worker that holds the lock."""
    try:
        return _with_progress(call.config, wish)
    except WorkerRunningError:
        receipt = call.submit("sync", retry=wish.retry, find_conflicts=wish.find_conflicts)
    if "report" not in receipt:
        raise MemhelperError(f"The worker did not tick. {receipt['reason']}")
    return cast(TickReport, receipt["report"])


def _with_progress(config: Config, wish: Sync) -> TickReport:
    config = replace(config, log=replace(config.log, fallback="nowhere"))  # the command prints the problems itself
    lock, stages = threading.Lock(), list[str]()
    with tqdm(desc="Starting", unit=" items", leave=False, disable=None) as bar:

        def progress(stage: str, done: int, total: int | None) -> None:
            with lock:
                if stages[-1:] != [stage]:
                    stages.append(stage)
                    bar.total = total
                    bar.reset()
                    bar.set_description(stage)
                bar.update(done - bar.n)

        return Worker(config).once(wish, progress, patience=0.3)
