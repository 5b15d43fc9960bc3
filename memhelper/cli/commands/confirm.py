from argparse import ArgumentParser

from memhelper.cli.invocation import Invocation, add_slug
from memhelper.cli.places import settle_files


def add_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("--file", action="append", metavar="PATH[::SYMBOL]", help="anchor it to this code instead")


def run(call: Invocation) -> int:
    settle_files(call, call.args.slug)
    return call.change("Confirmed", "confirm", slug=call.args.slug, files=call.args.file)
