"""Answers about the past: what held at a moment, at a time that the question names, or at any time."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import structs

from memhelper.index.analysis.query import UNIT
from memhelper.index.catalog import Catalog, View
from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.model.timeline import STILL, Span
from memhelper.recall.pipeline import find_hits, retrieve
from memhelper.recall.question import Hit, Question
from memhelper.recall.versions import Timelines

_POOL_GROWTH = 8
_MAX_POOL = 5000
_SPARE_MATCHES = 5  # each match costs a reading of its history, so few are taken at first
_MAX_UNASKED = 3  # earlier texts in the answer to a question that only names a time
_UNASKED_POOL = 10  # matches, of today's and of earlier texts, whose histories are read for it
_UNASKED_SHARE = 0.5  # of the best score, which they must reach
_OTHER_TIME_SHARE = 0.9  # of a match's score goes to the texts that stood in its place at other times


def hits_as_of(catalog: Catalog, question: Question, moment: float) -> list[Hit]:
    """Return the best of the texts that held at that moment, and of the passages that were said by then."""
    pool = question.limit + _SPARE_MATCHES
    while True:
        wide = structs.replace(question, limit=pool, view=structs.replace(question.view, history=True))
        today = find_hits(catalog, wide)
        search = _Search(catalog, wide, today)
        hits = search.hits_during(moment, moment)
        if not question.has_words and not question.files:
            hits.sort(key=lambda hit: -hit.span.since if hit.span else 0)
            hits = [hit._replace(score=1 / place, via=None) for place, hit in enumerate(hits, 1)]
        hits = _by_score(hits + [hit for hit in today if hit.via == "source"])
        is_complete = len(today) < pool and search.is_complete
        if len(hits) >= question.limit or is_complete or pool >= _MAX_POOL:
            return hits[: question.limit]
        pool *= _POOL_GROWTH  # what was said later took the places


def entries_as_of(catalog: Catalog, hits: list[Hit], moment: float) -> list[Hit]:
    """Put the texts that held at that moment in the place of these entries."""
    _expect_histories(catalog, hits)
    found = []
    for hit in hits:
        timelines = Timelines(catalog, hit.entry.scope)
        for span in _spans_around(timelines, hit.entry):
            if span.overlaps(moment, moment):
                found.append(_dated(timelines, hit, span, moment))
    return found


def with_history(catalog: Catalog, question: Question, today: list[Hit]) -> list[Hit]:
    """Date the hits that no longer hold, and add the earlier texts that match or that led up to a match."""
    earlier = [hit for hit in _Search(catalog, question, today).all_hits() if _has_ended(hit)]
    spans = {hit.entry.path: hit.span for hit in earlier}
    dated = [hit._replace(span=spans.get(hit.entry.path)) for hit in today]
    known = {hit.entry.path for hit in today}
    return _mixed(dated, [hit for hit in earlier if hit.entry.path not in known], question.limit)


def with_earlier(catalog: Catalog, question: Question, today: list[Hit], start: float, end: float) -> list[Hit]:
    """Add the best texts that held in this period and no longer do, each ahead of what took its place."""
    matches = [hit for hit in today if not hit.via][:_UNASKED_POOL]
    search = _Search(catalog, structs.replace(question, limit=_UNASKED_POOL), matches, other_time_share=1)
    earlier = [hit for hit in search.hits_during(start, end) if _has_ended(hit)]
    best = max((hit.score for hit in today + earlier), default=0)
    strong = [hit for hit in earlier if hit.score >= _UNASKED_SHARE * best][:_MAX_UNASKED]
    if not strong:
        return today
    paths = {hit.entry.path for hit in strong}
    return _mixed([hit for hit in today if hit.entry.path not in paths], strong, question.limit)


class _Search:
    """Finds the spans of every entry of which any version matches a question."""

    def __init__(
        self, catalog: Catalog, question: Question, today: list[Hit], other_time_share: float = _OTHER_TIME_SHARE
    ) -> None:
        self._catalog = catalog
        self._question = question
        self._other_time_share = other_time_share
        self._pool = question.limit
        self._timelines = {view.scope: Timelines(catalog, view.scope) for view in question.views}
        self._found: dict[tuple[str, float], tuple[Hit, Span]] = {}  # by the text's path and start
        self.is_complete = True  # no match was left out
        _expect_histories(catalog, today)
        for hit in today:
            if hit.via != "source":
                self._add(hit, hit.entry.revision, _spans_around(self._timelines[hit.entry.scope], hit.entry))
        for view in question.views:
            self._add_archived(view)
            self._add_expired(view)

    def all_hits(self) -> list[Hit]:
        return self._hits(self._found.values(), STILL)

    def hits_during(self, start: float, end: float) -> list[Hit]:
        return self._hits((each for each in self._found.values() if each[1].overlaps(start, end)), end)

    def _hits(self, found: Iterable[tuple[Hit, Span]], end: float) -> list[Hit]:
        latest_first = sorted(found, key=lambda each: -each[1].since)
        return _by_score(_dated(self._timelines[span.entry.scope], hit, span, end) for hit, span in latest_first)

    def _add(self, match: Hit, revision: str, spans: list[Span]) -> None:
        """Note the spans that a match leads to. `revision` is that of the text that matched."""
        view = self._question.view
        # A late arrival has no kind or tags, so a filter looks at all the versions together.
        if not any(view.fits(span.entry) for span in spans):
            return
        for span in spans:
            hit = match
            if span.entry.revision != revision:
                hit = match._replace(score=match.score * self._other_time_share, passages=())
            key = (span.entry.path, span.since)
            if key not in self._found or hit.score > self._found[key][0].score:
                self._found[key] = (hit, span)

    def _add_archived(self, view: View) -> None:
        archived = self._catalog.archived
        if not archived.has_versions(view.scope):
            return
        if self._question.has_words:
            scores = self._scores(view, of_archive=True)
        elif self._question.files:
            return
        else:
            scores = dict.fromkeys(archived.latest(view.scope, self._pool), 0.0)
            self.is_complete &= len(scores) < self._pool
        timelines = self._timelines[view.scope]
        versions = archived.versions(scores)
        self._catalog.look_ahead.expect_histories(view.scope, (version.slug for version in versions.values()))
        for row, version in versions.items():
            spans = timelines.of_version(version.slug, version.at)
            if spans:
                match = self._match(spans[-1].entry, scores[row], row)._replace(is_archived_row=True)
                self._add(match, version.revision, spans)

    def _add_expired(self, view: View) -> None:
        """Add the entries that have expired but are still in the folder. No other search gives them."""
        expired = [entry for entry in self._catalog.expired() if entry.scope == view.scope]
        if not expired or (self._question.files and not self._question.has_words):
            return
        scores = self._scores(view, of_archive=False) if self._question.has_words else None
        for entry in filter(policy.was_ever_visible, expired):
            row = self._catalog.id_of(entry)
            if scores is None or row in scores:
                match = self._match(entry, scores[row] if scores else 0, row)
                self._add(match, entry.revision, self._timelines[view.scope].of_entry(entry))

    def _match(self, entry: Entry, score: float, row: int) -> Hit:
        signals = {"text": 1.0} if self._question.explain else None
        return Hit(entry, score, None, signals, row)

    def _scores(self, view: View, of_archive: bool) -> dict[int, float]:
        """Score the best rows by their words, on the scale of the entries' scores."""
        unfiltered = structs.replace(view, kind=None, tags=())
        matches = retrieve(self._catalog, self._question, unfiltered, of_archive=of_archive)
        rows = matches.best(self._pool)[: self._pool]
        self.is_complete &= len(rows) < self._pool
        scale = (1 + self._question.weights.source) / UNIT
        boosted = zip(rows, matches.scores(rows), matches.boosts(rows), strict=True)
        return {row: score * boost * scale for row, score, boost in boosted}


def _expect_histories(catalog: Catalog, hits: list[Hit]) -> None:
    entries = [hit.entry for hit in hits if hit.via != "source"]
    for scope in {entry.scope for entry in entries}:
        slugs = (slug for entry in entries if entry.scope == scope for slug in (entry.slug, *entry.former_slugs))
        catalog.look_ahead.expect_histories(scope, slugs)


def _spans_around(timelines: Timelines, entry: Entry) -> list[Span]:
    return [span for other in timelines.alternatives(entry) for span in timelines.of_entry(other)]


def _dated(timelines: Timelines, hit: Hit, span: Span, end: float) -> Hit:
    """Make the hit for a span. An assertion gets the changes that its value was made of."""
    changes: tuple[Entry, ...] = ()
    if span.entry.assertion and not span.is_archived:
        last_moment = max(span.since, min(end, span.until - 1e-6, time.time()))
        changes = tuple(timelines.changes_by(span.entry, last_moment))
    return hit._replace(entry=span.entry, span=span, changes=changes)


def _has_ended(hit: Hit) -> bool:
    span = hit.span
    return span is not None and not span.lives_on and (span.is_archived or span.until <= time.time())


def _mixed(today: list[Hit], earlier: list[Hit], limit: int) -> list[Hit]:
    """Let earlier texts compete for the first `limit` places. They win a tie."""
    best = list(islice(_once(_by_score(earlier + today[:limit])), limit))
    return best + today[limit:]


def _once(hits: list[Hit]) -> Iterator[Hit]:
    seen = set()
    for hit in hits:
        if hit.entry.path not in seen:
            seen.add(hit.entry.path)
            yield hit


def _by_score(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)
