"""A Claude Code memory folder: a file for each memory, and MEMORY.md, which lists them and may hold notes too."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from memhelper.exchange.batch import ImportBatch
from memhelper.exchange.instructions import add_sections, is_only_heading, sections
from memhelper.model.exchange import Note
from memhelper.store.format.parse import parse_entry
from memhelper.store.layout import safe_slug
from memhelper.text import decode

INDEX = "MEMORY.md"
_POINTER = re.compile(r"(?m)^[ \t]*+(?:[-*+] +)?\[([^\[\]\n]*)\]\((?:\./)?([^()\n]+\.md)\)[ \t:—–-]*+(.*)$")


def is_memory(file: Path) -> bool:
    """A project may have a MEMORY.md of its own, which does not make memories of its other documents."""
    folder = file.parent
    if not os.path.isfile(folder / INDEX):
        return folder.name == "memory" and ".claude" in folder.parts
    is_project = any(os.path.exists(folder / name) for name in ("README.md", "CLAUDE.md", "AGENTS.md"))
    return not is_project or any(_pointer_to(file))


def read_memory(haul: ImportBatch, file: Path, text: str) -> None:
    entry, source = parse_entry(haul.clean(text).encode(), file.name, None, 0), haul.source_of(file)
    if entry.withheld or entry.scope not in (None, haul.scope):
        haul.problem(file, f"{entry.withheld or f'it names the scope {entry.scope!r}. Import it with that --scope'}.")
        return
    for warning in entry.warnings:
        haul.problem(file, warning)
    title, hook = map(haul.clean, _pointer_to(file))
    label = haul.label(source, "", safe_slug(entry.slug), entry.description or hook or title or entry.slug)
    aliases = tuple(dict.fromkeys(name for name in (entry.name, title, *entry.aliases) if name and name != label.slug))
    note = Note(label, source, entry.body or entry.description, entry.kind, entry.tags, aliases, updated=entry.observed)
    haul.add(note, str(file))


def read_index(haul: ImportBatch, file: Path, text: str) -> None:
    """A line that points to a memory is that memory's title. All else is a note in its own right."""

    def unless_there(pointer: re.Match[str]) -> str:
        return "" if unquote(pointer[2]) in names else pointer[0]

    names = {other.name for other in file.parent.iterdir()}
    before, rest = sections(haul, text), sections(haul, _POINTER.sub(unless_there, text))
    # A heading that stood over such lines alone says nothing.
    add_sections(haul, file, text, [part for part in rest if not is_only_heading(part) or part in before], None)


def _pointer_to(file: Path) -> tuple[str, str]:
    with suppress(OSError):
        return _pointers((file.parent / INDEX).read_bytes()).get(file.name, ("", ""))
    return "", ""


@lru_cache(maxsize=1)
def _pointers(index: bytes) -> dict[str, tuple[str, str]]:
    return {unquote(name): (title, hook) for title, name, hook in _POINTER.findall(decode(index))}
