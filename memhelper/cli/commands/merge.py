"""`memhelper merge-driver` is what git runs when two branches have changed one entry. It needs no config."""

from argparse import ArgumentParser
from pathlib import Path

from memhelper.cli.invocation import Handler, Invocation
from memhelper.disk.merge_driver import MARKED_CONFLICT
from memhelper.errors import MemhelperError
from memhelper.exchange.merging.entry import merge_entry


def merge_arguments(parser: ArgumentParser) -> None:
    parser.epilog = f"Exits with {MARKED_CONFLICT} if it left conflict markers, and with 1 if it left OURS as it was."
    parser.add_argument("base", metavar="BASE", type=Path, help="the version that both sides started from")
    parser.add_argument("ours", metavar="OURS", type=Path, help="our version, which the result replaces")
    parser.add_argument("theirs", metavar="THEIRS", type=Path, help="their version")


def merge(call: Invocation) -> int:
    args = call.args
    merged = merge_entry(args.base.read_bytes(), args.ours.read_bytes(), args.theirs.read_bytes())
    if merged is None:
        raise MemhelperError("These files cannot be merged field by field. Merge them with 'git merge-file'.")
    args.ours.write_bytes(merged.data)
    if merged.has_markers:
        return MARKED_CONFLICT
    return 0


HANDLERS = {"merge-driver": Handler(merge_arguments, merge)}
