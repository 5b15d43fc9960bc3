"""Respells JavaScript and TypeScript so that all that prettier and its like may change is undone."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memhelper.code.syntax.languages import field, parts, text_of, words
from memhelper.code.syntax.spelling import Precedence, needed_parentheses, number, unescaped

if TYPE_CHECKING:
    from tree_sitter import Node

_LOGICAL = {"??": 3, "||": 4, "&&": 5}
_OPERATORS = {
    "|": 6, "^": 7, "&": 8, "==": 9, "!=": 9, "===": 9, "!==": 9,
    "<<": 11, ">>": 11, ">>>": 11, "+": 12, "-": 12, "*": 13, "/": 13, "%": 13,
}  # fmt: skip
_RELATIONAL = 10
_BINDINGS = {
    node_type: precedence
    for precedence, node_types in {
        Precedence(1, "right"): "assignment_expression augmented_assignment_expression arrow_function yield_expression "
        "function_type constructor_type",
        Precedence(2, "right"): "ternary_expression conditional_type",
        Precedence(4, "both"): "union_type",
        Precedence(5, "both"): "intersection_type",
        Precedence(_RELATIONAL): "as_expression satisfies_expression",
        Precedence(15, "right"): "unary_expression await_expression type_assertion index_type_query readonly_type",
        Precedence(16, "both"): "update_expression",
        Precedence(17): "member_expression subscript_expression call_expression non_null_expression array_type "
        "lookup_type",
    }.items()
    for node_type in node_types.split()
}
_KEYED = words(
    "pair pair_pattern property_signature method_signature method_definition field_definition "
    "public_field_definition enum_assignment enum_body"
)
_FORMATTED_TEMPLATE = re.compile(r"(css|keyframes|createGlobalStyle|styled|html|gql|graphql|markdown|md)\b")


def respell(node: Node) -> Sequence[Node | str] | None:
    """Return what stands for a node, or None if its own tokens do."""
    kind = node.type
    if kind == "identifier" or (not node.is_named and kind != ";"):
        return None
    match kind:
        case ";":
            return []
        case "empty_statement":
            if node.parent and node.parent.type in ("if_statement", "while_statement"):
                return [";"]
            return []
        case "return_statement" if not parts(node):
            return ["return", ";"]
        case "for_statement":
            start, test, step = [
                node.child_by_field_name(name) or "" for name in ("initializer", "condition", "increment")
            ]
            return ["for", start, ";", test, ";", step, ")", parts(node)[-1]]
        case "string":
            return [_string(node)]
        case "template_string" | "template_literal_type":
            return _template(node)
        case "number":
            return [number(text_of(node), keep_point=False)]
        case "regex":
            flags = "".join(sorted(field(node, "flags")))
            return [f"/{field(node, 'pattern')}/{flags}"]
        case "parenthesized_expression" | "parenthesized_type":
            return needed_parentheses(node, _precedence)
        case "sequence_expression":
            return ["(,", *node.children, ")"]
        case "arrow_function" if parameter := node.child_by_field_name("parameter"):
            at = node.children.index(parameter)
            return [*node.children[:at], "(", parameter, ")", *node.children[at + 1 :]]
        case "new_expression" if not node.child_by_field_name("arguments"):
            return [*node.children, "(", ")"]
        case "object_type" | "interface_body":
            return [child for child in node.children if child.type != ","]
        case "union_type" | "intersection_type" if not node.children[0].is_named:
            return node.children[1:]
        case "jsx_expression" if _is_lone_space(node):
            return []
        case "jsx_element":
            return _element(node)
    return None


def _precedence(node: Node) -> Precedence | None:
    if node.type != "binary_expression":
        return _BINDINGS.get(node.type)
    operator = field(node, "operator")
    if operator in _LOGICAL:
        return Precedence(_LOGICAL[operator], "both")
    if operator == "**":
        return Precedence(14, "right")
    return Precedence(_OPERATORS.get(operator, _RELATIONAL))


def _is_lone_space(node: Node) -> bool:
    """Tell whether a node is the `{" "}` that prettier puts where it breaks a line of markup."""
    strings = [text_of(part)[1:-1] for part in parts(node) if part.type == "string"]
    return strings == [" "]


def _string(node: Node) -> str:
    """Respell a string with one kind of quote, or with none if it is a key that needs none."""
    content = text_of(node)[1:-1]
    holder = node.parent
    if holder and holder.type == "jsx_attribute":
        return '"' + content.replace("&apos;", "'").replace("&quot;", '"')
    is_key = holder and holder.type in _KEYED and node != holder.child_by_field_name("value")
    if is_key and re.fullmatch(r"[\w$.]+", content):
        return unescaped(content)
    return '"' + unescaped(content)


def _template(node: Node) -> list[Node | str]:
    """Respell a template. Space counts, except in the embedded languages that prettier lays out."""
    holder = node.parent
    is_embedded = holder and holder.type == "call_expression" and _FORMATTED_TEMPLATE.match(field(holder, "function"))

    def respelled(run: bytes) -> str:
        text = "`" + run.decode("utf-8", "replace")
        if is_embedded:
            return re.sub(r"[\s;]", "", text)
        return text

    data = node.text or b""
    pieces: list[Node | str] = []
    position = 0
    for child in node.children:
        if child.type in ("template_substitution", "template_type"):
            pieces.append(respelled(data[position : child.start_byte - node.start_byte]))
            pieces.append(child)
            position = child.end_byte - node.start_byte
    pieces.append(respelled(data[position:]))
    return pieces


def _element(node: Node) -> list[Node | str]:
    """Respell markup without the space in its text, which is laid out anew with every line length."""
    pieces: list[Node | str] = []
    for child in node.children:
        if child.type not in ("jsx_text", "html_character_reference"):
            pieces.append(child)
        else:
            pieces += "".join(text_of(child).split())
    return pieces
