"""Imports, exports and HTTP endpoints in JavaScript and TypeScript."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from memhelper.code.facts import Definition, ImportSite, Route
from memhelper.code.syntax.languages import field, line_of, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

QUERY = "[(import_statement) (export_statement)] @import [(call_expression) (new_expression)] @call"
MARKUP_QUERY = " [(jsx_opening_element) (jsx_self_closing_element)] @call"
_VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "all")
_SERVER = re.compile(r"(app|router|routes?|server|fastify)$", re.IGNORECASE)
_NEXT_ROUTE = re.compile(r"(?:^|/)app((?:/[^/]+)*)/route\.[jt]s$")


def imports_in(statements: list[Node], calls: list[tuple[str, Node]]) -> Iterator[ImportSite]:
    for statement in statements:
        clause = next((part for part in parts(statement) if part.type == "import_require_clause"), None)
        if module := _text((clause or statement).child_by_field_name("source")):
            if clause:
                yield ImportSite(module, None, text_of(parts(clause)[0]))
            elif statement.type == "export_statement":
                yield from list(_reexported(module, statement)) or [ImportSite(module)]
            else:
                yield from list(_imported(module, statement)) or [ImportSite(module)]
    for callee, call in calls:
        if callee in ("require", "import") and (module := _first_text(call)):
            yield from list(_required(module, call)) or [ImportSite(module)]


def exports_in(root: Node) -> Iterator[tuple[str, str]]:
    """Pairs of an exported name and the local name behind it."""
    for statement in root.named_children:
        if statement.type == "export_statement" and not statement.child_by_field_name("source"):
            yield from ((alias, name) for name, alias in _specifiers(parts(statement), "export_clause"))
            declared = statement.child_by_field_name("declaration") or statement.child_by_field_name("value")
            if declared and any(child.type == "default" for child in statement.children):
                yield "default", text_of(declared) if declared.type == "identifier" else field(declared, "name")
        elif statement.type == "expression_statement" and (assignment := statement.named_child(0)):
            value, target = assignment.child_by_field_name("right"), field(assignment, "left")
            if value and value.type == "identifier" and target.startswith(("module.exports", "exports.")):
                yield target.partition("exports")[2].lstrip(".") or "default", text_of(value)


def endpoints_in(calls: list[tuple[str, Node]], path: str, symbols: list[Definition]) -> Iterator[Route]:
    """Express and its like by their calls, NestJS by its decorators and Next.js by its file names."""
    prefix = ""
    for callee, call in calls:
        receiver, _, verb = callee.rpartition(".")
        if verb in _VERBS and callee != verb:
            yield from _routed(receiver, verb, call)
        elif callee.lower() in (*_VERBS, "controller") and call.parent and call.parent.type == "decorator":
            route = (_first_text(call) or "").strip("/")
            if callee == "Controller":
                prefix = route
            else:
                route = "/" + "/".join(filter(None, (prefix, route)))
                yield Route(callee.upper(), route, _decorated(call.parent), line_of(call))
    if found := _NEXT_ROUTE.search(path):
        route = re.sub(r"/\([^/]*\)", "", found[1]) or "/"
        verbs = [verb.upper() for verb in _VERBS]
        yield from (Route(each.name, route, each.name, each.line) for each in symbols if each.name in verbs)


def _routed(receiver: str, verb: str, call: Node) -> Iterator[Route]:
    arguments = parts(call.child_by_field_name("arguments"))
    if not arguments or arguments[-1].type in ("object", "string"):
        return
    inline = arguments[-1].type in ("arrow_function", "function_expression")
    route = _first_text(call) if len(arguments) > 1 and (inline or _SERVER.search(receiver)) else None
    link: Node | None = call
    while route is None and link and (function := link.child_by_field_name("function")):
        route = _first_text(link) if field(function, "property") == "route" else None  # router.route("/a").get(…)
        link = function.child_by_field_name("object")
    if route and route[0] in "/*":
        handler = "" if inline else text_of(arguments[-1]).partition("(")[0]
        yield Route("ANY" if verb == "all" else verb.upper(), route, handler, line_of(call))


def _decorated(decorator: Node) -> str:
    member: Node | None = decorator
    while member and member.type in ("decorator", "comment"):
        member = member.next_named_sibling
    return (field(member, "name") or text_of(member)) if member else ""


def _imported(module: str, statement: Node) -> Iterator[ImportSite]:
    for item in (item for clause in parts(statement) if clause.type == "import_clause" for item in parts(clause)):
        if item.type == "identifier":
            yield ImportSite(module, "default", text_of(item))
        elif item.type == "namespace_import":
            yield ImportSite(module, None, text_of(item.named_child(0)))
        else:
            yield from (ImportSite(module, name, alias) for name, alias in _specifiers([item], "named_imports"))


def _reexported(module: str, statement: Node) -> Iterator[ImportSite]:
    for name, alias in _specifiers(parts(statement), "export_clause"):
        yield ImportSite(module, name, exported=alias)
    for child in statement.children:
        if child.type == "*":
            yield ImportSite(module, "*", exported="*")
        elif child.type == "namespace_export":
            yield ImportSite(module, exported=text_of(child.children[-1]))


def _required(module: str, call: Node) -> Iterator[ImportSite]:
    holder, name = call.parent, None
    if holder and holder.type == "await_expression":
        holder = holder.parent
    if holder and holder.type == "member_expression":
        holder, name = holder.parent, field(holder, "property")
    if holder and holder.type == "assignment_expression":
        if (target := field(holder, "left")).startswith(("module.exports", "exports.")):
            exported = target.partition("exports")[2].lstrip(".")
            yield ImportSite(module, name, exported=exported) if exported else ImportSite(module, "*", exported="*")
    elif holder and holder.type == "variable_declarator" and (pattern := holder.child_by_field_name("name")):
        if pattern.type == "identifier":
            yield ImportSite(module, name, text_of(pattern))
        for item in parts(pattern):
            yield ImportSite(module, field(item, "key") or text_of(item), field(item, "value") or text_of(item))


def _specifiers(nodes: Iterable[Node], holder: str) -> Iterator[tuple[str, str]]:
    for item in (item for node in nodes if node.type == holder for item in parts(node)):
        yield field(item, "name"), field(item, "alias") or field(item, "name")


def _first_text(call: Node) -> str | None:
    return _text(next(iter(parts(call.child_by_field_name("arguments"))), None))


def _text(node: Node | None) -> str | None:
    is_text = node and node.type in ("string", "template_string") and "${" not in text_of(node)
    return text_of(node)[1:-1] if is_text else None
