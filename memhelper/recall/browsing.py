"""Lists and searches a scope for a person, who also gets the entries that agents do not."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct, structs

from memhelper.index.catalog import Catalog
from memhelper.index.neighbourhood import opponents
from memhelper.index.reader import Reader
from memhelper.model.entry import Entry, Trust
from memhelper.model.policy import is_current, is_expired
from memhelper.recall.facts import (
    Draft,
    Fact,
    check_groups,
    fact_of,
    has_changed,
    is_suspect,
    present,
    without_passages,
)
from memhelper.recall.pipeline import find_in_time, prepare
from memhelper.recall.question import Hit, Question

Standing = Literal["current", "superseded", "expired", "archived"]  # departed.py lists the last
Doubt = Literal["any", "suspect", "changed", "conflict", "misleading", "none"]

_GROWTH = 8
_MAX_SEARCHED = 10_000  # matches, among which a filter looks for its entries


class Filters(Struct, frozen=True):
    """What a person narrows a list by. None stands for any."""

    kind: str | None = None
    tags: tuple[str, ...] = ()
    trust: Trust | None = None
    standing: Standing | None = None
    doubt: Doubt | None = None

    @property
    def is_beyond_search(self) -> bool:
        """Whether any filter is set that the index's search does not apply itself."""
        return bool(self.trust or self.standing or self.doubt)


class Row(Fact):
    """A fact, with the words that say why agents do not get it or should doubt it."""

    marks: list[str]


def browse(reader: Reader, question: Question, filters: Filters) -> list[Row]:
    """List the newest entries that pass the filters or, if the question has words, the best matches among them."""
    if not question.has_words:
        return reader.read(lambda catalog: list(islice(_newest(catalog, question, filters), question.limit)))
    question = prepare(reader, question)
    found = reader.read(lambda catalog: _matching(catalog, question, filters))
    check_groups(reader.config, [[draft] for draft, _ in found])
    return [{**without_passages(draft.fact), "marks": marks} for draft, marks in found]


def marks_of(catalog: Catalog, entry: Entry) -> list[str]:
    marks = []
    if catalog.successors(entry):
        marks.append("superseded")
    if is_expired(entry):
        marks.append("expired")
    if opponents(catalog, entry):
        marks.append("in conflict")
    if _has_misled(catalog, entry):
        marks.append("misleading")
    return marks


def _newest(catalog: Catalog, question: Question, filters: Filters) -> Iterator[Row]:
    view = question.view
    for entry in catalog.newest(view.scope, view.kind):
        if view.fits_tags(entry) and _passes(catalog, entry, filters):
            yield {**fact_of(catalog, entry), "marks": marks_of(catalog, entry)}


def _matching(catalog: Catalog, question: Question, filters: Filters) -> list[tuple[Draft, list[str]]]:
    """Search ever more matches, until enough of them pass the filters or there are no more."""
    searched = question.limit
    while True:
        hits = _hits(catalog, structs.replace(question, limit=searched))
        passing = [hit for hit in hits if _hit_passes(catalog, hit, filters)]
        if len(passing) >= question.limit or len(hits) < searched or searched >= _MAX_SEARCHED:
            break
        searched = min(searched * _GROWTH, _MAX_SEARCHED)
    if searched > question.limit:
        passing = passing[: question.limit]

    by_path = {hit.entry.path: hit for hit in passing}
    found: list[tuple[Draft, list[str]]] = []
    for group in present(catalog, passing, question):
        for draft in group:
            hit = by_path.get(draft.entry.path)
            if hit and not _is_in_folder(hit):
                found.append((draft, []))
            elif hit or not filters.is_beyond_search:  # a conflict brings its other side, which a filter may not want
                found.append((draft, marks_of(catalog, draft.entry)))
    return found


def _hits(catalog: Catalog, question: Question) -> list[Hit]:
    """Give what `grab` finds, and put each entry that it hides in the place that the entry's words alone earn."""
    hits = find_in_time(catalog, question)
    paths = {hit.entry.path for hit in hits}
    view = question.view
    for place, entry in enumerate(catalog.related(view.scope, question.query, question.limit)):
        if entry.path not in paths and view.fits(entry) and not is_current(catalog, entry):
            hits.insert(place, Hit(entry, 0))
    return hits


def _is_in_folder(hit: Hit) -> bool:
    """Whether the hit is an entry, and neither a passage of a source nor an earlier text."""
    return hit.via != "source" and not (hit.span and hit.span.is_archived)


def _hit_passes(catalog: Catalog, hit: Hit, filters: Filters) -> bool:
    if not filters.is_beyond_search:
        return True
    return _is_in_folder(hit) and _passes(catalog, hit.entry, filters)


def _passes(catalog: Catalog, entry: Entry, filters: Filters) -> bool:
    if filters.trust and entry.trust != filters.trust:
        return False
    if filters.standing and not _has_standing(catalog, entry, filters.standing):
        return False
    return filters.doubt is None or _has_doubt(catalog, entry, filters.doubt)


def _has_standing(catalog: Catalog, entry: Entry, standing: Standing) -> bool:
    match standing:
        case "current":
            return is_current(catalog, entry)
        case "superseded":
            return bool(catalog.successors(entry))
        case "expired":
            return is_expired(entry)
        case "archived":
            return False


def _has_doubt(catalog: Catalog, entry: Entry, doubt: Doubt) -> bool:
    match doubt:
        case "suspect":
            return is_suspect(catalog, entry)
        case "changed":
            return has_changed(catalog, entry)
        case "conflict":
            return bool(opponents(catalog, entry))
        case "misleading":
            return _has_misled(catalog, entry)
        case "any":
            return bool(opponents(catalog, entry)) or _has_misled(catalog, entry) or is_suspect(catalog, entry)
        case "none":
            return not _has_doubt(catalog, entry, "any")


def _has_misled(catalog: Catalog, entry: Entry) -> bool:
    ratings = catalog.ratings.of_scope(entry.scope)
    rated = ratings.of(entry) if ratings else None
    return bool(rated and rated.open_complaints(entry))
