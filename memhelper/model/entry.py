"""Defines an entry: what it says, whichever way its file spells it."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Literal, TypeVar

from msgspec import Struct, field

Trust = Literal["candidate", "normal", "promoted"]
Freshness = Literal["fresh", "stale", "orphaned", "unknown"]
BOARD_PREFIX = "board:"

T = TypeVar("T")


class Evidence(Struct, frozen=True):
    """A source's own words that an entry rests on."""

    source: str
    quote: str


class Anchor(Struct, frozen=True, omit_defaults=True):
    """The code that an entry is about, with a hash of how it was then."""

    path: str  # relative to the project, with forward slashes
    symbol: str | None = None
    hash: str | None = None  # None: typed by hand and not confirmed yet
    constants: str | None = None  # a hash of the constants that the symbol reads; format version 1 has none
    logic: str | None = None  # a hash that also ignores annotations, docstrings and the names of locals


class Rule(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Text that a change to the code must not add, or must not take away."""

    forbid: str | None = None
    require: str | None = None
    paths: tuple[str, ...] = ()


class Assertion(Struct, frozen=True, forbid_unknown_fields=True):
    """One change to the value of a subject's attribute."""

    subject: str
    attribute: str
    value: str | int | float
    op: Literal["set", "add"] = "set"
    unit: str | None = None
    at: str | None = None


class Rival(Struct, frozen=True, omit_defaults=True):
    """What another branch wrote in the same file, and which contradicts the body."""

    text: str
    description: str = ""


class Link(Struct, frozen=True, array_like=True):
    """A name by which an entry refers to another."""

    target: str
    type: str = ""  # empty for a wiki-link in the body
    choices: tuple[str, ...] = ()  # if the link can be read in two ways: both names, the likelier one first

    @property
    def names(self) -> tuple[str, ...]:
        """The names to try. The link leads to the first that an entry has."""
        return self.choices or (self.target,)


class Flaw(Struct, frozen=True, omit_defaults=True):
    """Something in an entry's file that could not be read as it was meant, and where it stands."""

    kind: Literal["header", "date", "conflict", "file"]
    message: str
    line: int | None = None
    key: str | None = None  # the header field that it concerns


class Entry(Struct, frozen=True, omit_defaults=True):
    """One memory, as read from its Markdown file."""

    path: str  # relative to the memory folder, with forward slashes
    slug: str
    scope: str | None
    revision: str  # a hash of the file's bytes
    body: str
    updated: str  # from the header, else the file's time
    description: str = ""
    name: str | None = None
    title: str | None = None
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    created: str | None = None
    observed: str | None = None  # when the source said it, else when the header says it was written
    valid_until: str | None = None  # YYYY-MM-DD, and only where the header is unambiguous
    kind: str | None = None
    status: str | None = None
    trust: Trust = "normal"
    pinned: bool = False
    profile: bool | None = None  # False: a person keeps it out of the profile
    links: tuple[Link, ...] = ()
    former_slugs: tuple[str, ...] = ()  # entries merged into this one; links to them lead here
    evidence: tuple[Evidence, ...] = ()
    digests: tuple[str, ...] = ()  # hashes of the source parts that this was distilled from
    # The body's fingerprint as the model left it, which tells of a later hand edit. It is stored as `written`.
    model_body_hash: str | None = field(default=None, name="written")
    # On a word-for-word copy, the body's fingerprint when it was copied. It is stored as `extracted`.
    copied_body_hash: str | None = field(default=None, name="extracted")
    anchors: tuple[Anchor, ...] = ()
    saved_anchors: tuple[Anchor, ...] = ()  # the file's own, while only the index has those in `anchors`
    rules: tuple[Rule, ...] = ()
    conflicting_texts: tuple[Rival, ...] = ()
    assertion: Assertion | None = None
    data_json: str = ""  # the caller's own mapping (data.py), which is never indexed, injected or sent to a model
    flaws: tuple[Flaw, ...] = ()
    is_dendron: bool = False  # Dendron wrote its header, so its wiki-links have their label first
    has_private: bool = False  # its file has <private> spans, which no field here holds
    damaged: bool = False  # only partly readable, so never rewritten or moved
    withheld: str | None = None  # why no reader may see it
    mode_limit: int = 0o777  # the permission bits that a copy of its text may have at most

    @property
    def warnings(self) -> tuple[str, ...]:
        """What readers are told about the flaws in the entry's file."""
        return tuple(flaw.message for flaw in self.flaws)

    @property
    def all_tags(self) -> list[str]:
        """The tags with the parents of nested ones: `project/alpha` is also `project`."""
        tags = []
        for tag in self.tags:
            levels = tag.split("/")
            tags += ["/".join(levels[: depth + 1]) for depth in range(len(levels))]
        return united(tags)

    @property
    def text(self) -> str:
        """The description and the body together."""
        return f"{self.description}\n{self.body}"

    @property
    def typed_links(self) -> dict[str, list[str]]:
        """The targets of the header's links, by type."""
        return {link.type: self.linked(link.type) for link in self.links if link.type}

    def linked(self, link_type: str) -> list[str]:
        """Return the targets of the links of one type."""
        return [link.target for link in self.links if link.type == link_type]


def united(*lists: Iterable[T]) -> list[T]:
    """Join lists of tags, links or the like, in order and without repeats."""
    return list(dict.fromkeys(item for items in lists for item in items))


def latest_anchors(anchors: Iterable[Anchor]) -> list[Anchor]:
    """Keep one anchor for each file and symbol, with the hash of the last that names it."""
    by_place = {(anchor.path, anchor.symbol): anchor for anchor in anchors}
    return list(by_place.values())


def profile_field(mark: bool | None) -> bool | str | None:
    """Spell a profile mark for the header, from which a plain False would be left out."""
    if mark is False:
        return "never"
    return mark


def is_board(scope: str | None) -> bool:
    return scope is not None and scope.startswith(BOARD_PREFIX)


def revision_of(data: bytes) -> str:
    """Return the hash that names this version of an entry's file."""
    return blake2b(data, digest_size=6).hexdigest()


def fingerprint(text: str) -> str:
    """Return a hash that is equal for texts that differ only in white space."""
    return blake2b(" ".join(text.split()).encode(), digest_size=8).hexdigest()
