"""Tells from the archive and from git what must not be distilled again."""

from collections.abc import Iterator

from memhelper.config import Config
from memhelper.index.archived import ArchiveIndex, EventKey, Tombstone
from memhelper.index.source_passages import texts_of_removed
from memhelper.model import clock
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry, Evidence, fingerprint
from memhelper.model.quotes import canonical, overlap
from memhelper.model.source_id import is_file
from memhelper.model.wording import Marks, mark_of, sentences, wording
from memhelper.worker.write.distilled_record import DistilledElsewhere
from memhelper.worker.write.git_deletions import GitDeletions
from memhelper.worker.write.ledger import PendingPart


def purge_hashes(entry: Entry) -> Iterator[str]:
    """Yield what a purge keeps: enough to know the entry's evidence again, and too little to read it."""
    yield from entry.digests
    if entry.copied_body_hash and entry.evidence:
        # The quote of a word-for-word copy is only its opening, which other texts may share.
        yield entry.copied_body_hash
        yield from map(_opening_hash, entry.evidence)
    else:
        yield from map(_quote_hash, entry.evidence)
    # By these, a passage is known to repeat the entry wherever the words stand in it.
    marks = (mark_of(removed.text, removed.source) for removed in texts_of_removed(entry))
    yield from filter(None, marks)


class Tombstones:
    """Answers for one pass over the sources. It looks for events from other clones when it first meets a scope."""

    def __init__(self, archived: ArchiveIndex, config: Config) -> None:
        self._archived = archived
        self._deleted_in_git = GitDeletions(config.folder)
        self.elsewhere = DistilledElsewhere(config)
        self._caught_up: set[str | None] = set()

    def was_distilled(self, part: PendingPart) -> bool:
        """Tell whether an entry that is gone came from this very part."""
        key = ("distilled", part.source, part.digest)
        if self._archive_for(part.scope).has(part.scope, key):
            return True
        return any(self._deleted_in_git.tombstones(part.scope, [key]))

    def purge_hashes(self, scope: str | None) -> set[str]:
        """Return all the hashes that the scope's purges have kept."""
        return self._archive_for(scope).purge_hashes(scope)

    def forbids(self, part: PendingPart, evidence: Evidence, slug: str, body: str) -> bool:
        """Tell whether a fact would bring back an entry that left, with nothing new to say."""
        if self._is_purged(part, part.digest, fingerprint(part.text), _quote_hash(evidence)):
            return True
        if self._quotes_purged_words(part, evidence):
            return True
        keys: list[EventKey] = [
            ("slug", slug),
            ("body", fingerprint(body)),
            ("digest", part.digest),
            ("source", part.source),
        ]
        return any(_comes_back(gone, part, evidence, slug, body) for gone in self._with_keys(part.scope, keys))

    def forbids_copy(self, part: PendingPart, evidence: Evidence) -> bool:
        """Tell whether a word-for-word copy of this text, or of the section that it grew from, was removed."""
        text = fingerprint(part.text)
        if self._is_purged(part, text, _quote_hash(evidence)) or self._grew_from_purged(part, evidence):
            return True
        for gone in self._with_keys(part.scope, [("extracted", text)]):
            if any(_same_origin(old, evidence) for old in gone.evidence):
                return True
        return any(
            gone.event.event != "expired" and gone.description in ("", *part.headings[-1:])
            for gone in self._with_keys(part.scope, [("quote", evidence.source, evidence.quote)])
        )

    def _with_keys(self, scope: str | None, keys: list[EventKey]) -> Iterator[Tombstone]:
        yield from self._archive_for(scope).tombstones(scope, keys)
        yield from self._deleted_in_git.tombstones(scope, keys)

    def _quotes_purged_words(self, part: PendingPart, evidence: Evidence) -> bool:
        """Tell whether a sentence of the quote lies within purged words that the part still has.

        A model seldom cuts a quote the same way twice, and any edit of a section has it distilled again.
        """
        hashes = self.purge_hashes(part.scope)
        if not hashes:
            return False
        quoted = [words for words in map(wording, sentences(evidence.quote)) if words.strip()]
        purged_texts = Marks(hashes).found_in(part.whole_text, part.source)
        return any(words in purged for purged in purged_texts for words in quoted)

    def _grew_from_purged(self, part: PendingPart, evidence: Evidence) -> bool:
        """Tell whether the part starts with the whole of a purged copy from the same source."""
        if not self._is_purged(part, _opening_hash(evidence)):
            return False
        words = part.text.split()
        return any(self._is_purged(part, fingerprint(" ".join(words[:end]))) for end in range(1, len(words)))

    def _is_purged(self, part: PendingPart, *hashes: str) -> bool:
        return any(self._archive_for(part.scope).has(part.scope, ("purged", each)) for each in hashes)

    def _archive_for(self, scope: str | None) -> ArchiveIndex:
        if scope not in self._caught_up:
            self._archived.catch_up(scope)
            self._caught_up.add(scope)
        return self._archived


def _quote_hash(evidence: Evidence) -> str:
    return fingerprint(canonical(evidence.quote))


def _opening_hash(evidence: Evidence) -> str:
    return fingerprint(f"{evidence.source} {canonical(evidence.quote)}")


def _comes_back(gone: Tombstone, part: PendingPart, evidence: Evidence, slug: str, body: str) -> bool:
    """Tell whether a new fact is an archived entry again, on evidence that is no newer."""
    event = gone.event
    has_same_body = fingerprint(body) == gone.body_fingerprint
    is_same = slug == event.slug or has_same_body
    if event.event == "retired":
        return is_same and clock.is_before(seconds(part.time) or 0, seconds(event.as_of) or 0)
    is_copy = is_same or part.digest in gone.digests  # a few words in common do not make another file the same
    quotes = []
    for old in gone.evidence:
        if old.source == part.source or (is_copy and _same_origin(old, evidence)):
            quotes.append(old.quote)
    if event.event == "expired" and part.digest not in gone.digests and not has_same_body:
        return False  # the source has changed, and may give a later end
    if any(overlap(part.whole_text, quote, evidence.quote) for quote in quotes):
        return True
    return is_same and any(canonical(quote) in canonical(part.whole_text) for quote in quotes)


def _same_origin(old: Evidence, new: Evidence) -> bool:
    """Tell whether two quotes may be one. A file may have been renamed or copied; another row says it anew."""
    return old.source == new.source or (is_file(old.source) and is_file(new.source))
