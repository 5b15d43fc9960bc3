"""The command that erases a whole scope."""

from argparse import ArgumentParser
from collections.abc import Iterator

from memhelper.cli.invocation import Handler, Invocation, add_json
from memhelper.client.erase import EraseReceipt
from memhelper.errors import MemhelperError, UsageError


def erase_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scope", required=True, help="the scope to erase; the global store cannot be")
    parser.add_argument("--yes", action="store_true", help="confirm that this cannot be undone")
    add_json(parser)


def erase(call: Invocation) -> int:
    if not call.args.yes:
        raise UsageError(f"This destroys all of the scope {call.scope!r}, with its archive. Add --yes to go ahead.")
    receipt = call.memory.erase(call.args.scope)
    failed = receipt["status"] != "applied"
    if failed and not call.args.json:
        raise MemhelperError(f"{receipt['status']}: {receipt['reason']}")
    call.report(receipt, _receipt_lines)
    return int(failed)


def _receipt_lines(receipt: EraseReceipt) -> Iterator[str]:
    removed = [f"{name.replace('_', ' ')} {count}" for name, count in receipt["removed"].items() if count]
    if removed:
        yield f"Erased: {', '.join(removed)}."
    else:
        yield "The memory folder had no entry, passage or turn in that scope."
    yield "What remains:"
    yield from (f"  {line}" for line in receipt["remains"])


HANDLERS = {"erase": Handler(erase_arguments, erase)}
