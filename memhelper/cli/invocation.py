"""What every command is given: its arguments, the store, and the ways to read input and to answer."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from memhelper.api import current_folder
from memhelper.cli.commands import COMMANDS
from memhelper.cli.exits import reader_may_leave
from memhelper.config import Config
from memhelper.console import Console
from memhelper.disk.worktrees import config_for
from memhelper.errors import MemhelperError
from memhelper.log import open_log
from memhelper.store.layout import checked_scope
from memhelper.text import decode, printable
from memhelper.together.opening import find_stores

if TYPE_CHECKING:
    from memhelper.store.inbox import Receipt

T = TypeVar("T")


class Invocation:
    """One run of a command. The config is loaded when the command first needs it."""

    def __init__(self, args: Namespace) -> None:
        self.args = args

    @cached_property
    def memory(self) -> Console:
        folder = current_folder()
        if not _sees_personal(self.args.command):
            return Console(config_for(self.args.config, folder, open_log()))
        stores = find_stores(self.args.config, folder, open_log())
        if stores.team is None and (self.args.config or os.environ.get("MEMHELPER_CONFIG")):
            return Console(stores.main)  # its owner has named the personal store, and looks after all of it
        return stores.open(folder)

    def close(self) -> None:
        """Close the store, if the command has opened it."""
        if "memory" in vars(self):
            self.memory.close()

    @property
    def config(self) -> Config:
        return self.memory.config

    @property
    def scope(self) -> str | None:
        return checked_scope(getattr(self.args, "scope", None))

    def report(self, result: T, lines: Callable[[T], Iterable[str]]) -> None:
        """Print a result as JSON if that was asked for, else as these lines."""
        if self.args.json:
            with reader_may_leave(sys.stdout):
                print(json.dumps(result, indent=2))
        else:
            say(*lines(result))

    def submit(self, op: str | list[dict[str, Any]], **fields: Any) -> "Receipt":
        """Ask for a change in the command's scope, and wait until it is applied or rejected."""
        holder = getattr(self.args, "holder", None)
        return self.memory.command(op, self.scope, holder=holder, **fields)

    def change(self, done: str, op: str | list[dict[str, Any]], **fields: Any) -> int:
        """Submit a change, print its receipt and return the exit status. `done` is the word before the slugs."""
        return self.conclude(done, self.submit(op, **fields))

    def conclude(self, done: str, receipt: "Receipt") -> int:
        """Print a receipt, and return the exit status."""
        failed = receipt["status"] != "applied"
        if failed and not self.args.json:
            raise MemhelperError(f"{receipt['status']}: {receipt['reason']}")
        self.report(receipt, lambda receipt: receipt_lines(done, receipt))
        return int(failed)


class Handler(NamedTuple):
    """The code of one command. `run` returns the exit status, or None for success."""

    add_arguments: Callable[[ArgumentParser], None]
    run: Callable[[Invocation], int | None]


def _sees_personal(command: str) -> bool:
    """Whether a command reaches the personal store too. Those that serve, export or judge a commit never do."""
    return COMMANDS[command].module in ("read", "write", "decide") or command in ("status", "sync")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_scope_and_json(parser: ArgumentParser) -> None:
    parser.add_argument("--scope", help="default: the global store")
    add_json(parser)


def add_slug(parser: ArgumentParser, *, leased: bool = False) -> None:
    """Add the arguments of a command about one entry. `leased` is for the commands that a lease may refuse."""
    parser.add_argument("slug")
    add_scope_and_json(parser)
    if leased:
        add_holder(parser)


def add_holder(parser: ArgumentParser) -> None:
    parser.add_argument("--holder", metavar="NAME", help="the name under which you hold a lease")


def say(*lines: str) -> None:
    """Print text in such a way that it cannot steer the terminal."""
    with reader_may_leave(sys.stdout):
        for line in lines:
            print(printable(line))


def text_or_input(words: list[str]) -> str:
    """Join the words of the command line, or read standard input for `-`."""
    if words == ["-"]:
        return decode(sys.stdin.buffer.read())
    return " ".join(words)


def read_diff(file: str) -> str:
    """Read the diff in a file, or on standard input for `-`."""
    from memhelper.code.diffs.parse import decode_diff

    if file == "-":
        return decode_diff(sys.stdin.buffer.read())
    return decode_diff(Path(file).read_bytes())


def receipt_lines(done: str, receipt: "Receipt") -> Iterator[str]:
    summary = f"{done} {', '.join(receipt['slugs'])}".strip()
    yield f"{summary}. {receipt['reason'] or ''}".rstrip()
    if receipt["redacted"]:
        yield f"Redacted: {', '.join(receipt['redacted'])}."
    if receipt["similar"]:
        yield f"Similar: {', '.join(receipt['similar'])}."
