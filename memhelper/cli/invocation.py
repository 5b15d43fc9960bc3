"""What every command gets: its arguments, the store, and the ways to answer."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec.structs import replace

from memhelper.api import current_folder
from memhelper.cli.exits import reader_may_leave
from memhelper.config import Config, load_config
from memhelper.errors import MemhelperError
from memhelper.index.backend import open_reader
from memhelper.index.catalog import Catalog
from memhelper.index.reader import Reader
from memhelper.log import open_log
from memhelper.store.layout import checked_scope
from memhelper.text import decode, printable

if TYPE_CHECKING:
    from memhelper.store.inbox import Receipt

T = TypeVar("T")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_scope_and_json(parser: ArgumentParser) -> None:
    parser.add_argument("--scope", help="default: the global store")
    add_json(parser)


def add_slug(parser: ArgumentParser, *, leased: bool = False) -> None:
    """The arguments of a command about one entry. `leased` is for those that a lease may refuse."""
    parser.add_argument("slug")
    add_scope_and_json(parser)
    if leased:
        add_holder(parser)


def add_holder(parser: ArgumentParser) -> None:
    parser.add_argument("--holder", metavar="NAME", help="the name under which you hold a lease")


def say(*lines: str) -> None:
    """Print text that cannot steer the terminal."""
    with reader_may_leave(sys.stdout):
        for line in lines:
            print(printable(line))


def text_or_input(text: str) -> str:
    """The text, or standard input for `-`."""
    return decode(sys.stdin.buffer.read()) if text == "-" else text


def diff_in(file: str) -> str:
    """The diff in a file, or on standard input for `-`."""
    from memhelper.code.diffs.parse import decode_diff

    return decode_diff(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())


class Invocation:
    def __init__(self, args: Namespace) -> None:
        self.args = args

    @cached_property
    def config(self) -> Config:
        return replace(load_config(self.args.config, open_log()), working_folder=current_folder)

    @cached_property
    def reader(self) -> Reader:
        return open_reader(self.config)

    @property
    def scope(self) -> str | None:
        return checked_scope(getattr(self.args, "scope", None))

    def read(self, question: Callable[[Catalog], T]) -> T:
        return self.reader.read(question)

    def report(self, result: T, lines: Callable[[T], Iterable[str]]) -> None:
        """Print a result as JSON if that was asked for, else as these lines."""
        if self.args.json:
            with reader_may_leave(sys.stdout):
                print(json.dumps(result, indent=2))
        else:
            say(*lines(result))

    def submit(self, op: str | list[dict[str, Any]], **fields: Any) -> "Receipt":
        """Ask for a change as a person, and wait until it is applied or rejected."""
        from memhelper.client.submit import command

        return command(self.config, op, self.scope, fields | {"holder": getattr(self.args, "holder", None)})

    def change(self, done: str, op: str | list[dict[str, Any]], **fields: Any) -> int:
        """Submit a change and print its receipt. `done` is what is said before the slugs."""
        receipt = self.submit(op, **fields)
        if receipt["status"] != "applied" and not self.args.json:
            raise MemhelperError(f"{receipt['status']}: {receipt['reason']}")
        self.report(receipt, lambda receipt: _receipt_lines(done, receipt))
        return int(receipt["status"] != "applied")


def _receipt_lines(done: str, receipt: "Receipt") -> Iterable[str]:
    yield f"{done} {', '.join(receipt['slugs'])}".strip() + f". {receipt['reason'] or ''}".rstrip()
    if receipt["redacted"]:
        yield f"Redacted: {', '.join(receipt['redacted'])}."
    if receipt["similar"]:
        yield f"Similar: {', '.join(receipt['similar'])}."
