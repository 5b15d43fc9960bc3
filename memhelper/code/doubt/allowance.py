"""Limits how much of a project's history one question may read. It counts work, not time, so answers repeat."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Work is counted in characters of code to parse. A million take about a second.
PER_QUESTION = 400_000
GIT_CALL = 5_000

_left: ContextVar[int | None] = ContextVar("allowance", default=None)


class AllowanceSpentError(Exception):
    """The rest of the search is left to the worker."""


@contextmanager
def limited() -> Iterator[None]:
    """Give the searches in this block one allowance to share. Outside such a block they have no limit."""
    token = _left.set(PER_QUESTION)
    try:
        yield
    finally:
        _left.reset(token)


@contextmanager
def half() -> Iterator[None]:
    """Hold back half of what is left during a block, so that one long search does not starve the short ones."""
    left = _left.get()
    if left is None:
        yield
        return
    held_back = left // 2
    _left.set(left - held_back)
    try:
        yield
    finally:
        _left.set((_left.get() or 0) + held_back)


def spend(work: int) -> None:
    """Count work that is about to be done, or raise AllowanceSpentError if none of the allowance is left."""
    left = _left.get()
    if left is None:
        return
    if left <= 0:
        raise AllowanceSpentError
    _left.set(left - work)
