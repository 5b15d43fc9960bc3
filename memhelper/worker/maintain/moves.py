"""Keeps the code graph current, and anchors on the code that they were taken from when it moves unchanged."""

from contextlib import suppress

from memhelper.model.entry import Anchor, Entry
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.workspace import Workspace


def follow_moves(workspace: Workspace, progress: TickProgress) -> None:
    """Index the projects' code, and update each anchor whose code has moved."""
    if not workspace.config.projects:
        return
    # The code parsers are slow to import.
    from memhelper.code.graph.indexer import index_projects
    from memhelper.code.moves import follow

    config = workspace.config
    index_projects(config, workspace.stopping.is_set)
    anchored = workspace.read(lambda catalog: list(catalog.with_any("anchor")))
    moved = []
    for entry in anchored:
        anchors = tuple(follow(config, entry.scope, anchor) or anchor for anchor in entry.anchors)
        if anchors != entry.anchors:
            moved.append((entry, anchors))
    workspace.change(lambda changes: _re_anchor(changes, moved), progress)


def _re_anchor(changes: Changes, moved: list[tuple[Entry, tuple[Anchor, ...]]]) -> None:
    """Give entries their new anchors, unless they have changed in the meantime."""
    for entry, anchors in moved:
        if changes.latest(entry) == entry:
            with suppress(Refusal), changes.undone_on_refusal():  # it stays orphaned, which readers are told
                changes.update(entry, {"anchors": anchors}, reason="the code that it is anchored to moved")
