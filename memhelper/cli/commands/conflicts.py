import sys
from argparse import ArgumentParser
from collections.abc import Iterator

from memhelper.cli.invocation import Invocation, add_scope_and_json
from memhelper.cli.lines import fact_lines
from memhelper.model.operations import Sync
from memhelper.recall.listing import conflicts
from memhelper.recall.show import ShownEntry
from memhelper.text import printable


def add_arguments(parser: ArgumentParser) -> None:
    add_scope_and_json(parser)
    parser.add_argument("--scan", action="store_true", help="first look for more, with the model if there is one")


def run(call: Invocation) -> None:
    if call.args.scan:
        from memhelper.cli.tick import tick

        for problem in tick(call, Sync(find_conflicts=True))["problems"]:
            print(f"! {printable(problem)}", file=sys.stderr)
    call.report(call.read(lambda catalog: conflicts(catalog, call.scope)), _lines)


def _lines(pairs: list[list[ShownEntry]]) -> Iterator[str]:
    for pair in pairs:
        yield from (line for side in pair for line in fact_lines(side))
        yield ""
    yield "Keep one side with 'memhelper resolve SLUG', or both with --both." if pairs else "No open conflicts."
