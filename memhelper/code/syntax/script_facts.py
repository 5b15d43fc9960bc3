"""Reads imports, exports and HTTP endpoints from JavaScript and TypeScript."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memhelper.code.facts import Definition, ImportSite, Route
from memhelper.code.syntax.languages import field, line_of, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

QUERY = "[(import_statement) (export_statement)] @import [(call_expression) (new_expression)] @call"
MARKUP_QUERY = " [(jsx_opening_element) (jsx_self_closing_element)] @call"
_VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "all")
_SERVER = re.compile(r"(app|router|routes?|server|fastify)$", re.IGNORECASE)
_NEXT_ROUTE = re.compile(r"(?:^|/)app(?P<folders>(?:/[^/]+)*)/route\.[jt]s$")


def imports_in(statements: list[Node], calls: list[tuple[str, Node]]) -> Iterator[ImportSite]:
    """Yield what `import`, `export … from`, `require()` and `import()` bring in."""
    for statement in statements:
        yield from _imports_of_statement(statement)
    for callee, call in calls:
        if callee not in ("require", "import"):
            continue
        module = _first_string(call)
        if module:
            yield from list(_required(module, call)) or [ImportSite(module)]


def exports_in(root: Node) -> Iterator[tuple[str, str]]:
    """Yield each exported name with the local name behind it."""
    for statement in root.named_children:
        if statement.type == "export_statement" and not statement.child_by_field_name("source"):
            yield from _module_exports(statement)
        elif statement.type == "expression_statement" and statement.named_children:
            assignment = statement.named_children[0]
            value = assignment.child_by_field_name("right")
            exported = _commonjs_name(assignment)
            if value and value.type == "identifier" and exported is not None:
                yield exported or "default", text_of(value)


def endpoints_in(calls: list[tuple[str, Node]], path: str, symbols: list[Definition]) -> Iterator[Route]:
    """Find the routes of Express and its like by their calls, NestJS by its decorators and Next.js by file names."""
    controller_prefix = ""
    for callee, call in calls:
        receiver, dot, verb = callee.rpartition(".")
        if dot and verb in _VERBS:
            yield from _express_route(receiver, verb, call)
        elif callee.lower() in (*_VERBS, "controller") and call.parent and call.parent.type == "decorator":
            route = (_first_string(call) or "").strip("/")
            if callee == "Controller":
                controller_prefix = route
            else:
                route = "/" + f"{controller_prefix}/{route}".strip("/")
                yield Route(callee.upper(), route, _decorated_name(call.parent), line_of(call))
    yield from _next_routes(path, symbols)


def _next_routes(path: str, symbols: list[Definition]) -> Iterator[Route]:
    found = _NEXT_ROUTE.search(path)
    if not found:
        return
    route = re.sub(r"/\([^/]*\)", "", found["folders"]) or "/"  # a (group) is no part of the address
    methods = [verb.upper() for verb in _VERBS]
    for symbol in symbols:
        if symbol.name in methods:
            yield Route(symbol.name, route, symbol.name, symbol.line)


def _express_route(receiver: str, verb: str, call: Node) -> Iterator[Route]:
    """Yield the route of a call such as `app.get("/a", handler)`, if it is one."""
    arguments = parts(call.child_by_field_name("arguments"))
    if not arguments or arguments[-1].type in ("object", "string"):
        return
    is_inline = arguments[-1].type in ("arrow_function", "function_expression")
    route = None
    if len(arguments) > 1 and (is_inline or _SERVER.search(receiver)):
        route = _first_string(call)
    if route is None:
        route = _chained_route(call)
    if not route or not route.startswith(("/", "*")):
        return
    handler = ""
    if not is_inline:
        handler = text_of(arguments[-1]).partition("(")[0]
    method = "ANY" if verb == "all" else verb.upper()
    yield Route(method, route, handler, line_of(call))


def _chained_route(call: Node) -> str | None:
    """Find the "/a" in `router.route("/a").get(…).post(…)`."""
    link: Node | None = call
    while link:
        function = link.child_by_field_name("function")
        if function is None:
            break
        route = _first_string(link)
        if field(function, "property") == "route" and route is not None:
            return route
        link = function.child_by_field_name("object")
    return None


def _decorated_name(decorator: Node) -> str:
    member: Node | None = decorator
    while member and member.type in ("decorator", "comment"):
        member = member.next_named_sibling
    if member is None:
        return ""
    return field(member, "name") or text_of(member)


def _module_exports(statement: Node) -> Iterator[tuple[str, str]]:
    for clause in _parts_of_type(statement, "export_clause"):
        for name, alias in _specifiers(clause):
            yield alias, name
    declared = statement.child_by_field_name("declaration") or statement.child_by_field_name("value")
    if declared and any(child.type == "default" for child in statement.children):
        if declared.type == "identifier":
            yield "default", text_of(declared)
        else:
            yield "default", field(declared, "name")


def _commonjs_name(assignment: Node) -> str | None:
    """Return `a` for `exports.a = …`, an empty string for `module.exports = …`, and None for anything else."""
    target = field(assignment, "left")
    if not target.startswith(("module.exports", "exports.")):
        return None
    return target.partition("exports")[2].lstrip(".")


def _imports_of_statement(statement: Node) -> list[ImportSite]:
    for clause in _parts_of_type(statement, "import_require_clause"):  # import a = require("a")
        module = _string_value(clause.child_by_field_name("source"))
        if module:
            return [ImportSite(module, None, text_of(parts(clause)[0]))]
    module = _string_value(statement.child_by_field_name("source"))
    if not module:
        return []
    if statement.type == "export_statement":
        sites = list(_reexported(module, statement))
    else:
        sites = list(_imported(module, statement))
    return sites or [ImportSite(module)]


def _imported(module: str, statement: Node) -> Iterator[ImportSite]:
    for clause in _parts_of_type(statement, "import_clause"):
        for item in parts(clause):
            if item.type == "identifier":
                yield ImportSite(module, "default", text_of(item))
            elif item.type == "namespace_import":
                yield ImportSite(module, None, text_of(item.named_child(0)))
            elif item.type == "named_imports":
                for name, alias in _specifiers(item):
                    yield ImportSite(module, name, alias)


def _reexported(module: str, statement: Node) -> Iterator[ImportSite]:
    for clause in _parts_of_type(statement, "export_clause"):
        for name, alias in _specifiers(clause):
            yield ImportSite(module, name, exported=alias)
    for child in statement.children:
        if child.type == "*":
            yield ImportSite(module, "*", exported="*")
        elif child.type == "namespace_export":
            yield ImportSite(module, exported=text_of(child.children[-1]))


def _required(module: str, call: Node) -> Iterator[ImportSite]:
    """Yield the names that the result of `require()` or `import()` is given."""
    parent = call.parent
    name = None
    if parent and parent.type == "await_expression":
        parent = parent.parent
    if parent and parent.type == "member_expression":
        name = field(parent, "property")
        parent = parent.parent
    if parent and parent.type == "assignment_expression":
        exported = _commonjs_name(parent)
        if exported:
            yield ImportSite(module, name, exported=exported)
        elif exported == "":
            yield ImportSite(module, "*", exported="*")
    elif parent and parent.type == "variable_declarator":
        pattern = parent.child_by_field_name("name")
        if pattern and pattern.type == "identifier":
            yield ImportSite(module, name, text_of(pattern))
        for item in parts(pattern):
            yield ImportSite(module, field(item, "key") or text_of(item), field(item, "value") or text_of(item))


def _specifiers(clause: Node) -> Iterator[tuple[str, str]]:
    """Yield the name and the alias of each item in `{a, b as c}`."""
    for item in parts(clause):
        name = field(item, "name")
        yield name, field(item, "alias") or name


def _parts_of_type(node: Node, node_type: str) -> list[Node]:
    return [part for part in parts(node) if part.type == node_type]


def _first_string(call: Node) -> str | None:
    """Return a call's first argument if that is a constant string."""
    arguments = parts(call.child_by_field_name("arguments"))
    if not arguments:
        return None
    return _string_value(arguments[0])


def _string_value(node: Node | None) -> str | None:
    if node and node.type in ("string", "template_string") and "${" not in text_of(node):
        return text_of(node)[1:-1]
    return None
