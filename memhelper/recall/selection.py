"""Chooses the entries of an answer: the best that the view admits, their neighbours, and one for each value."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from memhelper.index.analysis.query import UNIT
from memhelper.index.catalog import MAX_LINKS, Catalog, View
from memhelper.index.retriever import MAX_NEIGHBOURS, RankFeatures
from memhelper.model.entry import Entry
from memhelper.model.state import state_key
from memhelper.recall.facts import state_of
from memhelper.recall.naming import entries_naming
from memhelper.recall.question import Hit, Question
from memhelper.recall.ranking import Ranked, Ranker

_LINKED_SHARE = 0.5  # of the lowest score among the best
_NAMED_FILE_SHARE = 0.75  # of the highest score
_NEARBY_FILE_SHARE = 0.5  # of the highest score


class Expansion(NamedTuple):
    best: list[Hit]
    linked: list[Hit]  # one link from a match among the best


class _Choice(Struct, gc=False):
    """An entry that gets a place in the answer."""

    entry: Entry
    features: RankFeatures
    ranked_id: int  # its own id, or that of the entry that it supersedes


class _Places:
    """Gives out the places of an answer. An entry gets one at most, and so do all the changes to one value."""

    def __init__(self, catalog: Catalog, view: View) -> None:
        self._catalog = catalog
        self._view = view
        self._taken: set[str] = set()
        self._folds: dict[str, bool] = {}  # for each value that has a place: whether its changes add up

    def take(self, entry: Entry) -> bool:
        """Give the entry a place, if it may have one."""
        if entry.path in self._taken or not self._view.admits(entry):
            return False
        self._taken.add(entry.path)
        if entry.assertion is None or self._view.history:
            return True
        key = state_key(entry.assertion.subject, entry.assertion.attribute)
        if key in self._folds:
            return not self._folds[key]
        self._folds[key] = isinstance(state_of(self._catalog, entry), dict)
        return True


def expand(catalog: Catalog, ranker: Ranker, ranked: list[Ranked], question: Question, view: View) -> Expansion:
    """Take the best entries, with successors in place of superseded ones, and follow their links one step."""
    places = _Places(catalog, view)
    by_id = {each.features.id: each for each in ranked}
    chosen = _choose(catalog, ranker, (each.features for each in ranked), places, question.limit)
    best = [_hit(ranker, choice, by_id[choice.ranked_id], question.explain) for choice in chosen]
    passages = ranker.passages([choice.features.id for choice in chosen])
    if passages:
        best = [
            hit._replace(passages=passages.get(choice.features.id, ()))
            for choice, hit in zip(chosen, best, strict=True)
        ]

    matched = [choice.features for choice, hit in zip(chosen, best, strict=True) if not hit.via]
    neighbours = _neighbours(catalog, matched, ranked, question.limit)
    score = _LINKED_SHARE * min([hit.score for hit in best], default=0)
    signals = {"links": 1.0} if question.explain else None
    linked = [
        Hit(choice.entry, score, "link", signals)
        for choice in _choose(catalog, ranker, neighbours, places, question.limit)
    ]
    return Expansion(best, linked)


def newest(catalog: Catalog, question: Question, view: View) -> list[Hit]:
    """Answer a question that has no words. If it names files, it asks about nothing else."""
    if question.files:
        return []
    current = (entry for entry in catalog.newest(view.scope, view.kind) if _is_wanted(catalog, view, entry))
    entries = islice(filter(_Places(catalog, view).take, current), question.limit)
    signals = {"recency": 1.0} if question.explain else None
    return [Hit(entry, 1 / place, None, signals) for place, entry in enumerate(entries, 1)]


def fold(catalog: Catalog, hits: list[Hit], view: View) -> list[Hit]:
    """Let the latest change to a value stand for all of them. Where the changes do not add up, each stays."""
    if view.history:
        return hits
    folded = []
    for hit in hits:
        state = state_of(catalog, hit.entry)
        if isinstance(state, dict) and state["slugs"][-1] != hit.entry.slug:
            changes = catalog.assertions(hit.entry.scope, state_key(state["subject"], state["attribute"]))
            latest = next(entry for entry in changes if entry.slug == state["slugs"][-1])
            folded.append(hit._replace(entry=latest, passages=()))
        else:
            folded.append(hit)
    return folded


def about_files(catalog: Catalog, question: Question, hits: list[Hit]) -> list[Hit]:
    """Return up to `limit` entries that did not match, but that the question's files lead to."""
    top = max((hit.score for hit in hits), default=1.0)
    seen = {hit.entry.path for hit in hits if not hit.via}
    found: list[Hit] = []
    for view in question.views:
        for hit in _led_to_by_files(catalog, question, view.scope, top):
            if len(found) == question.limit:
                return found
            if hit.entry.path not in seen and _is_wanted(catalog, view, hit.entry):
                seen.add(hit.entry.path)
                found.append(hit)
    return found


def _led_to_by_files(catalog: Catalog, question: Question, scope: str | None, top: float) -> Iterator[Hit]:
    """Yield the entries that are anchored to the files, those that name one, and those anchored to a neighbour."""
    paths = question.related_files[scope]
    for path in paths[: len(question.files)]:
        for entry in catalog.look_up(scope, "anchor", path):
            yield Hit(entry, top, "file")
    for entry in entries_naming(catalog, scope, question.files):
        yield Hit(entry, top * _NAMED_FILE_SHARE, "file")
    for path in paths[len(question.files) :]:
        for entry in catalog.look_up(scope, "anchor", path):
            yield Hit(entry, top * _NEARBY_FILE_SHARE, "file")


def _is_wanted(catalog: Catalog, view: View, entry: Entry) -> bool:
    return view.admits(entry) and (view.history or not catalog.successors(entry))


def _choose(
    catalog: Catalog, ranker: Ranker, in_order: Iterator[RankFeatures], places: _Places, limit: int
) -> list[_Choice]:
    """Load entries, no more than are needed, until `limit` have got a place."""
    chosen: list[_Choice] = []
    while batch := list(islice(in_order, limit - len(chosen))):
        entries = catalog.by_ids([features.id for features in batch])
        for features in batch:
            successors = ranker.successors(features)
            if not successors and places.take(entries[features.id]):
                chosen.append(_Choice(entries[features.id], features, features.id))
            for successor in successors:
                if len(chosen) < limit and places.take(successor):
                    (own_features,) = catalog.retriever.features([catalog.id_of(successor)])
                    chosen.append(_Choice(successor, own_features, features.id))
            if len(chosen) == limit:
                return chosen
    return chosen


def _hit(ranker: Ranker, choice: _Choice, ranked: Ranked, explain: bool) -> Hit:
    if choice.features.id == choice.ranked_id:
        is_match = ranker.has_own_match(ranked)
    else:
        is_match = ranker.is_match(choice.features.id)
    signals = ranker.shares(ranked) if explain else None
    score = ranked.score / UNIT
    if not is_match:
        return Hit(choice.entry, score, "link", signals, choice.ranked_id if ranked.own else None)
    return Hit(choice.entry, score, None, signals, choice.ranked_id, ranker.nearness(choice.ranked_id))


def _neighbours(
    catalog: Catalog, origins: list[RankFeatures], ranked: list[Ranked], limit: int
) -> Iterator[RankFeatures]:
    """Yield the neighbours of each origin in turn, those that were ranked first."""
    seen = {origin.id for origin in origins}
    ranks = {each.features.id: rank for rank, each in enumerate(ranked)}
    for origin in origins:
        ids: Sequence[int] = origin.neighbours
        if len(ids) >= MAX_NEIGHBOURS:  # the features list only some of a hub's links
            ids = catalog.neighbour_ids(origin.id, max(limit, MAX_LINKS))
        new = set(ids) - seen
        seen |= new
        for rank in sorted([ranks[entry_id] for entry_id in new if entry_id in ranks]):
            yield ranked[rank].features
        unranked = sorted(new.difference(ranks))
        for start in range(0, len(unranked), limit):  # a hub has far more than are wanted
            yield from catalog.retriever.features(unranked[start : start + limit])
