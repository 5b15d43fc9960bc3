"""Finds out what a path holds, and hands each file to its reader."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path

from memhelper.disk.checkouts import checkout_of
from memhelper.errors import UsageError
from memhelper.exchange import exported, graph, instructions, memories
from memhelper.exchange.batch import ImportBatch
from memhelper.exchange.ignored import is_git_ignored
from memhelper.store.layout import is_entry_name
from memhelper.text import decode

MAX_FILE_BYTES = 100_000_000
KNOWN = (
    "import takes CLAUDE.md, AGENTS.md, Cursor rules, a project folder with such files, a Claude Code memory folder, "
    "the MCP memory server's JSONL or a memhelper export. List other documents under input_files."
)
_INSTRUCTIONS = ("claude.md", "claude.local.md", "agents.md", "agents.override.md", ".cursorrules")
_GRAPHS = ("memory.jsonl", "memory.json")
_RULE_HOMES = (".cursor", ".claude")
_NOT_THE_PROJECT = ("node_modules", "vendor", "site-packages", "__MACOSX")

Reader = Callable[..., None]  # takes the haul, the file and its text


def read_path(haul: ImportBatch, path: Path, keep_scope: bool) -> None:
    """`keep_scope` sends an export to the scope that it came from. Raises UsageError if there is nothing to read."""
    if not (path.is_dir() or path.is_file()):
        raise UsageError(f"{path} is no file or folder. {KNOWN}")
    path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    if path.is_file() and exported.is_export(path):
        exported.read_export(haul, path, keep_scope)
        return
    if path.is_relative_to(haul.config.folder.resolve()):
        raise UsageError(f"{path} lies in the memory folder, which is indexed anyway.")
    if path.is_dir():
        found = [(file, reader) for file in _files_in(haul, path) if (reader := _reader_by_name(file))]
    else:
        found = [(path, reader)] if (reader := _reader_by_name(path) or _reader_by_content(path)) else []
    if not found:
        raise UsageError(f"{path} holds no format that import knows. {KNOWN}")
    _read_all(haul, path, found)


def _read_all(haul: ImportBatch, named: Path, found: list[tuple[Path, Reader]]) -> None:
    root = named if named.is_dir() else named.parent
    project = _project_round(haul, named)
    waiting = [(file, reader, _folder_of(haul, file, project)) for file, reader in found]
    listed, seen = {file.resolve() for file, _ in found}, set[tuple[Path, str]]()
    for file, reader, folder in waiting:
        real = file.resolve()
        if not seen.isdisjoint({(real, folder), (real, "")}):  # CLAUDE.md is often a link to AGENTS.md
            continue
        if file != named and any(is_git_ignored(each, root) for each in {file, real}):
            haul.ignored.append(haul.clean(str(file)))
            continue
        seen.add((real, folder))
        takes_folder = reader in (instructions.read_sections, instructions.read_rule)
        text = _read_file(haul, real, partial(reader, folder=folder) if takes_folder else reader)
        for other in instructions.included(file, text) if reader is instructions.read_sections else ():
            if (other := other.resolve()) not in listed:
                listed.add(other)
                waiting.append((other, _reader_by_name(other) or reader, folder))


def _project_round(haul: ImportBatch, named: Path) -> Path:
    """So that a file gives the same entries whether it is named or found."""
    checkout = checkout_of(str(named))
    roots = [root.resolve() for root in haul.config.project_roots(haul.scope)]
    roots += [Path(checkout.top)] if checkout else []
    holders = (root for root in roots if named.is_relative_to(root))
    return max(holders, key=lambda root: len(root.parts), default=named if named.is_dir() else named.parent)


def _folder_of(haul: ImportBatch, file: Path, project: Path) -> str:
    """The sub-folder of the project that a file gives instructions for."""
    folders = file.parent.relative_to(project).parts
    is_loose_rule = _reader_by_name(file) is instructions.read_rule and set(_RULE_HOMES).isdisjoint(folders)
    names = takewhile(lambda name: name not in (*_RULE_HOMES, ".codex"), folders)
    return "" if is_loose_rule else haul.clean("/".join(names))


def _read_file(haul: ImportBatch, file: Path, reader: Reader) -> str:
    problems = len(haul.problems)
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            haul.problem(file, f"it is larger than {MAX_FILE_BYTES:,} bytes. Split it.")
        elif "\0" in (text := decode(file.read_bytes())):
            haul.problem(file, "it is not a text file.")
        else:
            reader(haul, file, text)
            haul.whole += [haul.source_of(file)] * (len(haul.problems) == problems)
            return text
    except OSError as error:
        haul.problem(file, f"{error.strerror}. Make it readable.")
    return ""


def _reader_by_name(file: Path) -> Reader | None:
    name, folders = file.name.lower(), [part.lower() for part in file.parts[:-1]]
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
    return memories.read_memory if memories.is_memory(file) else None


def _reader_by_content(file: Path) -> Reader | None:
    with file.open("rb") as stream:
        return graph.read_graph if graph.is_graph(decode(stream.read(1_000_000))) else None


def _files_in(haul: ImportBatch, root: Path) -> Iterator[Path]:
    """Shallow files first, and none that a link takes out of the folder."""
    memory = haul.config.folder.resolve()
    for folder, children, names in os.walk(root, onerror=lambda error: haul.problem(error.filename, f"{error}.")):
        children[:] = sorted(name for name in children if _is_own(Path(folder, name)) and Path(folder, name) != memory)
        files = (Path(folder, name) for name in sorted(names) if _may_be_known(name.lower()))
        yield from (file for file in files if os.path.isfile(file) and file.resolve().is_relative_to(root))


def _may_be_known(name: str) -> bool:
    return name.endswith((".md", ".markdown", ".mdc")) or name in (*_INSTRUCTIONS, *_GRAPHS)


def _is_own(folder: Path) -> bool:
    if folder.parent.name in _RULE_HOMES:  # the rest is plugins, worktrees and the memories of other projects
        return folder.name == "rules"
    is_hidden = folder.name.startswith(".") and folder.name not in _RULE_HOMES
    return not (is_hidden or folder.name in _NOT_THE_PROJECT or os.path.exists(folder / "pyvenv.cfg"))
