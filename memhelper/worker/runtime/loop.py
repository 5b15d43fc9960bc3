"""The worker: holds the lock, and opens the folder again whenever its files are replaced or damaged."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from memhelper.config import Config, load_config
from memhelper.errors import ConfigError, StoreError, WorkerRunningError
from memhelper.model.operations import Sync
from memhelper.store.layout import LEDGER
from memhelper.store.lock import worker_lock
from memhelper.worker.runtime.report import Progress, TickProgress, TickReport
from memhelper.worker.runtime.session import Session
from memhelper.worker.write.ledger import NewerLedgerError
from memhelper.worker.write.workspace import Interrupted, Workspace, is_bug

PATIENCE_SECONDS = 2.0
_RETRY_SECONDS = 0.5
_REOPENINGS = 3


class Worker:
    def __init__(self, config: Config, stop: threading.Event | None = None) -> None:
        self._config, self._stop = config, stop or threading.Event()
        self._landmarks: list[Path] = []  # a few entries, by which the folder is known again
        self._ledger_inode = self._config_stamp = 0

    def once(
        self, wish: Sync | None = None, progress: Progress | None = None, patience: float = PATIENCE_SECONDS
    ) -> TickReport:
        """One whole tick."""
        tick_progress = TickProgress(progress)
        for _ in range(_REOPENINGS):
            with suppress(Interrupted), self._shift(tick_progress, patience) as shift:
                return shift.tick_once(wish or Sync(), tick_progress)
            if self._stop.is_set():
                tick_progress.problem("Stopped before the tick was done.")
                return tick_progress.report(0, 0)
        raise StoreError(f"The files in {self._config.folder} keep being replaced or damaged. Check its disk.")

    def serve_inbox(self) -> TickReport:
        """Apply the waiting requests, and leave sources and the model alone."""
        progress = TickProgress()
        for _ in range(_REOPENINGS):
            with suppress(Interrupted), self._shift(progress, patience=0) as shift:
                shift.serve_inbox(progress)
                break
        return progress.report(0, 0)

    def forever(self, wait_for_lock: bool = False) -> None:
        """Work until stopped. Raises WorkerRunningError if the lock is taken at the start and waiting is not wanted."""
        complaint = None
        while not self._stop.is_set():
            progress = TickProgress()
            self._is_config_new()
            try:
                with self._shift(progress, 0 if wait_for_lock else PATIENCE_SECONDS) as shift:
                    wait_for_lock, complaint = True, None
                    self._config.log.info(f"Working on {self._config.folder}.")
                    shift.run(progress, self._is_config_new)
            except Interrupted:
                pass
            except NewerLedgerError:
                raise
            except WorkerRunningError:
                if not wait_for_lock:
                    raise
            except Exception as error:
                if str(error) != complaint:
                    self._complain(error)
                complaint = str(error)
            self._stop.wait(_RETRY_SECONDS)

    def _complain(self, error: Exception) -> None:
        if is_bug(error):
            self._config.log.exception(f"{error!r}. The worker keeps trying.", error)
        else:
            self._config.log.warning(f"{error} The worker keeps trying.")

    @contextmanager
    def _shift(self, progress: TickProgress, patience: float) -> Iterator[Session]:
        folder = self._config.folder
        if self._is_away():
            # Starting afresh on an empty mount point would pay for every source again.
            raise StoreError(f"The memory folder {folder} is away or empty. Mount it, or restart to begin afresh.")
        with worker_lock(folder, patience):
            try:
                workspace = Workspace(self._config, progress)
            except (OSError, sqlite3.Error) as error:
                raise StoreError(f"Cannot open the index and ledger in {folder}: {error}. Check its disk.") from None
            with closing(workspace), closing(Session(workspace, self._stop)) as shift:
                try:
                    yield shift
                finally:
                    self._landmarks, self._ledger_inode = shift.landmarks or self._landmarks, workspace.ledger_inode

    def _is_away(self) -> bool:
        folder = self._config.folder
        with suppress(OSError):
            if (folder / LEDGER).stat().st_ino == self._ledger_inode:
                return False
        return bool(known := [file for file in self._landmarks if file.is_relative_to(folder)]) and not any(
            map(Path.exists, known)
        )

    def _is_config_new(self) -> bool:
        """Take up a changed config file. One that is broken is reported once, and the old one stays in force."""
        try:
            stamp = os.stat(self._config.file).st_mtime_ns
            if stamp == self._config_stamp:
                return False
            self._config_stamp, config = stamp, load_config(self._config.file, self._config.log)
            if config == self._config:
                return False
            self._config = config
        except FileNotFoundError:  # an editor is saving it
            return False
        except (ConfigError, OSError) as error:
            self._config.log.warning(f"{error} The worker keeps its earlier config.")
            return False
        self._config.log.info("The config has changed.")
        return True
