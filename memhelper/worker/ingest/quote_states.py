"""Checks whether the words that entries quote are still in their sources."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from memhelper.index.analysis.rewording import Sentences
from memhelper.index.catalog import Catalog
from memhelper.model.entry import Evidence, Freshness
from memhelper.model.quotes import canonical
from memhelper.worker.ingest.reading import Reading
from memhelper.worker.ingest.redacted_quotes import holds_quote
from memhelper.worker.write.ledger import PendingPart
from memhelper.worker.write.workspace import Workspace


def quote_states(workspace: Workspace, reading: Reading) -> list[tuple[Evidence, Freshness]]:
    """Look for each quote that entries have taken from the source, and record what stands in place of a lost one."""
    source = reading.source.id
    if reading.is_appended:  # what a source gains at its end takes no quote away
        quotes = workspace.read(lambda catalog: catalog.missing_quotes_from(source))
    else:
        quotes = workspace.read(lambda catalog: catalog.quotes_from(source))
    if not quotes:
        return []
    parts = reading.parts
    keys = {part.key for part in parts}
    text = _text_of(parts)
    text_as_first_read = cache(lambda: _text_of(reading.parts_as_first_read()))
    states: list[tuple[Evidence, Freshness]] = []
    for evidence in quotes:
        is_carried = reading.carry_over and reading.carry_over.vouches_for(evidence.quote, keys)
        is_fresh = is_carried or holds_quote(text, evidence.quote) or holds_quote(text_as_first_read(), evidence.quote)
        states.append((evidence, "fresh" if is_fresh else "stale"))
    lost = [evidence for evidence, state in states if state == "stale"]
    if lost and not reading.is_appended:
        _record_nearest_words(workspace, lost, Sentences(part.text for part in parts))
    return states


def _text_of(parts: list[PendingPart]) -> str:
    """Join the parts with and without headings, as a quote may run across a place where the source is now split."""
    return canonical(" ".join([part.whole_text for part in parts] + [part.text for part in parts]))


def _record_nearest_words(workspace: Workspace, lost: list[Evidence], sentences: Sentences) -> None:
    nearest = {evidence: sentences.nearest(evidence.quote) for evidence in lost}
    with workspace.locked():
        workspace.index.set_nearest_words(nearest)


def mark_unavailable(workspace: Workspace, sources: Iterable[str], is_deleted: Callable[[str], bool]) -> None:
    """Mark the quotes of a deleted source as orphaned, and those of one that is excluded or unreadable as unknown."""
    states: list[tuple[Evidence, Freshness]] = []
    for source in sources:
        quotes = workspace.read(partial(_quotes_from, source))
        if quotes:
            state: Freshness = "orphaned" if is_deleted(source) else "unknown"
            states += [(evidence, state) for evidence in quotes]
    if states:
        workspace.set_quote_states(states)


def _quotes_from(source: str, catalog: Catalog) -> list[Evidence]:
    return catalog.quotes_from(source)
