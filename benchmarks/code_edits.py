"""Does every edit to an anchored body make it stale, and leave its neighbours fresh?

python benchmarks/code_edits.py PACKAGE... [--edits 200] [--seed 1]
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

from code_formatting import sources

from memhelper.code.freshness import AnchorChecker
from memhelper.code.source import CodeFile
from memhelper.model.entry import Anchor

SWAPS = {b"+": b"-", b"-": b"+", b"==": b"!=", b"===": b"!==", b"<": b"<=", b">": b">=", b"and": b"or", b"&&": b"||"}


def edits_of(node):
    """Each way to edit the code below a node: its kind, the node to replace, and with what."""
    if node.is_extra:
        return
    siblings = [each for each in node.named_children if not each.is_extra]
    if node.type in ("block", "statement_block") and len(siblings) > 1:
        yield from (("drop a statement", each, b"") for each in siblings if each.type != "empty_statement")
    if node.type in ("argument_list", "arguments") and len(siblings) == 2 and siblings[0].text != siblings[1].text:
        yield "swap arguments", node, b"(%b, %b)" % (siblings[1].text, siblings[0].text)
    if (operator := node.child_by_field_name("operator") or node.child_by_field_name("operators")) and (
        operator.text in SWAPS
    ):
        yield "change an operator", operator, SWAPS[operator.text]
    if node.type == "identifier":
        yield "rename", node, node.text + b"x"
    elif node.type in ("integer", "number") and node.text.isdigit():
        yield "change a number", node, b"%d" % (int(node.text) + 1)
    elif node.type in ("string_content", "string_fragment"):
        yield "change a string", node, b"x" + node.text
    for child in node.children:
        yield from edits_of(child)


def measure(package, wanted, chance):
    functions = [
        (source, symbol, body)
        for source in sources(package)
        for symbol in ([] if source.broken else source.symbols.values())
        if symbol.kind == "function" and (body := body_of(symbol.nodes[-1]))
    ]
    edited, neighbours, kinds, checker = Counter(), Counter(), Counter(), AnchorChecker()
    with tempfile.TemporaryDirectory() as folder:
        while edited.total() < wanted:
            source, symbol, body = chance.choice(functions)
            if not (edits := list(edits_of(body))):
                continue
            kind = chance.choice(sorted({edit[0] for edit in edits}))
            _, node, replacement = chance.choice([edit for edit in edits if edit[0] == kind])
            data, name = source.text.encode(), Path(source.path).name
            data = data[: node.start_byte] + replacement + data[node.end_byte :]
            if CodeFile(name, data).broken:
                continue
            Path(folder, name).write_bytes(data)
            kinds[kind] += 1
            for other in source.symbols.values():
                apart = all(
                    each.end_byte <= node.start_byte or each.start_byte >= node.end_byte for each in other.nodes
                )
                if other is symbol or apart:
                    state = checker.check([Path(folder)], Anchor(name, other.name, source.symbol_hash(other.name)))[0]
                    (edited if other is symbol else neighbours)[state] += 1
                    if state != ("stale" if other is symbol else "fresh"):
                        print(f"  {state}: {source.path}::{other.name} after '{kind}' at {node.text[:60]}")
    print(f"{package}: edited {dict(edited)}; other symbols of the file {dict(neighbours)}; {dict(kinds)}")


def body_of(node):
    inner = node.child_by_field_name("definition") or node.child_by_field_name("value") or node
    return inner.child_by_field_name("body")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path)
    parser.add_argument("--edits", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for package in arguments.packages:
        measure(package, arguments.edits, random.Random(arguments.seed))
