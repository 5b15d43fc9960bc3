from argparse import ArgumentParser
from collections.abc import Iterator

from memhelper.api import MAX_DEPTH
from memhelper.cli.invocation import Invocation, add_slug
from memhelper.cli.lines import basis_lines, fact_lines
from memhelper.recall.show import Shown, show


def add_arguments(parser: ArgumentParser) -> None:
    add_slug(parser)
    parser.add_argument("--depth", type=int, default=1, choices=range(MAX_DEPTH + 1), help="links to follow")


def run(call: Invocation) -> None:
    call.report(call.read(lambda catalog: show(catalog, call.args.slug, call.scope, call.args.depth)), _lines)


def _lines(shown: Shown) -> Iterator[str]:
    entry, around = shown["entry"], shown["neighbourhood"]
    until = entry["valid_until"] and f"valid until {entry['valid_until']}"
    yield from fact_lines(entry, entry["status"], "pinned" * entry["pinned"], until, whole=True)
    yield f"\n  File: {entry['path']}, revision {entry['revision']}"
    if lease := shown["lease"]:
        yield f"  Reserved by {lease['holder']} until {lease['until']}"
    yield from basis_lines(shown)
    if around["links"]:
        yield "\nLinks"
        yield from (f"  {link['source']} --{link['type']}--> {link['target']}" for link in around["links"])
        yield "\nNeighbours" + " (there are more)" * around["truncated"]
        yield from (f"  {each['slug']}: {each['description']}" for each in around["entries"])
