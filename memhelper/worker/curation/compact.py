"""Compaction: shows the model each new or changed entry beside those that are like it."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from memhelper.llm.model import BadReplyError, ContextOverflowError, ModelUnavailableError
from memhelper.model import clock
from memhelper.model.entry import Entry, fingerprint, is_board
from memhelper.sources.model import Input, InputAwayError
from memhelper.worker.curation.actions import apply_each
from memhelper.worker.curation.calls import Calls, Paused
from memhelper.worker.curation.clusters import Pair, clusters, similar_pairs
from memhelper.worker.curation.edit_policy import EditPolicy, OverCap
from memhelper.worker.curation.merges import Merger
from memhelper.worker.curation.prompting import cluster_request
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.workspace import Workspace

# What one run leaves over waits for the next.
MAX_EXAMINED = 5000
MAX_CALLS = 100
_FAILED_ONCE = "failed"  # in place of a fingerprint; after a second bad reply, a cluster rests until it changes


def compact_if_due(workspace: Workspace, calls: Calls, inputs: Iterable[Input], progress: TickProgress) -> None:
    with workspace.locked():
        if (last := workspace.ledger.get("compacted")) is None:
            workspace.ledger.put("compacted", last := time.time())
    if not clock.has_elapsed(workspace.config.compaction_interval_hours * 3600, since=last):
        return
    try:
        if any(each.pauses_compaction() for each in inputs):
            return
        _Compaction(workspace, calls, progress).run()
    except (InputAwayError, ModelUnavailableError, Paused) as error:
        progress.problem(f"Compaction waits. {error}")
        return
    with workspace.locked():
        workspace.ledger.put("compacted", time.time())


def find_clusters(workspace: Workspace, paths: Iterable[str]) -> list[list[Entry]]:
    return clusters(find_pairs(workspace, paths), max(workspace.config.max_source_bytes, 4000))


def find_pairs(workspace: Workspace, paths: Iterable[str]) -> list[Pair]:
    pairs: list[Pair] = []
    for path in paths:
        with workspace.locked():
            if entry := workspace.catalog.at_path(path):
                pairs += similar_pairs(workspace.catalog, entry)
    return pairs


class _Compaction:
    def __init__(self, workspace: Workspace, calls: Calls, progress: TickProgress) -> None:
        self._workspace, self._calls, self._tally = workspace, calls, progress
        self._calls_left = MAX_CALLS
        self._retirements = 0  # how many the current scope has left
        self._was_cut_short = False  # whether the cap has put off one of its merges

    def run(self) -> None:
        with self._workspace.locked():
            scopes = [scope for scope in self._workspace.catalog.scope_sizes() if not is_board(scope)]
        for scope in scopes:
            self._retirements = self._workspace.config.max_retirements
            self._was_cut_short = False
            self._compact_scope(scope)

    def _compact_scope(self, scope: str | None) -> None:
        workspace = self._workspace
        with workspace.locked():
            now, before = workspace.catalog.fingerprints(scope), workspace.ledger.compacted(scope)
        changed = [path for path in now if before.get(path) != now[path]][:MAX_EXAMINED]
        found = find_clusters(workspace, changed)
        alone = set(changed) - {entry.path for cluster in found for entry in cluster}
        with workspace.locked():
            workspace.ledger.record_compacted(scope, {path: now[path] for path in alone}, before.keys() - now.keys())
        for done, cluster in enumerate(found):
            if self._calls_left <= 0 or self._is_capped():
                return
            self._tally.advance("Compacting", done, len(found))
            self._compact_cluster(scope, cluster, before)

    def _compact_cluster(self, scope: str | None, cluster: list[Entry], before: dict[str, str]) -> None:
        workspace, written = self._workspace, list[Entry]()
        self._write(scope, cluster_request(workspace.config, cluster, "compact").seen, None)
        with workspace.locked():
            rest = [entry for old in cluster if (entry := workspace.catalog.at_path(old.path))]
        try:
            if len(rest) > 1:
                asked = cluster_request(workspace.config, rest, "compact")
                self._calls_left -= 1
                written = self._write(scope, asked.seen, self._calls.ask(asked.request, self._tally))
        except (BadReplyError, ContextOverflowError) as error:
            self._tally.problem(f"{rest[0].slug} and the entries like it were not compacted. {error}")
            is_last_try = any(before.get(entry.path) == _FAILED_ONCE for entry in rest)
            done = {entry.path: fingerprint(entry.body) if is_last_try else _FAILED_ONCE for entry in rest}
        else:
            # What the cap cut short is taken up again by the next run.
            done = {} if self._is_capped() else {entry.path: fingerprint(entry.body) for entry in (*rest, *written)}
        with workspace.locked():
            workspace.ledger.record_compacted(scope, done)

    def _is_capped(self) -> bool:
        return self._was_cut_short or self._retirements <= 0 < self._workspace.config.max_retirements

    def _write(self, scope: str | None, seen: dict[str, Entry], actions: Sequence[object] | None) -> list[Entry]:
        """Apply the model's actions, or without any, merge exact repeats. Returns the entries that this wrote."""
        workspace = self._workspace

        def plan(changes: Changes) -> tuple[EditPolicy, list[Refusal]]:
            merger = Merger(mandate := EditPolicy(changes, seen, self._retirements), scope)
            if actions is None:
                with suppress(Refusal), changes.undone_on_refusal():
                    merger.merge_exact_repeats()
            refusals = apply_each(actions or (), changes, merger.apply)
            changes.counts["refused"] += len(refusals)
            return mandate, refusals

        with workspace.locked():
            self._tally.count("edited", workspace.index.sync(seen))
            mandate, refusals = workspace.change(plan, self._tally)
            self._retirements = mandate.retirements
            self._was_cut_short |= any(isinstance(refusal.__cause__, OverCap) for refusal in refusals)
            for refusal in refusals:
                workspace.config.log.info(str(refusal))
            return [entry for path in mandate.changes.files if (entry := workspace.catalog.at_path(path))]
