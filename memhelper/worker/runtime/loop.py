"""Takes the worker's lock and opens the folder, and does so again whenever its files are replaced or damaged."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from memhelper.config import Config, load_config
from memhelper.disk.sqlite import inode_of
from memhelper.errors import ConfigError, NewerFormatError, NoFolderError, StoreError, WorkerRunningError
from memhelper.model.operations import Sync
from memhelper.store import database_mark, erased
from memhelper.store.layout import LEDGER
from memhelper.store.lock import WorkerLock, open_worker_lock
from memhelper.worker import tick
from memhelper.worker.runtime.report import ProgressCallback, TickProgress, TickReport
from memhelper.worker.runtime.session import Session
from memhelper.worker.write.workspace import Interrupted, Workspace, is_bug

if TYPE_CHECKING:
    from memhelper.worker.runtime.standby import Standby

PATIENCE_SECONDS = 2.0  # how long to wait for the lock
_RETRY_SECONDS = 0.5
_REOPENINGS = 3


class Worker:
    """Does the writing for one memory folder: a single tick, only the inbox, or ticks until `stop` is set."""

    def __init__(self, config: Config, stop: threading.Event | None = None) -> None:
        self._config = config
        self._stop = stop or threading.Event()
        self._config_modified = 0
        self._waits_for_lock = False
        self._last_failure: str | None = None
        self._standby: Standby | None = None
        # By these two the folder is known again.
        self._known_paths: list[Path] = []
        self._ledger_inode: int | None = None

    def once(
        self, options: Sync | None = None, progress: ProgressCallback | None = None, patience: float = PATIENCE_SECONDS
    ) -> TickReport:
        """Run one whole tick."""
        tick_progress = TickProgress(progress)
        for _ in range(_REOPENINGS):
            with (
                suppress(Interrupted),
                self._open(tick_progress, patience) as workspace,
                closing(Session(workspace, self._stop)) as session,
            ):
                return session.tick(options or Sync(), tick_progress)
            if self._stop.is_set():
                tick_progress.problem("Stopped before the tick was done.")
                return tick_progress.report()
        raise StoreError(f"The files in {self._config.folder} keep being replaced or damaged. Check its disk.")

    def serve_inbox(self) -> TickReport:
        """Apply the waiting requests, and leave sources and the model alone."""
        progress = TickProgress()
        for _ in range(_REOPENINGS):
            with suppress(Interrupted), self._open(progress, patience=0) as workspace:
                tick.serve_inbox(workspace, progress, self._stop)
                break
        return progress.report()

    def forever(self, wait_for_lock: bool = False) -> None:
        """Work until stopped. Raises WorkerRunningError if the lock is taken at the start and waiting is not wanted.

        With PostgreSQL, a second worker is there to take over, so it always waits.
        """
        self._waits_for_lock = wait_for_lock
        while not self._stop.is_set():
            self._reload_config()
            try:
                self._work_or_wait()
            except Interrupted:
                pass
            except (NewerFormatError, NoFolderError, WorkerRunningError):
                raise
            except Exception as error:
                if str(error) != self._last_failure:
                    self._log_failure(error)
                self._last_failure = str(error)
            self._stop.wait(_RETRY_SECONDS)

    def _work_or_wait(self) -> None:
        """Tick until interrupted, or else take one look at the worker that has the lock."""
        if self._standby and not self._standby.may_take_over():
            self._follow()
            return
        progress = TickProgress()
        may_wait = self._waits_for_lock or bool(self._config.database)
        try:
            with (
                self._open(progress, patience=0 if may_wait else PATIENCE_SECONDS) as workspace,
                closing(Session(workspace, self._stop, is_outdated=self._reload_config)) as session,
            ):
                self._waits_for_lock = True
                self._last_failure = None
                self._standby = None
                self._config.log.info(f"Working on {self._config.folder}.")
                session.run(progress)
        except WorkerRunningError:
            if not may_wait:
                raise
            if self._config.database:
                self._follow()

    def _follow(self) -> None:
        if self._standby is None:
            from memhelper.worker.runtime.standby import Standby  # psycopg is slow to import

            self._standby = Standby(self._config, self._stop)
        self._standby.follow()
        self._last_failure = None

    def _log_failure(self, error: Exception) -> None:
        if is_bug(error):
            self._config.log.exception(f"{error!r}. The worker keeps trying.", error)
        else:
            self._config.log.warning(f"{error} The worker keeps trying.")

    @contextmanager
    def _open(self, progress: TickProgress, patience: float) -> Iterator[Workspace]:
        """Hold the worker's lock, with the workspace open."""
        folder = self._config.folder
        database_mark.require_matching(self._config)  # without the lock, which `migrate` then needs
        if not self._config.database and self._folder_is_away():  # a database can fill the folder again
            # Starting afresh on an empty mount point would pay for every source again.
            raise StoreError(f"The memory folder {folder} is away or empty. Mount it, or restart to begin afresh.")
        worker_lock = open_worker_lock(self._config)
        with worker_lock.hold(patience):
            _join_store(self._config, worker_lock)
            try:
                workspace = Workspace(self._config, worker_lock, progress, self._stop)
            except (OSError, sqlite3.Error) as error:
                raise StoreError(f"Cannot open the index and ledger in {folder}: {error}. Check its disk.") from None
            self._ledger_inode = inode_of(folder / LEDGER)
            with closing(workspace):
                try:
                    yield workspace
                finally:
                    if worker_lock.is_lost() and self._config.database:
                        self._config.log.warning("The worker has lost its lock, and will try to get it back.")
                    if workspace.known_paths:
                        self._known_paths = workspace.known_paths

    def _folder_is_away(self) -> bool:
        """Tell whether the ledger and the entries that this worker knew are all gone, as when a disk is unmounted."""
        folder = self._config.folder
        if self._ledger_inode is not None and inode_of(folder / LEDGER) == self._ledger_inode:
            return False
        if (folder / erased.FOLDER).exists():  # the entries may have gone with their scope
            return False
        known = [file for file in self._known_paths if file.is_relative_to(folder)]
        return bool(known) and not any(file.exists() for file in known)

    def _reload_config(self) -> bool:
        """Take up a changed config file, and tell whether there was one.

        A broken file is reported once, and the old config stays in force.
        """
        try:
            modified = os.stat(self._config.file).st_mtime_ns
            if modified == self._config_modified:
                return False
            self._config_modified = modified
            config = load_config(self._config.file, self._config.log)
            config = replace(config, relocation=self._config.relocation, working_folder=self._config.working_folder)
            if config.database == self._config.database:
                config = replace(config, pools=self._config.pools)
        except FileNotFoundError:  # an editor is saving it
            return False
        except (ConfigError, OSError) as error:
            self._config.log.warning(f"{error} The worker keeps its earlier config.")
            return False
        if config == self._config:
            return False
        self._config = config
        self._standby = None
        self._config.log.info("The config has changed.")
        return True


def _join_store(config: Config, worker_lock: WorkerLock) -> None:
    """Check under the lock that the folder belongs to the config's store, as a migration may have just ended."""
    if worker_lock.connection is None:
        database_mark.require_unmarked(config.folder)
        return
    from memhelper.database.schema import store_id  # psycopg is slow to import

    database_mark.join_store(config.folder, store_id(worker_lock.connection))
