from argparse import ArgumentParser

from memhelper.cli.invocation import Invocation, add_holder, add_scope_and_json


def add_arguments(parser: ArgumentParser) -> None:
    for name in ("subject", "attribute", "value"):
        parser.add_argument(name)
    add_scope_and_json(parser)
    add_holder(parser)
    parser.add_argument("--add", action="store_true", help="add to the value, in place of setting it")
    parser.add_argument("--unit")
    parser.add_argument("--at", metavar="TIME", help="when it became true; default: now")
    parser.add_argument("--supersedes", action="append", metavar="SLUG", help="an assertion that this corrects")


def run(call: Invocation) -> int:
    fields = {name: getattr(call.args, name) for name in ("subject", "attribute", "value", "unit", "at", "supersedes")}
    return call.change("Asserted", "assert", mode="add" if call.args.add else "set", **fields)
