"""What an entry says, whichever way its file spells it."""

from hashlib import blake2b
from typing import Literal

from msgspec import Struct

Trust = Literal["candidate", "normal", "promoted"]
Freshness = Literal["fresh", "stale", "orphaned", "unknown"]
BOARD_PREFIX = "board:"


class Evidence(Struct, frozen=True):
    source: str
    quote: str


class Anchor(Struct, frozen=True, omit_defaults=True):
    path: str  # relative to the project, with forward slashes
    symbol: str | None = None
    hash: str | None = None  # None: typed by hand and not confirmed yet


class Rule(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    forbid: str | None = None
    require: str | None = None
    paths: tuple[str, ...] = ()


class Assertion(Struct, frozen=True, forbid_unknown_fields=True):
    subject: str
    attribute: str
    value: str | int | float
    op: Literal["set", "add"] = "set"
    unit: str | None = None
    at: str | None = None


class Link(Struct, frozen=True, array_like=True):
    target: str
    type: str = ""  # empty for a wiki-link in the body


class Flaw(Struct, frozen=True, omit_defaults=True):
    """Something in an entry's file that could not be read as it was meant, and where it stands."""

    kind: Literal["header", "date", "conflict", "file"]
    message: str
    line: int | None = None
    key: str | None = None  # the header field that it concerns


class Entry(Struct, frozen=True, omit_defaults=True):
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
    links: tuple[Link, ...] = ()
    former_slugs: tuple[str, ...] = ()  # entries merged into this one; links to them lead here
    evidence: tuple[Evidence, ...] = ()
    digests: tuple[str, ...] = ()  # hashes of the source parts that this was distilled from
    written: str | None = None  # the body's fingerprint as the model left it, which tells of a later hand edit
    extracted: str | None = None  # on a word-for-word copy: the body's fingerprint when it was copied
    anchors: tuple[Anchor, ...] = ()
    rules: tuple[Rule, ...] = ()
    assertion: Assertion | None = None
    flaws: tuple[Flaw, ...] = ()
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
        """With the parents of nested tags: `project/alpha` is also `project`."""
        nested = (tag.split("/") for tag in self.tags)
        return list(dict.fromkeys("/".join(parts[: at + 1]) for parts in nested for at in range(len(parts))))

    def linked(self, link_type: str) -> list[str]:
        return [link.target for link in self.links if link.type == link_type]


def is_board(scope: str | None) -> bool:
    return scope is not None and scope.startswith(BOARD_PREFIX)


def revision_of(data: bytes) -> str:
    return blake2b(data, digest_size=6).hexdigest()


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in white space."""
    return blake2b(" ".join(text.split()).encode(), digest_size=8).hexdigest()
