"""Runs the stages of a tick, in order. `runtime/` decides when a tick starts, and in which threads it runs.

A stage that fails is reported as a problem, and the next stage still runs.
"""

import threading
from collections.abc import Callable

from memhelper.model.operations import Sync
from memhelper.text import counted
from memhelper.worker.curation.calls import Calls
from memhelper.worker.curation.compact import compact_if_due
from memhelper.worker.curation.conflicts import find_conflicts
from memhelper.worker.curation.distill import Distiller
from memhelper.worker.ingest.ingester import Ingester
from memhelper.worker.ingest.passages import drop_unwanted_passages
from memhelper.worker.maintain.commits import commit_changes
from memhelper.worker.maintain.deletions import archive_deleted
from memhelper.worker.maintain.embedding import EmbeddingJob
from memhelper.worker.maintain.expiry import archive_idle_boards, expire
from memhelper.worker.maintain.indexing import index_folder
from memhelper.worker.maintain.moves import follow_moves
from memhelper.worker.maintain.tidying import tidy
from memhelper.worker.mending.answers import retry_mending
from memhelper.worker.mending.stage import Mender
from memhelper.worker.operations.requests import answer_syncs, apply_requests
from memhelper.worker.runtime.report import TickProgress, TickReport
from memhelper.worker.runtime.scans import Scans
from memhelper.worker.runtime.status import StatusReporter
from memhelper.worker.write.workspace import Workspace

# The other inputs are distilled after the first wait, and the tick ends without a silent input after the second.
_STALL_SECONDS = (2, 150)
_REASONS_SHOWN = 10

SyncRequests = dict[str, Sync]  # the requests for a tick that wait in the inbox, by id
Runner = Callable[[Callable[[], None]], None]  # calls a job, and returns when it is done


def tick(pipeline: "Pipeline", options: Sync, progress: TickProgress, quiet_seconds: float, run: Runner) -> TickReport:
    """Bring the index and the memories up to date with the folder, the inbox and the sources.

    The slow stages are handed to `run`, which goes on serving edits and requests while they take their time.
    """
    workspace = pipeline.workspace
    syncs = quick_stages(workspace, progress, quiet_seconds, pipeline.stop, pipeline.scans)
    options = _combined(options, *syncs.values())
    run(lambda: slow_stages(pipeline, options, progress))
    report = pipeline.status.report_tick(progress)
    with workspace.step("Answering sync", progress):
        answer_syncs(workspace, syncs, report, progress.pause)
    return report


def quick_stages(
    workspace: Workspace, progress: TickProgress, quiet_seconds: float, stop: threading.Event, scans: Scans
) -> SyncRequests:
    """Run the stages that need no source and no model. A missing file counts as deleted after `quiet_seconds`."""
    syncs: SyncRequests = {}
    with workspace.step("Indexing", progress):
        scans.run_if_due("entries", lambda: index_folder(workspace, progress, stop, scans.serve))
    with workspace.step("Recording deletions", progress):
        archive_deleted(workspace, progress, quiet_seconds)
    with workspace.step("Applying the inbox", progress):
        syncs = apply_requests(workspace, progress, stop)
    with workspace.step("Archiving", progress):
        expire(workspace, progress)
        workspace.change(archive_idle_boards, progress)
        workspace.inbox.drop_old_receipts()
        workspace.finish_wiping()
    return syncs


def slow_stages(pipeline: "Pipeline", options: Sync, progress: TickProgress) -> None:
    """Run the stages that wait for code, sources, the model and git."""
    workspace = pipeline.workspace
    if options.retry:
        with workspace.step("Retrying", progress):
            _retry_failures(pipeline)
    is_personal = workspace.config.is_personal
    if not (is_personal or options.skip_code):
        _index_code(workspace, progress)
    with workspace.step("Dropping passages", progress):
        pipeline.scans.run_if_due("purges", lambda: drop_unwanted_passages(workspace, pipeline.ingester.inputs))
    with workspace.step("Reading and distilling sources", progress):
        _read_and_distill(pipeline, options, progress)
        _report_backlog(workspace, progress)
    # The personal store has all of a user's repositories. No conversation waits for their code, and no turn scans it.
    if is_personal and not (options.skip_code or options.patient):
        _index_code(workspace, progress)
    if pipeline.calls:
        with workspace.step("Mending", progress):
            Mender(workspace, pipeline.calls, pipeline.ingester, progress).run()
        with workspace.step("Compacting", progress):
            compact_if_due(workspace, pipeline.calls, pipeline.ingester.inputs, progress)
    if options.find_conflicts:
        with workspace.step("Looking for conflicts", progress):
            find_conflicts(workspace, pipeline.calls, progress)
    with workspace.step("Embedding", progress):
        pipeline.embedding.run()
    with workspace.step("Tidying", progress):
        tidy(workspace, progress)
    with workspace.step("Copying the folder", progress):
        workspace.copy_small_folders()
    with workspace.step("Committing", progress):
        commit_changes(workspace)


def serve_inbox(workspace: Workspace, progress: TickProgress, stop: threading.Event) -> None:
    """Apply the waiting requests in place of a whole tick. No input and no model client is built for this."""
    quick_stages(workspace, progress, quiet_seconds=0, stop=stop, scans=Scans())
    with workspace.step("Tidying", progress):
        tidy(workspace, progress)
    with workspace.step("Committing", progress):
        commit_changes(workspace)


class Pipeline:
    """Holds what lasts from one tick to the next: the inputs, the model client and the status."""

    def __init__(self, workspace: Workspace, stop: threading.Event) -> None:
        self.workspace = workspace
        self.stop = stop
        self.scans = Scans()
        self.status = StatusReporter(workspace)
        self.embedding = EmbeddingJob(workspace)
        self.ingester = Ingester(workspace)
        self.calls: Calls | None = None
        ai = workspace.config.ai
        if ai and ai.provider != "extractive":
            self.calls = Calls(workspace, ai)

    def close(self) -> None:
        self.ingester.added.close()
        if self.calls:
            self.calls.close()


def _combined(*requested: Sync) -> Sync:
    """Return the options of one tick that satisfies all these requests."""
    return Sync(
        retry=any(options.retry for options in requested),
        find_conflicts=any(options.find_conflicts for options in requested),
        patient=all(options.patient for options in requested),
        skip_code=all(options.skip_code for options in requested),
        turns=tuple(turn for options in requested for turn in options.turns),
    )


def _index_code(workspace: Workspace, progress: TickProgress) -> None:
    with workspace.step("Indexing code", progress):
        follow_moves(workspace, progress)


def _retry_failures(pipeline: Pipeline) -> None:
    """Make everything that failed or was lost due again at once."""
    pipeline.workspace.ledger.retry()
    pipeline.workspace.ledger.reopen_lost()
    pipeline.ingester.retry()
    if pipeline.calls:
        retry_mending(pipeline.workspace.ledger, with_earlier=True)
        pipeline.calls.resume()


def _read_and_distill(pipeline: Pipeline, options: Sync, progress: TickProgress) -> None:
    """Queue the new parts of every source in the ledger, and have the model turn them into entries."""
    ingester = pipeline.ingester
    distiller = None
    if pipeline.calls:
        distiller = Distiller(pipeline.workspace, pipeline.calls, ingester, progress, options.patient)
    ingester.start(progress)
    if distiller:
        pipeline.workspace.ledger.end_deferrals(options.turns if options.patient else None)
    for stall_seconds in _STALL_SECONDS:
        ingester.wait(stall_seconds)
        stalled = ingester.unfinished()
        if distiller:
            distiller.run()
        if not stalled:
            break
    for name in stalled:
        progress.problem(f"{name} does not answer. The other inputs go on without it.")


def _report_backlog(workspace: Workspace, progress: TickProgress) -> None:
    """Say why parts wait, on every tick for as long as they do."""
    if workspace.config.has_only_passages:  # they are only kept for a later model
        return
    for failure in workspace.ledger.postponed(_REASONS_SHOWN):
        progress.problem(f"{failure.source} stays pending. {failure.error}")
    backlog = workspace.ledger.backlog()
    if backlog.waiting and not workspace.config.ai:
        waiting = counted(backlog.waiting, "part")
        progress.problem(f"Sources stay pending ({waiting}). Add 'ai:' with a provider to the config.")
    if backlog.parked:
        parked = counted(backlog.parked, "part")
        progress.problem(f"{parked} parked: 'memhelper status' says why, and 'sync --retry' tries again.")
