"""Keeps the folder of a waiting worker up to date, so that a takeover is quick and an erase reaches every host."""

import threading
from contextlib import suppress
from functools import partial

from memhelper.config import Config
from memhelper.database import pools, schema
from memhelper.errors import NoStoreError, WorkerRunningError
from memhelper.store.database_mark import join_store
from memhelper.store.folder_restore import FolderRestore
from memhelper.store.lock import FolderLock
from memhelper.worker.write.workspace import interrupt_if_set


class Standby:
    """One spell of waiting for the lock in PostgreSQL."""

    def __init__(self, config: Config, stop: threading.Event) -> None:
        self._config = config
        self._folder = config.folder
        self._restore = FolderRestore(partial(pools.reading, config), self._folder, partial(interrupt_if_set, stop))
        config.log.info(f"Another worker is active. This one waits, and keeps {self._folder} up to date.")

    def follow(self) -> None:
        """Make the active worker's changes, unless that worker has this very folder."""
        with suppress(WorkerRunningError, NoStoreError), FolderLock(self._folder).hold(patience=0):
            with pools.reading(self._config) as db:
                join_store(self._folder, schema.store_id(db))
            self._restore.follow()
