"""Reads the facts that the graph keeps from a source file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memhelper.code.facts import CallSite, Definition, FileFacts
from memhelper.code.source import CodeFile
from memhelper.code.syntax import python_facts, script_facts
from memhelper.code.syntax.languages import SCRIPTS, captures, field, line_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_DOTTED = re.compile(r"[\w$#]+(\.[\w$#]+)*")
_MAX_CALLEE_BYTES = 200


def facts_of(source: CodeFile) -> FileFacts:
    """Read a file's symbols and, in Python and scripts, its imports, calls and routes. Raises MissingExtraError."""
    language = source.language
    symbols = [Definition(name, symbol.kind, line_of(symbol.nodes[0])) for name, symbol in source.symbols.items()]
    if language != "python" and language not in SCRIPTS:
        return FileFacts(symbols)
    found = captures(language, _query(language), source.root)
    statements = found.get("import", [])
    called = []
    for node in found.get("call", []):
        callee = _callee(node)
        if callee:
            called.append((callee, node))
    if language == "python":
        imports = python_facts.imports_in(statements, called)
        exports = {}
        endpoints = python_facts.endpoints_in(called, source.path)
    else:
        imports = script_facts.imports_in(statements, called)
        exports = {name: local for name, local in script_facts.exports_in(source.root) if local and local != name}
        endpoints = script_facts.endpoints_in(called, source.path, symbols)
    return FileFacts(
        symbols=symbols,
        imports=list(dict.fromkeys(imports)),
        exports=exports,
        calls=_calls(source, called),
        endpoints=list(endpoints),
    )


def _query(language: str) -> str:
    if language == "python":
        return python_facts.QUERY
    if language in ("javascript", "tsx"):
        return script_facts.QUERY + script_facts.MARKUP_QUERY
    return script_facts.QUERY


def _calls(source: CodeFile, called: list[tuple[str, Node]]) -> list[CallSite]:
    """List the first call from each symbol to each name."""
    owners = source.owners()
    calls: dict[tuple[str, str], CallSite] = {}
    for callee, node in called:
        line = line_of(node)
        caller = owners.get(line, "")
        calls.setdefault((caller, callee), CallSite(caller, callee, line))
    return list(calls.values())


def _callee(call: Node) -> str:
    """Return the dotted name that a call names, `.member` if its receiver has no name, or an empty string."""
    target = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    target = target or call.child_by_field_name("name")
    if target and target.type == "await_expression":  # how the TypeScript grammar reads `await load<T>()`
        target = target.named_child(0)
    if not target:
        return ""
    if target.end_byte - target.start_byte < _MAX_CALLEE_BYTES:
        written = "".join(text_of(target).split()).replace("?.", ".")
        if _DOTTED.fullmatch(written):
            return written
    member = field(target, "attribute") or field(target, "property")
    if not member:
        return ""
    return "." + member
