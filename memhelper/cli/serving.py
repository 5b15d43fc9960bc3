"""What `memhelper-mcp` and `memhelper serve` share: their options, and the worker that may run beside them."""

import argparse
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from memhelper.console import Console
from memhelper.errors import MemhelperError

_STOP_SECONDS = 5


def add_serving_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scope", help="the scope of calls that name none")
    parser.add_argument("--allow-propose", action="store_true", help="add the propose tool")
    parser.add_argument("--worker", action="store_true", help="also run the worker whenever its lock is free")


@contextmanager
def serving(memory: Console, with_worker: bool) -> Iterator[None]:
    """Surround a server's run. However that ends, its worker stops first, and the model's processes with it."""
    stop_worker = _start_workers(memory.stores()) if with_worker else lambda: None

    def terminate(*_: object) -> None:
        stop_worker()
        os._exit(0)  # a thread that reads standard input would never return

    for signal_number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signal_number, terminate)
    try:
        yield
    finally:
        stop_worker()


def _start_workers(stores: list[Console]) -> Callable[[], None]:
    """Run each store's worker in a thread whenever no other process does. Returns the way to stop them."""
    stopping = threading.Event()

    def work(store: Console) -> None:
        try:
            store.run_worker(stopping, wait_for_lock=True)
        except MemhelperError as error:
            store.config.log.warning(f"The worker cannot run. {error}")

    def stop() -> None:
        if not stopping.is_set():  # a signal may interrupt an earlier call while that holds the event's lock
            stopping.set()
        for thread in threads:
            thread.join(_STOP_SECONDS)

    threads = [threading.Thread(target=work, args=(store,), daemon=True) for store in stores]
    for thread in threads:
        thread.start()
    return stop
