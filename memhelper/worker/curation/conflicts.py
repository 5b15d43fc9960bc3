"""`conflicts --scan`: looks through every scope for contradictions. It only marks them, for a person to resolve."""

from functools import partial

from memhelper.model.entry import Entry
from memhelper.worker.curation.actions import apply_each
from memhelper.worker.curation.calls import Calls
from memhelper.worker.curation.compact import MAX_CALLS, find_clusters, find_pairs
from memhelper.worker.curation.details import details, is_negative, wording
from memhelper.worker.curation.edit_policy import EditPolicy
from memhelper.worker.curation.merges import Merger
from memhelper.worker.curation.prompting import cluster_request
from memhelper.worker.curation.revise import mark_conflict
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes
from memhelper.worker.write.workspace import Workspace

_NEARLY_THE_SAME = 0.7


def find_conflicts(workspace: Workspace, calls: Calls | None, progress: TickProgress) -> None:
    with workspace.locked():
        scopes = {scope: list(workspace.catalog.fingerprints(scope)) for scope in workspace.catalog.scope_sizes()}
    if calls is None:
        pairs = [pair for paths in scopes.values() for pair in find_pairs(workspace, paths)]
        suspects = [(a, b) for a, b, _ in pairs if _disagree(a, b)]
        return workspace.change(partial(_mark_pairs, suspects), progress)
    found = [cluster for paths in scopes.values() for cluster in find_clusters(workspace, paths)]
    if len(found) > MAX_CALLS:
        progress.problem(f"Only {MAX_CALLS} of {len(found)} groups of similar entries were checked, the newest first.")
    for cluster in sorted(found, key=lambda cluster: max(e.updated for e in cluster), reverse=True)[:MAX_CALLS]:
        actions = calls.ask(cluster_request(workspace.config, cluster, "conflicts").request, progress)
        workspace.change(partial(_mark_answered, cluster, actions), progress)
    return None


def _disagree(first: Entry, second: Entry) -> bool:
    """Without a model: nearly the same words, but one other value of the same kind, or one of them says no."""
    ours, theirs = wording(first.body), wording(second.body)
    if len(ours & theirs) < _NEARLY_THE_SAME * len(ours | theirs):
        return False
    ours_only, theirs_only = details(first.body) - details(second.body), details(second.body) - details(first.body)
    # With two differences, one usually names another subject.
    if len(ours_only) == len(theirs_only) == 1:
        return min(ours_only).kind == min(theirs_only).kind != "link"
    return is_negative(first.body) != is_negative(second.body)


def _mark_pairs(pairs: list[tuple[Entry, Entry]], changes: Changes) -> None:
    for pair in pairs:
        first, second = map(changes.latest, pair)
        if first and second:
            mark_conflict(changes, first, second)


def _mark_answered(cluster: list[Entry], actions: list[object], changes: Changes) -> None:
    mandate = EditPolicy(changes, {entry.path: entry for entry in cluster}, retirements=0)
    apply_each(actions, changes, Merger(mandate, cluster[0].scope).mark_conflicts)
