"""Puts the entries that a person deleted into the archive, which keeps them from coming back."""

from memhelper.index.catalog import Catalog
from memhelper.index.sync import Vanished
from memhelper.store import clock
from memhelper.worker.changes import Changes
from memhelper.worker.git import Repository
from memhelper.worker.report import Tally
from memhelper.worker.workspace import Workspace


def archive_deleted(workspace: Workspace, tally: Tally, quiet_seconds: float) -> None:
    """`quiet_seconds` without another loss gives an editor's save, a move or a checkout time to finish."""
    with workspace.locked():
        vanished = workspace.index.vanished()
        if not vanished or not all(clock.has_elapsed(quiet_seconds, each.noticed) for each in vanished):
            return
        lost = missing = [each for each in vanished if not _lives_on(workspace.catalog, each)]
        if len(missing) > 1 and workspace.catalog.is_empty():
            advice = "That counts as no deletion, and 'memhelper sync --retry' makes those with a source anew."
            tally.problem(f"All {len(missing)} entries left {workspace.folder} at once. {advice}")
            missing = []
        if missing and (repository := Repository.around(workspace.folder)):
            repository.require_no_old_lock()
            if repository.is_busy():
                return
            by_git = repository.removed_by_git({each.entry.path for each in missing})
            missing = [each for each in missing if each.entry.path not in by_git]
        deleted = {each.entry.path for each in missing}
        workspace.ledger.record_lost(each.entry for each in lost if each.entry.path not in deleted)
        workspace.change(lambda changes: _archive(changes, missing, vanished), tally)


def _lives_on(catalog: Catalog, vanished: Vanished) -> bool:
    """Whether the file is back, or was only renamed or moved."""
    entry = vanished.entry
    if catalog.at_path(entry.path) or any(other.revision == entry.revision for other in catalog.with_body(entry.body)):
        return True
    citing = catalog.marked(entry.scope, "source", entry.evidence[0].source) if entry.evidence else []
    return any((other.name, other.evidence) == (entry.name, entry.evidence) for other in citing)


def _archive(changes: Changes, deleted: list[Vanished], vanished: list[Vanished]) -> None:
    changes.explained += [each.entry.path for each in vanished]
    for each in deleted:
        changes.archive(each.entry, each.data, "deleted", "a person removed its file")
