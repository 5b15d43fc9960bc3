"""Scores entries: their own match, the support of the best matches, and small boosts. See docs/ranking.md."""

import math
import time
from collections import defaultdict
from datetime import date
from itertools import compress, islice
from operator import attrgetter, itemgetter, mul

from msgspec import Struct

from memhelper.index.catalog import Catalog, View
from memhelper.index.sqlite.cards import MAX_NEIGHBOURS, Card, read_cards
from memhelper.index.sqlite.text.documents import TARGET_IMPACT, filter_marks, source_mark
from memhelper.index.sqlite.text.lexicon import Lexicon
from memhelper.index.sqlite.text.query import parse
from memhelper.index.sqlite.text.shelf import Postings, Shelf
from memhelper.index.sqlite.text.tally import UNIT, tally_of
from memhelper.model.entry import Entry
from memhelper.recall.weights import Weights

_DAY = 86_400
_WELL_LINKED = 8  # at this degree an entry has half of the boost for degree
_HALF_RECENT = 90 * _DAY
_PHRASE_CHECKS = 5
_CLOSE_FIELD = 0.65  # when the whole pool is this near the best match, support rarely lifts any other past it
_DAMPING = [math.sqrt(2 / max(degree, 2)) for degree in range(2 * MAX_NEIGHBOURS + 1)]
_first, _score = itemgetter(0), attrgetter("score")


class Ranked(Struct, gc=False):
    score: float
    card: Card
    own: float  # by words and meaning
    links: float
    source: float
    boost: float  # by title and date
    phrase: float = 1


class Ranking:
    """One question's scores in one scope."""

    def __init__(self, catalog: Catalog, text: str, view: View, weights: Weights) -> None:
        self._catalog, self._view, self._weights = catalog, view, weights
        scopes = (view.scope, *view.beside)
        lexicon = catalog.memo(("lexicon", scopes), lambda: Lexicon(*(Shelf(catalog.db, each) for each in scopes)))
        self._shelf = lexicon.shelf
        self._query = query = parse(lexicon, text, weights.guess, weights.max_words)
        self._tally = tally = tally_of(query.words)
        self._meanings: dict[int, int] = {}
        self._is_related = False  # whether any entry matches by its meaning alone
        self._most_by_targets = TARGET_IMPACT * sum(weight for word in query.words for _, weight in word)
        self._today = date.today().isoformat()
        self._midnight = (time.time() // _DAY + 1) * _DAY  # so that scores stay the same all day
        marks = filter_marks(view.kind, view.tags)
        filters = [self._shelf.postings([mark]).get(mark, Postings(b"", b"")) for mark in marks]
        if catalog.config.semantic and weights.meaning:
            self._add_meanings(text, filters)
        for postings in filters:
            tally.keep(postings)
        tally.boost(query.titled, 1 + weights.title)
        tally.boost(query.in_month, 1 + weights.date)
        tally.boost(query.near_day, 1 + weights.date / 2)
        tally.boost(query.on_day, 1 + weights.date / 4)

    def best(self, pool: int) -> tuple[list[Ranked], bool]:
        """The `pool` best matches and the entries that the very best support, in order; and whether more match."""
        matches = self._tally.best(pool)
        cards = self._live(matches)
        lending = list(islice((card for card in cards.values() if not self.successors(card)), self._weights.lenders))
        lenders = list(zip(self._tally.scores([card.id for card in lending]), lending, strict=True))
        sources = {card.source: own for own, card in sorted(lenders, key=_first) if card.source}
        near = {other for card in lending for other in card.neighbours}
        cards |= self._live(sorted(near.difference(matches)))
        if has_more := len(matches) >= pool:
            far = {other for each in near & cards.keys() for other in cards[each].neighbours}
            cards |= self._live(sorted(self._lifted(matches, pool, sources, list(far)).difference(cards)))
        return self._with_phrases(self._scored(cards, self._link_support(lenders, cards), sources)), has_more

    def successors(self, card: Card) -> list[Entry]:
        if not card.may_be_superseded or self._view.history:
            return []
        return self._catalog.successors(self._catalog.by_id(card.id))

    def matches(self, card: Card) -> bool:
        return bool(self._tally.scores([card.id])[0])

    def is_faint(self) -> bool:
        return self._query.is_faint and not self._is_related

    def has_own_match(self, ranked: Ranked) -> bool:
        """False when only a link brought it in, even if that link's own name matches."""
        may_be_by_targets = ranked.links and 0 < ranked.own <= self._most_by_targets and self._query.terms
        if not may_be_by_targets or ranked.card.id in self._meanings:
            return bool(ranked.own)
        text = self._shelf.texts([ranked.card.id])[ranked.card.id]
        return any(f"{term} " in text for term in self._query.terms)

    def shares(self, ranked: Ranked) -> dict[str, float]:
        """Each signal's share of the score. A factor's share is what it adds to the signals before it."""
        meaning = self._meanings.get(ranked.card.id, 0)
        parts = {"text": ranked.own - meaning, "meaning": meaning, "links": ranked.links, "source": ranked.source}
        is_titled = any(ranked.card.id in memoryview(each.ids).cast("I") for each in self._query.titled)
        title = 1 + self._weights.title * is_titled
        factors = {"phrase": ranked.phrase, "title": title, "date": ranked.boost / title}
        factors |= zip(("degree", "recency", "trust"), self._standing(ranked.card), strict=True)
        for name, factor in factors.items():
            parts[name] = sum(parts.values()) * (factor - 1)
        return {name: part / ranked.score for name, part in parts.items() if part > 1e-9 * ranked.score}

    def _add_meanings(self, text: str, filters: list[Postings]) -> None:
        """The nearest entry gains about as much as the best text match has."""
        from memhelper.index.sqlite.meaning.nearest import nearest

        matches = self._tally.best(self._weights.nearest // 10)[: self._weights.nearest]
        near = nearest(self._catalog, self._view.scope, text, filters, self._weights.nearest, matches)
        most = self._weights.meaning * max([UNIT, *self._tally.scores(matches[:1])])
        for each, by_text in zip(near, self._tally.scores([each.id for each in near]), strict=True):
            if (each.is_related or (by_text and not self._query.by_stop_words)) and (
                score := int(most * each.closeness)
            ):
                self._meanings[each.id] = score
        self._tally.add(self._meanings)
        self._is_related = any(each.is_related for each in near)

    def _lifted(self, matches: list[int], pool: int, sources: dict[int, int], far: list[int]) -> set[int]:
        """The weaker matches that a source or a second link might lift into the better half of the pool."""
        share, places = self._weights.source, [matches[0], matches[pool // 2], matches[-1]]
        first, rival, last = map(mul, self._tally.scores(places), self._tally.boosts(places))
        if last >= _CLOSE_FIELD * first:
            return set()
        mates = self._shelf.postings(list(map(source_mark, sources)))
        lifted = self._tally.among(list(mates.values()), (1 + share) * rival - share * first, 2 * pool)
        return {*lifted, *compress(far, self._tally.scores(far))}

    def _live(self, ids: list[int]) -> dict[int, Card]:
        cards = read_cards(self._catalog.db, ids)
        return {card.id: card for card in cards if card.valid_until is None or card.valid_until >= self._today}

    def _scored(self, cards: dict[int, Card], links: dict[int, float], sources: dict[int, int]) -> list[Ranked]:
        ids, ranked, share, standing = list(cards), [], self._weights.source, self._standing
        for card, own, boost in zip(cards.values(), self._tally.scores(ids), self._tally.boosts(ids), strict=True):
            linked, mate = links.get(card.id, 0), sources.get(card.source, 0)
            # An entry is in its own source, so one that names none is not put at a disadvantage.
            source = share * (mate if mate > own else own)
            degree, recency, trust = standing(card)
            score = (own + linked + source) * boost * degree * recency * trust
            ranked.append(Ranked(score, card, own, linked, source, boost))
        return sorted([each for each in ranked if each.own or each.links], key=_score, reverse=True)

    def _standing(self, card: Card) -> tuple[float, float, float]:
        weights, degree, age = self._weights, len(card.neighbours), self._midnight - card.updated
        if age < -_DAY:  # an entry that is dated in the future would stay the most recent until then
            age = math.inf
        return (
            1 + weights.degree * degree / (degree + _WELL_LINKED),
            1 + weights.recency * (_HALF_RECENT / (age + _HALF_RECENT) if age > 0 else 1),
            1 + weights.promoted * card.promoted,
        )

    def _link_support(self, lenders: list[tuple[int, Card]], cards: dict[int, Card]) -> dict[int, float]:
        """What the lenders pass to their neighbours, and through those to other matches. Hubs pass on less."""
        first, second, support = self._weights.link, self._weights.second_link, defaultdict[int, float](float)
        for own, lender in lenders:
            share = own * _DAMPING[len(lender.neighbours)]
            for near in filter(None, map(cards.get, lender.neighbours)):
                passed = share * _DAMPING[len(near.neighbours)]
                support[near.id] += first * passed
                for far in near.neighbours:
                    if far in cards and far != lender.id:
                        support[far] += second * passed
        most = self._weights.max_link * max(map(_first, lenders), default=0)
        return {entry_id: amount if amount < most else most for entry_id, amount in support.items()}

    def _with_phrases(self, ranked: list[Ranked]) -> list[Ranked]:
        if not self._query.pairs or not self._weights.phrase:
            return ranked
        head = ranked[:_PHRASE_CHECKS]
        texts = self._shelf.texts(each.card.id for each in head if each.own)
        for each in head:
            found = sum(map(texts.get(each.card.id, "").__contains__, self._query.pairs))
            each.phrase = 1 + self._weights.phrase * min(found, 2)
            each.score *= each.phrase
        return sorted(head, key=_score, reverse=True) + ranked[_PHRASE_CHECKS:]
