"""Reads code as statements that hold only what it does: no layout, comments, docstrings or type annotations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import Struct

from memhelper.code.syntax.languages import SCRIPTS, field, parts, text_of, words
from memhelper.code.syntax.spelling import unwrapped
from memhelper.code.syntax.tokens import respelling

if TYPE_CHECKING:
    from tree_sitter import Node

Role = Literal["statement", "signature", "parameter", "item"]

_BLOCKS = words(
    "module program source_file block statement_block statement_list compound_statement class_body "
    "declaration_list switch_body switch_block match_block constructor_body"
)
_MAPPINGS = words("object dictionary literal_value enum_body interface_body object_type field_declaration_list")
_PARAMETERS = words("parameters formal_parameters parameter_list")
_LISTS = _BLOCKS | _MAPPINGS | _PARAMETERS  # each part of these is a statement of its own
_CASES = words("expression_case type_case communication_case default_case switch_case case_clause")
_CLAUSES = _CASES | words("elif_clause else_clause except_clause catch_clause finally_clause decorator")
_FUNCTIONS = words(
    "function_definition lambda function_declaration function_expression generator_function_declaration "
    "generator_function arrow_function method_definition method_declaration constructor_declaration function_item"
)
_SCRIPT_TYPES = words(
    "type_annotation type_parameters type_arguments type_predicate_annotation asserts_annotation "
    "accessibility_modifier override_modifier implements_clause readonly"
)
_SCRIPT_CASTS = ("as_expression", "satisfies_expression", "non_null_expression")
_TYPING_MODULES = ("typing", "typing_extensions")

# The field of a node that gives a local variable its name.
_BINDERS = {
    "assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    "as_pattern": "alias",
    "variable_declarator": "name",
    "for_in_statement": "left",
    "catch_clause": "parameter",
    "short_var_declaration": "left",
    "range_clause": "left",
    "var_spec": "name",
    "let_declaration": "pattern",
    "for_expression": "pattern",
    "enhanced_for_statement": "name",
}
_NAMES = ("identifier", "variable_name", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
# The field of a node that holds a member's name, which is no variable even where it is spelled as one.
_MEMBER_FIELDS = {
    "attribute": "attribute",
    "keyword_argument": "name",
    "field_access": "field",
    "method_invocation": "name",
}


class Statement(Struct, array_like=True):
    """A statement, a clause, a parameter or an item of a mapping, without those that are nested in it."""

    tokens: list[str]
    parent: int | None = None  # the position of the statement that it is nested in
    variables: dict[int, int] = {}  # for the position of each token that is a local variable, that variable's number
    role: Role = "statement"

    @property
    def shape(self) -> list[str]:
        """The tokens with a number for each local variable, so that a consistent rename changes nothing."""
        shape = list(self.tokens)
        for position, number in self.variables.items():
            shape[position] = f"${number}"
        return shape


class _Function(NamedTuple):
    """The local variables of an outermost function."""

    names: frozenset[str]
    numbers: dict[str, int]  # in the order of their first use


class _Step(NamedTuple):
    """A node or token that waits to be read, and where it stands."""

    item: Node | str
    statement: int | None  # None: it starts a statement at the top
    function: _Function | None = None
    starts_statement: bool = False


def statements_of(language: str, nodes: Sequence[Node]) -> list[Statement]:
    """List the statements of some nodes, each before those that are nested in it."""
    statements: list[Statement] = []
    waiting = [_Step(node, None) for node in reversed(nodes) if node.is_named]
    while waiting:
        item, position, function, starts_statement = waiting.pop()
        if not isinstance(item, str) and _is_left_out(language, item):
            continue
        if starts_statement or position is None:
            statements.append(Statement([], parent=position, role=_role(item)))
            position = len(statements) - 1
        statement = statements[position]
        if isinstance(item, str):
            if item not in ("", ","):
                statement.tokens.append(item)
        elif item.type in _NAMES:
            _add_name(statement, item, function)
        else:
            if item.type in _FUNCTIONS and item.child_by_field_name("name"):
                statement.role = "signature"
            if function is None and item.type in _FUNCTIONS:
                function = _Function(local_names(item), {})
            for piece in reversed(_pieces(language, item)):
                waiting.append(_Step(piece, position, function, _starts_statement(piece, item)))
    return statements


def _starts_statement(piece: Node | str, holder: Node) -> bool:
    if isinstance(piece, str) or piece.type == "statement_list":  # Go has that between a block and its statements
        return False
    return piece.type in _CLAUSES or holder.type in _LISTS


def local_names(function: Node) -> frozenset[str]:
    """Return the variables that a function binds. Its own parameters are not among them, as callers may name those."""
    bound: set[str] = set()
    shared = set(_parameter_names(function))
    for node in descendants(function):
        if node.type in _BINDERS:
            bound.update(_bound_names(node.child_by_field_name(_BINDERS[node.type])))
        elif node.type == "assignment_expression" and field(node, "left").startswith("$"):
            bound.update(_bound_names(node.child_by_field_name("left")))  # PHP declares by assigning
        elif node.type in ("global_statement", "global_declaration"):
            shared.update(map(text_of, parts(node)))
        elif node.type in _FUNCTIONS:
            bound.update(_parameter_names(node))
    return frozenset(bound - shared)


def descendants(top: Node) -> Iterator[Node]:
    """Yield a node and all the named nodes below it."""
    waiting = [top]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += node.named_children


def _role(item: Node | str) -> Role:
    if isinstance(item, str) or item.parent is None:
        return "statement"
    if item.parent.type in _PARAMETERS:
        return "parameter"
    if item.parent.type in _MAPPINGS or item.type in _CASES:
        return "item"
    return "statement"


def _parameter_names(function: Node) -> list[str]:
    return _bound_names(function.child_by_field_name("parameters") or function.child_by_field_name("parameter"))


def _bound_names(pattern: Node | None) -> list[str]:
    """Return the names in a pattern such as `a`, `a, b` or `{a, b: c}`."""
    if pattern is None:
        return []
    if pattern.type in _NAMES:
        return [text_of(pattern)]
    if "pattern" not in pattern.type and "parameter" not in pattern.type and pattern.type != "expression_list":
        return []
    named = next(filter(None, map(pattern.child_by_field_name, ("name", "pattern", "left"))), None)
    if named:
        return _bound_names(named)
    return [name for part in parts(pattern) for name in _bound_names(part)]


def _add_name(statement: Statement, node: Node, function: _Function | None) -> None:
    name = text_of(node)
    if node.type.startswith("shorthand"):
        statement.tokens += [name, ":"]  # a rename turns `{a}` into `{a: b}`
    if function and name in function.names and not _is_member(node):
        statement.variables[len(statement.tokens)] = function.numbers.setdefault(name, len(function.numbers))
    statement.tokens.append(name)


def _is_member(name: Node) -> bool:
    holder = name.parent
    if holder is None or holder.type not in _MEMBER_FIELDS:
        return False
    return holder.child_by_field_name(_MEMBER_FIELDS[holder.type]) == name


def _pieces(language: str, node: Node) -> Sequence[Node | str]:
    """Return what a node consists of, in the spelling that formatters leave alone."""
    if node.type in _LISTS:
        return parts(node)
    if node.type in _SCRIPT_CASTS:
        return parts(node)[:1]
    if node.type == "parenthesized_expression" and unwrapped(node).type in _SCRIPT_CASTS:
        return [unwrapped(node)]
    if node.type == "optional_parameter":
        return [child for child in node.children if child.type != "?"]
    if language == "python" and node.type == "call" and field(node, "function") in ("cast", "typing.cast"):
        arguments = parts(node.child_by_field_name("arguments"))
        if len(arguments) == 2:
            return arguments[1:]
    respelled = respelling(language)(node)
    if respelled is None:
        return node.children or text_of(node).split()
    return respelled


def _is_left_out(language: str, node: Node) -> bool:
    """Whether a node is a comment, a docstring or only there for a type checker."""
    if node.is_extra and not node.is_error:
        return True
    if language == "python":
        return _is_python_annotation(node) or _is_docstring(node)
    if language in SCRIPTS:
        return _is_script_annotation(node)
    if language == "php":
        is_colon_before_type = node.type == ":" and node.next_sibling and node.next_sibling.type.endswith("_type")
        return node.type.endswith("_type") or bool(is_colon_before_type)
    return False


def _is_python_annotation(node: Node) -> bool:
    kind = node.type
    if kind == "type":
        return node.parent is not None and node.parent.type in (
            "typed_parameter",
            "typed_default_parameter",
            "assignment",
            "function_definition",
        )
    if kind == ":":
        return node.next_sibling is not None and node.next_sibling.type == "type"
    if kind == "import_from_statement":
        return field(node, "module_name") in _TYPING_MODULES
    if kind == "import_statement":
        return field(node, "name") in _TYPING_MODULES
    if kind == "assignment":
        return field(node.child_by_field_name("right"), "function").endswith("TypeVar")
    if kind == "if_statement":
        return field(node, "condition") in ("TYPE_CHECKING", "typing.TYPE_CHECKING")
    return kind in ("->", "future_import_statement")


def _is_docstring(node: Node) -> bool:
    if node.type == "expression_statement" and len(parts(node)) == 1:
        return parts(node)[0].type in ("string", "concatenated_string")
    return node.type == "string" and node.parent is not None and node.parent.type in ("block", "module")


def _is_script_annotation(node: Node) -> bool:
    """In an interface or a type alias, the types are the content."""
    if node.type == "import_statement":
        return any(child.type == "type" for child in node.children)
    if node.type not in _SCRIPT_TYPES or node.parent is None:
        return False
    return node.parent.type not in ("property_signature", "index_signature", "generic_type")
