from argparse import ArgumentParser

from memhelper.cli.invocation import Invocation, add_scope_and_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug", help="the side to keep; it supersedes the other")
    parser.add_argument("other", nargs="?", help="the other side, if it has several conflicts")
    add_scope_and_json(parser)
    parser.add_argument("--both", action="store_true", help="keep both: they do not conflict")


def run(call: Invocation) -> int:
    args = call.args
    return call.change("Resolved", "resolve", slug=args.slug, other=args.other, both=args.both)
