from argparse import ArgumentParser

from memhelper.cli.invocation import Invocation, add_slug


def add_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("status", help="draft, open, in_progress, blocked, done or cancelled")


def run(call: Invocation) -> int:
    return call.change("Marked", "status", slug=call.args.slug, status=call.args.status)
