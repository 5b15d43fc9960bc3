"""With `git: {commit: true}`, the worker's own changes become one commit a tick."""

from memhelper.disk.git import GitError
from memhelper.disk.repository import Repository
from memhelper.model.entry import revision_of
from memhelper.store.atomic import read_if_there
from memhelper.text import counted, one_line
from memhelper.worker.write.ledger import Written
from memhelper.worker.write.workspace import Workspace

_MAX_LISTED = 50


def commit_changes(workspace: Workspace) -> None:
    with workspace.locked():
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
    own = [file for file in written if _is_own(file, workspace, committed.get(file.path, b""))]
    repository.commit([file.path for file in own], _message([file.note for file in own]))
    with workspace.locked():
        workspace.ledger.record_committed(written)


def _is_own(file: Written, workspace: Workspace, committed: bytes) -> bool:
    """A file with a person's uncommitted edits, from before the worker's or after, is theirs to commit."""
    if (data := read_if_there(workspace.folder / file.path)) is None:
        return file.revision is None
    return revision_of(data) == file.revision and (not file.base or file.base == revision_of(committed))


def _message(notes: list[str]) -> str:
    lines = [one_line(note, 120) for note in dict.fromkeys(notes) if note]
    if len(lines) <= 1:
        return f"memhelper: {''.join(lines) or 'Update the archive'}"
    more = [f"and {len(lines) - _MAX_LISTED} more"] if len(lines) > _MAX_LISTED else []
    listed = "\n".join(f"- {line}" for line in (*lines[:_MAX_LISTED], *more))
    return f"memhelper: {counted(len(lines), 'change')} to memory\n\n{listed}"
