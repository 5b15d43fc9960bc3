"""Keeps rows that have been loaded, since the searches of one reader keep meeting the same entries."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

T = TypeVar("T")


class RowCache(Generic[T]):
    """Loads values by their ids. It keeps none until `restart` is called, which only a reader's snapshots do."""

    def __init__(self, load: Callable[[list[int]], dict[int, T]], size: Callable[[T], int], max_size: int) -> None:
        self._load = load
        self._size_of = size
        self._max_size = max_size
        self._values: dict[int, T] | None = None
        self._size = 0

    def restart(self) -> None:
        """Forget all, because the index has changed."""
        self._values = {}
        self._size = 0

    def holding(self, ids: Iterable[int]) -> Mapping[int, T]:
        """Load those of the rows that are missing, and return all that are loaded. An id may have no row."""
        if self._size > self._max_size:
            self.restart()
        values = self._values
        if values is None:
            values = {}
        missing = set(ids).difference(values)
        if missing:
            loaded = self._load(sorted(missing))  # rows that are near each other share pages
            values.update(loaded)
            if values is self._values:
                self._size += sum(map(self._size_of, loaded.values()))
        return values
