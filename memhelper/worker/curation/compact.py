"""Compacts the memories: shows the model each new or changed entry beside those that are like it."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from memhelper.disk.repository import Repository
from memhelper.llm.model import BadReplyError, ContextOverflowError, ModelUnavailableError
from memhelper.model import clock
from memhelper.model.entry import Entry, fingerprint, is_board
from memhelper.sources.model import Input, InputAwayError
from memhelper.store.atomic import read_if_there
from memhelper.store.format.fences import split
from memhelper.text import decode
from memhelper.worker.curation.calls import Calls, Paused
from memhelper.worker.curation.clusters import clusters_of, find_pairs, packed
from memhelper.worker.curation.editor import Editor, OverCap
from memhelper.worker.curation.merges import Merger
from memhelper.worker.curation.prompting import cluster_request
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.checkout import may_tidy
from memhelper.worker.write.workspace import ScopeErased, Workspace

# What one run leaves over waits for the next.
MAX_EXAMINED = 5000
MAX_CALLS = 100
_FAILED_ONCE = "failed"  # in place of a fingerprint; after a second bad reply, a cluster rests until it changes


def compact_if_due(workspace: Workspace, calls: Calls, inputs: Iterable[Input], progress: TickProgress) -> None:
    """Compact every scope, once the configured interval has passed and neither an input nor git asks to wait."""
    last_run = workspace.ledger.get("compacted")
    if last_run is None:
        last_run = time.time()
        _pass_over_committed_entries(workspace)
        workspace.ledger.put("compacted", last_run)
    if not clock.has_elapsed(workspace.config.compaction_interval_hours * 3600, since=last_run):
        return
    if not may_tidy(workspace.config):
        return
    try:
        if any(each.pauses_compaction() for each in inputs):
            return
        _Compaction(workspace, calls, progress).run()
    except (InputAwayError, ModelUnavailableError, Paused) as error:
        progress.problem(f"Compaction waits. {error}")
        return
    workspace.ledger.put("compacted", time.time())


def _pass_over_committed_entries(workspace: Workspace) -> None:
    """Count what a new clone or worktree finds as compacted, since those who committed it have paid for that."""
    repository = Repository.around(workspace.folder)
    if repository is None:
        return
    committed = repository.unchanged()
    with workspace.locked():
        for scope in workspace.catalog.scope_sizes():
            found = workspace.catalog.fingerprints(scope)
            workspace.ledger.record_compacted(scope, {path: found[path] for path in committed & found.keys()})


class _Compaction:
    """One run over all scopes. The ledger keeps the fingerprint of each entry that it is done with."""

    def __init__(self, workspace: Workspace, calls: Calls, progress: TickProgress) -> None:
        self._workspace = workspace
        self._config = workspace.config
        self._calls = calls
        self._progress = progress
        self._calls_left = MAX_CALLS
        self._retirements_left = 0  # for the current scope
        self._was_cut_short = False  # whether the cap has put off one of that scope's merges
        self._erasures_before = len(workspace.erasures)

    def run(self) -> None:
        for scope in self._workspace.read(lambda catalog: catalog.scope_sizes()):
            if not is_board(scope):
                with suppress(ScopeErased):
                    self._compact_scope(scope)

    def _compact_scope(self, scope: str | None) -> None:
        workspace = self._workspace
        self._retirements_left = self._config.max_retirements
        self._was_cut_short = False
        with workspace.locked():
            now = workspace.catalog.fingerprints(scope)
            before = workspace.ledger.compacted(scope)
        changed = [path for path in now if before.get(path) != now[path]][:MAX_EXAMINED]
        upgraded = {path: now[path] for path in changed if self._was_hashed_with_spans(path, before.get(path))}
        changed = [path for path in changed if path not in upgraded]
        pairs = [pair for pair in find_pairs(workspace, changed) if not pair.was_judged]
        clusters = clusters_of(pairs, self._config)
        clustered = {entry.path for cluster in clusters for entry in cluster}
        alone = {path: now[path] for path in changed if path not in clustered}
        self._record(scope, alone | upgraded, gone=before.keys() - now.keys())
        calls = self._as_calls(self._without_exact_repeats(scope, clusters), before)
        for done, entries in enumerate(calls):
            if self._calls_left <= 0 or self._is_capped():
                return
            self._progress.advance("Compacting", done, len(calls))
            self._record(scope, self._compact(scope, entries, before))

    def _record(self, scope: str | None, fingerprints: dict[str, str], gone: Iterable[str] = ()) -> None:
        with self._workspace.locked():
            self._workspace.check_not_erased(scope, self._erasures_before)
            self._workspace.ledger.record_compacted(scope, fingerprints, gone)

    def _without_exact_repeats(self, scope: str | None, clusters: list[list[Entry]]) -> list[list[Entry]]:
        """Merge what needs no model, and return the clusters that still have several entries."""
        remaining = []
        for cluster in clusters:
            if self._is_capped():
                break
            if len({fingerprint(entry.text) for entry in cluster}) < len(cluster):
                self._write(scope, cluster_request(self._config, cluster, "compact").seen, _merge_exact_repeats)
            entries = self._still_there(entry.path for entry in cluster)
            if len(entries) > 1:
                remaining.append(entries)
            else:
                self._record(scope, _fingerprints(entries))
        return remaining

    def _as_calls(self, clusters: list[list[Entry]], before: dict[str, str]) -> list[list[Entry]]:
        """Share the clusters out among calls. One that was in a failed call goes alone, as it may be the cause."""
        failed = [cluster for cluster in clusters if _has_failed(cluster, before)]
        untried = [cluster for cluster in clusters if not _has_failed(cluster, before)]
        return packed(untried, self._config) + failed

    def _was_hashed_with_spans(self, path: str, recorded: str | None) -> bool:
        """Whether the entry is unchanged since format version 1, whose fingerprint included the private spans."""
        if recorded is None or not any(entry.has_private for entry in self._still_there([path])):
            return False
        _, body = split(decode(read_if_there(self._config.folder / path) or b""))
        return fingerprint(body) == recorded

    def _compact(self, scope: str | None, cluster: list[Entry], before: dict[str, str]) -> dict[str, str]:
        """Merge what can be merged. Returns the fingerprints to record, by path."""
        entries = self._still_there(entry.path for entry in cluster)
        try:
            if len(entries) > 1:
                entries += self._ask_model(scope, entries)
        except (BadReplyError, ContextOverflowError) as error:
            self._workspace.check_not_erased(scope, self._erasures_before)
            self._progress.problem(f"{entries[0].slug} and the entries like it were not compacted. {error}")
            if not _has_failed(entries, before):
                return {entry.path: _FAILED_ONCE for entry in entries}
        else:
            if self._is_capped():  # what the cap cut short is taken up again by the next run
                return {}
        return _fingerprints(entries)

    def _ask_model(self, scope: str | None, entries: list[Entry]) -> list[Entry]:
        """Have the model merge the entries. Returns those that its reply wrote."""
        prompt = cluster_request(self._config, entries, "compact")
        self._calls_left -= 1
        actions = self._calls.ask(prompt.request, self._progress)
        return self._write(scope, prompt.seen, lambda editor: editor.apply_each(actions, Merger(editor).apply))

    def _write(self, scope: str | None, seen: dict[str, Entry], edit: Callable[[Editor], list[Refusal]]) -> list[Entry]:
        """Write an edit of the entries that were seen. Returns the entries that it wrote."""

        def plan(changes: Changes) -> tuple[Editor, list[Refusal]]:
            editor = Editor(changes, scope, seen, self._retirements_left)
            refusals = edit(editor)
            changes.counts["refused"] += len(refusals)
            return editor, refusals

        with self._workspace.locked():
            self._workspace.check_not_erased(scope, self._erasures_before)
            self._workspace.reindex(seen, self._progress)
            editor, refusals = self._workspace.change(plan, self._progress)
            self._retirements_left = editor.retirements_left
            for refusal in refusals:
                self._config.log.info(str(refusal))
                if isinstance(refusal.__cause__, OverCap):
                    self._was_cut_short = True
            return self._still_there(editor.changes.files)

    def _still_there(self, paths: Iterable[str]) -> list[Entry]:
        entries = self._workspace.read(lambda catalog: [catalog.at_path(path) for path in paths])
        return [entry for entry in entries if entry]

    def _is_capped(self) -> bool:
        """Whether the scope has to wait. With a cap of zero, the model still marks conflicts and rewords."""
        is_used_up = self._config.max_retirements > 0 and self._retirements_left <= 0
        return is_used_up or self._was_cut_short


def _has_failed(entries: list[Entry], before: dict[str, str]) -> bool:
    return any(before.get(entry.path) == _FAILED_ONCE for entry in entries)


def _fingerprints(entries: list[Entry]) -> dict[str, str]:
    return {entry.path: fingerprint(entry.body) for entry in entries}


def _merge_exact_repeats(editor: Editor) -> list[Refusal]:
    """Merge what needs no model. No refusal is reported, as the model is asked about all that stays."""
    with suppress(Refusal), editor.changes.undone_on_refusal():
        Merger(editor).merge_exact_repeats()
    return []
