"""Defines what an inbox request may ask for.

A class's fields are all that the operation accepts: requests are checked against them and stored by them. The function
that applies each is listed in `worker/operations/requests.py`.
"""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from memhelper.model.entry import Anchor, Rule
from memhelper.model.exchange import EntryRecord, HistoryRecord, Note

Name = Annotated[str, Meta(min_length=1, max_length=300)]
Names = Annotated[tuple[Name, ...], Meta(max_length=100)]
Line = Annotated[str, Meta(max_length=1000)]
Text = Annotated[str, Meta(max_length=100_000)]
LinkType = Annotated[str, Meta(pattern=r"^[a-z][a-z_-]{0,39}$")]
Depth = Annotated[int, Meta(ge=0, le=3)]
Verdict = Literal["approve", "reject", "promote", "demote", "reopen"]


class Operation(Struct, frozen=True, tag_field="op", tag=str.lower, forbid_unknown_fields=True, omit_defaults=True):
    """One step of a request. Its name is that of its class, in lower case."""

    @property
    def name(self) -> str:
        return type(self).__name__.lower()


class Remember(Operation, frozen=True):
    """Adds an entry."""

    content: Text
    slug: Name | None = None
    description: Line = ""
    kind: Name | None = None
    tags: Names = ()
    aliases: Names = ()
    valid_until: Line | None = None
    status: Name | None = None
    links: dict[LinkType, Names] = {}
    rules: tuple[Rule, ...] = ()
    anchors: tuple[Anchor, ...] = ()  # taken from `files` and `diff` when the request is made
    pinned: bool = False
    data: Text = ""  # the caller's mapping, made JSON text when the request is made
    profile: bool | None = None
    observed: Name | None = None  # when it was said or became true, if not now


class Update(Operation, frozen=True):
    """Changes an entry. A field that is left out stays as it is."""

    slug: Name
    revision: Name
    content: Text | None = None
    description: Line | None = None
    kind: Line | None = None
    tags: Names | None = None
    aliases: Names | None = None
    valid_until: Line | None = None
    rules: tuple[Rule, ...] | None = None
    anchors: tuple[Anchor, ...] | None = None
    profile: bool | None = None
    observed: Name | None = None
    data: Text | None = None


class Forget(Operation, frozen=True):
    """Moves an entry to the archive."""

    slug: Name
    reason: Line = ""
    revision: Name | None = None


class Link(Operation, frozen=True):
    """Adds or removes a typed link from one entry to another."""

    slug: Name
    target: Name
    type: LinkType = "related"
    remove: bool = False


class Status(Operation, frozen=True):
    """Moves a piece of work on to another status."""

    slug: Name
    status: Name


class Assert(Operation, frozen=True):
    """Sets the value of a subject's attribute, or adds to it."""

    subject: Name
    attribute: Name
    value: Name | int | float
    mode: Literal["set", "add"] = "set"
    unit: Name | None = None
    at: Name | None = None
    content: Text | None = None
    slug: Name | None = None
    supersedes: Names = ()


class Confirm(Operation, frozen=True):
    """Says that a stale entry still holds."""

    slug: Name
    revision: Name | None = None
    anchors: tuple[Anchor, ...] | None = None


class Rate(Operation, frozen=True):
    """Says that an entry helped, or that it misled."""

    slug: Name
    helped: bool
    reason: Line = ""
    revision: Name | None = None


class Reserve(Operation, frozen=True):
    """Takes a lease on an entry and its neighbourhood."""

    slug: Name
    seconds: Annotated[float, Meta(gt=0, le=86400)] = 600
    depth: Depth = 1


class Release(Operation, frozen=True):
    """Ends a lease."""

    slug: Name


class Absorb(Operation, frozen=True):
    """Copies entries from a board into the request's scope."""

    board: Name
    slug: Name | None = None  # the middle of the slice; without it, the whole board
    depth: Depth = 1
    on_clash: Literal["keep", "reject", "rename"] = "reject"


class Expect(Operation, frozen=True):
    """Changes nothing, but has its request refused unless an entry is still as the person saw it."""

    slug: Name
    revision: Name | None = None  # None: there is no such entry


class Trust(Operation, frozen=True):
    """Gives a person's verdict on an entry. `reopen` takes an approval back."""

    slug: Name
    verdict: Verdict
    revision: Name | None = None


class Attach(Operation, frozen=True):
    """Adds anchors to an entry, or takes them off."""

    slug: Name
    anchors: tuple[Anchor, ...] = ()
    detach: Names = ()


class Resolve(Operation, frozen=True):
    """Settles a conflict in favour of an entry, or keeps both sides."""

    slug: Name
    other: Name | None = None
    both: bool = False
    revision: Name | None = None


class Restore(Operation, frozen=True):
    """Brings back a version from the archive."""

    slug: Name
    revision: Name | None = None


class Override(Operation, frozen=True):
    """Records why a change went ahead although it breaks an entry's decision."""

    slug: Name
    reason: Annotated[str, Meta(pattern=r"\S", max_length=1000)]


class Purge(Operation, frozen=True):
    """Destroys an entry with all its versions."""

    slug: Name


class Erase(Operation, frozen=True):
    """Destroys all of the request's scope."""

    hashes: tuple[str, ...] = ()  # of what the scope's sources say now
    has_all_sources: bool = False  # whether there are inputs, and each could be read
    needs_hashes: bool = False  # the caller's host has no sources, so the worker finds out the two above


class Import(Operation, frozen=True):
    """Takes in one chunk of an import. It is answered with a report."""

    present: dict[str, set[str]] = {}  # the keys of all the notes that each of these sources has now
    notes: tuple[Note, ...] = ()
    records: tuple[EntryRecord | HistoryRecord, ...] = ()
    origin: str = ""  # of the records


class Sync(Operation, frozen=True):
    """Asks for a whole tick, and is answered with its report."""

    retry: bool = False
    find_conflicts: bool = False
    patient: bool = False  # a captured conversation that still goes on is read, but not yet sent to the model
    skip_code: bool = False  # the code graph is left to a later tick, as the first one takes minutes in a large project
    turns: tuple[str, ...] = ()  # added turns for whose facts the caller waits, however patient the tick is


AgentOperation = Remember | Update | Forget | Link | Status | Assert | Confirm | Reserve | Release | Absorb | Rate
AnyOperation = AgentOperation | Expect | Trust | Attach | Resolve | Restore | Override | Purge | Erase | Import | Sync

FOR_AGENTS: dict[str, type[Operation]] = {kind.__name__.lower(): kind for kind in get_args(AgentOperation)}
FOR_PEOPLE: dict[str, type[Operation]] = {kind.__name__.lower(): kind for kind in get_args(AnyOperation)}
