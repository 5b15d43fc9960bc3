"""Finds the other symbols of a file that a symbol uses.

Anchors store a hash of a symbol's constants: a change to which ones are found makes anchors stale.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from memhelper.code.syntax.languages import text_of
from memhelper.code.syntax.statements import descendants, local_names

if TYPE_CHECKING:
    from memhelper.code.syntax.symbols import Symbol

_MEMBER_ACCESS = ("attribute", "member_expression", "field_access", "class_constant_access_expression")
_OWN_OBJECT = ("self", "cls", "this", "static")
_NAMES = ("identifier", "shorthand_property_identifier", "name")
_ASSIGNS = r"(?:[-+*/%|&?]{0,2}=(?!=)|\+\+|--)"


def constants_read(symbols: Mapping[str, Symbol], name: str) -> list[str]:
    """List the constants of the file and of its classes that a symbol reads, and those that they read in turn."""
    readers = [name]  # it grows as constants are found
    for reader in readers:
        for used in symbols_used(symbols, reader):
            if used not in readers and not used.startswith(f"{name}.") and _is_constant(symbols, used):
                readers.append(used)
    return sorted(readers[1:])


def _is_constant(symbols: Mapping[str, Symbol], name: str) -> bool:
    """Whether a symbol is a variable of the file, or a field that has a value which its class never replaces."""
    symbol = symbols[name]
    owner, _, member = name.rpartition(".")
    if symbol.kind != "variable":
        return False
    if owner not in symbols or symbols[owner].kind != "class":
        return True
    if not any("=" in text_of(node) for node in symbol.nodes):
        return False
    assignment = re.compile(rf"\b(?:self|cls|this)(?:\.|->){re.escape(member)}\s*{_ASSIGNS}")
    return not any(assignment.search(text_of(node)) for node in symbols[owner].nodes)


def symbols_used(symbols: Mapping[str, Symbol], name: str) -> list[str]:
    """List the symbols that a symbol names, apart from itself and those inside it."""
    owner = name.rpartition(".")[0]
    used: set[str] = set()
    for top in symbols[name].nodes:
        hidden: frozenset[str] = frozenset()
        if symbols[name].kind == "function":
            hidden = local_names(top)
        for node in descendants(top):
            if node.type in _MEMBER_ACCESS:
                holder = text_of(node.children[0])
                member = text_of(node.children[-1])
                used.add(f"{owner if holder in _OWN_OBJECT else holder}.{member}")
            elif node.type in _NAMES and text_of(node) not in hidden:
                is_member = node.prev_sibling is not None and node.prev_sibling.type == "."
                if not is_member:
                    used.add(text_of(node))
                    if text_of(node).isupper():
                        used.add(f"{owner}.{text_of(node)}")  # Java names a class's constant with no `this`
    return sorted(each for each in used if each in symbols and each != name and not each.startswith(f"{name}."))
