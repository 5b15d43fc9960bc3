"""Gives one spelling to the literals and parentheses that formatters rewrite."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from memhelper.code.syntax.languages import parts

if TYPE_CHECKING:
    from tree_sitter import Node

_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[Nu]\{[^}]*\}|.)", re.DOTALL)
_DECIMAL = re.compile(r"([\d_]*)(\.[\d_]*)?(?:e\+?(-?)0*([\d_]*))?([jn]?)")


class Precedence(NamedTuple):
    """How tightly an operator holds its operands, and on which side one of equal strength needs no parentheses."""

    strength: int
    groups: Literal["left", "right", "both", "neither"] = "left"


def unescaped(text: str) -> str:
    """Spell a string's content the same, whichever quotes were round it."""

    def plain(found: re.Match[str]) -> str:
        escape = found[1]
        if escape in ("'", '"'):
            return escape
        if escape == "\n":
            return ""
        return "\\" + escape[0] + escape[1:].lower()

    return _ESCAPE.sub(plain, text)


def number(text: str, keep_point: bool) -> str:
    """Spell a number in lower case and without needless zeros. With `keep_point`, `1.0` differs from `1`."""
    found = _DECIMAL.fullmatch(text.lower())
    if not found:
        return text.lower()
    whole, fraction, sign, exponent, suffix = found.groups("")
    fraction = fraction.rstrip("0")
    if fraction == "." and not keep_point:
        fraction = ""
    spelled = (whole or "0") + fraction
    if exponent:
        spelled += f"e{sign}{exponent}"
    return spelled + suffix


def unwrapped(node: Node) -> Node:
    """Return what stands inside any number of parentheses."""
    while node.type.startswith("parenthesized_") and len(parts(node)) == 1:
        node = parts(node)[0]
    return node


def needed_parentheses(node: Node, precedence: Callable[[Node], Precedence | None]) -> list[Node | str] | None:
    """Return what is in the parentheses, and the parentheses too only if the code means something else without."""
    inner = unwrapped(node)
    if inner == node:
        return None
    outer = node.parent
    if outer is None:
        return [inner]
    inside = precedence(inner)
    outside = precedence(outer)
    if not inside or not outside:
        return [inner]
    if node.start_byte == outer.start_byte:
        side = "left"
    elif outside.strength <= 2 or outer.type in ("as_expression", "satisfies_expression"):
        return [inner]  # these take all that follows
    elif (node == parts(outer)[-1] and outer.children[-1].type != "]") or outside.groups == "neither":
        side = "right"
    else:
        return [inner]
    would_regroup = inside.strength == outside.strength and outside.groups not in (side, "both")
    if inside.strength < outside.strength or would_regroup:
        return ["(", inner, ")"]
    return [inner]
