"""Schedules the ticks on one open workspace, and serves edits and requests between and during them."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from memhelper.model.operations import Sync
from memhelper.worker.maintain.indexing import index_folder
from memhelper.worker.operations.requests import answer_finished_waits, apply_requests
from memhelper.worker.runtime.report import TickProgress, TickReport
from memhelper.worker.runtime.threads import in_background
from memhelper.worker.tick import Pipeline, SyncRequests, quick_stages, tick
from memhelper.worker.write.workspace import Interrupted, Workspace

if TYPE_CHECKING:
    from memhelper.worker.runtime.watch import Watcher

_POLL_SECONDS = 0.2
_QUIET_SECONDS = 2.0  # before a missing file counts as deleted
_WATCH_AFTER_SECONDS = 0.5  # a single tick that is done sooner needs no watcher
_LONG_TICK_SECONDS = 1  # after that, whoever waits for added turns need not wait for the rest of the tick
_VERIFY_SECONDS = 3600


class Session:
    """The worker's time on one workspace. It ends with Interrupted once `stop` is set or the config is outdated."""

    def __init__(
        self, workspace: Workspace, stop: threading.Event, is_outdated: Callable[[], bool] = lambda: False
    ) -> None:
        self._workspace = workspace
        self._stop = stop
        self._is_outdated = is_outdated
        self._pipeline = Pipeline(workspace, stop)
        self._wake = workspace.wake
        self._slow_thread: threading.Thread | None = None
        self._watcher: Watcher | None = None
        self._tried_to_watch = False
        self._sync_requests: SyncRequests = {}

    def close(self) -> None:
        self._workspace.stopping.set()
        self._pipeline.close()
        if self._watcher:
            self._watcher.stop()
        if self._slow_thread:
            self._slow_thread.join(timeout=3)

    def run(self, progress: TickProgress) -> None:
        """Tick until interrupted."""
        self._start_watching(progress)
        self._pipeline.scans.may_rest = self._watcher is not None
        verified_at = time.monotonic()
        while True:
            # Whoever asks for a sync has finished deleting files. An application that waits for its turns cannot know.
            is_asked = any(not sync.turns for sync in self._sync_requests.values())
            quiet_seconds = 0 if is_asked else _QUIET_SECONDS
            if any(not sync.patient for sync in self._sync_requests.values()):
                self._pipeline.scans.demand()
            if self._watcher:
                self._pipeline.scans.serve = partial(self._serve, progress, seconds=0)
            self.tick(Sync(patient=True), progress, quiet_seconds)
            progress = TickProgress()
            self._serve_until_next_tick(progress)
            if time.monotonic() - verified_at > _VERIFY_SECONDS:
                verified_at = time.monotonic()
                in_background(self._workspace.verify)

    def tick(self, options: Sync, progress: TickProgress, quiet_seconds: float = 0) -> TickReport:
        """Run one tick, with its slow stages in a second thread."""
        return tick(self._pipeline, options, progress, quiet_seconds, partial(self._serve_during, progress))

    def _serve_until_next_tick(self, progress: TickProgress) -> None:
        next_tick = time.monotonic() + self._workspace.config.interval_seconds
        while True:
            self._serve(progress, min(_POLL_SECONDS, next_tick - time.monotonic()))
            if self._sync_requests or time.monotonic() >= next_tick:
                return

    def _serve_during(self, progress: TickProgress, job: Callable[[], None]) -> None:
        """Run a slow job in a second thread. This one serves meanwhile, and repeats the quick stages when due."""
        done = threading.Event()

        def run_job() -> None:
            try:
                job()
            finally:
                done.set()
                self._wake.set()

        read_for = set(self._workspace.inbox.waiting())
        self._slow_thread = in_background(run_job)
        interval = max(self._workspace.config.interval_seconds, _POLL_SECONDS)
        started = time.monotonic()
        quick_stages_at = started
        while not done.is_set():
            self._serve(progress, _POLL_SECONDS)
            # A conversation that has just started waits for the last one to be read, and not for the model.
            if not self._sync_requests.keys() <= read_for and self._pipeline.ingester.start_captured(progress):
                read_for.update(self._sync_requests)
            now = time.monotonic()
            if now - started > _LONG_TICK_SECONDS:
                with self._workspace.step("Answering sync", progress):
                    answer_finished_waits(self._workspace, self._sync_requests)
            is_due = now - quick_stages_at > interval
            if not self._tried_to_watch and not done.is_set() and now - started > _WATCH_AFTER_SECONDS:
                self._start_watching(progress)
                is_due = True  # for the edits that came before the watcher
            if is_due:
                quick_stages(self._workspace, progress, _QUIET_SECONDS, self._stop, self._pipeline.scans)
                quick_stages_at = time.monotonic()

    def _serve(self, progress: TickProgress, seconds: float) -> None:
        """Wait for an edit or a request, for so long at most, and deal with whatever has come."""
        self._wake.wait(max(seconds, 0))
        self._wake.clear()
        if self._stop.is_set() or self._is_outdated():
            raise Interrupted
        workspace = self._workspace
        workspace.check()
        with workspace.step("Indexing", progress):
            self._index_edits(progress)
        self._sync_requests = {}
        with workspace.step("Applying the inbox", progress):
            self._sync_requests = apply_requests(workspace, progress, self._stop)
        self._pipeline.ingester.added.start_if_new(progress)
        with workspace.step("Embedding", progress):
            self._pipeline.embedding.start_if_due(progress)
        self._pipeline.status.beat_if_due(progress)

    def _index_edits(self, progress: TickProgress) -> None:
        if not self._watcher:
            return
        edits = self._watcher.take()
        if edits.paths:
            self._workspace.reindex(sorted(edits.paths), progress)
        if edits.needs_scan or not all(map(self._was_erased, edits.gone_folders)):
            index_folder(self._workspace, progress, self._stop)

    def _was_erased(self, folder: str) -> bool:
        """Whether the worker itself removed a folder, which then needs no scan of all the others."""
        return any(folder in erasure.folders for erasure in self._workspace.erasures)

    def _start_watching(self, progress: TickProgress) -> None:
        from memhelper.worker.runtime.watch import Watcher  # watchdog is slow to import

        self._tried_to_watch = True
        with self._workspace.step("Watching for edits (they show on the next tick)", progress):
            self._watcher = Watcher(self._workspace.folder, self._wake)
