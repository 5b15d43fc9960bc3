"""Code as the tokens that carry its meaning, so that two formattings of it compare equal.

Hashes of these tokens are stored in entries: a change to what is emitted makes anchors stale everywhere.
Only source text is emitted, never the name of a node, which a new grammar may change.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from memhelper.code.syntax import python_tokens, script_tokens
from memhelper.code.syntax.languages import SCRIPTS, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_CLOSERS = frozenset(")]}>:")
_LITERAL = re.compile(r"string|char(acter)?_literal|rune_literal|heredoc$|nowdoc$|^text$")


def tokens_of(language: str, nodes: Sequence[Node]) -> list[str]:
    """List the tokens of some nodes, without comments and trailing commas."""
    respell = respelling(language)
    tokens: list[str] = []
    waiting: list[Node | str] = list(reversed(nodes))
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            if item in _CLOSERS and tokens and tokens[-1] == ",":
                tokens.pop()
            tokens.append(item)
        elif not item.is_extra or item.is_error:
            pieces = respell(item)
            if pieces is None:
                pieces = item.children or text_of(item).split()
            waiting.extend(reversed(pieces))
    return tokens


def respelling(language: str) -> Callable[[Node], Sequence[Node | str] | None]:
    """Return the function that says what stands for a node, or None if its own tokens do."""
    if language == "python":
        return python_tokens.respell
    if language in SCRIPTS:
        return script_tokens.respell
    return _respell_plainly


def _respell_plainly(node: Node) -> Sequence[Node | str] | None:
    """Respell Go, Rust, Java and PHP, whose formatters change little but space and trailing commas."""
    kind = node.type
    if node.is_named and _LITERAL.search(kind):
        return [_literal(node)]
    if kind not in ("block", ",", ";"):
        return None
    holder = node.parent
    if holder is None:
        return None
    if kind == "," and holder.type in ("match_arm", "where_clause"):
        return []
    if kind == ";":  # gofmt writes line ends instead, and rustfmt adds one after a jump
        is_go = holder.type in ("statement_list", "block", "field_declaration_list", "source_file")
        if is_go or text_of(holder).startswith(("return", "break", "continue")):
            return []
    if kind == "block" and holder.type in ("match_arm", "closure_expression") and len(parts(node)) == 1:
        return parts(node)  # rustfmt adds these braces when a line grows too long
    return None


def _literal(node: Node) -> str:
    text = text_of(node)
    if node.type in ("string", "encapsed_string") and not re.search(r"[$\\]", text):
        return f'"{text[1:-1]}"'  # PHP's two kinds of quotes mean the same here
    if text.startswith('"""'):
        return re.sub(r"\n\s*", "\n", text)  # a Java text block may be re-indented
    return text
