"""Cuts a long text into passages at its headings and paragraphs, and tells a list of other notes from prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

USUAL_SIZE = 900  # characters
MAX_UNCUT = 1350  # an entry of up to this many characters has no passages

_LEAST_SIZE = 630  # from here on, a passage ends with its paragraph
_MAX_SIZE = 1170
_MAX_HEADING = 200
_HEADING = r"(#{1,6})[ \t]+(\S.*)"
_FENCE = r"[ \t]*(`{3,}(?!.*`)|~{3,})"
_BREAKS = (". ", "? ", "! ", "。", "; ", ", ", " ")  # where a long line is cut, the best first
# A list item or table row that starts with a link to another note.
_LISTED_NOTE = (
    r"(?m)^[ \t]*+(?:[-*+|]|\d++[.)])?[ \t*_]*+(?:\[\[|\[[^\[\]\n]{1,300}\]\((?![a-z]++:|#)[^\s()]{1,300}\)).*"
)
_LEAST_LISTED = 4
_LISTED_SHARE = 0.7  # of the text


class Span(NamedTuple):
    """Where a passage stands in its text."""

    start: int
    end: int
    heading: str  # those that it stands under, as in "Backups > Restoring"


def split_passages(text: str) -> list[Span]:
    """Cut a text at each heading, and between paragraphs, into passages of about USUAL_SIZE characters."""
    spans = []
    headings: dict[int, str] = {}  # by level
    fence = ""
    start = 0

    def close(end: int) -> None:
        nonlocal start
        passage = text[start:end]
        if passage.strip():
            blank_lines = len(passage) - len(passage.lstrip("\n"))
            spans.append(Span(start + blank_lines, start + len(passage.rstrip()), " > ".join(headings.values())))
        start = end

    for position, line in _lines(text):
        fence = _fence_after(line, fence)
        heading = re.match(_HEADING, line)
        if heading and not fence and len(line) <= _MAX_HEADING:
            close(position)
            level = len(heading[1])
            headings = {other: title for other, title in headings.items() if other < level}
            headings[level] = _without_markup(heading[2])
            start = position + len(line)
            continue
        size = position - start
        ends_paragraph = not fence and line.isspace()
        if size + len(line) > _MAX_SIZE or (ends_paragraph and size > _LEAST_SIZE):
            close(position)
    close(len(text))
    return spans


def is_listing(text: str) -> bool:
    """Whether the text is mostly a list of other notes, as an index or a table of contents is."""
    if text.count("[") < _LEAST_LISTED:
        return False
    items = re.findall(_LISTED_NOTE, text)
    return len(items) >= _LEAST_LISTED and sum(map(len, items)) >= _LISTED_SHARE * len(text)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its position. One that is too long for a passage comes in pieces."""
    for line in re.finditer(r".*\n|.+", text):
        start = line.start()
        while line.end() - start > _MAX_SIZE:
            end = _break_after(text, start)
            yield start, text[start:end]
            start = end
        yield start, text[start : line.end()]


def _break_after(text: str, start: int) -> int:
    for mark in _BREAKS:
        found = text.rfind(mark, start + _LEAST_SIZE, start + USUAL_SIZE)
        if found >= 0:
            return found + len(mark)
    return start + USUAL_SIZE


def _fence_after(line: str, fence: str) -> str:
    """Return the mark of the code block that is open after this line, or an empty string."""
    mark = re.match(_FENCE, line)
    if not mark:
        return fence
    if not fence:
        return mark[1]
    if mark[1].startswith(fence):
        return ""
    return fence


def _without_markup(heading: str) -> str:
    return re.sub(r"</?a\b[^<>]*>|\{#[^{}]*\}|\s#+\s*$", "", heading).strip()
