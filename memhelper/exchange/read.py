"""Finds out what a path holds, and hands each file to its reader."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from memhelper.disk.checkouts import checkout_of
from memhelper.errors import UsageError
from memhelper.exchange import exported, graph, instructions, memories
from memhelper.exchange.batch import ImportBatch
from memhelper.exchange.ignored import is_git_ignored
from memhelper.store.layout import is_entry_name
from memhelper.text import decode, decode_as_saved

MAX_FILE_BYTES = 100_000_000
KNOWN = (
    "import takes CLAUDE.md, AGENTS.md, Cursor rules, a project folder with such files, a Claude Code memory folder, "
    "the MCP memory server's JSONL or a memhelper export. List other documents under input_files."
)
_INSTRUCTIONS = ("claude.md", "claude.local.md", "agents.md", "agents.override.md", ".cursorrules")
_GRAPHS = ("memory.jsonl", "memory.json")
_RULE_HOMES = (".cursor", ".claude")
_NOT_THE_PROJECT = ("node_modules", "vendor", "site-packages", "__MACOSX")

FileReader = Callable[..., None]  # takes the batch, the file and its text


class _Job(NamedTuple):
    """A file that waits to be read."""

    file: Path
    reader: FileReader
    folder: str  # the part of the project that it gives instructions for; empty for all of it


def read_path(batch: ImportBatch, path: Path, keep_scope: bool) -> None:
    """Read a file or folder into the batch. Raises UsageError if there is nothing to read.

    `keep_scope` sends an export to the scope that it came from.
    """
    if not (path.is_dir() or path.is_file()):
        raise UsageError(f"{path} is no file or folder. {KNOWN}")
    path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    if path.is_file() and exported.is_export(path):
        exported.read_export(batch, path, keep_scope)
        return
    if batch.config.has_folder and path.is_relative_to(batch.config.folder.resolve()):
        raise UsageError(f"{path} lies in the memory folder, which is indexed anyway.")
    readers = _readers_for(batch, path)
    if not readers:
        raise UsageError(f"{path} holds no format that import knows. {KNOWN}")
    _read_all(batch, path, readers)


def _readers_for(batch: ImportBatch, named: Path) -> dict[Path, FileReader]:
    """Return each file that import knows, with its reader. A file that is named may also be known by its content."""
    if named.is_dir():
        readers = {file: _reader_by_name(file) for file in _files_in(batch, named)}
    else:
        readers = {named: _reader_by_name(named) or _reader_by_content(named)}
    return {file: reader for file, reader in readers.items() if reader}


def _read_all(batch: ImportBatch, named: Path, readers: dict[Path, FileReader]) -> None:
    """Read the files and those that they include, each once, and leave out what git ignores."""
    root = named if named.is_dir() else named.parent
    project = _project_around(batch, named) or root
    jobs = [_Job(file, reader, _folder_of(batch, file, project)) for file, reader in readers.items()]
    listed = {file.resolve() for file in readers}
    folders_read: dict[Path, set[str]] = {}
    for job in jobs:  # the list grows meanwhile
        real = job.file.resolve()
        folders = folders_read.setdefault(real, set())
        if job.folder in folders or "" in folders:  # CLAUDE.md is often a link to AGENTS.md
            continue
        if job.file != named and any(is_git_ignored(each, root) for each in {job.file, real}):
            batch.ignored.append(batch.clean(str(job.file)))
            continue
        folders.add(job.folder)

        reader = job.reader
        if reader in (instructions.read_sections, instructions.read_rule):
            reader = partial(reader, folder=job.folder)
        text = _read_file(batch, real, reader)
        if job.reader is not instructions.read_sections:
            continue
        for included in map(Path.resolve, instructions.included(job.file, text)):
            if included not in listed:
                listed.add(included)
                jobs.append(_Job(included, _reader_by_name(included) or job.reader, job.folder))


def _project_around(batch: ImportBatch, named: Path) -> Path | None:
    """Find the innermost project that holds the path, so that a file gives the same entries whether named or found."""
    roots = [root.resolve() for root in batch.config.project_roots(batch.scope)]
    checkout = checkout_of(str(named))
    if checkout:
        roots.append(Path(checkout.top))
    holders = [root for root in roots if named.is_relative_to(root)]
    return max(holders, key=lambda root: len(root.parts), default=None)


def _folder_of(batch: ImportBatch, file: Path, project: Path) -> str:
    """Return the sub-folder of the project that a file gives instructions for."""
    folders = file.parent.relative_to(project).parts
    is_loose_rule = _reader_by_name(file) is instructions.read_rule and set(_RULE_HOMES).isdisjoint(folders)
    names = takewhile(lambda name: name not in (*_RULE_HOMES, ".codex"), folders)
    if is_loose_rule:
        return ""
    return batch.clean("/".join(names))


def _read_file(batch: ImportBatch, file: Path, reader: FileReader) -> str:
    """Hand the file's text to the reader, and return it. A file that cannot be read is reported, and gives none."""
    problems_before = len(batch.problems)
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            batch.problem(file, f"it is larger than {MAX_FILE_BYTES:,} bytes. Split it.")
            return ""
        saved = decode_as_saved(file.read_bytes())
        text = saved.normalized()
        if saved.is_garbled or "\0" in text:
            batch.problem(file, "it is not a text file.")
            return ""
        reader(batch, file, text)
    except OSError as error:
        batch.problem(file, f"{error.strerror}. Make it readable.")
        return ""
    if len(batch.problems) == problems_before:
        batch.whole.append(batch.source_of(file))
    return text


def _reader_by_name(file: Path) -> FileReader | None:
    name = file.name.lower()
    folders = [part.lower() for part in file.parts[:-1]]
    if name in _INSTRUCTIONS:
        return instructions.read_sections
    if name in _GRAPHS:
        return _reader_by_content(file)
    if name.endswith(".mdc") and not name.startswith("."):
        return instructions.read_rule
    if not is_entry_name(name):
        return None
    if any(home in _RULE_HOMES and below == "rules" for home, below in zip(folders, folders[1:], strict=False)):
        return instructions.read_rule
    if file.name == memories.INDEX:
        return memories.read_index
    if memories.is_memory(file):
        return memories.read_memory
    return None


def _reader_by_content(file: Path) -> FileReader | None:
    with file.open("rb") as stream:
        if graph.is_graph(decode(stream.read(1_000_000))):
            return graph.read_graph
        return None


def _files_in(batch: ImportBatch, root: Path) -> Iterator[Path]:
    """Yield the files that may be known, shallow ones first, and none that a link takes out of the folder."""
    memory = batch.config.folder.resolve() if batch.config.has_folder else None
    for folder, children, names in os.walk(root, onerror=lambda error: batch.problem(error.filename, f"{error}.")):
        children[:] = sorted(name for name in children if _is_own(Path(folder, name)) and Path(folder, name) != memory)
        files = (Path(folder, name) for name in sorted(names) if _may_be_known(name.lower()))
        yield from (file for file in files if os.path.isfile(file) and file.resolve().is_relative_to(root))


def _may_be_known(name: str) -> bool:
    return name.endswith((".md", ".markdown", ".mdc")) or name in (*_INSTRUCTIONS, *_GRAPHS)


def _is_own(folder: Path) -> bool:
    """Whether the folder belongs to the project itself, and not to a tool or a dependency."""
    if folder.parent.name in _RULE_HOMES:  # the rest is plugins, worktrees and the memories of other projects
        return folder.name == "rules" or folder.parts[-2:] == memories.PROJECT_FOLDER
    is_hidden = folder.name.startswith(".") and folder.name not in _RULE_HOMES
    return not (is_hidden or folder.name in _NOT_THE_PROJECT or os.path.exists(folder / "pyvenv.cfg"))
