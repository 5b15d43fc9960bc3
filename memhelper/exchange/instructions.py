"""Reads CLAUDE.md and AGENTS.md, a note for each section, and the rules of Cursor and Claude Code, one a file."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from memhelper.exchange.batch import SLUG_BYTES, ImportBatch
from memhelper.model.exchange import Note
from memhelper.model.links import included_files
from memhelper.sources.formats.markdown import read_markdown
from memhelper.sources.model import Part
from memhelper.sources.parts import SECTION_BYTES, PartMaker
from memhelper.store.format.frontmatter import find_frontmatter
from memhelper.store.layout import slugify
from memhelper.text import one_line

_ONLY_INCLUDES = re.compile(r"(?:\s*+(?:- )?@\S++)++\s*+")
_KEY_LINES = re.compile(r"(?:(?:[\w-]++[ \t]*:|[ \t#]|- ).*\n|\n)*+")  # unlike prose between two rules
_HEADING = re.compile(r" {0,3}#{1,6}(?:\s|$)")
_SENTENCE_WORDS = 4
_GLOB = re.compile(r"(?:\{[^{}\n]*\}|[^,\n])+")  # the commas of *.{ts,tsx} part nothing


def read_sections(batch: ImportBatch, file: Path, text: str, folder: str = "") -> None:
    """Add a note for each section. `folder` is the part of the project that the file speaks of, if not all of it."""
    add_sections(batch, file, text, sections(batch, text), "convention", folder)


def sections(batch: ImportBatch, text: str) -> list[Part]:
    return list(read_markdown(text, PartMaker(batch.clean, 2 * SECTION_BYTES)))


def add_sections(
    batch: ImportBatch, file: Path, text: str, parts: list[Part], kind: str | None, folder: str = ""
) -> None:
    source = batch.source_of(file)
    own_names = (file.name.lower(), file.stem.lower())
    has_title = _has_title(text, parts)
    parts = [part for part in parts if not _ONLY_INCLUDES.fullmatch(part.text)]
    for part in _without_bare_headings(parts, own_names):
        trail = part.headings or (file.name,)
        above = [heading for heading in trail[:-1] if heading.lower() not in own_names]
        slug = _slug(folder, [*(trail[1:-1] if has_title else above), trail[-1]])
        label = batch.label(source, "\0".join(trail), slug, _described(folder, " > ".join((*above, trail[-1]))))
        aliases = tuple(dict.fromkeys(map(one_line, above)))
        batch.add(Note(label, source, part.text + _applies_to(folder), kind, aliases=aliases), str(file))


def is_only_heading(part: Part) -> bool:
    return part.headings[-1:] == (part.text,)


def _without_bare_headings(parts: list[Part], own_names: Sequence[str]) -> list[Part]:
    """Let a heading with nothing under it join the section before it, or else the first. It may be a rule."""
    kept: list[Part] = []
    leading: list[str] = []
    for part in parts:
        if not is_only_heading(part):
            kept.append(Part("\n\n".join([*leading, part.text]), part.headings))
            leading = []
        elif part.text.lower() in own_names or _is_label(part.text):
            continue
        elif kept:
            kept[-1] = Part(f"{kept[-1].text}\n\n## {part.text}", kept[-1].headings)
        else:
            leading.append(f"## {part.text}")
    if any(map(_is_sentence, leading)):  # the file has only headings
        return [Part("\n".join(line.removeprefix("## ") for line in leading), ())]
    return kept


def _is_label(heading: str) -> bool:
    """Whether the heading is one word, such as "Notes". A script without capitals may have no spaces either."""
    return heading.isalpha() and heading[0].isupper()


def unless_bare(text: str) -> str:
    """Return the text, or nothing if it is only a title or an outline. Rules that are written as `#` lines stay."""
    lines = [line for line in text.splitlines() if line.strip()]
    if all(map(_HEADING.match, lines)) and not any(map(_is_sentence, lines)):
        return ""
    return text


def _is_sentence(heading: str) -> bool:
    """Whether a heading reads as a statement: it has several words, and is not in title case."""
    words = heading.lstrip("# ").split()
    is_title_case = not any(word.islower() and len(word) > 3 for word in words) and not heading.isupper()
    return len(words) >= _SENTENCE_WORDS and not is_title_case


def included(file: Path, text: str) -> list[Path]:
    """The Markdown files that `@path` pulls in, as far as they lie in the project."""
    root = (file.parent.parent if file.parent.name == ".claude" else file.parent).resolve()
    named = (file.parent / name for name in included_files(text) if len(name.encode()) < 250)
    return [other for other in named if os.path.isfile(other) and other.resolve().is_relative_to(root)]


def read_rule(batch: ImportBatch, file: Path, text: str, folder: str = "") -> None:
    header, body = _split_rule(batch.clean(text))
    name = file.parent.name if file.stem.upper() == "RULE" else file.stem
    description = " ".join(header.get("description", "").lstrip(">|-").split())
    if description[:1] in ("'", '"') and description.endswith(description[0]):
        description = description[1:-1]
    is_always = header.get("alwaysapply", "").strip("\"'").lower().startswith("true")
    body = unless_bare(body).strip("\n").rstrip() or description
    globs = [] if is_always else _globs(header.get("globs") or header.get("paths", ""))
    body = body and body + _applies_to(folder, globs)
    source = batch.source_of(file)
    label = batch.label(source, "", _slug(folder, [name]), _described(folder, description or name))
    batch.add(Note(label, source, body, "convention", pinned=is_always), str(file))


def _has_title(text: str, parts: list[Part]) -> bool:
    """Whether one first-level heading stands over the whole file, and so tells no section from another."""
    outermost = {part.headings[0] for part in parts if part.headings}
    return len(outermost) == 1 and not re.search(rf"(?m)^ *##+[ \t]+{re.escape(min(outermost))}[ \t#\r]*$", text)


def _slug(folder: str, trail: list[str]) -> str:
    """Join the folder and the headings to a slug. Where there is too little room, the outermost names give way."""
    names = [*folder.split("/"), *trail]
    slugs = (slugify(" ".join(names[start:])) for start in range(len(names)))
    return next((slug for slug in slugs if len(slug.encode()) <= SLUG_BYTES), slugify(trail[-1]))


def _described(folder: str, description: str) -> str:
    if folder:
        return f"{folder}: {description}"
    return description


def _applies_to(folder: str, globs: Sequence[str] = ()) -> str:
    places = (", ".join(f"`{glob}`" for glob in globs), folder and f"`{folder}/`")
    if any(places):
        return f"\n\nApplies to: {' in '.join(filter(None, places))}"
    return ""


def _split_rule(text: str) -> tuple[dict[str, str], str]:
    """Cursor writes its values unquoted, so `globs: *.ts` is usual, and is no YAML."""
    found = find_frontmatter(text)
    if not found or not _KEY_LINES.fullmatch(found.header):
        return {}, text
    fields = re.findall(r"(?m)^([\w-]++)[ \t]*:(.*(?:\n(?:[ \t]|- ).*)*)", found.header)
    values = {key.lower().replace("_", ""): re.sub(r"(?m)(?:^|[ \t])# .*", "", value).strip() for key, value in fields}
    return values, found.body


def _globs(value: str) -> list[str]:
    listed = value[1:-1] if value.startswith("[") and value.endswith("]") else value
    globs = (item.strip().removeprefix("- ").strip(" \"'") for item in _GLOB.findall(listed))
    return [glob for glob in globs if glob and glob != "null"]
