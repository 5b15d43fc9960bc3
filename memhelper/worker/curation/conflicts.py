"""Looks through every scope for contradictions, for `conflicts --scan`. It marks them for a person to resolve."""

from functools import partial

from memhelper.model.entry import Entry
from memhelper.worker.curation.calls import Calls
from memhelper.worker.curation.clusters import SimilarPair, clusters_of, find_pairs, packed
from memhelper.worker.curation.compact import MAX_CALLS
from memhelper.worker.curation.details import disagree
from memhelper.worker.curation.editor import Editor, mark_conflict
from memhelper.worker.curation.merges import Merger
from memhelper.worker.curation.prompting import cluster_request
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes
from memhelper.worker.write.workspace import Workspace


def find_conflicts(workspace: Workspace, calls: Calls | None, progress: TickProgress) -> None:
    """Mark the conflicts that the model finds, or without a model, those that code can see."""
    with workspace.locked():
        catalog = workspace.catalog
        paths_by_scope = [list(catalog.fingerprints(scope)) for scope in catalog.scope_sizes()]
    if calls is None:
        _find_without_model(workspace, paths_by_scope, progress)
    else:
        _find_with_model(workspace, calls, paths_by_scope, progress)


def _find_without_model(workspace: Workspace, paths_by_scope: list[list[str]], progress: TickProgress) -> None:
    suspects = []
    for paths in paths_by_scope:
        suspects += [pair for pair in find_pairs(workspace, paths) if disagree(pair.first.body, pair.second.body)]
    workspace.change(partial(_mark_pairs, suspects), progress)


def _find_with_model(
    workspace: Workspace, calls: Calls, paths_by_scope: list[list[str]], progress: TickProgress
) -> None:
    erasures_before = len(workspace.erasures)
    clusters = []
    for paths in paths_by_scope:
        of_scope = clusters_of(find_pairs(workspace, paths), workspace.config)
        clusters += packed(sorted(of_scope, key=_last_update, reverse=True), workspace.config)
    if len(clusters) > MAX_CALLS:
        checked = f"{MAX_CALLS} of {len(clusters)}"
        progress.problem(f"Only {checked} groups of similar entries were checked, the newest first.")
    clusters.sort(key=_last_update, reverse=True)
    for cluster in clusters[:MAX_CALLS]:
        if workspace.was_erased(cluster[0].scope, erasures_before):
            continue
        prompt = cluster_request(workspace.config, cluster, "conflicts")
        actions = calls.ask(prompt.request, progress)
        workspace.change(partial(_mark_answered, cluster, actions), progress)


def _last_update(cluster: list[Entry]) -> str:
    return max(entry.updated for entry in cluster)


def _mark_pairs(pairs: list[SimilarPair], changes: Changes) -> None:
    for pair in pairs:
        first = changes.latest(pair.first)
        second = changes.latest(pair.second)
        if first and second:
            mark_conflict(changes, first, second)


def _mark_answered(cluster: list[Entry], actions: list[object], changes: Changes) -> None:
    seen = {entry.path: entry for entry in cluster}
    editor = Editor(changes, cluster[0].scope, seen, retirements_left=0)
    editor.apply_each(actions, Merger(editor).mark_conflicts)
