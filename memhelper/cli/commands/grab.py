from argparse import ArgumentParser
from collections.abc import Iterator
from typing import get_args

from memhelper.api import question, view
from memhelper.cli.invocation import Invocation, add_scope_and_json, text_or_input
from memhelper.cli.lines import fact_lines
from memhelper.recall.facts import Fact
from memhelper.recall.grab import grab
from memhelper.recall.search import Preset


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", help="any text, or - for standard input; none gives the newest entries")
    add_scope_and_json(parser)
    parser.add_argument("--limit", type=int, default=10)
    parser.add_argument("--file", action="append", default=[], help="add the entries anchored near this project file")
    parser.add_argument("--kind")
    parser.add_argument("--tag", action="append", default=[])
    parser.add_argument("--max-tokens", type=int)
    parser.add_argument("--history", action="store_true", help="include superseded entries")
    parser.add_argument("--include-global", action="store_true", help="search the global store as well as the scope")
    parser.add_argument("--preset", choices=get_args(Preset), default="knowledge")
    parser.add_argument("--explain", action="store_true", help="show each signal's share of the score")


def run(call: Invocation) -> None:
    args = call.args
    asked_of, query = view(call.scope, args.kind, args.tag, args.history), text_or_input(" ".join(args.query))
    asked = question(query, args.limit, asked_of, args.file, args.include_global, args.preset, args.explain)
    facts = call.read(lambda catalog: grab(catalog, asked, args.max_tokens))
    call.report(facts, lambda _: _lines(facts) if facts else [_why_nothing(call)])


def _why_nothing(call: Invocation) -> str:
    sizes = call.read(lambda catalog: catalog.scope_sizes())
    if call.scope in sizes or not sizes:
        return "Nothing matches."
    others = ", ".join(scope or "(global)" for scope in list(sizes)[:10])
    return (
        f"Nothing matches: {f'the scope {call.scope!r}' if call.scope else 'the global store'} is empty. Try: {others}."
    )


def _lines(facts: list[Fact]) -> Iterator[str]:
    for fact in facts:
        yield from fact_lines(fact, f"score {fact['score']:.2f}", fact["via"] and f"via {fact['via']}")
        if signals := fact.get("signals"):
            yield "  score: " + ", ".join(f"{name} {share:.0%}" for name, share in signals.items())
        yield ""
