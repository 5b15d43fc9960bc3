"""The part of a tick that waits for sources, code and the model."""

from memhelper.model.operations import Sync
from memhelper.text import counted
from memhelper.worker.curation.calls import Calls
from memhelper.worker.curation.compact import compact_if_due
from memhelper.worker.curation.conflicts import find_conflicts
from memhelper.worker.curation.distill import Distiller
from memhelper.worker.ingest.ingester import Ingester
from memhelper.worker.maintain.embedding import EmbeddingJob
from memhelper.worker.maintain.moves import follow_moves
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.workspace import Workspace

# The other inputs are distilled after the first, and the tick ends without a silent input after the second.
_STALL_SECONDS = (2, 150)
_REASONS_SHOWN = 10


class SlowWork:
    def __init__(self, workspace: Workspace, upkeep: EmbeddingJob) -> None:
        ai = workspace.config.ai
        self._workspace, self._ingester, self._upkeep = workspace, Ingester(workspace), upkeep
        self._calls = Calls(workspace, ai) if ai and ai.provider != "extractive" else None

    def close(self) -> None:
        if self._calls:
            self._calls.close()

    def run(self, wish: Sync, progress: TickProgress) -> None:
        workspace, calls = self._workspace, self._calls
        if wish.retry:
            with workspace.step("Retrying", progress):
                self._retry()
        if workspace.config.projects:
            with workspace.step("Indexing code", progress):
                follow_moves(workspace, progress)
        with workspace.step("Reading and distilling sources", progress):
            self._take_in_sources(progress)
        if calls:
            with workspace.step("Compacting", progress):
                compact_if_due(workspace, calls, self._ingester.inputs, progress)
        if wish.find_conflicts:
            with workspace.step("Looking for conflicts", progress):
                find_conflicts(workspace, calls, progress)
        self._upkeep.run(progress)

    def _retry(self) -> None:
        with self._workspace.locked():
            self._workspace.ledger.retry()
            self._workspace.ledger.reopen_lost()
        self._ingester.retry()
        if self._calls:
            self._calls.resume()

    def _take_in_sources(self, progress: TickProgress) -> None:
        distiller = Distiller(self._workspace, self._calls, self._ingester, progress) if self._calls else None
        self._ingester.start(progress)
        for stall_seconds in _STALL_SECONDS:
            self._ingester.wait(stall_seconds)
            stalled = self._ingester.unfinished()
            if distiller:
                distiller.run()
            if not stalled:
                break
        for name in stalled:
            progress.problem(f"{name} does not answer. The other inputs go on without it.")
        self._report_backlog(progress)

    def _report_backlog(self, progress: TickProgress) -> None:
        """Say why parts wait, on every tick for as long as they do."""
        with self._workspace.locked():
            waiting, parked = self._workspace.ledger.backlog()
            postponed = self._workspace.ledger.postponed(_REASONS_SHOWN)
        for source, error in postponed:
            progress.problem(f"{source} stays pending. {error}")
        if waiting and not self._workspace.config.ai:
            progress.problem(
                f"Sources stay pending ({counted(waiting, 'part')}). Add 'ai:' with a provider to the config."
            )
        if parked:
            progress.problem(
                f"{counted(parked, 'part')} parked: 'memhelper status' says why, and 'sync --retry' tries again."
            )
