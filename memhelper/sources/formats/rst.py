"""Reads reStructuredText line by line, so that its text stays as it was typed. No directive is ever run.

docutils is of no use here: it rejects Sphinx's directives, and does not say on which lines an element stood.
"""

import re
from collections.abc import Iterator

from memhelper.sources.formats.outline import MARKUP, Definitions, tidied
from memhelper.sources.model import Part
from memhelper.sources.parts import Heading, PartMaker

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1*+")
_LONG_ADORNMENT = 4  # from this length on, it counts even if it is shorter than its title
_EXPLICIT = re.compile(r"\.\.(?:\s|$)")
_DIRECTIVE = re.compile(r"\.\.\s++(?:\w++:(?!:))?([\w.+-]++) ?::(?:\s|$)")  # with or without a domain, such as py:
_FOOTNOTE = re.compile(r"\.\.\s++\[[^\]\s]++\](?:\s|$)")
_DEFINITION = re.compile(r"\.\. (?:_`?([^`:]++)`?: \S|\|([^|]++)\| replace::)")
_USE = re.compile(r"`([^`<>]{1,200}+)`_|(?<![\w.-])([\w.-]{1,200}?)_\b|\|([^|\n]{1,200}+)\|")
_OPTION = re.compile(r"\s++:[\w-]++:(?:\s|$)")
_PAGE_SETTING = re.compile(r":(?:orphan|nosearch|nocomments|no-search|tocdepth|html_theme[\w.]*+):")

_CODE = frozenset("code code-block sourcecode parsed-literal doctest testcode testoutput ipython math".split())
_NO_PROSE = frozenset(
    """toctree contents index include literalinclude image raw meta highlight currentmodule sectnum tabularcolumns
    default-role default-domain role rst-class cssclass autosummary testsetup testcleanup target-notes""".split()
)
# Their own line and options are markup, but a caption or a description may follow.
_WRAPPERS = frozenset(
    "figure module container automodule autoclass autofunction automethod autoattribute autodata autoexception".split()
)


def read_rst(text: str, maker: PartMaker) -> Iterator[Part]:
    reader = _Reader(maker.clean(text).split("\n"))
    return maker.sections(tidied(reader.read(), reader.definitions))


class _Reader:
    """Goes through the lines once. Each step takes the lines that it has dealt with."""

    def __init__(self, lines: list[str]) -> None:
        self.definitions = Definitions(_USE)
        self._lines = lines
        self._place = 0
        self._levels: dict[tuple[str, bool], int] = {}  # by an adornment's sign, and whether it has an overline

    def read(self) -> Iterator[Heading | str]:
        may_be_title = True
        while self._place < len(self._lines):
            line = self._peek(0)
            heading = self._heading() if may_be_title else None
            if heading:
                yield heading
            elif _EXPLICIT.match(line.lstrip()) and (may_be_title or _DIRECTIVE.match(line.lstrip())):
                yield from self._explicit_markup()
                may_be_title = True
            elif _PAGE_SETTING.match(line):
                self._take(1)
                yield MARKUP
            elif line.endswith("::") and not self._peek(1):  # a literal block follows
                yield from self._take(self._block_length())
                may_be_title = True
            else:
                yield from self._take(1)
                may_be_title = not line or (line[0].isspace() and not self._peek(0)[:1].isspace())

    def _heading(self) -> Heading | None:
        """Take a title with its adornment, if one starts here. Levels go by the order in which styles appear."""
        first = self._peek(0)
        has_overline = bool(_ADORNMENT.fullmatch(first)) and self._peek(2)[:1] == first[0]
        title = self._peek(1).strip() if has_overline else first
        underline = self._peek(2 if has_overline else 1)
        if not title or title[0].isspace() or _ADORNMENT.fullmatch(title) or _EXPLICIT.match(title):
            return None
        if not _ADORNMENT.fullmatch(underline) or len(underline) < min(len(title), _LONG_ADORNMENT):
            return None
        self._take(3 if has_overline else 2)
        level = self._levels.setdefault((underline[0], has_overline), len(self._levels) + 1)
        return Heading(level, title)

    def _explicit_markup(self) -> list[str]:
        """Take what starts with two dots: a directive, a footnote, a target, a substitution or a comment."""
        line = self._peek(0).lstrip()
        directive = _DIRECTIVE.match(line)
        name = directive[1].lower() if directive else ""
        if name in _CODE:
            return self._take(self._block_length())
        if name in _WRAPPERS or (line == ".." and not self._peek(1)):  # an empty comment only ends the block above
            self._take(1)
            while _OPTION.match(self._peek(0)):
                self._take(1)
            return [MARKUP]
        if _FOOTNOTE.match(line) or (directive and name not in _NO_PROSE):
            return self._take(1)
        block = " ".join(" ".join(self._take(self._block_length())).split())
        definition = _DEFINITION.match(block)
        if definition:
            self.definitions.add(definition[1] or definition[2], block)
        return [MARKUP]

    def _block_length(self) -> int:
        """Count this line and those that are indented under it, without the blank lines at their end."""
        indent = _indent_of(self._peek(0))
        bullet = re.match(r"\s*+(?:[-*+]|[\d#]++\.) ++", self._peek(0))
        if bullet:
            indent = bullet.end()
        length = 1
        for number in range(self._place + 1, len(self._lines)):
            line = self._lines[number]
            if not line.strip():
                continue
            if _indent_of(line) <= indent:
                break
            length = number - self._place + 1
        return length

    def _peek(self, ahead: int) -> str:
        if self._place + ahead >= len(self._lines):
            return ""
        return self._lines[self._place + ahead].rstrip()

    def _take(self, count: int) -> list[str]:
        self._place += count
        return self._lines[self._place - count : self._place]


def _indent_of(line: str) -> int:
    expanded = line.expandtabs()
    return len(expanded) - len(expanded.lstrip())
