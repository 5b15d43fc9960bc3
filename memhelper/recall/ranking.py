"""Fuses the signals into one score: an entry's own match, the support of the best matches, and small boosts.

docs/ranking.md has the formula.
"""

import math
import time
from collections import defaultdict
from itertools import compress, islice
from operator import attrgetter, mul
from typing import NamedTuple

from msgspec import Struct

from memhelper.index.analysis.query import UNIT
from memhelper.index.catalog import Catalog, View
from memhelper.index.retriever import MAX_NEIGHBOURS, Matches, Passage, QuestionVector, RankFeatures
from memhelper.model.entry import Entry
from memhelper.model.policy import has_passed
from memhelper.recall.question import Question
from memhelper.recall.use import use_factors

_DAY = 86_400
_WELL_LINKED = 8  # at this degree an entry has half of the boost for degree
_HALF_RECENT = 90 * _DAY
_PHRASE_CHECKS = 5  # of the best entries
_MAX_PHRASES = 2
_CLOSE_FIELD = 0.65  # when the whole pool is this near the best match, support rarely lifts any other past it
_HUB_DAMPING = [math.sqrt(2 / max(degree, 2)) for degree in range(2 * MAX_NEIGHBOURS + 1)]
_score = attrgetter("score")


class Ranked(Struct, gc=False):
    """An entry's score, and what it is made of."""

    features: RankFeatures
    score: float
    own: int  # by words and meaning
    links: float
    source: float
    boost: float  # by title and date
    phrase: float = 1
    use: float = 1  # by ratings


class Ranking(NamedTuple):
    entries: list[Ranked]  # the best first
    is_complete: bool  # no match was left out


class _Seed(Struct, gc=False):
    """One of the best matches, which lends support to its neighbours and to the entries of its source."""

    features: RankFeatures
    score: int


class Ranker:
    """Scores the entries of one scope for one question."""

    def __init__(self, catalog: Catalog, matches: Matches, question: Question, view: View) -> None:
        self._catalog = catalog
        self._matches = matches
        self._view = view
        self._weights = question.weights
        self._limit = question.limit
        self._midnight = (time.time() // _DAY + 1) * _DAY  # so that scores stay the same all day
        self._meanings: dict[int, int] = {}
        self._most_by_meaning = 0.0
        self._margins: dict[int, float] = {}
        if question.vector and self._weights.meaning:
            self._add_meanings(question.vector)

    def fuse(self, pool: int) -> Ranking:
        """Rank the `pool` best matches, and the entries that the very best support."""
        best = self._matches.best(pool)
        is_complete = len(best) < pool
        look_ahead = self._catalog.look_ahead
        look_ahead.expect_ranking(self._view.scope, best, self._weights.seeds)
        entries = self._unexpired(best)
        seeds = self._seeds(entries)
        by_source = _best_by_source(seeds)

        neighbours = {other for seed in seeds for other in seed.features.neighbours}
        entries |= self._unexpired(sorted(neighbours.difference(best)))
        if not is_complete:
            first, middle, last = self._boosted_scores([best[0], best[pool // 2], best[-1]])
            if last < _CLOSE_FIELD * first:
                lifted = self._lifted_by_source(by_source, first, middle, pool)
                lifted |= self._lifted_by_link(neighbours, entries)
                entries |= self._unexpired(sorted(lifted.difference(entries)))

        ranked = self._ranked(entries, self._link_support(seeds, entries), by_source)
        look_ahead.expect_choice(self._view.scope, self._matches, (each.features for each in ranked), self._limit)
        return Ranking(self._with_phrases(self._with_use(ranked)), is_complete)

    def successors(self, features: RankFeatures) -> list[Entry]:
        """Return the entries that take this one's place in the answer."""
        if not features.may_be_superseded or self._view.history:
            return []
        return self._catalog.successors(self._catalog.by_id(features.id))

    def passages(self, ids: list[int]) -> dict[int, tuple[Passage, ...]]:
        """Return the matching passages of those entries that are long."""
        return self._matches.passages(ids, self._most_by_meaning)

    def nearness(self, entry_id: int) -> float:
        return self._margins.get(entry_id, 0)

    def is_match(self, entry_id: int) -> bool:
        return self._matches.scores([entry_id]) != [0]

    def meaning_of(self, row_id: int) -> int:
        """Return the part of a row's own score that comes from its meaning."""
        return self._meanings.get(row_id, 0)

    def has_own_match(self, ranked: Ranked) -> bool:
        """Return False when only a link brought the entry in, even if the name in that link matches."""
        entry_id = ranked.features.id
        if not ranked.own:
            return False
        if not ranked.links or entry_id in self._meanings:
            return True
        return not self._matches.is_only_by_link_targets(entry_id, ranked.own)

    def shares(self, ranked: Ranked) -> dict[str, float]:
        """Return each signal's share of the score. A factor's share is what it adds to the signals before it."""
        features = ranked.features
        meaning = self._meanings.get(features.id, 0)
        parts = {"text": ranked.own - meaning, "meaning": meaning, "links": ranked.links, "source": ranked.source}
        title = 1.0
        if self._matches.has_title_in_question(features.id):
            title += self._weights.title
        degree, recency, trust = self._priors(features)
        factors = {
            "phrase": ranked.phrase,
            "title": title,
            "date": ranked.boost / title,
            "degree": degree,
            "recency": recency,
            "trust": trust,
            "use": max(ranked.use, 1),
        }
        for name, factor in factors.items():
            parts[name] = sum(parts.values()) * (factor - 1)
        whole = ranked.score / min(ranked.use, 1)  # disuse lowers every signal alike
        return {name: part / whole for name, part in parts.items() if part > 1e-9 * whole}

    def _add_meanings(self, vector: QuestionVector) -> None:
        """Add nearness in meaning to the scores. The nearest entry gains about as much as the best text match has."""
        matches = self._matches
        count = self._weights.nearest
        by_text = matches.best(count // 10)[:count]
        most = self._weights.meaning * max([UNIT, *matches.scores(by_text)])
        self._most_by_meaning = most
        near = matches.nearest(vector, count, also=by_text)
        for row, text_score in zip(near, matches.scores([row.id for row in near]), strict=True):
            shares_a_word = text_score and not matches.by_stop_words
            score = int(most * row.closeness)
            if score and (row.margin >= 0 or shares_a_word):
                self._meanings[row.id] = score
        matches.add(self._meanings)
        self._margins = {row.id: row.margin for row in near if math.isfinite(row.margin)}

    def _unexpired(self, ids: list[int]) -> dict[int, RankFeatures]:
        features = self._catalog.retriever.features(ids)
        return {each.id: each for each in features if each.valid_until is None or not has_passed(each.valid_until)}

    def _seeds(self, best: dict[int, RankFeatures]) -> list[_Seed]:
        current = (features for features in best.values() if not self.successors(features))
        chosen = list(islice(current, self._weights.seeds))
        return list(map(_Seed, chosen, self._matches.scores([features.id for features in chosen])))

    def _boosted_scores(self, ids: list[int]) -> list[float]:
        return list(map(mul, self._matches.scores(ids), self._matches.boosts(ids)))

    def _lifted_by_source(self, by_source: dict[int, int], first: float, middle: float, pool: int) -> set[int]:
        """Return the weaker matches that a seed's source might lift past the middle of the pool."""
        share = self._weights.source
        least = (1 + share) * middle - share * first
        return set(self._matches.best_from_sources(by_source, least, 2 * pool))

    def _lifted_by_link(self, neighbours: set[int], entries: dict[int, RankFeatures]) -> set[int]:
        """Return the matches that are two links from a seed."""
        far: list[int] = []
        for near_id in neighbours & entries.keys():
            far += entries[near_id].neighbours
        return set(compress(far, self._matches.scores(far)))

    def _link_support(self, seeds: list[_Seed], entries: dict[int, RankFeatures]) -> dict[int, float]:
        """Return what the seeds pass to their neighbours, and through those to other matches. Hubs pass on less."""
        first_link = self._weights.link
        second_link = self._weights.second_link
        support: defaultdict[int, float] = defaultdict(float)
        for seed in seeds:
            origin = seed.features
            share = seed.score * _HUB_DAMPING[len(origin.neighbours)]
            for near_id in origin.neighbours:
                if near_id not in entries:
                    continue
                onward = entries[near_id].neighbours
                passed = share * _HUB_DAMPING[len(onward)]
                support[near_id] += first_link * passed
                for far_id in onward:
                    if far_id in entries and far_id != origin.id:
                        support[far_id] += second_link * passed
        most = self._weights.max_link * max((seed.score for seed in seeds), default=0)
        return support | {entry_id: most for entry_id, amount in support.items() if amount > most}

    def _ranked(
        self, entries: dict[int, RankFeatures], link_support: dict[int, float], by_source: dict[int, int]
    ) -> list[Ranked]:
        ids = list(entries)
        source_share = self._weights.source
        ranked = []
        for features, own, boost in zip(
            entries.values(), self._matches.scores(ids), self._matches.boosts(ids), strict=True
        ):
            links = link_support.get(features.id, 0)
            if not own and not links:
                continue
            # An entry is in its own source, so one that names none is not put at a disadvantage.
            source = source_share * max(own, by_source.get(features.source, 0))
            degree, recency, trust = self._priors(features)
            score = (own + links + source) * boost * degree * recency * trust
            ranked.append(Ranked(features, score, own, links, source, boost))
        return sorted(ranked, key=_score, reverse=True)

    def _priors(self, features: RankFeatures) -> tuple[float, float, float]:
        """Return the factors for degree, recency and trust, which do not depend on the question."""
        weights = self._weights
        links = len(features.neighbours)
        age = self._midnight - features.updated
        if age > 0:
            recent = _HALF_RECENT / (age + _HALF_RECENT)
        elif age >= -_DAY:
            recent = 1
        else:
            recent = 0  # an entry that is dated in the future would stay the most recent until then
        degree = 1 + weights.degree * links / (links + _WELL_LINKED)
        recency = 1 + weights.recency * recent
        trust = 1 + weights.promoted * features.promoted
        return degree, recency, trust

    def _with_use(self, ranked: list[Ranked]) -> list[Ranked]:
        """Raise the entries that have helped and lower those that go unused, if the scope has any ratings."""
        ratings = self._catalog.ratings.of_scope(self._view.scope)
        if ratings is None:
            return ranked
        factors = use_factors(self._catalog, ratings, [each.features for each in ranked], self._weights)
        for each, factor in zip(ranked, factors, strict=True):
            each.use = factor
            each.score *= factor
        return sorted(ranked, key=_score, reverse=True)

    def _with_phrases(self, ranked: list[Ranked]) -> list[Ranked]:
        """Raise those of the best entries that have words of the question side by side."""
        head = ranked[:_PHRASE_CHECKS]
        phrases = self._matches.phrase_counts([each.features.id for each in head if each.own])
        for each in head:
            each.phrase = 1 + self._weights.phrase * min(phrases.get(each.features.id, 0), _MAX_PHRASES)
            each.score *= each.phrase
        return sorted(head, key=_score, reverse=True) + ranked[_PHRASE_CHECKS:]


def _best_by_source(seeds: list[_Seed]) -> dict[int, int]:
    """Return the highest score among the seeds of each source."""
    best: dict[int, int] = {}
    for seed in seeds:
        source = seed.features.source
        if source:
            best[source] = max(seed.score, best.get(source, 0))
    return best
