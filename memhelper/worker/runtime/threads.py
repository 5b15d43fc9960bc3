"""Runs work in threads that never keep the process from stopping, whatever a database or a model is doing."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from memhelper.worker.write.workspace import Interrupted

T = TypeVar("T")


def in_background(job: Callable[[], object]) -> threading.Thread:
    """Start a job in a thread of its own, which ends quietly when the workspace closes."""

    def run() -> None:
        with suppress(Interrupted):
            job()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


def for_each(items: Iterable[T], job: Callable[[T], object], threads: int) -> None:
    """Run the job on every item, a few at a time. The job reports its own failures."""
    queue = deque(items)

    def drain() -> None:
        while True:
            try:
                item = queue.popleft()
            except IndexError:
                return
            job(item)

    started = [in_background(drain) for _ in range(min(threads, len(queue)))]
    for thread in started:
        thread.join()
