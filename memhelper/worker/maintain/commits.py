"""Commits the worker's own changes to git, once a tick, if the config has `git: {commit: true}`."""

from pathlib import Path

from memhelper.disk.git import GitError
from memhelper.disk.repository import Repository
from memhelper.model.entry import revision_of
from memhelper.store.atomic import read_if_there
from memhelper.text import counted, one_line
from memhelper.worker.write.ledger import Written
from memhelper.worker.write.workspace import Workspace

_MAX_LISTED = 50


def commit_changes(workspace: Workspace) -> None:
    """Commit the files that the ledger lists. During a merge or the like, they wait for a later tick."""
    if not workspace.config.git.commit:
        return
    written = workspace.ledger.uncommitted()
    if not written:
        return
    repository = Repository.around(workspace.folder)
    if not repository:
        raise GitError(f"{workspace.folder} is in no git repository. Run 'git init', or turn git.commit off.")
    repository.require_no_old_lock()
    if repository.is_busy() or not repository.is_on_branch():
        return
    committed = repository.at_head([file.path for file in written if file.base and file.revision])
    own = [file for file in written if _is_own(file, workspace.folder, committed.get(file.path, b""))]
    repository.commit([file.path for file in own], _message([file.note for file in own]))
    workspace.ledger.record_committed(written)


def _is_own(file: Written, folder: Path, committed: bytes) -> bool:
    """Tell whether only the worker has changed a file. One with a person's uncommitted edits is theirs to commit."""
    data = read_if_there(folder / file.path)
    if data is None:
        return file.revision is None
    edited_after = revision_of(data) != file.revision
    edited_before = bool(file.base) and file.base != revision_of(committed)
    return not edited_after and not edited_before


def _message(notes: list[str]) -> str:
    lines = [one_line(note, 120) for note in dict.fromkeys(notes) if note]
    if not lines:
        return "memhelper: Update the archive"
    if len(lines) == 1:
        return f"memhelper: {lines[0]}"
    listed = lines[:_MAX_LISTED]
    if len(lines) > _MAX_LISTED:
        listed.append(f"and {len(lines) - _MAX_LISTED} more")
    body = "\n".join(f"- {line}" for line in listed)
    return f"memhelper: {counted(len(lines), 'change')} to memory\n\n{body}"
