"""Holds the connections that are open for one config, so that no two stores in a process share any."""

import os
from typing import Any


class Pools:
    """`database/pools.py` fills it. It is no setting, so it makes no two configs differ."""

    def __init__(self) -> None:
        self.open: dict[tuple[int, bool], Any] = {}  # by process, and by whether the pool is for writes

    def close(self) -> None:
        """Close this process's connections. A later call opens new ones."""
        for process, writes in list(self.open):
            if process == os.getpid():
                pool = self.open.pop((process, writes), None)
                if pool:
                    pool.close()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pools)

    def __hash__(self) -> int:
        return 0
