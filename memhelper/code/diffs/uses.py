"""Grades the places where a file has some text: a call is a use, while a comment about it is not."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import TYPE_CHECKING

from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import can_parse

if TYPE_CHECKING:
    from tree_sitter import Node

_STRINGS = ("string_content", "string_fragment", "interpreted_string_literal_content")
_IMPORTS = ("import_statement", "import_from_statement", "import_declaration", "use_declaration", "export_clause")
_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_HASH = r"(?<!\S)#[^\n]*"
_SLASHES = r"(?<!:)//[^\n]*|/\*.*?(?:\*/|\Z)"
_COMMENTS = {
    "py pyi pyw": r'#[^\n]*|^[ \t]*r?""".*?"""' + r"|^[ \t]*r?'''.*?'''",
    "js jsx mjs cjs ts tsx mts cts go rs java kt kts scala swift dart c h cc cpp hpp cs css scss proto": _SLASHES,
    "php tf": f"{_SLASHES}|{_HASH}",
    "sql lua hs": r"--[^\n]*|/\*.*?(?:\*/|\Z)",
    "html xml md vue svelte": r"<!--.*?(?:-->|\Z)|^[ \t]*//[^\n]*",
}


class Use(IntEnum):
    """How much of a use an occurrence is, from least to most."""

    NONE = 0
    COMMENT = 1  # or a docstring
    DECLARATION = 2  # an import, or the name in a definition
    MENTION = 3  # within a string or a longer word
    CODE = 4


def strongest_use(source: CodeFile | None, text: str) -> Use:
    """Return the highest grade among a file's occurrences of `text`."""
    strongest = Use.NONE
    if not source or not text.strip():
        return strongest
    for match, use in uses(source, in_any_format(text).finditer(source.text)):
        if _is_within_a_word(match):
            use = min(use, Use.MENTION)
        strongest = max(strongest, use)
        if strongest == Use.CODE:
            break
    return strongest


def in_any_format(text: str) -> re.Pattern[str]:
    """Make a pattern for `text` in which space, the kind of quotes and trailing commas are free."""
    pieces = []
    for token in re.findall(r"\w+|\S", text):
        if token in ("'", '"'):
            pieces.append("['\"]")
        else:
            pieces.append(re.escape(token))
    pattern = r"\s*".join(pieces)
    return re.compile(pattern.replace(r"\s*\)", r"\s*(?:,\s*)?\)"))


def uses(source: CodeFile, matches: Iterable[re.Match[str]]) -> Iterator[tuple[re.Match[str], Use]]:
    """Grade each match by the file's syntax or, without a parser, by its comments and lines."""
    comments: list[range] | None = None
    for match in matches:
        if source.language and can_parse(source.language):
            yield match, _grade_by_syntax(source, match)
            continue
        if comments is None:
            comments = _find_comments(source)
        yield match, _grade_by_text(match, comments)


def edges_of(match: re.Match[str]) -> tuple[str, str]:
    """Return the two characters around a match's start, and the two around its end."""
    start, end = match.span()
    return match.string[max(start - 1, 0) : start + 1], match.string[max(end - 1, 0) : end + 1]


def _grade_by_syntax(source: CodeFile, match: re.Match[str]) -> Use:
    start = len(source.text[: match.start()].encode())
    end = start + len(match[0].encode())
    innermost = source.root.descendant_for_byte_range(start, start + 1)
    node = innermost
    while node:
        if "comment" in node.type or _is_docstring(node):
            return Use.COMMENT
        if node.type in _IMPORTS or _is_require(node):
            return Use.DECLARATION
        node = node.parent
    if any(name.start_byte < end and start < name.end_byte for name in _defined_names(source)):
        return Use.DECLARATION
    if innermost and innermost.type in _STRINGS and innermost.end_byte >= end:
        return Use.MENTION
    return Use.CODE


def _is_docstring(node: Node) -> bool:
    if node.type != "string" or node.parent is None:
        return False
    return node.parent.type in ("expression_statement", "block", "module")


def _is_require(node: Node) -> bool:
    """Tell whether a node reads `name = require(…)`."""
    if node.type != "variable_declarator":
        return False
    _, _, value = (node.text or b"")[:500].partition(b"=")
    return b"require(" in value[:10]


def _defined_names(source: CodeFile) -> Iterator[Node]:
    """Yield the name in each definition of a function, class or type."""
    for symbol in source.symbols.values():
        if symbol.kind == "variable":
            continue
        for node in symbol.nodes:
            definition = node.child_by_field_name("definition") or node
            name = definition.child_by_field_name("name")
            if name:
                yield name


def _grade_by_text(match: re.Match[str], comments: list[range]) -> Use:
    if any(match.start() in comment for comment in comments):
        return Use.COMMENT
    line_start = match.string.rfind("\n", 0, match.start()) + 1
    before = match.string[line_start : match.start()][-300:]
    if re.search(r"^\s*(import|from|use) |\b(def|function|func|fn) $", before):
        return Use.DECLARATION
    return Use.CODE


def _find_comments(source: CodeFile) -> list[range]:
    """Find comments by the file's ending. Strings are matched too, so that a `#` in one starts no comment."""
    ending = source.path.rpartition(".")[2].lower()
    comment = next((pattern for endings, pattern in _COMMENTS.items() if ending in endings.split()), _HASH)
    matches = re.finditer(f"(?P<comment>{comment})|{_STRING}", source.text, re.DOTALL | re.MULTILINE)
    return [range(match.start(), match.end()) for match in matches if match["comment"]]


def _is_within_a_word(match: re.Match[str]) -> bool:
    return any(re.fullmatch(r"\w\w", edge) for edge in edges_of(match))
