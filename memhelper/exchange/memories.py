"""Reads a Claude Code memory folder: a file for each memory, and MEMORY.md, which lists them and may hold notes."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from memhelper.exchange.batch import ImportBatch
from memhelper.exchange.instructions import add_sections, is_only_heading, sections, unless_bare
from memhelper.model.exchange import Note
from memhelper.store.format.parse import parse_entry
from memhelper.store.layout import safe_slug
from memhelper.text import decode

INDEX = "MEMORY.md"
PROJECT_FOLDER = (".claude", "memory")
_POINTER = re.compile(r"(?m)^[ \t]*+(?:[-*+] +)?\[([^\[\]\n]*)\]\((?:\./)?([^()\n]+\.md)\)[ \t:—–-]*+(.*)$")


def is_memory(file: Path) -> bool:
    """Whether the file is a memory. A project's own MEMORY.md does not make memories of its other documents."""
    folder = file.parent
    if not os.path.isfile(folder / INDEX):
        return PROJECT_FOLDER in pairwise(folder.parts) or (folder.name == "memory" and ".claude" in folder.parts)
    is_project = any(os.path.exists(folder / name) for name in ("README.md", "CLAUDE.md", "AGENTS.md"))
    return not is_project or any(_pointer_to(file))


def read_memory(batch: ImportBatch, file: Path, text: str) -> None:
    entry = parse_entry(batch.clean(text).encode(), file.name, None, 0)
    source = batch.source_of(file)
    if entry.withheld or entry.scope not in (None, batch.scope):
        batch.problem(file, f"{entry.withheld or f'it names the scope {entry.scope!r}. Import it with that --scope'}.")
        return
    for warning in entry.warnings:
        batch.problem(file, warning)
    title, hook = map(batch.clean, _pointer_to(file))
    label = batch.label(source, "", safe_slug(entry.slug), entry.description or hook or title or entry.slug)
    aliases = tuple(dict.fromkeys(name for name in (entry.name, title, *entry.aliases) if name and name != label.slug))
    body = unless_bare(entry.body) or entry.description
    note = Note(label, source, body, entry.kind, entry.tags, aliases, updated=entry.observed)
    batch.add(note, str(file))


def read_index(batch: ImportBatch, file: Path, text: str) -> None:
    """Read MEMORY.md. A line that points to a memory is that memory's title, and all else is a note of its own."""

    def unless_there(pointer: re.Match[str]) -> str:
        if unquote(pointer[2]) in names:
            return ""
        return pointer[0]

    names = {other.name for other in file.parent.iterdir()}
    before = sections(batch, text)
    rest = sections(batch, _POINTER.sub(unless_there, text))
    # A heading that stood over such lines alone says nothing.
    add_sections(batch, file, text, [part for part in rest if not is_only_heading(part) or part in before], None)


def _pointer_to(file: Path) -> tuple[str, str]:
    with suppress(OSError):
        return _pointers((file.parent / INDEX).read_bytes()).get(file.name, ("", ""))
    return "", ""


@lru_cache(maxsize=1)
def _pointers(index: bytes) -> dict[str, tuple[str, str]]:
    return {unquote(name): (title, hook) for title, name, hook in _POINTER.findall(decode(index))}
