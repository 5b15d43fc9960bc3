from argparse import ArgumentParser

from memhelper.cli.invocation import Invocation, add_slug


def add_arguments(parser: ArgumentParser) -> None:
    add_slug(parser)


def run(call: Invocation) -> int:
    return call.change("Purged", "purge", slug=call.args.slug)
