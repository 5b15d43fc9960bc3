"""Does every edit to an anchored body make it stale, and leave its neighbours fresh?

python benchmarks/code_edits.py PACKAGE... [--edits 200] [--seed 1]
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from code_formatting import sources
from tree_sitter import Node

from memhelper.code.freshness import AnchorChecker
from memhelper.code.source import CodeFile
from memhelper.model.entry import Anchor

SWAPS = {b"+": b"-", b"-": b"+", b"==": b"!=", b"===": b"!==", b"<": b"<=", b">": b">=", b"and": b"or", b"&&": b"||"}


class Edit(NamedTuple):
    kind: str
    node: Node
    replacement: bytes


def edits_of(node):
    """Yield each way to edit the code below a node."""
    if node.is_extra:
        return
    children = [each for each in node.named_children if not each.is_extra]
    if node.type in ("block", "statement_block") and len(children) > 1:
        for statement in children:
            if statement.type != "empty_statement":
                yield Edit("drop a statement", statement, b"")
    if node.type in ("argument_list", "arguments") and len(children) == 2 and children[0].text != children[1].text:
        yield Edit("swap arguments", node, b"(%b, %b)" % (children[1].text, children[0].text))
    operator = node.child_by_field_name("operator") or node.child_by_field_name("operators")
    if operator and operator.text in SWAPS:
        yield Edit("change an operator", operator, SWAPS[operator.text])
    if node.type == "identifier":
        yield Edit("rename", node, node.text + b"x")
    elif node.type in ("integer", "number") and node.text.isdigit():
        yield Edit("change a number", node, b"%d" % (int(node.text) + 1))
    elif node.type in ("string_content", "string_fragment"):
        yield Edit("change a string", node, b"x" + node.text)
    for child in node.children:
        yield from edits_of(child)


def body_of(symbol):
    node = symbol.nodes[-1]
    inner = node.child_by_field_name("definition") or node.child_by_field_name("value") or node
    return inner.child_by_field_name("body")


def functions_in(package):
    """Yield each function that has a body, with its file."""
    for source in sources(package):
        if source.broken:
            continue
        for symbol in source.symbols.values():
            if symbol.kind == "function" and body_of(symbol):
                yield source, symbol


def choose_edit(symbol, chance):
    """Choose the kind first, so that renames do not outnumber the rest. Return None if nothing can be edited."""
    edits = list(edits_of(body_of(symbol)))
    if not edits:
        return None
    kind = chance.choice(sorted({edit.kind for edit in edits}))
    return chance.choice([edit for edit in edits if edit.kind == kind])


def overlaps(symbol, node):
    return any(each.start_byte < node.end_byte and node.start_byte < each.end_byte for each in symbol.nodes)


def measure(package, wanted, chance):
    functions = list(functions_in(package))
    edited = Counter()
    neighbours = Counter()
    kinds = Counter()
    checker = AnchorChecker()
    with tempfile.TemporaryDirectory() as folder:
        while edited.total() < wanted:
            source, symbol = chance.choice(functions)
            edit = choose_edit(symbol, chance)
            if edit is None:
                continue
            name = Path(source.path).name
            before = source.text.encode()
            after = before[: edit.node.start_byte] + edit.replacement + before[edit.node.end_byte :]
            if CodeFile(name, after).broken:
                continue
            Path(folder, name).write_bytes(after)
            kinds[edit.kind] += 1
            for other in source.symbols.values():
                if other is not symbol and overlaps(other, edit.node):
                    continue
                anchor = Anchor(name, other.name, source.symbol_hash(other.name))
                state = checker.check([Path(folder)], anchor).state
                if other is symbol:
                    edited[state] += 1
                    expected = "stale"
                else:
                    neighbours[state] += 1
                    expected = "fresh"
                if state != expected:
                    print(f"  {state}: {source.path}::{other.name} after '{edit.kind}' at {edit.node.text[:60]}")
    print(f"{package}: edited {dict(edited)}; other symbols of the file {dict(neighbours)}; {dict(kinds)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path)
    parser.add_argument("--edits", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for package in arguments.packages:
        measure(package, arguments.edits, random.Random(arguments.seed))
