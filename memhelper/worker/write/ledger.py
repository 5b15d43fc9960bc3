"""Defines the ledger, which records what has been read, distilled, compacted and spent.

Each protocol here is one job of the ledger, and `Ledger` is all of them. `sql_ledger/` implements it.
"""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from msgspec import Struct, structs

from memhelper.model.entry import Entry
from memhelper.worker.write.erasure import Erasure, ScopeErasure

PARKED_AFTER = 5  # failed attempts
OMISSION = "[…]"  # stands for turns that the model is not shown, so that no answer seems to follow another question


def digest_of(key: str) -> str:
    """Return the digest in a part's key, without the ending that tells repeats of one text apart."""
    return key.partition("+")[0]


def turn_key(digest: str, turn: str) -> str:
    """Return the key of one particular turn with this digest, which is the same in every export of its chat."""
    return f"{digest}+t{turn}"


def is_turn_key(key: str) -> bool:
    return "+t" in key


def reading_key(source: str) -> str:
    """Return the key under which `WorkLog.put` keeps a note on the source's last reading."""
    return f"reading {source}"


class PartName(NamedTuple):
    """Names a part without holding its text."""

    source: str
    key: str


class PendingPart(Struct, frozen=True):
    """A part of a source that waits for the model."""

    source: str
    key: str  # the digest, with an ending that tells parts with the same text apart
    scope: str | None
    headings: tuple[str, ...]
    text: str
    time: str  # when the source said it, as well as that is known
    has_own_time: bool
    attempts: int = 0
    id: int = 0
    conversation: str = ""  # a hash that the turns of one conversation share, or empty if the part is no turn
    speaker: str = ""  # with whose name the text starts
    order: float = 0  # among the turns of its conversation that have the same time
    is_context: bool = False  # it is shown only to explain the turns after it

    @property
    def digest(self) -> str:
        return digest_of(self.key)

    @property
    def said(self) -> str:
        """The text without its speaker."""
        if self.speaker:
            return self.text.removeprefix(f"{self.speaker}: ")
        return self.text

    @property
    def whole_text(self) -> str:
        return "\n".join((*self.headings, self.text))

    def saying(self, words: str) -> "PendingPart":
        """Return a piece of this part, which keeps its speaker and its time."""
        if self.speaker:
            return structs.replace(self, text=f"{self.speaker}: {words}")
        return structs.replace(self, text=words)


class SettledPart(Struct, frozen=True):
    """A part that the model has answered for. The journal stores these, so the field names are fixed."""

    source: str
    key: str
    scope: str | None
    had_facts: bool
    held: str | None = None  # the actions, as JSON, for which the part has to stay until a later run


class HeldPart(NamedTuple):
    """A part whose actions wait for a later run, because `max_retirements` was reached."""

    part: PendingPart
    actions: str  # as JSON


class DueSource(NamedTuple):
    """A source with the parts of it that may be sent."""

    source: str
    ids: list[int]  # in the order in which they were queued
    last_said: float


class PartFailure(NamedTuple):
    """A reason why parts could not be distilled, with a source that it holds back."""

    source: str
    error: str


class Backlog(NamedTuple):
    """How many parts wait for the model, and how many more are parked."""

    waiting: int = 0
    parked: int = 0


class Spending(NamedTuple):
    """What the model has been used for."""

    calls: int
    tokens: int


class Written(NamedTuple):
    """A file that waits for a git commit."""

    path: str
    revision: str | None  # None once it is removed
    note: str
    base: str | None  # the revision that the worker's changes started from


class SourceLog(Protocol):
    """Remembers each source as it was last read. A signature is a text that changes whenever its source does."""

    def look_ahead(self, ids: Sequence[str]) -> AbstractContextManager[None]:
        """Fetch what is known of these sources at once, so that a `with` block need not ask the database for each."""

    def signatures(self, input_name: str, ids: Sequence[str]) -> dict[str, str]:
        """Return the signature of each of these sources that is known to come from the input."""

    def signature_of(self, source: str) -> str | None:
        """Return the source's signature, or None if it is new or gone."""

    def present_sources(self, input_name: str, after: str = "", limit: int | None = None) -> list[str]:
        """Return the ids of the input's sources that are not gone, in order."""

    def sources_of(self, scope: str) -> list[str]:
        """Return the ids of the scope's sources, gone or not."""

    def keys_of(self, source: str) -> str:
        """Return the keys of the source's parts, with spaces between them."""

    def replace_keys(self, source: str, keys: Iterable[str]) -> None:
        """Count these keys as the source's parts, so that `record` does not queue them."""

    def scope_changed(self, source: str, scope: str | None) -> list[str | None]:
        """Return a list with the scope that the source had, if that was another, and else an empty one."""

    def record(self, input_name: str, source: str, signature: str, scope: str | None, parts: list[PendingPart]) -> None:
        """Queue the parts that the source did not have before, and drop waiting ones that it has no more."""

    def record_appended(self, source: str, signature: str, parts: list[PendingPart]) -> None:
        """Queue parts that follow those which the source had."""

    def record_gone(self, source: str) -> None:
        """Drop what still waits, but remember what was distilled, in case the source comes back."""

    def record_lost(self, entries: Iterable[Entry]) -> None:
        """Note the sources of entries that vanished with no one deleting them."""

    def reopen_lost(self) -> None:
        """Have the parts behind the lost entries read and queued again."""


class Checkpoints(Protocol):
    """Remembers where the reading of a growing source ended."""

    def checkpoint(self, source: str) -> str | None:
        """Return where the last reading ended, unless the source's record has changed in another way since."""

    def record_checkpoint(self, source: str, signature: str, position: str, appended_at: float | None) -> None:
        """Store a position. `appended_at` is None after a whole reading; of partial ones, the first time is kept."""

    def drop_checkpoint(self, source: str) -> None:
        """Have the source read from its start next time."""

    def appended_since(self) -> dict[str, float]:
        """Return, for each source, the time since which only its end has been read."""


class PartQueue(Protocol):
    """Holds the parts that wait for the model. Source text stays here only until it is distilled."""

    def due_scopes(self, now: float) -> list[str | None]:
        """Return the scopes with parts that may be sent now: those that a caller waits for, and then the oldest."""

    def due(self, scope: str | None, now: float, after: int) -> list[int]:
        """Return the ids above `after` of the scope's parts that may be sent now, oldest first.

        The turns of a conversation follow each other in their order, and stand where the oldest of them would.
        """

    def due_sources(self, scope: str | None, now: float, input_names: Sequence[str]) -> list[DueSource]:
        """Return these inputs' sources with parts that may be sent now, the one that spoke last first."""

    def parts(self, ids: Sequence[int]) -> list[PendingPart]:
        """Return those of these parts that still wait, in the order given."""

    def distilled_elsewhere(self, scope: str | None) -> list[int]:
        """Return the ids of waiting turns that were distilled from another export of their chat. None is ever due."""

    def waiting_keys(self, source: str) -> set[str]:
        """Return the keys of the source's parts that are in the queue."""

    def last_error(self, source: str) -> str | None:
        """Return why a waiting part of the source has failed, if one has."""

    def held_scopes(self) -> list[str | None]:
        """Return the scopes with parts whose actions wait for a later run."""

    def next_held(self, scope: str | None, after: int) -> HeldPart | None:
        """Return the scope's first such part with an id above `after`."""

    def settle(self, parts: Iterable[SettledPart]) -> None:
        """Take the parts out of the queue, or hold them. A replayed journal may do this twice."""

    def had_facts(self, part: PendingPart) -> bool | None:
        """Tell whether the same text gave facts before. None means that it has not been distilled here."""

    def postpone(self, parts: Iterable[PendingPart], due: float, error: str, attempts: int = 1) -> None:
        """Count failed attempts, and leave the parts alone until the time `due`."""

    def defer(self, turn: PendingPart, until: float, enough_parts: int, enough_bytes: int) -> None:
        """Have a new turn wait until then, with the deferred ones of its conversation, unless they are enough."""

    def end_deferrals(self, sources: Sequence[str] | None = None) -> None:
        """Make the deferred turns due: all, or those in the conversations of these sources, which then go first."""

    def retry(self) -> None:
        """Make every part that has failed due again."""

    def backlog(self) -> Backlog:
        """Count the parts in the queue."""

    def postponed(self, limit: int) -> list[PartFailure]:
        """Return each reason why parts that are not parked have failed so far."""

    def parked(self, limit: int) -> list[PartFailure]:
        """Return the sources with parked parts."""


class TurnLog(Protocol):
    """Remembers the order of the turns that the recorded sources have, and none of what was said."""

    def turn_before(self, turn: PartName) -> PartName | None:
        """Return the turn before this one in its conversation and scope, whether or not it is distilled."""


class WorkLog(Protocol):
    """Remembers what the worker has compacted, spent and not yet committed, and its other small values."""

    def get(self, key: str, default: Any = None) -> Any:
        """Return the value that `put` stored."""

    def put(self, key: str, value: Any) -> None:
        """Store a value that JSON can hold."""

    def compacted(self, scope: str | None) -> dict[str, str]:
        """Return, by path, the fingerprint that each entry had when compaction last looked at it."""

    def record_compacted(self, scope: str | None, fingerprints: dict[str, str], gone: Iterable[str] = ()) -> None:
        """Store these fingerprints, and forget those of the paths in `gone`."""

    def spend(self, calls: int, tokens: int) -> None:
        """Add to today's use of the model."""

    def spent(self, day: str | None = None) -> Spending:
        """Return the use of the model on one day, given as an ISO date, or else on all days."""

    def record_written(self, files: Iterable[Written]) -> None:
        """Note files for the next git commit."""

    def uncommitted(self) -> list[Written]:
        """Return the files that wait for a commit, oldest first."""

    def record_committed(self, files: Sequence[Written]) -> None:
        """Forget these files, unless they have been written again since."""


class Ledger(SourceLog, Checkpoints, PartQueue, TurnLog, WorkLog, Protocol):
    """The whole ledger. Any thread may call it, and each call is atomic."""

    def transaction(self) -> AbstractContextManager[None]:
        """Make the calls in a `with` block one atomic step."""

    def erase(self, erasure: Erasure, will_commit: bool) -> None:
        """Take out a purged entry. A part that waits in its scope keeps whatever else it says."""

    def erase_scope(self, erasure: ScopeErasure, will_commit: bool) -> None:
        """Take out all of a scope. If git is to be told of its files, their paths stay until the commit."""

    def wipe(self) -> bool:
        """Leave no trace of deleted rows in storage, and tell whether that worked. Use it outside a transaction."""

    def was_replaced(self) -> bool:
        """Tell whether the stored ledger has been removed or swapped since this one was opened."""

    def is_corrupt(self) -> bool:
        """Read all of the stored ledger, and tell whether it is damaged."""

    def close(self, is_sound: bool = True) -> None:
        """Close the ledger. One that is not known to be sound is checked in full when it is next opened."""
