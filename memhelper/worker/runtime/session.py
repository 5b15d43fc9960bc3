"""The worker's time on one open workspace. Edits and the inbox are served here, while slow work runs behind."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from memhelper.index.files import changed_paths
from memhelper.model import dates
from memhelper.model.operations import Sync
from memhelper.store import heartbeat, inbox
from memhelper.worker.maintain.commits import commit_changes
from memhelper.worker.maintain.deletions import archive_deleted
from memhelper.worker.maintain.embedding import EmbeddingJob
from memhelper.worker.maintain.expiry import archive_expired, archive_idle_boards
from memhelper.worker.operations.requests import answer_syncs, apply_requests
from memhelper.worker.runtime.report import TickProgress, TickReport
from memhelper.worker.runtime.slow_work import SlowWork
from memhelper.worker.runtime.threads import in_background
from memhelper.worker.write.workspace import Interrupted, Workspace

if TYPE_CHECKING:
    from memhelper.worker.runtime.watch import Watcher

_POLL_SECONDS = 0.2
_QUIET_SECONDS = 2.0  # before a missing file counts as deleted
_WATCH_AFTER_SECONDS = 0.5  # a single tick that is done sooner needs no watcher
_VERIFY_SECONDS = 3600
_PARKED_SHOWN = _LANDMARKS = 50


class Session:
    def __init__(self, workspace: Workspace, stop: threading.Event) -> None:
        self._workspace, self._stop, self._wake = workspace, stop, threading.Event()
        self._upkeep = EmbeddingJob(workspace)
        self._slow_work = SlowWork(workspace, self._upkeep)
        self._thread: threading.Thread | None = None
        self._watcher: Watcher | None = None
        self._tried_to_watch = False
        self._tidied_at = self._beat_at = time.monotonic()
        self._beat = heartbeat.read_heartbeat(workspace.folder)
        self._logged: set[str] = set()
        self._syncs: dict[str, Sync] = {}
        self._is_outdated: Callable[[], bool] = bool
        self.landmarks: list[Path] = []

    def close(self) -> None:
        self._workspace.stopping.set()
        self._slow_work.close()
        if self._watcher:
            self._watcher.stop()
        if self._thread:
            self._thread.join(timeout=3)

    def run(self, progress: TickProgress, is_outdated: Callable[[], bool]) -> None:
        """Tick until interrupted, or until the config is outdated."""
        self._is_outdated = is_outdated
        self._watch(progress)
        verified_at = time.monotonic()
        while True:
            self._tick(Sync(), progress, _QUIET_SECONDS)
            progress, next_tick = TickProgress(), time.monotonic() + self._workspace.config.interval_seconds
            while time.monotonic() < next_tick and not self._syncs:
                self._serve(progress, min(_POLL_SECONDS, next_tick - time.monotonic()))
            if time.monotonic() - verified_at > _VERIFY_SECONDS:
                verified_at = time.monotonic()
                in_background(self._workspace.verify)

    def tick_once(self, wish: Sync, progress: TickProgress) -> TickReport:
        return self._tick(wish, progress, quiet_seconds=0)

    def serve_inbox(self, progress: TickProgress) -> None:
        self._tidy(progress, quiet_seconds=0)
        self._commit(progress)

    def _tick(self, wish: Sync, progress: TickProgress, quiet_seconds: float) -> TickReport:
        self._tidy(progress, 0 if self._syncs else quiet_seconds)
        asked, started = dict(self._syncs), time.monotonic()
        wishes, done = [wish, *asked.values()], threading.Event()
        wish = Sync(any(each.retry for each in wishes), any(each.find_conflicts for each in wishes))

        def work() -> None:
            try:
                self._slow_work.run(wish, progress)
                self._commit(progress)
            finally:
                done.set()
                self._wake.set()

        self._thread = in_background(work)
        while not done.is_set():
            self._serve(progress, _POLL_SECONDS)
            if not done.is_set() and time.monotonic() - started > _WATCH_AFTER_SECONDS and self._watch(progress):
                self._tidy(progress, _QUIET_SECONDS)
            if time.monotonic() - self._tidied_at > max(self._workspace.config.interval_seconds, _POLL_SECONDS):
                self._tidy(progress, _QUIET_SECONDS)
        return self._finish(progress, list(asked))

    def _tidy(self, progress: TickProgress, quiet_seconds: float) -> None:
        """The quick part of a tick, which needs no source and no model."""
        workspace = self._workspace
        with workspace.step("Indexing", progress):
            self._scan(progress)
        with workspace.step("Recording deletions", progress):
            archive_deleted(workspace, progress, quiet_seconds)
        self._apply_requests(progress)
        with workspace.step("Archiving", progress):
            workspace.change(archive_expired, progress)
            workspace.change(archive_idle_boards, progress)
            inbox.drop_old_receipts(workspace.folder)
        self._tidied_at = time.monotonic()

    def _serve(self, progress: TickProgress, seconds: float) -> None:
        """Wait for an edit or a request, and deal with it."""
        self._wake.wait(max(seconds, 0))
        self._wake.clear()
        workspace = self._workspace
        if self._stop.is_set() or self._is_outdated():
            raise Interrupted
        workspace.check()
        paths, needs_scan = self._watcher.take() if self._watcher else (set(), False)
        with workspace.step("Indexing", progress):
            if paths:
                with workspace.locked():
                    progress.count("edited", workspace.index.sync(sorted(paths)))
            if needs_scan:
                self._scan(progress)
        self._apply_requests(progress)
        with workspace.step("Embedding", progress):
            self._upkeep.start_if_due(progress)
        if time.monotonic() - self._beat_at > heartbeat.EVERY_SECONDS:
            self._write_heartbeat(progress)

    def _scan(self, progress: TickProgress) -> None:
        workspace = self._workspace
        with workspace.locked():
            signatures = workspace.index.signatures()
        paths = changed_paths(workspace.folder, signatures)
        with workspace.locked():
            progress.count("edited", workspace.index.sync(self._with_progress(paths, progress), whole=True))
            self._note_landmarks()

    def _note_landmarks(self) -> None:
        if paths := self._workspace.catalog.oldest_paths(_LANDMARKS):
            self.landmarks = [self._workspace.folder / path for path in paths]

    def _with_progress(self, paths: list[str], progress: TickProgress) -> Iterator[str]:
        for done, path in enumerate(paths, 1):
            yield path
            if done % 500 == 0:
                progress.advance("Indexing", done, len(paths))
                if self._stop.is_set():
                    raise Interrupted

    def _apply_requests(self, progress: TickProgress) -> None:
        with self._workspace.step("Applying the inbox", progress):
            self._syncs = apply_requests(self._workspace, progress, self._stop)

    def _commit(self, progress: TickProgress) -> None:
        if self._workspace.config.git.commit:
            with self._workspace.step("Committing", progress):
                commit_changes(self._workspace)

    def _watch(self, progress: TickProgress) -> bool:
        """Start watching, unless that has been tried. Returns whether this call did."""
        if self._tried_to_watch:
            return False
        from memhelper.worker.runtime.watch import Watcher

        self._tried_to_watch = True
        with self._workspace.step("Watching for edits (they show on the next tick)", progress):
            self._watcher = Watcher(self._workspace.folder, self._wake)
        return True

    def _finish(self, progress: TickProgress, sync_ids: list[str]) -> TickReport:
        workspace, backlog = self._workspace, (0, 0)
        held = []  # no fault of the tick, but `status` says why they wait
        with workspace.step("Counting", progress), workspace.locked():
            backlog = workspace.ledger.backlog()
            if workspace.ledger.held_scopes():
                held.append("max_retirements is reached. Further retirements wait for the next run.")
            self._note_landmarks()
            for entry in workspace.catalog.flawed():
                if entry.withheld:
                    progress.problem(f"{entry.path} is withheld: {entry.withheld}.")
        report = progress.report(*backlog)
        self._beat.last_tick = dates.stamp()
        self._beat.problems = [*report["problems"], *held]
        self._beat.inputs = [dict(status) for status in progress.inputs]
        self._write_heartbeat(progress)
        with workspace.step("Answering sync", progress):
            answer_syncs(workspace, sync_ids, report)
        self._syncs = {key: wish for key, wish in self._syncs.items() if key not in sync_ids}
        if done := {k: v for k, v in report.items() if v and k not in ("skipped", "pending", "parked", "problems")}:
            self._workspace.config.log.info("Tick: " + ", ".join(f"{name} {count}" for name, count in done.items()))
        self._log(report["problems"])
        return report

    def _log(self, problems: list[str]) -> None:
        """A lasting problem is logged once, not on every tick."""
        for problem in problems:
            if problem not in self._logged:
                self._workspace.config.log.warning(problem)
        self._logged = set(problems)

    def _write_heartbeat(self, progress: TickProgress) -> None:
        self._beat_at, beat, workspace = time.monotonic(), self._beat, self._workspace
        with workspace.step("Writing the status", progress), workspace.locked(), suppress(OSError):
            beat.pending, beat.parked = (
                workspace.ledger.backlog()[0],
                [each._asdict() for each in workspace.ledger.parked(_PARKED_SHOWN)],
            )
            beat.today = heartbeat.Usage(*workspace.ledger.spent(date.today().isoformat()))
            beat.total = heartbeat.Usage(*workspace.ledger.spent())
            heartbeat.write_heartbeat(workspace.folder, beat)
