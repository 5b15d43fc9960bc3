"""Keeps the code graph current, and anchors on the code that they were taken from when it moves or is renamed.

While the git checkout is clean, only the index has the new anchors. The entry's file gets them with a later change.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from memhelper.config import Config
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.history import paths_changed
from memhelper.disk.projects import live_roots
from memhelper.model.entry import Anchor, Entry, latest_anchors
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.checkout import may_tidy
from memhelper.worker.write.workspace import Workspace


class _Move(NamedTuple):
    entry: Entry
    anchors: tuple[Anchor, ...]  # that it should have now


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
    moves = []
    for entry in _anchored(workspace):
        if workspace.stopping.is_set():
            return
        anchors = tuple(groundwork.prepare(entry, anchor) for anchor in _anchors_to_follow(config, entry))
        if anchors != entry.anchors:
            moves.append(_Move(entry, anchors))
    news = [move for move in moves if move.anchors != move.entry.saved_anchors]
    if news and (may_tidy(config) or _has_uncommitted_move(config, news)):
        workspace.change(partial(_write_anchors, news), progress)
        moves = [move for move in moves if move not in news]
    for entry, anchors in moves:
        workspace.hold_anchors(entry, anchors)
    groundwork.drop_the_rest()


def save_anchors(workspace: Workspace, progress: TickProgress) -> None:
    """Write the anchors that only the index has into their entries, where they still fit the code."""
    if not workspace.config.projects:
        return
    moves = []
    for entry in _anchored(workspace):
        if entry.saved_anchors and _states(workspace.config, entry, entry.anchors) == {"fresh"}:
            moves.append(_Move(entry, entry.anchors))
    workspace.change(partial(_write_anchors, moves), progress)


def _anchored(workspace: Workspace) -> list[Entry]:
    return workspace.read(lambda catalog: list(catalog.with_any("anchor")))


def _anchors_to_follow(config: Config, entry: Entry) -> tuple[Anchor, ...]:
    """Go back to the file's own anchors if they fit better than those in the index, as on another branch."""
    if not entry.saved_anchors:
        return entry.anchors
    saved = _states(config, entry, entry.saved_anchors)
    if saved == {"fresh"} or "orphaned" in _states(config, entry, entry.anchors) - saved:
        return entry.saved_anchors
    return entry.anchors


def _states(config: Config, entry: Entry, anchors: Sequence[Anchor]) -> set[str]:
    from memhelper.code.freshness import CHECKER

    roots = live_roots(config, entry.scope)
    return {CHECKER.check(roots, anchor).state for anchor in anchors}


def _has_uncommitted_move(config: Config, moves: list[_Move]) -> bool:
    """Whether someone is moving the code right now, in this checkout. The anchors then belong in that commit."""
    checkout = checkout_of(os.path.realpath(config.folder))
    for scope in {move.entry.scope for move in moves}:
        paths = {anchor.path for entry, anchors in moves if entry.scope == scope for anchor in anchors}
        for root in live_roots(config, scope):
            if checkout_of(os.path.realpath(root)) == checkout and paths.intersection(paths_changed(root, None)):
                return True
    return False


def _write_anchors(moves: list[_Move], changes: Changes) -> None:
    """Give entries their new anchors, unless they have changed in the meantime."""
    for entry, anchors in moves:
        if changes.latest(entry) == entry:
            with suppress(Refusal), changes.undone_on_refusal():  # it stays orphaned, which readers are told
                changes.update(entry, {"anchors": latest_anchors(anchors)})
                changes.counts["updated"] += 1
