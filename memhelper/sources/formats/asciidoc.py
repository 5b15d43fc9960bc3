"""Reads AsciiDoc line by line, so that its text stays as it was typed. No include is ever followed."""

import re
from collections import deque
from collections.abc import Iterator

from memhelper.sources.formats.outline import MARKUP, Definitions, tidied
from memhelper.sources.model import Part
from memhelper.sources.parts import Heading, PartMaker

_TITLE = re.compile(r"(={1,6}+|#{1,6}+)[ \t]++(\S.*)")
_UNDERLINES = "=-~^+"  # of the older titles that take two lines, by level
_VERBATIM = re.compile(r"(?:-{4,}+|\.{4,}+|\+{4,}+)$|```(?!.*`)")
_COMMENT_BLOCK = re.compile(r"/{4,}+")
_ATTRIBUTE = re.compile(r":!?(\w[\w-]*+)!?:(?:[ \t]++(.*)|$)")
_USE = re.compile(r"\{(\w[\w-]{0,99}+)\}")
_NO_PROSE = re.compile(
    r"//(?!/).*|<<<|(?:include|image|video|audio|toc)::\S*?\[.*\]|(?:ifn?def|endif)::[^\[]*+\[\]|ifeval::\[.*\]"
    r"|ifn?def::[^\[]*+\[:.*\]|[*.]++ xref:[^\s\[]++\[\]"
    r"|\[\[[^\[\]]++\]\]"
    # A block's attributes, unless they say how to take its text or whose words it holds.
    r"|\[(?!NOTE|TIP|IMPORTANT|WARNING|CAUTION|REDACTED:|(?:quote|verse),)[\w.#%,{\"][^\[\]]*+\]"
)
_INDEX_TERM = re.compile(r"\(\(\([^()\n]{1,200}+\)\)\)")
_ANCHOR = re.compile(r"\[\[[^\[\]]++\]\]")


def read_asciidoc(text: str, maker: PartMaker) -> Iterator[Part]:
    attributes = Definitions(_USE)
    lines = deque(maker.clean(text).split("\n"))
    return maker.sections(tidied(_read(lines, attributes), attributes))


def _read(lines: deque[str], attributes: Definitions) -> Iterator[Heading | str]:
    starts_block = True
    while lines:
        line = lines.popleft().rstrip()
        heading = _heading(line, lines) if starts_block else None
        delimiter = _VERBATIM.match(line)
        attribute = _ATTRIBUTE.fullmatch(line)
        if heading:
            yield heading
        elif delimiter:
            yield line
            yield from _take_through(lines, delimiter[0])
            starts_block = True
        elif _COMMENT_BLOCK.fullmatch(line):
            _take_through(lines, line)
            yield MARKUP
        elif line == "[comment]":
            _skip_block(lines)
            yield MARKUP
        elif attribute:
            yield _attribute(attribute, lines, attributes)
        elif _NO_PROSE.fullmatch(line):
            yield MARKUP
            starts_block = starts_block or line.startswith("[")
        else:
            yield _INDEX_TERM.sub(MARKUP, line)
            starts_block = not re.search(r"\w", line)


def _heading(line: str, following: deque[str]) -> Heading | None:
    """Read the title that starts with this line, and take its underline if it has one."""
    title = _TITLE.fullmatch(line)
    if title:
        text = _ANCHOR.sub("", _INDEX_TERM.sub("", title[2]))
        return Heading(len(title[1]), text.removesuffix(f" {title[1]}"))
    underline = following[0].rstrip() if following else ""
    is_underlined = len(underline) > 2 and underline[0] in _UNDERLINES and not underline.strip(underline[0])
    if is_underlined and line[:1].isalnum() and not line.endswith(":") and abs(len(line) - len(underline)) <= 1:
        following.popleft()
        return Heading(_UNDERLINES.index(underline[0]) + 1, line)
    return None


def _attribute(entry: re.Match[str], following: deque[str], attributes: Definitions) -> str:
    """Note an attribute's value, which a backslash continues on the next line. Only a description is text."""
    name = entry[1]
    pieces = [entry[2] or ""]
    while pieces[-1].endswith(" \\") and following:
        pieces.append(following.popleft().strip())
    value = " ".join(piece.removesuffix(" \\") for piece in pieces)
    if name == "description":
        return value
    if value:
        attributes.add(name, f":{name}: {value}")
    return MARKUP


def _skip_block(lines: deque[str]) -> None:
    """Take the next paragraph, or all between two lines of `--`."""
    if lines and lines[0].rstrip() == "--":
        _take_through(lines, lines.popleft().rstrip())
    else:
        _take_through(lines, "")


def _take_through(lines: deque[str], last: str) -> list[str]:
    taken = []
    while lines:
        taken.append(lines.popleft())
        if taken[-1].rstrip() == last:
            break
    return taken
