"""Respells Python so that all that black, ruff and their like may change is undone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memhelper.code.syntax.languages import field, parts, text_of
from memhelper.code.syntax.spelling import Precedence, needed_parentheses, number, unescaped, unwrapped

if TYPE_CHECKING:
    from tree_sitter import Node

_TUPLES = ("tuple", "expression_list", "pattern_list", "tuple_pattern")
_STRINGS = ("string", "concatenated_string")
_OPERATORS = {
    "or": 3, "and": 4, "|": 7, "^": 8, "&": 9, "<<": 10, ">>": 10,
    "+": 11, "-": 11, "*": 12, "/": 12, "//": 12, "%": 12, "@": 12,
}  # fmt: skip
_BINDINGS = {
    "yield": Precedence(0),
    "named_expression": Precedence(0),
    "lambda": Precedence(1, "right"),
    "conditional_expression": Precedence(2, "right"),
    "not_operator": Precedence(5, "right"),
    "comparison_operator": Precedence(6, "neither"),
    "unary_operator": Precedence(13, "right"),
    "await": Precedence(15, "right"),
    "call": Precedence(16),
    "attribute": Precedence(16),
    "subscript": Precedence(16),
}


def respell(node: Node) -> Sequence[Node | str] | None:
    """Return what stands for a node, or None if its own tokens do."""
    kind = node.type
    if kind == "identifier":
        return None
    if kind in ("block", "module"):
        return _block(node)
    if kind in _STRINGS:
        return _string(node)
    if kind in ("integer", "float"):
        return [number(text_of(node), keep_point=True)]
    if kind == "parenthesized_expression":
        return needed_parentheses(node, _precedence)
    if kind in _TUPLES or (kind == "expression_statement" and _has_comma(node)):
        items = parts(node)
        if len(items) == 1 and not _has_comma(node):
            return items
        return ["(,", *_listed(items), ")"]
    if kind in ("import_from_statement", "future_import_statement", "with_clause", "delete_statement"):
        return _without_brackets(node)
    if kind == "subscript" and len(parts(node)) == 2 and _has_comma(node):
        value, index = parts(node)
        return [value, "[", "(,", index, ")", "]"]
    if kind == "case_clause":
        return _case(node)
    if kind == "class_definition":
        return [child for child in node.children if child.type != "argument_list" or parts(child)]
    if kind == "argument_list" and [part.type for part in parts(node)] == ["generator_expression"]:
        return parts(node)
    if kind == "format_specifier":
        return [_format_specifier(node)]
    return None


def _precedence(node: Node) -> Precedence | None:
    """Tell how tightly an expression binds, which decides whether parentheses around it matter."""
    if node.type in ("binary_operator", "boolean_operator"):
        operator = field(node, "operator")
        if operator == "**":
            return Precedence(14, "right")
        if operator in ("and", "or"):
            return Precedence(_OPERATORS[operator], "both")
        return Precedence(_OPERATORS.get(operator, 12), "left")
    return _BINDINGS.get(node.type)


def _block(node: Node) -> list[Node | str]:
    """Mark a block and its statements with braces and semicolons, since indentation leaves no tokens."""
    pieces: list[Node | str] = ["{"]
    for statement in parts(node):
        pieces += _statement(statement)
        pieces.append(";")
    pieces.append("}")
    return pieces


def _statement(node: Node) -> list[Node | str]:
    """Respell a docstring without its white space, since formatters re-indent it."""
    inner = node
    if node.type == "expression_statement" and len(parts(node)) == 1:
        inner = parts(node)[0]
    inner = unwrapped(inner)
    if inner.type not in _STRINGS:
        return [node]
    pieces = _string(inner)
    for position, piece in enumerate(pieces):
        if isinstance(piece, str):
            pieces[position] = "".join(piece.split())
    return pieces


def _format_specifier(node: Node) -> str:
    """Respell the `:>{width}` of an f-string. Formatters touch it only if it holds an expression."""
    text = text_of(node)
    if not parts(node):
        return text
    return "".join(text.split()).replace("'", '"')


def _string(node: Node) -> list[Node | str]:
    """Respell a string. Adjacent literals read as one, since formatters join them."""
    literals = [node]
    if node.type == "concatenated_string":
        literals = parts(node)
    pieces: list[Node | str] = []
    for literal in literals:
        prefix = text_of(literal.child(0)).lower().rstrip("'\"")
        if not pieces:
            meaningful_prefix = "".join(letter for letter in prefix if letter in "bt")
            pieces.append(meaningful_prefix + '"')
        for piece in _contents(literal, prefix):
            if not isinstance(piece, str):
                pieces.append(piece)
            elif isinstance(pieces[-1], str):
                pieces[-1] += piece
            else:
                pieces.append('"' + piece)
    return pieces


def _contents(literal: Node, prefix: str) -> list[Node | str]:
    """List the runs of text between the quotes, and the expressions between those."""
    data = literal.text or b""
    offset = literal.start_byte
    position = literal.children[0].end_byte - offset
    quote_length = position - len(prefix)
    pieces: list[Node | str] = []
    for child in literal.children:
        if child.type == "interpolation":
            pieces.append(_literal_text(data[position : child.start_byte - offset], prefix))
            pieces.append(child)
            position = child.end_byte - offset
    pieces.append(_literal_text(data[position : len(data) - quote_length], prefix))
    return [piece for piece in pieces if piece != ""]


def _literal_text(data: bytes, prefix: str) -> str:
    """Spell a run of text the same whether or not its literal is raw or formatted."""
    text = data.decode("utf-8", "replace")
    if "f" in prefix or "t" in prefix:
        text = text.replace("{{", "{").replace("}}", "}")
    if "r" in prefix:
        return text.replace("\\", "\\\\")
    return unescaped(text)


def _without_brackets(node: Node) -> list[Node | str]:
    """Respell a statement whose list of names may be in parentheses or not."""
    pieces: list[Node | str] = []
    for child in node.children:
        item = child
        if child.type == "with_item":
            item = parts(child)[0]
        inner = unwrapped(item)
        if inner.type in _TUPLES:
            pieces += parts(inner)
        elif child.type not in ("(", ")", ","):
            pieces.append(inner)
    return pieces


def _case(node: Node) -> list[Node | str]:
    """Respell `case a, b:` as `case (a, b):`."""
    patterns = [child for child in parts(node) if child.type == "case_pattern"]
    if not _has_comma(node):
        return list(node.children)
    rest = [child for child in node.children[1:] if child not in patterns and child.type != ","]
    return ["case", "(,", *_listed(patterns), ")", *rest]


def _has_comma(node: Node) -> bool:
    return any(child.type == "," for child in node.children)


def _listed(items: list[Node]) -> list[Node | str]:
    return [piece for item in items for piece in (item, ",")]
