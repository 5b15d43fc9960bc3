"""Keeps a worker that has taken over from another host from mistaking its own copy of an input for deletions."""

import platform

from memhelper.model.entry import fingerprint
from memhelper.sources.files.input import FolderInput
from memhelper.sources.model import Input, InputAwayError
from memhelper.worker.write.workspace import Workspace

_SOURCES_TRIED = 2000


def was_read_elsewhere(workspace: Workspace, source_input: Input) -> bool:
    """Tell whether the input's files were last listed on another host, or from another folder."""
    if not _may_differ_by_host(workspace, source_input):
        return False
    host = workspace.ledger.get(_key(source_input))
    if host is None:  # the input is new, or was read before a migration
        return bool(workspace.ledger.present_sources(source_input.name, limit=1))
    return bool(host != _this_host(workspace))


def note_read_here(workspace: Workspace, source_input: Input) -> None:
    """From now on, a file that this host lacks has been deleted."""
    if _may_differ_by_host(workspace, source_input):
        workspace.ledger.put(_key(source_input), _this_host(workspace))


def require_known_file(workspace: Workspace, source_input: Input) -> None:
    """Raise InputAwayError if the input has none of the files that were read from it elsewhere."""
    if isinstance(source_input, FolderInput) and source_input.captures:  # each host has its own conversations
        return
    known = workspace.ledger.present_sources(source_input.name, limit=_SOURCES_TRIED)
    files = [file for file in map(source_input.file_of, known) if file]
    if files and not any(file.exists() for file in files):
        raise InputAwayError(
            f"{source_input.name} has none of the files that another worker has read, such as {files[0]}. Copy or "
            "mount them. If all were removed for good, take this input out of the config for one tick."
        )


def _may_differ_by_host(workspace: Workspace, source_input: Input) -> bool:
    return bool(workspace.config.database) and isinstance(source_input, FolderInput)


def _key(source_input: Input) -> str:
    return f"host {source_input.name}"


def _this_host(workspace: Workspace) -> str:
    return fingerprint(ascii((platform.node(), str(workspace.config.base))))
