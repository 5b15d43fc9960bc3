"""Reads imports and HTTP endpoints from Python."""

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
    """Yield what import statements and calls of `import_module` bring in."""
    for statement in statements:
        module = "".join(field(statement, "module_name").split())
        if any(child.type == "wildcard_import" for child in statement.children):
            yield ImportSite(module, "*", exported="*")
        for item in statement.children_by_field_name("name"):
            name = field(item, "name") or text_of(item)
            local = field(item, "alias") or name
            if module:
                yield ImportSite(module, name, local=local, exported=local)
            else:
                yield ImportSite(name, local=local, exported=local)
    for callee, call in calls:
        if callee.endswith("import_module"):
            named = _first_text(call)
            if named and not named.startswith("."):
                yield ImportSite(named)


def endpoints_in(calls: list[tuple[str, Node]], path: str) -> Iterator[Route]:
    """Find the routes of Flask, FastAPI and their like by their decorators, and Django's by its URL lists."""
    prefixes = {}
    for callee, call in calls:
        receiver, _, verb = callee.rpartition(".")
        if verb in ("APIRouter", "Blueprint") and call.parent:
            prefix = _keyword(call, "prefix") or _keyword(call, "url_prefix")
            prefixes[field(call.parent, "left")] = (_text(prefix) or "").rstrip("/")
        elif receiver and verb in (*_VERBS, "route", "api_route"):
            yield from _decorator_routes(call, verb, prefixes.get(receiver, ""))
        elif callee in ("path", "re_path") and "urls" in path:
            yield from _django_route(call)


def _decorator_routes(call: Node, verb: str, prefix: str) -> Iterator[Route]:
    route = _first_text(call)
    decorator = call.parent
    if route is None or route[:1] not in ("/", "") or not decorator or decorator.type != "decorator":
        return
    handler = field(parts(decorator.parent)[-1], "name")
    if verb in _VERBS:
        methods = [verb]
    else:
        listed = parts(_keyword(call, "methods"))
        methods = [_text(method) or "" for method in listed] or ["get"]
    for method in methods:
        yield Route(method.upper(), prefix + route, handler, line_of(call))


def _django_route(call: Node) -> Iterator[Route]:
    arguments = parts(call.child_by_field_name("arguments"))
    route = _first_text(call)
    if len(arguments) > 1 and route is not None:
        handler = text_of(arguments[1]).partition("(")[0].removesuffix(".as_view")
        yield Route("ANY", "/" + route.lstrip("^/"), handler, line_of(call))


def _first_text(call: Node) -> str | None:
    return _text(next(iter(parts(call.child_by_field_name("arguments"))), None))


def _keyword(call: Node, name: str) -> Node | None:
    arguments = parts(call.child_by_field_name("arguments"))
    return next((item.child_by_field_name("value") for item in arguments if field(item, "name") == name), None)


def _text(node: Node | None) -> str | None:
    """Return the value of a plain string literal."""
    if node is None or node.type != "string":
        return None
    found = re.fullmatch(r"[rRuU]?(['\"])(?P<value>.*)\1", text_of(node))
    if not found:
        return None
    return found["value"]
