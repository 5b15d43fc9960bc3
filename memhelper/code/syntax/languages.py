"""Tells which files can be parsed, and parses them. tree-sitter loads on the first parse."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from memhelper.errors import MissingExtraError

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Query

MAX_PARSED_CHARACTERS = 2_000_000
SCRIPTS = ("javascript", "typescript", "tsx")
_BY_SUFFIX = {
    ".py": "python", ".pyi": "python", ".pyw": "python",
    ".js": "javascript", ".jsx": "javascript", ".mjs": "javascript", ".cjs": "javascript",
    ".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "tsx",
    ".go": "go", ".rs": "rust", ".java": "java", ".php": "php",
}  # fmt: skip
_ENTRY_POINTS = {
    "typescript": ("typescript", "language_typescript"),
    "tsx": ("typescript", "language_tsx"),
    "php": ("php", "language_php"),
}


def language_of(path: str) -> str | None:
    return _BY_SUFFIX.get(os.path.splitext(path)[1].lower())


@cache
def grammar(language: str) -> Language:
    package, function = _ENTRY_POINTS.get(language, (language, "language"))
    try:
        from tree_sitter import Language

        return Language(getattr(import_module(f"tree_sitter_{package}"), function)())
    except ImportError:
        raise MissingExtraError("Reading symbols", "code") from None


def can_parse(language: str) -> bool:
    try:
        return grammar(language) is not None
    except MissingExtraError:
        return False


def parse(language: str, text: str) -> Node:
    """Return the root of the syntax tree. Raises MissingExtraError."""
    loaded = grammar(language)
    from tree_sitter import Parser

    root = Parser(loaded).parse(text.encode()).root_node
    if root.has_error and language in ("typescript", "tsx"):
        from memhelper.code.syntax.repair import with_semicolons

        repaired = Parser(loaded).parse(with_semicolons(text).encode()).root_node
        if not repaired.has_error:
            return repaired
    return root


def words(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


def text_of(node: Node | None) -> str:
    if node is None or node.text is None:
        return ""
    return node.text.decode("utf-8", "replace")


def field(node: Node | None, name: str) -> str:
    """Return the text of a node's named field, or an empty string."""
    if node is None:
        return ""
    return text_of(node.child_by_field_name(name))


def parts(node: Node | None) -> list[Node]:
    """Return a node's named children, less comments."""
    if node is None:
        return []
    return [child for child in node.named_children if not child.is_extra]


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def captures(language: str, query: str, root: Node) -> dict[str, list[Node]]:
    """Run a tree-sitter query. Each capture's nodes come in the order of the source."""
    from tree_sitter import QueryCursor

    found = QueryCursor(_compiled(language, query)).captures(root)
    return {name: sorted(nodes, key=lambda node: node.start_byte) for name, nodes in found.items()}


@cache
def _compiled(language: str, query: str) -> Query:
    from tree_sitter import Query

    return Query(grammar(language), query)
