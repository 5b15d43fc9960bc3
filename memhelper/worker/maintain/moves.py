"""Keeps the code graph current, and anchors on the code that they were taken from when it moves or is renamed."""

from contextlib import suppress

from memhelper.model.entry import Anchor, Entry, latest_anchors
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.workspace import Workspace


def follow_moves(workspace: Workspace, progress: TickProgress) -> None:
    """Index the projects' code, work out what became of each anchor's, and update those whose code has moved."""
    if not workspace.config.projects:
        return
    # The code parsers are slow to import.
    from memhelper.code.doubt.groundwork import Groundwork
    from memhelper.code.graph.indexer import index_projects

    config = workspace.config
    index_projects(config, workspace.stopping.is_set)
    groundwork = Groundwork(config)
    moved = []
    for entry in _anchored(workspace):
        if workspace.stopping.is_set():
            return
        anchors = tuple(groundwork.prepare(entry, anchor) for anchor in entry.anchors)
        if anchors != entry.anchors:
            moved.append((entry, anchors))
    workspace.change(lambda changes: _re_anchor(changes, moved), progress)
    groundwork.drop_the_rest()


def _anchored(workspace: Workspace) -> list[Entry]:
    return workspace.read(lambda catalog: list(catalog.with_any("anchor")))


def _re_anchor(changes: Changes, moved: list[tuple[Entry, tuple[Anchor, ...]]]) -> None:
    """Give entries their new anchors, unless they have changed in the meantime."""
    for entry, anchors in moved:
        if changes.latest(entry) == entry:
            with suppress(Refusal), changes.undone_on_refusal():  # it stays orphaned, which readers are told
                changes.update(entry, {"anchors": latest_anchors(anchors)})
                changes.counts["updated"] += 1
