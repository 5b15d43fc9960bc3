"""Which pending parts go to the model together, and which need not go at all."""

from collections.abc import Sequence

from msgspec import structs

from memhelper.index.catalog import Catalog
from memhelper.model import clock, dates, source_id
from memhelper.model.entry import Entry, Evidence
from memhelper.worker.curation.quotes import canonical, locate
from memhelper.worker.write.ledger import Ledger, Pending
from memhelper.worker.write.tombstones import Tombstones

MAX_PARTS = 50  # more would make the reply too long for many models
_NEEDS_CONTEXT_BELOW = 40  # characters; "yes" means something else each time
_SMALLEST_HALF = 100  # characters

Repeat = list[tuple[Entry, Evidence]]  # the entries that already say it, with the evidence that the repeat adds


def first_batch(parts: Sequence[Pending], max_bytes: int) -> list[Pending]:
    """The parts from the start that fit one call. Each failure quarters the batch, to single out a bad part."""
    batch, size = list[Pending](), 0
    for part in parts[: max(1, MAX_PARTS >> 2 * parts[0].attempts)]:
        size += len(part.whole_text.encode())
        if batch and size > max_bytes:
            break
        batch.append(part)
    return batch


def with_credible_times(parts: Sequence[Pending]) -> list[Pending]:
    """Date a part that is far in the future like the next one of its table or file, or else now."""
    credible: list[Pending] = []
    next_times: dict[str, str] = {}
    for part in reversed(parts):
        origin = source_id.origin_of(part.source)
        if clock.is_far_future(dates.seconds(part.time) or 0):
            part = structs.replace(part, time=next_times.get(origin) or dates.stamp(), has_own_time=False)
        next_times[origin] = part.time
        credible.append(part)
    return credible[::-1]


def halves(parts: Sequence[Pending]) -> list[list[Pending]]:
    """Two smaller batches, or none when it is as small as makes sense."""
    if len(parts) > 1:
        return [list(parts[: len(parts) // 2]), list(parts[len(parts) // 2 :])]
    text = parts[0].text
    if len(text) < 2 * _SMALLEST_HALF:
        return []
    middle = len(text) // 2
    breaks = (text.rfind(mark, middle // 2, middle * 3 // 2) for mark in ("\n\n", "\n", ". ", " "))
    cut = next((place + 1 for place in breaks if place > 0), middle)
    return [[structs.replace(parts[0], text=piece)] for piece in (text[:cut], text[cut:])]


def repeats(
    parts: Sequence[Pending], catalog: Catalog, ledger: Ledger, tombstones: Tombstones
) -> dict[Pending, Repeat]:
    """The parts that are settled without the model."""
    found = {part: repeat for part in parts if (repeat := _repeat(part, catalog, ledger, tombstones)) is not None}
    if len(found) == len(parts):
        return found
    return {
        part: repeat
        for part, repeat in found.items()
        if len(part.text) >= _NEEDS_CONTEXT_BELOW or ledger.had_facts(part) is not False
    }


def _repeat(part: Pending, catalog: Catalog, ledger: Ledger, tombstones: Tombstones) -> Repeat | None:
    had_facts, holders = ledger.had_facts(part), catalog.marked(part.scope, "digest", part.digest)
    if had_facts is None and _evidence_shows_it_distilled(part, holders, catalog, tombstones):
        return []
    if had_facts is False:
        return []
    # If a fact has been corrected since, saying the old thing again is news.
    stand = (e.digests[-1] == part.digest and not e.assertion and not catalog.successors(e) for e in holders)
    if holders and all(stand):
        quoted = ((entry, locate(entry.evidence[-1].quote, [part])) for entry in holders if entry.evidence)
        return [(entry, found[1]) for entry, found in quoted if found]
    for entry in catalog.with_body(part.text):
        if entry.scope == part.scope and not (entry.extracted or entry.assertion or catalog.successors(entry)):
            return [(entry, found[1]) for found in [locate(part.text, [part])] if found]
    return None


def _evidence_shows_it_distilled(part: Pending, holders: list[Entry], catalog: Catalog, tombstones: Tombstones) -> bool:
    """For a fresh clone or a lost ledger."""
    if any(part.source in entry.sources for entry in holders):
        return True
    citing = catalog.marked(part.scope, "source_without_digest", part.source)
    quotes = (evidence.quote for entry in citing for evidence in entry.evidence)
    return any(canonical(quote) in canonical(part.whole_text) for quote in quotes) or tombstones.was_distilled(part)
