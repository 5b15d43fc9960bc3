"""Chooses which pending parts go to the model together, and which need not go at all."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from memhelper.index.catalog import Catalog
from memhelper.model import clock, dates, policy, source_id
from memhelper.model.entry import Entry
from memhelper.model.quotes import canonical
from memhelper.worker.curation.proposed_fact import Located, locate
from memhelper.worker.write.ledger import Ledger, PendingPart
from memhelper.worker.write.tombstones import Tombstones

MAX_PARTS = 150  # with a fact for each, the reply is about as long as many models can write
_NEEDS_CONTEXT_BELOW = 40  # characters; "yes" means something else each time
_SHORT_TURN = 100  # characters; what a shorter turn means may depend on the one before it
_SMALLEST_HALF = 100  # characters


class Citation(NamedTuple):
    """An entry that already says what a part says, with the evidence that the part adds to it."""

    entry: Entry
    found: Located


Repeat = list[Citation]


def due_batches(
    ledger: Ledger,
    scope: str | None,
    now: float,
    max_bytes: Callable[[], int],
    choose: Callable[[list[PendingPart]], list[PendingPart]],
) -> Iterator[list[PendingPart]]:
    """Yield the scope's due parts in batches, by conversation and by time. Those queued meanwhile come last.

    Of the next parts, `choose` gives those that may share a call. What it skips on the way is passed over.
    """
    after = 0
    while ids := ledger.due(scope, now, after):
        after = max(ids)
        start = 0
        while next_ids := ids[start : start + MAX_PARTS]:
            parts = choose(ledger.parts(next_ids))
            if not parts:
                start += len(next_ids)
                continue
            batch = first_batch(with_credible_times(parts), max_bytes())
            start += next_ids.index(batch[-1].id) + 1
            yield batch


def first_batch(parts: Sequence[PendingPart], max_bytes: int) -> list[PendingPart]:
    """Return the parts from the start that fit one call. Each failure quarters the batch, to single out a bad part."""
    most = max(1, MAX_PARTS // 4 ** parts[0].attempts)
    batch: list[PendingPart] = []
    size = 0
    for part in parts[:most]:
        size += len(part.whole_text.encode())
        if batch and size > max_bytes:
            break
        batch.append(part)
    return batch


def with_credible_times(parts: Sequence[PendingPart]) -> list[PendingPart]:
    """Date a part that is far in the future like the next one of its conversation, table or file, or else now."""
    credible: list[PendingPart] = []
    next_times: dict[str, str] = {}
    for part in reversed(parts):
        origin = part.conversation or source_id.origin_of(part.source)
        if clock.is_far_future(dates.seconds(part.time) or 0):
            part = structs.replace(part, time=next_times.get(origin) or dates.stamp(), has_own_time=False)
        next_times[origin] = part.time
        credible.append(part)
    return credible[::-1]


def halves(parts: Sequence[PendingPart]) -> list[list[PendingPart]]:
    """Return two smaller batches, or none when the batch is as small as makes sense."""
    if len(parts) > 1:
        middle = len(parts) // 2
        return [list(parts[:middle]), list(parts[middle:])]
    part = parts[0]
    if len(part.said) < 2 * _SMALLEST_HALF:
        return []
    cut = _break_near_middle(part.said)
    return [[part.saying(part.said[:cut])], [part.saying(part.said[cut:])]]


def repeats(
    parts: Sequence[PendingPart], catalog: Catalog, ledger: Ledger, tombstones: Tombstones
) -> dict[PendingPart, Repeat]:
    """Find the parts that can be settled without the model."""
    repeated = {}
    for part in parts:
        repeat = _repeat(part, catalog, ledger, tombstones)
        if repeat is not None:
            repeated[part] = repeat
    if len(repeated) == len(parts):
        return repeated
    # A short part that said nothing before may say something beside the new ones.
    for part in list(repeated):
        if len(part.text) < _NEEDS_CONTEXT_BELOW and ledger.had_facts(part) is False:
            del repeated[part]
    return repeated


def copies(turns: Sequence[PendingPart], catalog: Catalog) -> dict[PendingPart, Repeat]:
    """Find the evidence that turns add which were distilled from another export, so that the older one can go."""
    cited: dict[PendingPart, Repeat] = {}
    for turn in turns:
        cited[turn] = []
        for entry in catalog.look_up(turn.scope, "digest", turn.digest):
            is_from_this_turn = entry.updated == turn.time or not _is_short_turn(turn)
            if entry.evidence and is_from_this_turn and _still_rests_on(turn, entry, catalog):
                cited[turn] += _citations(entry, entry.evidence[-1].quote, turn)
    return cited


def _is_short_turn(part: PendingPart) -> bool:
    return bool(part.conversation) and len(part.said) < _SHORT_TURN


def _break_near_middle(text: str) -> int:
    """Find where to cut a text in two: best at a paragraph, else at a line, a sentence or a word."""
    middle = len(text) // 2
    for separator in ("\n\n", "\n", ". ", " "):
        place = text.rfind(separator, middle // 2, middle * 3 // 2)
        if place > 0:
            return place + 1
    return middle


def _repeat(part: PendingPart, catalog: Catalog, ledger: Ledger, tombstones: Tombstones) -> Repeat | None:
    """Return the evidence that a repeated part adds, which may be none, or None if the part is news."""
    had_facts = ledger.had_facts(part)
    if had_facts is not None and _is_short_turn(part):
        return None
    if had_facts is False:
        return []
    distilled = catalog.look_up(part.scope, "digest", part.digest)
    # What the ledger knows of a part that came with its branch, it has learnt on another branch.
    is_unknown = had_facts is None or tombstones.elsewhere.came_with_its_branch(part)
    if is_unknown and _evidence_shows_it_distilled(part, distilled, catalog, tombstones):
        return []
    if _is_short_turn(part):
        return None
    # If a fact has been corrected since, saying the old thing again is news.
    if distilled and all(_still_rests_on(part, entry, catalog) for entry in distilled):
        citations = []
        for entry in distilled:
            if entry.evidence:
                citations += _citations(entry, entry.evidence[-1].quote, part)
        return citations
    for entry in catalog.with_body(part.text):
        is_plain = not entry.copied_body_hash and not entry.assertion
        if entry.scope == part.scope and is_plain and policy.still_holds(catalog, entry):
            return _citations(entry, part.text, part)
    return None


def _still_rests_on(part: PendingPart, entry: Entry, catalog: Catalog) -> bool:
    return entry.digests[-1] == part.digest and not entry.assertion and policy.still_holds(catalog, entry)


def _citations(entry: Entry, quote: str, part: PendingPart) -> list[Citation]:
    found = locate(quote, [part])
    if found is None:
        return []
    return [Citation(entry, found)]


def _evidence_shows_it_distilled(
    part: PendingPart, distilled: list[Entry], catalog: Catalog, tombstones: Tombstones
) -> bool:
    """Whether the memory folder shows that the part was distilled, for a fresh clone or a lost ledger."""
    if any(part.source in entry.sources for entry in distilled):
        return True
    for entry in catalog.look_up(part.scope, "source_without_digest", part.source):
        if any(canonical(evidence.quote) in canonical(part.whole_text) for evidence in entry.evidence):
            return True
    return tombstones.elsewhere.has(part) or tombstones.was_distilled(part)
