from argparse import ArgumentParser

from memhelper.cli.invocation import Invocation, add_holder, add_scope_and_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("board", metavar="board:NAME")
    parser.add_argument("slug", nargs="?", help="copy only the slice around this entry")
    add_scope_and_json(parser)
    add_holder(parser)
    parser.add_argument("--depth", type=int, help="how many links the slice reaches; default: 1")
    parser.add_argument("--on-clash", choices=("keep", "reject", "rename"), help="default: reject")


def run(call: Invocation) -> int:
    args = call.args
    return call.change("Absorbed", "absorb", board=args.board, slug=args.slug, depth=args.depth, on_clash=args.on_clash)
