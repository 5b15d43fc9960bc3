"""Finds the named definitions of a file, such as `charge`, `Cart` and `Cart.total`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from memhelper.code.syntax.languages import SCRIPTS, field, line_of, parts, text_of, words

if TYPE_CHECKING:
    from tree_sitter import Node

_KINDS = {
    "function": "function_definition function_declaration generator_function_declaration function_signature "
    "function_item function_signature_item macro_definition method_definition method_signature "
    "abstract_method_signature method_declaration constructor_declaration compact_constructor_declaration",
    "class": "class_definition class_declaration abstract_class_declaration record_declaration trait_declaration",
    "type": "interface_declaration type_alias_declaration enum_declaration annotation_type_declaration type_spec "
    "type_alias struct_item enum_item union_item trait_item type_item",
    "module": "internal_module mod_item",
    "variable": "variable_declarator field_definition public_field_definition const_spec var_spec const_item "
    "static_item const_element property_element",
}
_KIND_OF = {node_type: kind for kind, node_types in _KINDS.items() for node_type in node_types.split()}
_WRAPPERS = words(
    "block statement_block compound_statement decorated_definition expression_statement export_statement "
    "ambient_declaration if_statement elif_clause else_clause try_statement except_clause finally_clause "
    "with_statement lexical_declaration variable_declaration type_declaration const_declaration var_declaration "
    "var_spec_list field_declaration constant_declaration property_declaration enum_body_declarations "
    "namespace_definition"
)
_DECLARED_BY_PARENT = ("decorated_definition", "field_declaration", "constant_declaration", "property_declaration")
_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
_MAX_DEPTH = 100


class Symbol(NamedTuple):
    """A definition under its qualified name."""

    name: str
    kind: str
    nodes: list[Node]  # with its decorators; overloads and accessors share one name

    @property
    def spans(self) -> list[range]:
        return [range(line_of(node), node.end_point[0] + 2) for node in self.nodes]

    @property
    def export_words(self) -> list[Node]:
        """The `export` and `default` that lead a script's declaration."""
        holder = self.nodes[-1].parent
        while holder and holder.type in ("lexical_declaration", "variable_declaration", "ambient_declaration"):
            holder = holder.parent
        if not holder or holder.type != "export_statement":
            return []
        return [word for word in holder.children if word.type in ("export", "default")]


class _Defined(NamedTuple):
    """What one node defines."""

    name: str
    kind: str
    body: Node | None  # where its members are


def find_symbols(language: str, root: Node) -> dict[str, Symbol]:
    """Map the symbols by qualified name, outer symbols before those within them."""
    symbols: dict[str, Symbol] = {}
    for symbol in _within(language, root, "", local=False, depth=0):
        if symbol.name in symbols:
            symbols[symbol.name].nodes.extend(symbol.nodes)
        else:
            symbols[symbol.name] = symbol
    return symbols


def _within(language: str, holder: Node, prefix: str, local: bool, depth: int) -> Iterator[Symbol]:
    """Yield the symbols below a node. `local` is set inside a function, where only functions and classes count."""
    if depth > _MAX_DEPTH:
        return
    for node in holder.named_children:
        if local and node.type == "expression_statement":
            continue
        defined = _definition(language, node)
        if defined and defined.name and not (local and defined.kind == "variable"):
            name = prefix + defined.name
            yield Symbol(name, defined.kind, _with_decorators(node, holder))
            if defined.body:
                yield from _within(language, defined.body, f"{name}.", local or defined.kind == "function", depth + 1)
        elif node.type in _WRAPPERS or node.is_error:
            yield from _within(language, node, prefix, local, depth + 1)
        elif node.type == "impl_item":
            body = node.child_by_field_name("body")
            owner = _bare_type(field(node, "type"))
            if body:
                yield from _within(language, body, f"{prefix}{owner}.", local, depth + 1)
        elif language in SCRIPTS and not local:
            body = _called_at_once(node)
            if body:
                yield from _within(language, body, prefix, local, depth + 1)


def _definition(language: str, node: Node) -> _Defined | None:
    if node.type in _KIND_OF:
        return _declaration(language, node)
    if language == "python":
        return _python_variable(node)
    if language in SCRIPTS:
        return _script_definition(node)
    return None


def _declaration(language: str, node: Node) -> _Defined | None:
    """Read a node whose type says what it declares."""
    name_node = node.child_by_field_name("name") or node.child_by_field_name("property") or _first_part(node)
    if not name_node or name_node.type.endswith("_pattern"):
        return None
    name = text_of(name_node).strip("'\"")
    if language == "php":
        name = name.lstrip("$")
    receivers = parts(node.child_by_field_name("receiver"))  # of a Go method
    if receivers:
        owner = _bare_type(field(receivers[0], "type"))
        name = f"{owner}.{name}"
    kind = _KIND_OF[node.type]
    if kind == "variable":
        return _named_value(name, node.child_by_field_name("value"))
    return _Defined(name, kind, node.child_by_field_name("body"))


def _python_variable(node: Node) -> _Defined | None:
    if node.type not in ("assignment", "type_alias_statement"):
        return None
    name = field(node, "left")
    if node.type == "type_alias_statement":
        name = name.partition("[")[0]
    name = name.strip("() \n")
    if not name.isidentifier():
        return None
    return _Defined(name, "variable", None)


def _script_definition(node: Node) -> _Defined | None:
    """Read `a.b = …`, a function in an object literal, or `export default …`."""
    if node.type == "assignment_expression":
        target = "".join(field(node, "left").split())
        name = target.removeprefix("module.").removeprefix("exports.").replace(".prototype.", ".")
        if "." in target and all(word.replace("$", "_").isidentifier() for word in name.split(".")):
            return _named_value(name, node.child_by_field_name("right"))
    elif node.type == "pair":
        defined = _named_value(field(node, "key").strip("'\""), node.child_by_field_name("value"))
        if defined.kind == "function":
            return defined
    elif node.type == "export_statement":
        value = node.child_by_field_name("value")
        if value:
            return _named_value("default", value)
    return None


def _named_value(name: str, value: Node | None) -> _Defined:
    """Define a name as a function, a class or a variable, by the value that it is given."""
    if value and value.type in _FUNCTION_VALUES:
        return _Defined(name, "function", value.child_by_field_name("body"))
    if value and value.type == "class":
        return _Defined(name, "class", value.child_by_field_name("body"))
    if value and value.type == "object":
        return _Defined(name, "variable", value)
    return _Defined(name, "variable", None)


def _called_at_once(node: Node) -> Node | None:
    """Return the body of `(function () { … })()`, which older scripts wrap everything in."""
    inner: Node | None = node
    while inner and inner.type in ("call_expression", "parenthesized_expression", "unary_expression"):
        inner = _first_part(inner)
    if inner and inner != node and inner.type in _FUNCTION_VALUES:
        return inner.child_by_field_name("body")
    return None


def _first_part(node: Node) -> Node | None:
    return next(iter(parts(node)), None)


def _with_decorators(node: Node, holder: Node) -> list[Node]:
    """Return a definition with the decorators, attributes and keywords that belong to it."""
    if holder.type in _DECLARED_BY_PARENT:
        return [holder]
    if holder.type in ("lexical_declaration", "variable_declaration") and node == parts(holder)[0]:
        return [holder.children[0], node]  # `const` or `let`
    nodes = [node]
    earlier = node.prev_named_sibling
    while earlier and (earlier.is_extra or earlier.type in ("decorator", "attribute_item")):
        if not earlier.is_extra:
            nodes.insert(0, earlier)
        earlier = earlier.prev_named_sibling
    return nodes


def _bare_type(written: str) -> str:
    """Return `Cart` for `*Cart[T]` and `&shop::Cart<T>`."""
    return written.partition("<")[0].partition("[")[0].rpartition("::")[2].strip("*& ")
