"""Tells the outside how the worker is doing: in each tick's report, in the log and in the heartbeat."""

import time
from contextlib import suppress
from datetime import date

from memhelper.model import dates
from memhelper.model.stage import Stage
from memhelper.store import heartbeat
from memhelper.store.judge_usage import open_judge_usage
from memhelper.worker.curation.calls import trouble_with_model
from memhelper.worker.runtime.report import TickProgress, TickReport
from memhelper.worker.write.ledger import Backlog
from memhelper.worker.write.workspace import Workspace

_PARKED_SHOWN = 50
_SECONDS_BETWEEN_STAGES = 1  # in the heartbeat
_SECONDS_BETWEEN_LOGGED_STAGES = 10
_NOT_WORK = ("skipped", "pending", "parked", "problems", "withheld")  # a tick with nothing else is not logged
_RETIREMENTS_WAIT = "max_retirements is reached. Further retirements wait for the next run."


class StatusReporter:
    """Keeps the heartbeat of one session current, and closes each tick with a report."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._heartbeat = heartbeat.open_heartbeat(workspace.config, workspace.connection)
        self._judge_usage = open_judge_usage(workspace.config, workspace.connection)
        self._beat = self._heartbeat.last_beat()
        self._beat.settings = heartbeat.WorkerSettings.of(workspace.config)
        self._written_at = time.monotonic()
        self._logged_problems: set[str] = set()
        self._erasures_seen = 0
        self._was_held_up = self._beat.trouble.was_held_up
        self._past_days: dict[str, heartbeat.Usage] = {}  # a day that is over is counted once
        self._logged_stage: Stage | None = None
        self._stage_logged_at = time.monotonic()

    def report_tick(self, progress: TickProgress) -> TickReport:
        """Complete the report of a tick, and publish it in the heartbeat and the log."""
        workspace = self._workspace
        backlog = Backlog()
        notices = []  # no fault of the tick, but `status` shows them
        with workspace.step("Counting", progress):
            backlog = self._backlog()
            if workspace.ledger.held_scopes():
                notices.append(_RETIREMENTS_WAIT)
            workspace.note_known_paths()
            for entry in workspace.read(lambda catalog: catalog.flawed()):
                if entry.withheld:
                    progress.problem(f"{entry.path} is withheld: {entry.withheld}.")
        report = progress.report(backlog.waiting, backlog.parked)
        self._erasures_seen = len(workspace.erasures)
        self._beat.last_tick = dates.stamp()
        self._beat.problems = [*report["problems"], *report["withheld"], *notices]
        self._was_held_up = progress.pause is not None
        self._beat.unmended = progress.unmended
        self._beat.inputs = [dict(status) for status in list(progress.inputs.values())]
        progress.stage = None
        self._write_heartbeat(progress)
        self._log(report)
        return report

    def beat_if_due(self, progress: TickProgress) -> None:
        """Write the heartbeat, unless that was done a moment ago. It is due sooner when a stage has advanced."""
        interval = heartbeat.EVERY_SECONDS
        if progress.stage != self._beat.stage:
            interval = _SECONDS_BETWEEN_STAGES
        if time.monotonic() - self._written_at > interval:
            self._write_heartbeat(progress)
        self._log_stage(progress.stage)

    def _log_stage(self, stage: Stage | None) -> None:
        """Log now and then how far a long tick has come."""
        now = time.monotonic()
        if stage is None:
            self._stage_logged_at = now
        elif stage != self._logged_stage and now - self._stage_logged_at > _SECONDS_BETWEEN_LOGGED_STAGES:
            self._workspace.config.log.info(str(stage))
            self._logged_stage = stage
            self._stage_logged_at = now

    def _backlog(self) -> Backlog:
        """Count the parts that wait. Where passages are all that is wanted, they are only kept for a later model."""
        if self._workspace.config.has_only_passages:
            return Backlog()
        return self._workspace.ledger.backlog()

    def _write_heartbeat(self, progress: TickProgress) -> None:
        self._written_at = time.monotonic()
        workspace = self._workspace
        ledger = workspace.ledger
        # A purge rewrites the heartbeat too, so this needs the lock.
        with workspace.step("Writing the status", progress), workspace.locked(), suppress(OSError):
            for erasure in workspace.erasures[self._erasures_seen :]:
                self._beat.problems = erasure.other_lines(self._beat.problems)
            self._beat.stage = progress.stage
            backlog = self._backlog()
            self._beat.pending = backlog.waiting
            self._beat.parked_count = backlog.parked
            self._beat.parked = [failure._asdict() for failure in ledger.parked(_PARKED_SHOWN)]
            self._beat.today = heartbeat.Usage(*ledger.spent(date.today().isoformat()))
            self._beat.total = heartbeat.Usage(*ledger.spent())
            self._beat.days = self._use_by_day()
            self._beat.trouble = trouble_with_model(ledger, self._was_held_up)
            self._heartbeat.beat(self._beat)

    def _use_by_day(self) -> dict[str, heartbeat.Usage]:
        *past, today = heartbeat.recent_days()
        self._past_days = {day: self._past_days.get(day) or self._use_on(day) for day in past}
        days = self._past_days | {today: self._use_on(today)}
        return {day: used for day, used in days.items() if used.calls}

    def _use_on(self, day: str) -> heartbeat.Usage:
        own = heartbeat.Usage(*self._workspace.ledger.spent(day))
        return own + self._judge_usage.used_on(day)

    def _log(self, report: TickReport) -> None:
        """Log what a tick did. A lasting problem is logged once, and not on every tick."""
        log = self._workspace.config.log
        work = [f"{name} {count}" for name, count in report.items() if count and name not in _NOT_WORK]
        if work:
            log.info("Tick: " + ", ".join(work))
        problems = [*report["problems"], *report["withheld"]]
        for problem in problems:
            if problem not in self._logged_problems:
                log.warning(problem)
        self._logged_problems = set(problems)
