"""Lets writes wait for the disk at the same time. A file system serves flushes that overlap with one commit."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_MAX_THREADS = 8
_ITEMS_PER_THREAD = 2  # fewer do not repay starting it


def overlapped(write: Callable[[T], R], items: Iterable[T]) -> dict[T, R]:
    """Write each item, in no order, and return the results.

    The first failure stops the rest, and is raised once no write is under way.
    """
    queue = deque(items)
    results: dict[T, R] = {}
    failures: list[BaseException] = []

    def drain() -> None:
        while not failures:
            try:
                item = queue.popleft()
            except IndexError:
                return
            try:
                results[item] = write(item)
            except BaseException as failure:
                failures.append(failure)

    # A ThreadPoolExecutor would refuse to work once the application's main thread has ended.
    threads = []
    try:
        for _ in range(min(_MAX_THREADS, len(queue) // _ITEMS_PER_THREAD) - 1):
            thread = threading.Thread(target=drain)
            thread.start()
            threads.append(thread)
        drain()
    finally:
        queue.clear()
        for thread in threads:
            thread.join()
    if failures:
        raise failures[0]
    return results
