"""Look-ups in the archive that cost the same however large it is, and the keys by which its events are found."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from msgspec import Struct

from memhelper.model.entry import Entry, Evidence, fingerprint
from memhelper.model.event import REMOVALS, Event

# The kind of key, and then its values: ("slug", "dog"), or ("distilled", source, digest). `keys_of` gives all kinds.
EventKey = tuple[str, ...]


class Tombstone(Struct, frozen=True):
    """An entry that left, and that old evidence must not bring back."""

    event: Event
    body_fingerprint: str
    description: str
    evidence: tuple[Evidence, ...]
    digests: tuple[str, ...]
    extracted: str | None


class ArchivedVersion(NamedTuple):
    """Names an earlier text of an entry by the event that archived it."""

    slug: str
    at: str
    revision: str


class Renaming(NamedTuple):
    """The slug that an entry got, and when."""

    slug: str
    at: str


class Mark(NamedTuple):
    """A point in a scope's history. Marks are in order as tuples are, so one also says where a page ends."""

    moment: float
    slug: str
    key: str  # the event's `at`, or the entry's path
    sort: str  # the event's name, or one of the three below


# The marks at the start of an entry: of one in the folder, of one there that supersedes another, and of each version.
ENTRY_START = "entry"
SUCCESSOR_START = "entry as successor"
VERSION_START = "archived entry"


class VersionLookups(Protocol):
    """Finds earlier versions. `recall/versions.py` decides from the archive's files whether one may be shown."""

    def has_versions(self, scope: str | None) -> bool:
        """Whether the scope has any. Ask this before searching them."""

    def latest(self, scope: str | None, limit: int) -> list[int]:
        """Return the rows of the versions that were archived last."""

    def versions(self, ids: Iterable[int]) -> dict[int, ArchivedVersion]:
        """Return the versions in these rows."""

    def renaming(self, scope: str | None, former: str) -> Renaming | None:
        """Tell what became of a slug whose file a person renamed."""

    def marks(self, scope: str | None, sorts: Collection[str], before: Mark, limit: int) -> list[Mark]:
        """Return the marks of these sorts that come before another, the latest first."""


class ArchiveIndex(Protocol):
    """Finds the archive's events by their keys. It is not thread-safe: the worker calls it under a lock."""

    def has(self, scope: str | None, key: EventKey) -> bool:
        """Whether any event of the scope has this key."""

    def tombstones(self, scope: str | None, keys: Iterable[EventKey]) -> Iterator[Tombstone]:
        """Give the tombstones with any of these keys, unless the entry has been restored since."""

    def purge_hashes(self, scope: str | None) -> set[str]:
        """Return all the hashes that the scope's purges have kept."""

    def catch_up(self, scope: str | None) -> None:
        """Index the scope's events that came from elsewhere, as with a pull."""

    def own_writes(self, paths: Iterable[str]) -> AbstractContextManager[None]:
        """Index the events that the block writes to these paths, with no need to list their scopes' archives."""


def tombstone_of(event: Event, entry: Entry) -> Tombstone | None:
    """Make the tombstone for an archived version, if its event calls for one."""
    # Without evidence, no source can bring a removed entry back.
    is_removed = bool(entry.evidence) and event.event in (*REMOVALS, "expired")
    if not is_removed and event.event != "retired":
        return None
    return Tombstone(
        event=event,
        body_fingerprint=fingerprint(entry.body),
        description=entry.description,
        evidence=entry.evidence,
        digests=entry.digests,
        extracted=entry.copied_body_hash,
    )


def keys_of(event: Event, entry: Entry | None, tombstone: Tombstone | None) -> Iterator[EventKey]:
    """Give each key by which an event is found. `entry` is the version that it archived, if any."""
    for purged in event.hashes:
        yield "purged", purged
    if entry:
        for source in entry.sources:
            for digest in entry.digests:
                yield "distilled", source, digest
    if tombstone is None:
        return
    yield "slug", event.slug
    yield "body", tombstone.body_fingerprint
    for evidence in tombstone.evidence:
        yield "quote", evidence.source, evidence.quote
    if tombstone.extracted:
        yield "extracted", tombstone.extracted
    if event.event == "retired":  # a retirement holds only against the same slug or text
        return
    for evidence in tombstone.evidence:
        yield "source", evidence.source
    for digest in tombstone.digests:
        yield "digest", digest


def hash_key(scope: str | None, key: EventKey) -> str:
    """Hash a key with its scope, so that the index holds none of its text."""
    # A fingerprint ignores white space, and scopes that differ only in that must stay apart.
    return fingerprint(ascii((scope, *key)).replace(" ", r"\x20"))
