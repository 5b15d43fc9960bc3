from argparse import ArgumentParser

from memhelper.cli.invocation import Invocation, add_slug


def add_arguments(parser: ArgumentParser) -> None:
    add_slug(parser)
    parser.add_argument("--revision", help="a version that 'memhelper why' lists; default: the latest")


def run(call: Invocation) -> int:
    return call.change("Restored", "restore", slug=call.args.slug, revision=call.args.revision)
