"""What the index offers for the passages of sources. `sql/` implements it.

The passages of a scope are a corpus of their own, so no look-up of entries ever meets one. The index stores all of
them except what was purged. Which of them a reader may see is decided in `recall/passage_standing.py`.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, Protocol

from memhelper.index.removed_words import RemovedWords
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.event import REMOVALS, Event
from memhelper.model.quotes import canonical
from memhelper.model.source_passage import SourcePassage
from memhelper.model.wording import Marks, sentences
from memhelper.store.modes import EVERYONE

# What became of a text: a person removed it, a later statement ended it, its entry was rewritten, or it was purged.
Fate = Literal["removed", "ended", "rewritten", "purged"]


class ArchivedText(NamedTuple):
    """A quote or body of an archived version. Of a purged one there is only a hash."""

    fate: Fate
    source: str  # empty where there is none
    text: str


class SourceText(NamedTuple):
    """The passages that one reading of a source gave."""

    source: str
    input_name: str
    scope: str | None
    signature: str
    passages: list[SourcePassage]
    mode_limit: int = EVERYONE
    is_appended: bool = False  # they follow the passages that the index has


class Adjacent(NamedTuple):
    """The ids of the passages before and after one, in its conversation, file or table."""

    before: int | None
    after: int | None


class Place(NamedTuple):
    """Where a passage stands. The places of one conversation, file or table sort in its order."""

    origin: str
    moment: float
    order: float
    source_number: int
    position: int


class PassageLookups(Protocol):
    """Finds passages, and what the entries and the archive say of their words."""

    def has_any(self, scope: str | None) -> bool:
        """Whether the scope has a passage."""

    def counts(self) -> dict[str | None, int]:
        """Count the passages of each scope that has any."""

    def by_ids(self, ids: Iterable[int]) -> dict[int, SourcePassage]:
        """Return the passages in these rows."""

    def id_of(self, scope: str | None, slug: str) -> int | None:
        """Return the row of the passage with this slug."""

    def adjacent(self, ids: Iterable[int]) -> dict[int, Adjacent]:
        """Return the neighbours of each of these passages."""

    def places(self, ids: Iterable[int]) -> dict[str, Place]:
        """Return the place of each of these passages, by its slug."""

    def signatures(self, sources: Iterable[str]) -> dict[str, str]:
        """Return the signature that each of these sources had when its passages were stored."""

    def at_both_ends(self, scope: str | None, source: str, count: int) -> list[int]:
        """Return the rows of a source's first and last `count` passages, in order."""

    def of_parts(self, scope: str | None, digests: Iterable[str]) -> list[int]:
        """Return the rows of some passages that were cut from parts with these digests."""

    def entries_from(self, scope: str | None, passages: dict[int, SourcePassage]) -> dict[int, list[Entry]]:
        """Return, for each passage that has any, the entries that quote it or were distilled from its part."""

    def removed_words(self, scope: str | None) -> RemovedWords:
        """Return the words of the scope's entries that were removed, are about to be, or wait for review."""

    def earlier_texts(self, scope: str | None, sources: Iterable[str]) -> list[ArchivedText]:
        """Return what ended and rewritten versions quoted from these sources."""


class PassageWriter(Protocol):
    """Keeps the passages in step with their sources. It is not thread-safe: the worker calls it under a lock."""

    def signatures(self, input_name: str, sources: Sequence[str]) -> dict[str, str]:
        """Return the signature that each of these sources had when its passages were stored."""

    def present_sources(self, input_name: str, after: str, limit: int) -> list[str]:
        """Return the ids of the input's stored sources, in order."""

    def write(self, texts: Sequence[SourceText]) -> None:
        """Store these readings in one transaction. Passages that a source had before are not indexed again."""

    def remove(self, sources: Iterable[str]) -> None:
        """Drop the passages of these sources."""

    def is_complete(self, input_name: str) -> bool:
        """Whether a pass over the whole input has ended since the index was made."""

    def mark_complete(self, input_name: str) -> None:
        """Note that a pass over the whole input has ended."""

    def inputs(self) -> list[str]:
        """Return the names of the inputs that the index has read."""

    def discard(self, input_name: str) -> None:
        """Have the next rebuild leave out all passages of this input."""

    def follow_archive(self) -> None:
        """Index the events that came from elsewhere, as with a pull, in every scope that has passages."""

    def needs_rebuild(self) -> bool:
        """Whether some passages must go without a trace: their input was discarded, or a purge was pulled in."""


def archived_texts(event: Event, entry: Entry | None) -> Iterator[ArchivedText]:
    """Give the texts by which an event bears on passages. `entry` is the version that it archived, if any."""
    for purged in event.hashes:
        yield ArchivedText("purged", "", purged)
    if entry is None:
        return
    if event.event in REMOVALS:
        yield from texts_of_removed(entry)
        return
    # A copy follows its source, and an entry that was only withdrawn with its source was not wrong.
    is_withdrawn = event.event == "replaced" and not event.reason.startswith("by ")
    if entry.copied_body_hash or is_withdrawn:
        return
    fate: Fate = "rewritten" if event.event in ("updated", "replaced") else "ended"
    if event.event in ("updated", "replaced", "retired", "outdated", "expired"):
        for evidence in entry.evidence:
            yield ArchivedText(fate, evidence.source, evidence.quote)


def texts_of_removed(entry: Entry) -> Iterator[ArchivedText]:
    """Give the texts that no passage may repeat once the entry is removed."""
    if entry.copied_body_hash and entry.sources:
        # The quote of a word-for-word copy is only its opening, which other texts may share.
        yield ArchivedText("removed", entry.sources[0], entry.body)
        return
    yield ArchivedText("removed", "", entry.body)
    for evidence in entry.evidence:
        yield ArchivedText("removed", evidence.source, evidence.quote)


class Purged:
    """Recognises the parts of sources that purged entries came from, or that repeat their words."""

    def __init__(self, hashes: Collection[str]) -> None:
        self._hashes = set(hashes)
        self._marks = Marks(hashes)

    def covers(self, part: Sequence[SourcePassage]) -> bool:
        """`part` holds all the passages of one part, as a quote may run from one into the next."""
        if not self._hashes:
            return False
        first = part[0]
        text = "\n".join([first.whole_text, *(passage.text for passage in part[1:])])
        if first.digest in self._hashes or self._marks.occur_in(text, first.source):
            return True
        # The first release left no marks, but the hash of each whole quote, which most often is a line or a sentence.
        said = "\n".join(passage.text for passage in part)
        units = [said, *said.splitlines(), *sentences(said)]
        return any(fingerprint(canonical(unit)) in self._hashes for unit in units)
