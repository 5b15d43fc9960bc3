"""Lets the threads that write at the same time share one commit, whose flush to disk is most of a write's cost."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from memhelper.errors import StoreError

Item = TypeVar("Item")
Result = TypeVar("Result")


class GroupCommit(Generic[Item, Result]):
    """One of the waiting threads commits for all. Those that come meanwhile form the next group."""

    def __init__(self, commit: Callable[[list[Item]], list[Result]]) -> None:
        self._commit = commit
        self._changed = threading.Condition()
        self._waiting: list[tuple[Item, Future[Result]]] = []
        self._is_committing = False

    def submit(self, item: Item) -> Result:
        """Return the item's result once it is committed. If that fails, it fails for the whole group."""
        result = Future[Result]()
        with self._changed:
            self._waiting.append((item, result))
            self._changed.wait_for(lambda: result.done() or not self._is_committing)
            if result.done():
                return result.result()
            self._is_committing = True
            group = self._waiting
            self._waiting = []
        try:
            self._commit_group(group)
        finally:
            with self._changed:
                self._is_committing = False
                self._changed.notify_all()
        return result.result()

    def _commit_group(self, group: list[tuple[Item, Future[Result]]]) -> None:
        try:
            outcomes = self._commit([item for item, _ in group])
        except BaseException as error:
            kind = type(error) if isinstance(error, StoreError) else StoreError
            for _, result in group:
                result.set_exception(kind(str(error) or "The write was interrupted. Try it again."))
            raise
        for (_, result), outcome in zip(group, outcomes, strict=True):
            result.set_result(outcome)
