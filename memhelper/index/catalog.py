"""The look-ups that the index offers to readers and the worker alike, whichever back end keeps it.

They return hidden entries too, and the caller asks `model/policy.py` who may see what. A withheld entry belongs to no
scope. A scope of None is the global store.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from memhelper.config import Config
from memhelper.index.archived import VersionLookups
from memhelper.index.look_ahead import LookAhead
from memhelper.index.rating_files import RatingLookups
from memhelper.index.retriever import Retriever
from memhelper.index.source_passages import PassageLookups
from memhelper.model import policy
from memhelper.model.entry import Entry, Evidence, Freshness, Link
from memhelper.store.files import StoredFiles

MAX_LINKS = 200  # that are followed from one entry in each direction

# What an entry can be looked up by: a source that it cites, a digest, an anchored path, its rules or its profile mark.
LookupKind = Literal["source", "source_without_digest", "digest", "anchor", "rules", "profile"]


class View(Struct, frozen=True):
    """Which entries a reader asks for."""

    scope: str | None = None
    kind: str | None = None
    tags: tuple[str, ...] = ()  # all of them, in lower case
    history: bool = False
    beside: tuple[str | None, ...] = ()  # scopes that are searched too: scores compare only if rarity is shared

    def admits(self, entry: Entry) -> bool:
        """Whether the entry is what was asked for, and visible. Another one may still supersede it."""
        return self.fits(entry) and policy.is_visible(entry)

    def fits(self, entry: Entry) -> bool:
        return self.fits_tags(entry) and self.kind in (None, entry.kind)

    def fits_tags(self, entry: Entry) -> bool:
        return not self.tags or set(self.tags).issubset(entry.all_tags)


class Neighbour(NamedTuple):
    """An entry that is one link away from another."""

    entry: Entry
    type: str  # empty for a wiki-link
    outgoing: bool


class Identity(NamedTuple):
    """What ratings need to know of an entry that is not loaded."""

    slug: str
    body_hash: str
    pinned: int


class Tally(NamedTuple):
    """How many entries of a scope have this kind and this trust."""

    kind: str | None
    trust: str
    entries: int


class BrokenLink(NamedTuple):
    """A link that leads nowhere, in the file at `path`."""

    path: str
    target: str


class AmbiguousLink(NamedTuple):
    """A link that fits several entries equally well, in the file at `path`."""

    path: str
    target: str
    fitting: list[Entry]  # it leads to the first


class EntryLookups(Protocol):
    """Finds entries by their names and fields."""

    def find(self, scope: str | None, name: str, origin: str = "") -> Entry | None:
        """Find the entry that a slug, or any other name that a link in the file `origin` may use, refers to."""

    def at_path(self, path: str) -> Entry | None:
        """Find the entry in this file."""

    def by_id(self, entry_id: int) -> Entry:
        """Return the entry with an id that this snapshot gave out."""

    def by_ids(self, ids: Iterable[int]) -> dict[int, Entry]:
        """Return several entries by their ids."""

    def identities(self, ids: Iterable[int]) -> dict[int, Identity]:
        """Identify several entries without loading them."""

    def id_of(self, entry: Entry) -> int:
        """Return the id of an indexed entry."""

    def newest(self, scope: str | None, kind: str | None = None) -> Iterator[Entry]:
        """Go through a scope's entries, starting with the one that was updated last."""

    def in_slug_order(self, view: View, status: str | None, trust: str | None, after: str) -> Iterator[Entry]:
        """Go through the entries of the view's scope and kind that follow a slug. None stands for any value."""

    def pinned(self, scope: str | None) -> list[Entry]:
        """Return a scope's pinned entries, in the order of their slugs."""

    def look_up(self, scope: str | None, kind: LookupKind, value: str = "") -> list[Entry]:
        """Return a scope's entries with this source, digest or anchored path, or with any rules or a profile mark."""

    def with_any(self, kind: LookupKind) -> Iterator[Entry]:
        """Go through the entries of every scope that have any value of this kind."""

    def with_body(self, body: str) -> list[Entry]:
        """Return the entries of every scope that have this text."""

    def assertions(self, scope: str | None, key: str | None = None) -> list[Entry]:
        """Return a scope's entries that assert a value: all of them, or those with this state key."""

    def related(self, scope: str | None, passage: str, limit: int) -> list[Entry]:
        """Return the entries whose words best match a passage, which may be as long as a batch of sources."""

    def expired(self) -> list[Entry]:
        """Return the entries of every scope whose last valid day has passed."""

    def flawed(self) -> list[Entry]:
        """Return the entries that are withheld or have a flaw in their file."""

    def just_vanished(self) -> list[Entry]:
        """Return the entries whose files are gone, until the worker has worked out whether a person deleted them."""

    def vanished_data(self, path: str) -> bytes:
        """Return the last bytes of a file that has just vanished."""


class LinkLookups(Protocol):
    """Follows the links between entries."""

    def follow(self, entry: Entry, link: Link) -> Entry | None:
        """Return the entry to which a link in this entry leads."""

    def neighbours(self, entry: Entry, types: Sequence[str] = (), limit: int = MAX_LINKS) -> list[Neighbour]:
        """Return the entries one link away, up to `limit` in each direction."""

    def neighbour_ids(self, entry_id: int, limit: int) -> list[int]:
        """Return the ids of the entries one link away, up to `limit` in each direction."""

    def claimants(self, entry: Entry) -> list[Entry]:
        """Return the entries with a `supersedes` link to this one, whether or not that link counts."""

    def has_conflicts(self, scope: str | None) -> bool:
        """Whether `in_conflict` has any entry of the scope."""

    def in_conflict(self, scope: str | None) -> list[Entry]:
        """Return the scope's entries that have a `conflicts` link or conflicting texts, or that contradict another."""

    def contradicting(self, entry: Entry) -> list[Entry]:
        """Return the entries that contradict this one by their wording, as `analysis/claims.py` sees it."""

    def broken_links(self) -> list[BrokenLink]:
        """Return the links of every scope that lead nowhere."""

    def ambiguous_links(self) -> list[AmbiguousLink]:
        """Return the links of every scope that fit several entries."""


class EvidenceLookups(Protocol):
    """Tells which entries quote a source, and whether their quotes are still in it."""

    def citing(self, source: str) -> list[Entry]:
        """Return the entries of every scope with evidence from this source."""

    def last_citing(self, scope: str | None, source_prefix: str) -> Entry | None:
        """Find the scope's newest entry with evidence from a source whose id starts like this."""

    def quote_state(self, evidence: Evidence) -> Freshness:
        """Tell what the worker found when it last looked for the quote in its source."""

    def nearest_words(self, evidence: Evidence) -> str | None:
        """Return what the source says in place of a stale quote, or None if it has nothing like it."""

    def quotes_from(self, source: str) -> list[Evidence]:
        """Return all that entries quote from this source."""

    def missing_quotes_from(self, source: str) -> list[Evidence]:
        """Return the quotes that were not in the source when it was last read."""

    def misquoted_sources(self) -> set[str]:
        """Return the sources that are still there, but have lost words that an entry quotes."""

    def unchecked_sources(self) -> set[str]:
        """Return the sources with a quote that the worker has not looked for yet."""


class Inventory(Protocol):
    """Counts and lists what the index holds, without loading any entry."""

    def is_empty(self) -> bool:
        """Whether no file is indexed."""

    def is_whole(self) -> bool:
        """Whether the first full scan has been committed."""

    def scopes(self) -> set[str]:
        """Return the scopes that have an entry or a passage. The global store is none."""

    def scope_sizes(self) -> dict[str | None, int]:
        """Count the entries of each scope."""

    def candidate_counts(self) -> dict[str | None, int]:
        """Count the candidates of each scope that has any."""

    def tallies(self, scope: str | None) -> list[Tally]:
        """Count the scope's entries by kind and trust."""

    def checksum(self, scope: str | None) -> int:
        """Return a number that changes with the scope's entries, quotes and passages, and with no other scope's."""

    def boards(self) -> list[str]:
        """Return the scopes that are boards."""

    def fingerprints(self, scope: str | None) -> dict[str, str]:
        """Return the path of each entry of the scope, with the fingerprint of its body."""

    def paths(self, limit: int) -> set[str]:
        """Return the paths of any `limit` indexed files."""

    def oldest_paths(self, limit: int) -> list[str]:
        """Return the paths of the files that were indexed first."""


class Catalog(EntryLookups, LinkLookups, EvidenceLookups, Inventory, Protocol):
    """All look-ups in one state of the index. A back end inherits from this, and so shares the rule below."""

    config: Config
    retriever: Retriever
    passages: PassageLookups
    archived: VersionLookups
    ratings: RatingLookups
    files: StoredFiles  # the archive and the others; for a reader on PostgreSQL, the database's copy of them
    look_ahead: LookAhead

    def successors(self, entry: Entry) -> list[Entry]:
        """Return the entries that stand in this one's place today. There are none if it is current."""
        return policy.successors(entry, self.claimants)
