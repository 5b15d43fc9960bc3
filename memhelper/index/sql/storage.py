"""What the index's writers need from each back end, beyond the SQL that both understand."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Protocol, TypeVar

from memhelper.database.connection import Connection
from memhelper.index.analysis.documents import Document

T = TypeVar("T")
Row = Sequence[Any]


class Storage(Protocol):
    """Reads and writes many rows at once. On PostgreSQL each call is one statement, however many rows it is given.

    A piece of SQL is written for one row, with `?` or `?1` for that row's values. It must lead to an index.
    """

    @property
    def db(self) -> Connection: ...

    @property
    def joining_function(self) -> str:
        """The name of the SQL function that joins a group's texts with a separator."""

    def select(self, sql: str, rows: Iterable[Row]) -> list[Any]:
        """Run a query for each row, and return all that they find, in no particular order."""

    def insert(self, table: str, columns: str, rows: Iterable[Row], on_conflict: str = "") -> None:
        """Add rows, no two of which have the same key. `on_conflict` is what follows ON CONFLICT."""

    def update(self, table: str, assignments: str, condition: str, rows: Iterable[Row]) -> None:
        """Change what each row's condition finds. No two of them may find the same row."""

    def delete(self, table: str, condition: str, rows: Iterable[Row]) -> None:
        """Remove what each row's condition finds."""

    def scope_key(self, scope: str | None) -> str:
        """Spell a scope as the tables do."""

    def restrict_access(self, mode_limit: int) -> None:
        """Close the stored index to those who may not read a text that is about to go into it."""

    def last_id(self) -> int:
        """Return the highest id that a row of the text index has ever had."""

    def save_last_id(self, last_id: int) -> None: ...

    def add_words(self, documents: Sequence[tuple[int, Document]]) -> None:
        """Add new rows of `documents` to the database's own full-text index, if it has one."""

    def remove_words(self, documents: Sequence[tuple[int, Document]]) -> None:
        """Take rows out of that index."""


def in_batches(values: Iterable[T], size: int) -> Iterator[list[T]]:
    """Do what `itertools.batched` does from Python 3.12 on."""
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch
