"""Defines the store of added turns. `sqlite.py` and `postgres.py` implement it, and share `sql.py`."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Protocol


class Message(NamedTuple):
    """One redacted message on its way into the store."""

    speaker: str
    text: str
    time: str | None  # ISO time, if the caller gave one
    id_hash: str | None  # of the caller's id
    digest: str  # of the speaker and the text


class Addition(NamedTuple):
    """The messages of one call."""

    scope: str | None
    conversation: str  # a hash of the caller's name for it
    messages: Sequence[Message]


class Added(NamedTuple):
    """What became of an addition."""

    sources: list[str]  # the turn of each message, whether new or known; without messages, the conversation's last
    new: int


class StoredTurn(NamedTuple):
    """A turn as the store has it."""

    source: str
    number: int  # higher for each later turn, in whichever scope
    scope: str | None
    conversation: str
    speaker: str
    text: str
    time: str  # when it was said
    added_at: float
    digest: str  # of the message as it came, so that a purge does not change it


class TurnStore(Protocol):
    """The added turns of all scopes. Any thread may call it. Each method raises StoreError if the storage fails."""

    def add(self, addition: Addition) -> Added:
        """Store those messages durably that `repeats.known_turns` does not find, all of them or none."""

    def newest(self) -> str | None:
        """Return the source id of the last turn that was added, even if it is erased, or None before the first."""

    def owns(self, source: str) -> bool:
        """Tell whether this store gave out the source id, and not that of another clone."""

    def after(self, source: str | None, limit: int) -> list[StoredTurn]:
        """Return the next turns after that one, or the first ones. None may later appear before one that was seen."""

    def get(self, sources: Collection[str]) -> list[StoredTurn]:
        """Return those of these turns that are there."""

    def scopes(self) -> set[str]:
        """Return the scopes that have a turn. The global store is none."""

    def sources_of(self, scope: str | None) -> list[str]:
        """Return the source ids of the scope's turns."""

    def rewrite(self, scope: str | None, edit: Callable[[StoredTurn], str]) -> None:
        """Give each of the scope's turns the text that `edit` returns, and leave no trace of the old one."""

    def erase(self, scope: str | None) -> int:
        """Remove the scope's turns and its name without a trace, and return how many there were."""

    def close(self) -> None:
        """Release the storage. A later call opens it again."""
