"""Holds the connections that are open for one config, so that no two stores in a process share any."""

import os
import weakref
from contextlib import suppress
from typing import Any


class Pools:
    """`database/pools.py` fills it. It is no setting, so it makes no two configs differ."""

    def __init__(self) -> None:
        self.open: dict[tuple[int, bool], Any] = {}  # by process, and by whether the pool is for writes
        weakref.finalize(self, _close_forgotten, self.open)  # which also runs at exit

    def close(self) -> None:
        """Close this process's connections. A later call opens new ones."""
        _close(self.open)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pools)

    def __hash__(self) -> int:
        return 0


def _close(pools: dict[tuple[int, bool], Any]) -> None:
    for process, writes in list(pools):
        if process == os.getpid():
            pool = pools.pop((process, writes), None)
            if pool:
                pool.close()


def _close_forgotten(pools: dict[tuple[int, bool], Any]) -> None:
    """Close what its owner did not. The collector may run in a pool's own thread, which cannot join itself."""
    with suppress(RuntimeError):
        _close(pools)
