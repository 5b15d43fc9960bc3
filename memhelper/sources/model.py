"""What every kind of input hands to the worker."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from memhelper.disk.checkouts import Checkout
from memhelper.errors import MemhelperError

Clean = Callable[[str], str]  # takes secrets and injected memory out of text, before it is split
LATER_SIGNATURE = "+"  # in a signature, it follows what the first release gave for the same source


class SourceError(MemhelperError):
    """One file or row cannot be used. The rest of its input can."""


class ReaderBugError(SourceError):
    """A file cannot be read for a fault of ours, which is this error's cause."""


class InputAwayError(MemhelperError):
    """A whole folder or database cannot be read right now. Nothing in it counts as deleted."""


@dataclass(frozen=True, slots=True)
class Turn:
    """What one person or assistant said at one point of a conversation. Every reader of chats gives these.

    The turns of a conversation go by time, then by `order`, and then as they were read.
    """

    speaker: str  # "user", "assistant" or a name; empty if the source does not say
    text: str
    time: str | None = None  # ISO time
    # A row's conversation is named within its table. A file's is named among all files, so that two exports share
    # it, unless the name is empty or starts with "#".
    conversation: str = ""
    order: float = 0
    id: str = ""  # the same in every copy of a chat that is read whole; empty for a turn that is read by itself


@dataclass(frozen=True, slots=True)
class Part:
    """A section, record, row or chat turn: the unit in which a change is noticed and sent to the model."""

    text: str
    headings: tuple[str, ...] = ()  # where it stands, outermost first; the last one is its title
    time: str | None = None  # ISO time of a row or turn that has its own
    # The rest is taken from a `Turn`. The text starts with the speaker.
    speaker: str = ""
    conversation: str | None = None  # None for a part that is no turn
    order: float = 0
    turn_id: str = ""


@dataclass(frozen=True, slots=True)
class Content:
    """What reading a source gives."""

    scope: str | None
    parts: tuple[Part, ...]
    modified: str | None = None  # ISO time of a file
    checkpoint: str | None = None  # where the reading ended, for a source that grows at its end
    checksum: str | None = None  # of a whole file's bytes and settings; unlike its signature, a copy has the same
    began: str | None = None  # when a row that holds a whole chat was created; turns that it gains later are newer
    # Spells a row or a chat file as the first release did. Older facts may quote that. It is never for the model.
    first_reading: Callable[[], tuple[Part, ...]] | None = None


class Workplace(NamedTuple):
    """Where a conversation with a coding agent was held."""

    folder: str  # empty if its transcript does not say
    remote: str = ""  # the address of its git remote, which only Codex records


@dataclass(frozen=True, slots=True)
class Source:
    """A file or a row, which has not been read yet."""

    id: str  # attached:<path> or dbrow:<key>:<table>:<primary key>
    signature: str  # cheap to get, and different whenever read() would be
    read: Callable[[], Content]  # raises SourceError
    # Only the parts after a checkpoint, or None if the source has to be read whole. Raises SourceError.
    read_after: Callable[[str], Content | None] | None = None
    modified_at: float | None = None  # a file's time, in seconds
    workplace: Workplace | None = None  # of a conversation, if its input had to look
    is_withheld: bool = False  # it may be read only to look for the quotes that entries already have from it


@dataclass(slots=True)
class Scan:
    """What one pass over an input found besides its sources. The input fills it in as it goes."""

    cursor: str | None = None  # in: where the last pass ended, or None to ask for all; out: where this one did
    complete: bool = True  # False when sources were left out, so that a missing one is no deletion
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what the input has guessed, for `status` and `doctor`
    deleted: list[str] = field(default_factory=list)  # the sources of which an incomplete pass knows that they are gone
    last_cursor: str | None = None  # in: where the last pass ended, also when all is asked for
    since: float = 0  # in: an input that captures may stop at the conversations that ended before this time
    withheld: list[Source] = field(default_factory=list)  # the conversations of other projects
    checkouts: set[Checkout] = field(default_factory=set)  # in which conversations were held, and which may be deleted


@dataclass(slots=True)
class Reread:
    """Some sources as they are now. One that is in none of these could not be read."""

    present: list[Source] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    deleted: set[str] = field(default_factory=set)  # those among the gone that are not merely withheld or hidden
    trusted: set[str] = field(default_factory=set)  # not looked up: what the last pass saw stands


@runtime_checkable
class Rereadable(Protocol):
    """An input that can be asked about single sources, because its passes may not notice a deletion."""

    def reread(self, ids: Collection[str], trusts_last_pass: bool = True) -> Reread:
        """Read these sources as they are now, unless the last pass can stand for that. Raises InputAwayError."""


@runtime_checkable
class ReadableFromEnd(Protocol):
    """An input whose sources hold whole conversations, and which can find their latest turns again."""

    def endings(self, source_id: str) -> Iterator[tuple[Part, ...]]:
        """Yield ever more of the source's last parts, and at last all of them. Raises SourceError."""


class Input(Protocol):
    """One item of `input_files` or `input_dbs`."""

    @property
    def name(self) -> str:
        """Unique within a config, stable across runs and clones, and free of secrets."""

    @property
    def has_passages(self) -> bool:
        """Whether its sources' own words are searched."""

    def file_of(self, source_id: str) -> Path | None:
        """Return the file that holds the source, or None if a server does."""

    def owns(self, source_id: str) -> bool:
        """Whether a complete scan would yield this source if it still existed."""

    def sources(self, scan: Scan) -> Iterator[Source]:
        """Stream the sources in their natural order. Raises InputAwayError, also midway."""

    def pauses_compaction(self) -> bool:
        """Whether the input asks compaction to wait. Raises InputAwayError."""
