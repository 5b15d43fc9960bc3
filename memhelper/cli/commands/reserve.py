from argparse import ArgumentParser

from memhelper.cli.invocation import Invocation, add_slug


def add_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("--seconds", type=float, help="default: 600; reserving again extends the lease")
    parser.add_argument("--depth", type=int, help="how many links the lease reaches; default: 1")


def run(call: Invocation) -> int:
    return call.change("Leased", "reserve", slug=call.args.slug, seconds=call.args.seconds, depth=call.args.depth)
