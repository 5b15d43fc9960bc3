"""How much of a use it is when a file has some text: a call is one, while a comment about it is not."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum

from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import can_parse

_STRINGS = ("string_content", "string_fragment", "interpreted_string_literal_content")
_IMPORTS = ("import_statement", "import_from_statement", "import_declaration", "use_declaration", "export_clause")
_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_HASH, _SLASHES = r"(?<!\S)#[^\n]*", r"(?<!:)//[^\n]*|/\*.*?(?:\*/|\Z)"
_COMMENTS = {
    "py pyi pyw": r'#[^\n]*|^[ \t]*r?""".*?"""' + r"|^[ \t]*r?'''.*?'''",
    "js jsx mjs cjs ts tsx mts cts go rs java kt kts scala swift dart c h cc cpp hpp cs css scss proto": _SLASHES,
    "php tf": f"{_SLASHES}|{_HASH}",
    "sql lua hs": r"--[^\n]*|/\*.*?(?:\*/|\Z)",
    "html xml md vue svelte": r"<!--.*?(?:-->|\Z)|^[ \t]*//[^\n]*",
}


class Use(IntEnum):
    NONE = 0
    COMMENT = 1  # or a docstring
    DECLARATION = 2  # an import, or the name in a definition
    MENTION = 3  # within a string or a longer word
    CODE = 4


def strongest_use(source: CodeFile | None, text: str) -> Use:
    strongest = Use.NONE
    if source and text.strip():
        for match, use in uses(source, in_any_format(text).finditer(source.text)):
            strongest = max(strongest, min(use, Use.MENTION) if _within_a_word(match) else use)
            if strongest == Use.CODE:
                break
    return strongest


def in_any_format(text: str) -> re.Pattern[str]:
    """Space and the kind of quotes are free, so that formatting removes no use."""
    pattern = r"\s*".join("['\"]" if piece in "'\"" else re.escape(piece) for piece in re.findall(r"\w+|\S", text))
    return re.compile(pattern.replace(r"\s*\)", r"\s*(?:,\s*)?\)"))


def uses(source: CodeFile, matches: Iterable[re.Match[str]]) -> Iterator[tuple[re.Match[str], Use]]:
    comments: list[range] | None = None
    for match in matches:
        if source.language and can_parse(source.language):
            yield match, _by_syntax(source, match)
        else:
            comments = _comments(source) if comments is None else comments
            yield match, Use.COMMENT if any(match.start() in comment for comment in comments) else _by_line(match)


def _by_syntax(source: CodeFile, match: re.Match[str]) -> Use:
    start = len(source.text[: match.start()].encode())
    end = start + len(match[0].encode())
    node, use = source.root.descendant_for_byte_range(start, start + 1), Use.CODE
    if node and node.type in _STRINGS and node.end_byte >= end:
        use = Use.MENTION
    while node:
        holder = node.parent
        is_docstring = node.type == "string" and holder and holder.type in ("expression_statement", "block", "module")
        if "comment" in node.type or is_docstring:
            return Use.COMMENT
        is_required = (
            node.type == "variable_declarator" and b"require(" in (node.text or b"")[:500].partition(b"=")[2][:10]
        )
        if node.type in _IMPORTS or is_required:
            return Use.DECLARATION
        node = holder
    defined = (node for symbol in source.symbols.values() if symbol.kind != "variable" for node in symbol.nodes)
    names = ((node.child_by_field_name("definition") or node).child_by_field_name("name") for node in defined)
    return Use.DECLARATION if any(name and name.start_byte < end and start < name.end_byte for name in names) else use


def _by_line(match: re.Match[str]) -> Use:
    before = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()][-300:]
    return Use.DECLARATION if re.search(r"^\s*(import|from|use) |\b(def|function|func|fn) $", before) else Use.CODE


def _comments(source: CodeFile) -> list[range]:
    """Without a parser, by the file's ending."""
    ending = source.path.rpartition(".")[2].lower()
    comment = next((pattern for endings, pattern in _COMMENTS.items() if ending in endings.split()), _HASH)
    found = re.finditer(f"({comment})|{_STRING}", source.text, re.DOTALL | re.MULTILINE)
    return [range(*each.span()) for each in found if each[1]]


def _within_a_word(match: re.Match[str]) -> bool:
    edges = (match.string[max(at - 1, 0) : at + 1] for at in match.span())
    return any(re.fullmatch(r"\w\w", edge) for edge in edges)
