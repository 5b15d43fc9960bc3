"""Finds the added turns that repeat what an entry used to say.

An assistant says back what it recalls, so "You live in Leipzig" stands in many turns that no entry quotes.
"""

from collections.abc import Iterator, Mapping
from itertools import islice

from memhelper.index.analysis.likeness import terms_of
from memhelper.index.catalog import Catalog
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry
from memhelper.model.source_id import is_added
from memhelper.model.source_passage import SourcePassage
from memhelper.model.timeline import said_at
from memhelper.recall.question import Hit

_JUDGED_ENTRIES = 3  # the history of each is read from the archive's files


def outdated_turns(catalog: Catalog, passages: Mapping[int, SourcePassage], entry_hits: list[Hit]) -> dict[int, Hit]:
    """Return, by row, the best entry that has changed since a turn and has lost one of the turn's words."""
    turns = {row: passage for row, passage in passages.items() if is_added(passage.source)}
    outdated: dict[int, Hit] = {}
    for hit in changed_matches(entry_hits):
        changed_at = said_at(hit.entry)
        earlier = {row: turn for row, turn in turns.items() if (seconds(turn.time) or 0) < changed_at}
        if not earlier:
            continue
        lost = _lost_terms(catalog, hit.entry)
        for row, turn in earlier.items():
            if not lost.isdisjoint(terms_of(turn.text)):
                outdated.setdefault(row, hit)
    return outdated


def changed_matches(entry_hits: list[Hit]) -> Iterator[Hit]:
    """Yield the few best matches that may once have said something else."""
    return islice((hit for hit in entry_hits if not hit.via and _may_have_changed(hit.entry)), _JUDGED_ENTRIES)


def _may_have_changed(entry: Entry) -> bool:
    return entry.created != entry.updated or bool(entry.former_slugs or entry.linked("supersedes"))


def _lost_terms(catalog: Catalog, entry: Entry) -> set[str]:
    """Return the terms that the entry's earlier texts have and today's has not."""
    from memhelper.recall.versions import Timelines

    timelines = Timelines(catalog, entry.scope)
    spans = [span for other in timelines.alternatives(entry) for span in timelines.of_entry(other)]
    earlier = {term for span in spans if not span.lives_on for term in terms_of(span.entry.body)}
    return earlier - terms_of(entry.text)
