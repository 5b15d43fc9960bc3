"""Reads what agents and people have said about entries that they used: that one helped, or that it misled.

Each scope has one file in `.data/`, so ratings stay out of git and outlive the index. Only the worker writes it.
"""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from memhelper.model.entry import Entry, fingerprint, revision_of
from memhelper.store.layout import DATA

RATINGS = f"{DATA}/ratings"


class Complaint(Struct, frozen=True):
    """Someone's word that an entry misled them."""

    by: str
    at: str
    reason: str
    claim: str  # what the entry said then, as `claim_of` gives it


class Rated(Struct, frozen=True, omit_defaults=True):
    """The ratings of one entry. It is found by its body after a rename, and by its slug after an edit."""

    slug: str
    body_hash: str
    last_used: float  # in seconds since 1970
    created: str | None = None  # tells it from a later entry with the same slug
    helped: tuple[str, ...] = ()  # who said so, each of them once
    complaints: tuple[Complaint, ...] = ()

    def open_complaints(self, entry: Entry) -> list[Complaint]:
        """Return the complaints about what the entry says now."""
        if not self.complaints:
            return []
        claim = claim_of(entry)
        return [complaint for complaint in self.complaints if complaint.claim == claim]


class _Stored(Struct):
    since: float
    entries: list[Rated]


class Ratings:
    """The ratings of one scope. `since` is the time of its first rating, and `latest` that of its last."""

    def __init__(self, entries: Iterable[Rated] = (), since: float = 0) -> None:
        self.entries = list(entries)
        self.since = since
        self.latest = max((rated.last_used for rated in self.entries), default=since)
        self._by_body = {rated.body_hash: rated for rated in self.entries}
        self._by_slug = {rated.slug: rated for rated in self.entries}

    def may_cover(self, slug: str, body_hash: str) -> bool:
        """Tell without loading an entry whether `of` can have anything for it."""
        return slug in self._by_slug or body_hash in self._by_body

    def of(self, entry: Entry) -> Rated | None:
        named = self._by_slug.get(entry.slug)
        if named and named.created == entry.created:
            return named
        return self._by_body.get(fingerprint(entry.body))

    def encoded(self) -> bytes | None:
        """Return the bytes of the scope's file, or None if it needs none."""
        if not self.entries:
            return None
        return msgspec.json.encode(_Stored(self.since, self.entries))


def ratings_path(scope: str | None) -> str:
    return f"{RATINGS}/{revision_of(msgspec.json.encode(scope))}.json"


def decode_ratings(data: bytes | None) -> Ratings:
    """Read a scope's file. A missing or damaged one holds no ratings."""
    try:
        stored = msgspec.json.decode(data or b"", type=_Stored)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return Ratings()
    return Ratings(stored.entries, stored.since)


def claim_of(entry: Entry) -> str:
    """Hash what the entry says. The worker's own upkeep of anchors, evidence and links leaves this as it is."""
    return revision_of(msgspec.json.encode([fingerprint(entry.text), entry.rules, entry.valid_until]))
