"""Does the housekeeping that waited while the checkout was clean, once the memory folder has changes to commit."""

from functools import partial

from memhelper.disk import merge_driver
from memhelper.disk.repository import Repository
from memhelper.worker.maintain.deletions import has_hidden_archive, stage_showing_archive
from memhelper.worker.maintain.expiry import archive_expired
from memhelper.worker.maintain.moves import save_anchors
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write import distilled_record
from memhelper.worker.write.checkout import is_commit_due
from memhelper.worker.write.workspace import Workspace


def tidy(workspace: Workspace, progress: TickProgress) -> None:
    """Catch up if a commit is due. Git is asked only after a write, or while something is known to wait."""
    has_written = workspace.take_written()
    if has_written or distilled_record.has_unrecorded(workspace.ledger) or has_hidden_archive(workspace.folder):
        repository = Repository.around(workspace.folder)
        if repository is None:
            _record_distilled(workspace, None)
        elif is_commit_due(workspace.config, repository):
            _catch_up(workspace, repository, progress)
            workspace.take_written()
    if not workspace.has_checked_driver:
        _configure_driver(workspace)


def _catch_up(workspace: Workspace, repository: Repository, progress: TickProgress) -> None:
    archive_expired(workspace, progress)
    save_anchors(workspace, progress)
    workspace.change(stage_showing_archive)
    _record_distilled(workspace, repository)
    # A file of that name without our lines is how a team declines the driver.
    if not (workspace.folder / merge_driver.ATTRIBUTES).exists() and not workspace.config.is_personal:
        workspace.change(lambda changes: changes.put(merge_driver.ATTRIBUTES, merge_driver.ATTRIBUTES_DATA))


def _record_distilled(workspace: Workspace, repository: Repository | None) -> None:
    with workspace.locked():
        if distilled_record.has_unrecorded(workspace.ledger):
            path = workspace.change(partial(distilled_record.stage_record, workspace.ledger, repository))
            distilled_record.note_recorded(workspace.ledger, path)


def _configure_driver(workspace: Workspace) -> None:
    """Give a new clone the setting that the folder's attributes ask for, since git does not carry it over."""
    folder = workspace.folder
    if not merge_driver.names_driver(folder):
        return
    workspace.has_checked_driver = True
    if Repository.around(folder) and not merge_driver.has_driver(folder):
        merge_driver.configure_driver(folder)
