"""Chooses the existing entries that the model is shown beside a batch of sources."""

from collections.abc import Iterable, Sequence
from itertools import islice

from memhelper.index.analysis.words import terms
from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.model.wording import sentences
from memhelper.worker.curation.details import without_dates
from memhelper.worker.curation.subjects import Subjects
from memhelper.worker.write.ledger import PendingPart

_TOUCHED = 0.6  # from this share of an entry's words on, a part speaks of it
_READ_BY_SENTENCE = 10  # of the best matches, a long one counts if a part speaks of one of its sentences
_LONG = 400  # bytes
_MIN_SENTENCE_WORDS = 4
_NEXT_BEST_BYTES = 600
_RECENT_BYTES = 600
_RECENT_ENTRIES = 500  # how many are looked at to fill those bytes


def related_entries(catalog: Catalog, parts: Sequence[PendingPart]) -> list[Entry]:
    """Return the entries that the parts may repeat or correct, the likeliest first.

    These are all that one of the parts speaks of, and a few more in case it does so in other words.
    """
    scope = parts[0].scope
    limit = catalog.config.existing_memory_limit
    text = "\n".join(part.whole_text for part in parts)
    matches = [entry for entry in catalog.related(scope, text, limit) if policy.still_holds(catalog, entry)]
    chosen = _touched(catalog, parts, matches)
    chosen += _first_few((entry for entry in matches if entry not in chosen), _NEXT_BEST_BYTES)
    chosen += _first_few((entry for entry in _recent(catalog, scope) if entry not in chosen), _RECENT_BYTES)
    return chosen[:limit]


def size_of(entry: Entry) -> int:
    """Return the bytes that the entry's text takes in a prompt."""
    return len(entry.description.encode()) + len(entry.body.encode())


def _touched(catalog: Catalog, parts: Sequence[PendingPart], entries: list[Entry]) -> list[Entry]:
    """Keep the entries whose title or text has most of its words in a single part."""
    if not entries:
        return []
    subjects = Subjects(parts[0].scope)
    said = [set(terms(part.whole_text)) for part in parts]
    touched = []
    for rank, entry in enumerate(entries):
        title = subjects.statement(catalog, entry.description)
        statements = [subjects.statement(catalog, entry.body)]
        if rank < _READ_BY_SENTENCE and size_of(entry) > _LONG:
            pieces = [subjects.statement(catalog, sentence) for sentence in sentences(entry.body)]
            statements += [piece for piece in pieces if len(piece.weights) >= _MIN_SENTENCE_WORDS]
        is_named = any(title.is_all_in(words) for words in said)
        if is_named or any(statement.share_in(words) >= _TOUCHED for statement in statements for words in said):
            touched.append(entry)
    return touched


def _recent(catalog: Catalog, scope: str | None) -> Iterable[Entry]:
    """Go through the latest distilled entries that name no date. What happened on some day is seldom corrected."""
    for entry in islice(catalog.newest(scope), _RECENT_ENTRIES):
        if entry.digests and without_dates(entry.body) == entry.body and policy.still_holds(catalog, entry):
            yield entry


def _first_few(entries: Iterable[Entry], room: int) -> list[Entry]:
    """Take entries in their order until the room is used up. One that is larger than all of it is passed over."""
    taken = []
    used = 0
    for entry in entries:
        if size_of(entry) <= room:
            taken.append(entry)
            used += size_of(entry)
        if used >= room:
            break
    return taken
