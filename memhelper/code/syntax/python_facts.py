"""Imports and HTTP endpoints in Python."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memhelper.code.facts import ImportSite, Route
from memhelper.code.syntax.languages import field, line_of, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

QUERY = "[(import_statement) (import_from_statement)] @import (call) @call"
_VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "websocket")


def imports_in(statements: list[Node], calls: list[tuple[str, Node]]) -> Iterator[ImportSite]:
    for statement in statements:
        module = "".join(field(statement, "module_name").split())
        if any(child.type == "wildcard_import" for child in statement.children):
            yield ImportSite(module, "*", exported="*")
        for item in statement.children_by_field_name("name"):
            name = field(item, "name") or text_of(item)
            local = field(item, "alias") or name
            yield ImportSite(module, name, local, local) if module else ImportSite(name, None, local, local)
    for callee, call in calls:
        if callee.endswith("import_module") and (named := _first_text(call)) and not named.startswith("."):
            yield ImportSite(named)


def endpoints_in(calls: list[tuple[str, Node]], path: str) -> Iterator[Route]:
    """Flask, FastAPI and their like by their decorators, and Django by its URL lists."""
    prefixes = {}
    for callee, call in calls:
        receiver, _, verb = callee.rpartition(".")
        if verb in ("APIRouter", "Blueprint") and call.parent:
            prefix = _keyword(call, "prefix") or _keyword(call, "url_prefix")
            prefixes[field(call.parent, "left")] = (_text(prefix) or "").rstrip("/")
        elif receiver and verb in (*_VERBS, "route", "api_route"):
            route, decorator = _first_text(call), call.parent
            if route is None or route[:1] not in ("/", "") or not decorator or decorator.type != "decorator":
                continue
            handler = field(parts(decorator.parent)[-1], "name")
            listed = [_text(method) or "" for method in parts(_keyword(call, "methods"))]
            for method in [verb] if verb in _VERBS else listed or ["get"]:
                yield Route(method.upper(), prefixes.get(receiver, "") + route, handler, line_of(call))
        elif callee in ("path", "re_path") and "urls" in path:
            arguments = parts(call.child_by_field_name("arguments"))
            if len(arguments) > 1 and (route := _first_text(call)) is not None:
                handler = text_of(arguments[1]).partition("(")[0].removesuffix(".as_view")
                yield Route("ANY", "/" + route.lstrip("^/"), handler, line_of(call))


def _first_text(call: Node) -> str | None:
    return _text(next(iter(parts(call.child_by_field_name("arguments"))), None))


def _keyword(call: Node, name: str) -> Node | None:
    arguments = parts(call.child_by_field_name("arguments"))
    return next((item.child_by_field_name("value") for item in arguments if field(item, "name") == name), None)


def _text(node: Node | None) -> str | None:
    found = re.fullmatch(r"[rRuU]?(['\"])(.*)\1", text_of(node)) if node and node.type == "string" else None
    return found[2] if found else None
