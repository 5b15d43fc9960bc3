from argparse import ArgumentParser

from memhelper.api import question, view
from memhelper.cli.invocation import Invocation, add_scope_and_json, text_or_input
from memhelper.recall.inject import LIMIT, inject


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("context", nargs="*", help="any text, or - for standard input; none gives the newest entries")
    add_scope_and_json(parser)
    parser.add_argument("--file", action="append", default=[], help="add the entries anchored near this project file")
    parser.add_argument("--include-global", action="store_true", help="search the global store as well as the scope")


def run(call: Invocation) -> None:
    args = call.args
    asked = question(text_or_input(" ".join(args.context)), LIMIT, view(call.scope), args.file, args.include_global)
    block = call.read(lambda catalog: inject(catalog, asked, call.config.injection_max_bytes))
    call.report(block, lambda block: filter(None, [block]))
