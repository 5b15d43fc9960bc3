"""Remembers which repository a checkout belonged to. `git worktree remove` leaves no trace of that."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from memhelper.disk.checkouts import Checkout
from memhelper.sources.identity import digest
from memhelper.store import inbox
from memhelper.store.atomic import read_if_there, write_file
from memhelper.store.layout import DATA

_CHECKOUTS = f"{DATA}/checkouts"


def remember_checkouts(memory_folder: Path, checkouts: Iterable[Checkout]) -> None:
    """Each checkout gets a file of its own, since hooks write here as well as the worker."""
    for checkout in checkouts:
        file = memory_folder / _CHECKOUTS / digest(checkout.top)
        data = json.dumps(checkout).encode()
        if read_if_there(file) != data:
            inbox.prepare(memory_folder)
            write_file(file, data)


def remembered_checkouts(memory_folder: Path) -> Iterator[Checkout]:
    for file in (memory_folder / _CHECKOUTS).glob("*"):
        with suppress(OSError, ValueError, TypeError):
            top, repository = json.loads(file.read_bytes())
            yield Checkout(os.fspath(top), os.fspath(repository))
