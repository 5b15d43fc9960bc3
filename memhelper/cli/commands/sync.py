from argparse import ArgumentParser
from collections.abc import Iterator

from memhelper.cli.invocation import Invocation, add_json
from memhelper.cli.lines import tick_lines
from memhelper.cli.tick import tick
from memhelper.client.estimate import Estimate, estimate
from memhelper.model.operations import Sync
from memhelper.text import counted


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("--dry-run", action="store_true", help="estimate the calls and tokens, and change nothing")
    parser.add_argument("--retry", action="store_true", help="try parked and postponed sources again now")


def run(call: Invocation) -> None:
    if call.args.dry_run:
        call.report(estimate(call.config, call.reader), estimate_lines)
    else:
        call.report(tick(call, Sync(retry=call.args.retry)), tick_lines)


def estimate_lines(result: Estimate) -> Iterator[str]:
    yield f"{counted(result['sources'], 'source')} new or changed."
    yield f"Distilling takes about {counted(result['calls'], 'call')} and sends {result['tokens']:,} tokens."
    if result["calls"]:
        yield "Replies, compaction and the entries that this adds to later calls come on top."
    yield from (f"! {problem}" for problem in result["problems"])
