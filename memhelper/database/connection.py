"""What the index, the ledger and the other tables need from a database. `dialect.py` says which SQL they may use."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

import msgspec

Values = Sequence[Any] | Mapping[str, Any]


class Rows(Protocol):
    """The answer to a statement. Each row is a tuple."""

    def __iter__(self) -> Iterator[Any]: ...

    def fetchone(self) -> Any:
        """Return the next row, or None."""

    def fetchall(self) -> list[Any]: ...


class Connection(Protocol):
    """One connection. Outside `transaction`, each statement is committed by itself."""

    @property
    def in_transaction(self) -> bool: ...

    def execute(self, sql: str, values: Any = (), /) -> Rows: ...

    def executemany(self, sql: str, rows: Iterable[Any], /) -> object: ...

    def transaction(self) -> AbstractContextManager[None]:
        """Commit a `with` block whole or not at all. One inside another is part of the outer one."""

    def close(self) -> None: ...


class PerValue(str):
    """A statement that answers for each value of `json_each(?1)` by itself, so that its rows can be kept by value."""


class _Listed:
    """Any number of values as the one parameter of `json_each(?)`."""

    __slots__ = ("values",)

    def __init__(self, values: Iterable[Any]) -> None:
        self.values = list(values)

    def __conform__(self, _protocol: object) -> str:
        """Tell sqlite3 how to send it."""
        return msgspec.json.encode(self.values).decode()


class Numbers(_Listed):
    """A list of whole numbers. PostgreSQL needs to know that, even of an empty list."""


class Texts(_Listed):
    """A list of texts."""
