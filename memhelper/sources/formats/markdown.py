"""Reads Markdown and plain text. markdown-it-py finds the headings, and the prose between them stays as it is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

from memhelper import plain_yaml
from memhelper.sources.fields import first_time, time_fields
from memhelper.sources.formats.markdown_markup import is_generated_block, is_only_layout, with_markup_marked
from memhelper.sources.formats.note_tools import joplin_note, without_drawing
from memhelper.sources.formats.outline import MARKUP, Definitions, tidied
from memhelper.sources.model import Part
from memhelper.sources.parts import Heading, PartMaker
from memhelper.store.format.frontmatter import find_frontmatter, load_frontmatter

if TYPE_CHECKING:
    from markdown_it.token import Token

_MAX_FRONTMATTER_CHARACTERS = 100_000
_FIRST_KEY = re.compile(r"(?:\s*+#.*\n)*+\s*+(?:[\"']?[\w-]++[\"']?:(?:\s|\Z)|\Z)")
_PROSE_LINE = re.compile(r"(?m)^(?![\w-]+:)[^\s#-]")
_LINK_LABEL = re.compile(r"\[([^\[\]]{1,200}+)\](?!\()")
_HASHES = re.compile(r" {0,3}#")


def read_plain(text: str, maker: PartMaker) -> Iterator[Part]:
    return maker.sections([maker.clean(text)])


def read_markdown(text: str, maker: PartMaker) -> Iterator[Part]:
    """Make a part of each section. Frontmatter gives only a title, a description and a time."""
    cleaned = maker.clean(text)
    header, body = joplin_note(cleaned) or _without_frontmatter(cleaned)
    if "excalidraw-plugin" in header:
        body = without_drawing(body)
    outline = _outline(body)
    description = header.get("description") or header.get("summary")
    if description:
        outline[0] = f"{description}\n\n{str(outline[0]).strip()}"
    has_top_heading = any(isinstance(item, Heading) and item.level == 1 for item in outline)
    if header.get("title") and not has_top_heading:
        outline.insert(0, Heading(1, header["title"]))
    return maker.sections(outline, first_time(header[name] for name in time_fields(tuple(header))))


def _without_frontmatter(text: str) -> tuple[dict[str, str], str]:
    """Return the frontmatter's text values, read leniently, and the rest of the document."""
    found = find_frontmatter(text)
    if not found or len(found.header) > _MAX_FRONTMATTER_CHARACTERS or not _FIRST_KEY.match(found.header):
        return {}, text
    header = None
    with suppress(plain_yaml.YamlError):
        header = load_frontmatter(re.sub(r"(?m)(?<=: )(\[REDACTED:[^\]\n]*\].*)$", "''", found.header)).value
    if not isinstance(header, dict):
        if _PROSE_LINE.search(found.header):  # text between two rules
            return {}, found.header + "\n" + found.body
        header = {key: value.strip(" '\"") for key, value in re.findall(r"(?m)^([\w-]+): (.*)", found.header)}
    return {key.lower(): value for key, value in header.items() if isinstance(value, str)}, found.body


def _outline(text: str) -> list[Heading | str]:
    """Return texts and headings by turns, starting with a text."""
    from markdown_it import MarkdownIt

    # Only the blocks are needed. Without the rule for HTML, Markdown right below a tag counts, as it does in MDX.
    parser = MarkdownIt("commonmark").disable(["normalize", "inline", "text_join", "html_block"])
    found: dict[str, Any] = {}
    tokens = parser.parse(re.sub(r"(?m)^( {0,3}#{1,6})\xa0", r"\1 ", text), found)  # a no-break space is a common slip
    lines = _marked_lines(text, tokens)

    definitions = Definitions(_LINK_LABEL)
    for definition in (*found.get("references", {}).values(), *found.get("duplicate_refs", ())):
        start, end = definition["map"]
        spelled = " ".join(lines[start:end])
        label = _LINK_LABEL.match(spelled.lstrip())
        if label and not label[1].startswith("^") and not _is_sentence(definition):
            definitions.add(label[1], spelled)
            lines[start:end] = [MARKUP] * (end - start)

    items: list[Heading | str] = []
    section_start = 0
    for token, content in pairwise(tokens):
        if token.type != "heading_open" or token.map is None:
            continue
        start, end = token.map
        if token.markup.startswith("#"):
            starts_section = bool(_HASHES.match(lines[start]))  # not behind a quote's or a list's mark, or in a comment
        else:
            starts_section = token.level == 0 and _is_underlined_title(lines[start:end])
        if starts_section:
            items += _section(lines[section_start:start])
            title = with_markup_marked(content.content).replace(MARKUP, "")
            items.append(Heading(int(token.tag.removeprefix("h")), title))
            section_start = end
    return tidied(items + _section(lines[section_start:]), definitions)


def _marked_lines(text: str, tokens: list["Token"]) -> list[str]:
    """Return the text's lines, with a mark in place of the markup outside code."""
    line_starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    blocks = {tuple(token.map): token.info for token in tokens if token.type in ("fence", "code_block") and token.map}
    code = [range(line_starts[start], line_starts[end]) for start, end in blocks]
    lines = with_markup_marked(text, code).split("\n")
    for (start, end), info in blocks.items():
        if is_generated_block(info):
            lines[start:end] = [MARKUP] * (end - start)
    return lines


def _is_sentence(definition: dict[str, str]) -> bool:
    """Whether a line such as `[Ann]: Yes` defines a link only by accident."""
    return not re.search(r"[/#]|\.\w", definition["href"])


def _section(lines: list[str]) -> list[str]:
    if is_only_layout("\n".join(lines)):
        return [MARKUP]
    return lines


def _is_underlined_title(lines: list[str]) -> bool:
    """Whether a title is meant. A paragraph, table or tag with a rule right below it is a heading only by accident."""
    *title, underline = lines
    return len(title) == 1 and len(underline.strip()) > 1 and not title[0].lstrip().startswith(("|", "<", MARKUP))
