from argparse import ArgumentParser
from collections.abc import Iterator

from memhelper.cli.invocation import Invocation, add_scope_and_json
from memhelper.recall.listing import StateHistory, states


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("subject", nargs="?")
    parser.add_argument("attribute", nargs="?")
    add_scope_and_json(parser)


def run(call: Invocation) -> None:
    call.report(call.read(lambda catalog: states(catalog, call.scope, call.args.subject, call.args.attribute)), _lines)


def _lines(found: list[StateHistory]) -> Iterator[str]:
    for each in found:
        state = each["state"]
        value = f"{state['value']} {state['unit'] or ''}" if state else f"no current value: {each['reason']}"
        yield f"{each['subject']} {each['attribute']}: {value}".rstrip()
        for change in each["history"]:
            words = (change["op"], str(change["value"]), change["unit"], f"({change['slug']})", *change["warnings"])
            yield f"  {change['at'][:19].replace('T', ' ')}  {' '.join(filter(None, words))}"
    if not found:
        yield "Nothing is asserted about that."
