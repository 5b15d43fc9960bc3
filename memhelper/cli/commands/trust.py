from argparse import ArgumentParser

from memhelper.cli.invocation import Invocation, add_scope_and_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug", nargs="+")
    add_scope_and_json(parser)


def run(call: Invocation) -> int:
    verdict = call.args.command
    done = f"{verdict.title().removesuffix('e')}ed"
    return call.change(done, [{"op": "trust", "slug": slug, "verdict": verdict} for slug in call.args.slug])
