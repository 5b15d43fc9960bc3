from argparse import ArgumentParser

from memhelper.cli.invocation import Invocation, add_slug


def add_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("--reason")


def run(call: Invocation) -> int:
    return call.change("Archived", "forget", slug=call.args.slug, reason=call.args.reason)
