from argparse import ArgumentParser

from memhelper.cli.fields import add_fields, fields_of
from memhelper.cli.invocation import Invocation, add_holder, add_scope_and_json, text_or_input
from memhelper.cli.places import settle_files


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("content", nargs="+", help="the text, or - for standard input")
    parser.add_argument("--slug")
    add_scope_and_json(parser)
    add_holder(parser)
    add_fields(parser)
    parser.add_argument("--pin", action="store_true", help="always inject it")
    parser.add_argument("--supersedes", action="append", metavar="SLUG")


def run(call: Invocation) -> int:
    args = call.args
    settle_files(call)
    content, links = text_or_input(" ".join(args.content)), args.supersedes and {"supersedes": args.supersedes}
    return call.change(
        "Remembered", "remember", content=content, slug=args.slug, pinned=args.pin, links=links, **fields_of(args)
    )
