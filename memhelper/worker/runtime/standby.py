"""Keeps the folder of a waiting worker up to date, so that a takeover is quick and an erase reaches every host."""

import threading
import time
from contextlib import suppress
from functools import partial

from memhelper.config import Config
from memhelper.database import pools, schema
from memhelper.errors import NoStoreError, WorkerRunningError
from memhelper.store.database_lock import DatabaseLock
from memhelper.store.database_mark import join_store
from memhelper.store.folder_restore import FolderRestore
from memhelper.store.lock import GRACE_SECONDS, FolderLock
from memhelper.worker.write.workspace import interrupt_if_set


class Standby:
    """One spell of waiting for the lock in PostgreSQL."""

    def __init__(self, config: Config, stop: threading.Event) -> None:
        self._config = config
        self._folder = config.folder
        self._restore = FolderRestore(partial(pools.reading, config), self._folder, partial(interrupt_if_set, stop))
        self._free_since: float | None = None
        config.log.info(f"Another worker is active. This one waits, and keeps {self._folder} up to date.")

    def may_take_over(self) -> bool:
        """Tell whether the lock has stayed free for long enough. An outage begins that time anew.

        The active worker lets go of it when the database restarts or its config changes. People edit in that worker's
        folder, so it gets the first chance.
        """
        free_since = self._free_since or time.monotonic()
        self._free_since = None
        if DatabaseLock(self._config).is_taken():
            return False
        self._free_since = free_since
        return time.monotonic() - free_since >= GRACE_SECONDS

    def follow(self) -> None:
        """Make the active worker's changes, unless that worker has this very folder."""
        with suppress(WorkerRunningError, NoStoreError), FolderLock(self._folder).hold(patience=0):
            with pools.reading(self._config) as db:
                join_store(self._folder, schema.store_id(db))
            self._restore.follow()
