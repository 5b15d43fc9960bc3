"""Picks a scope's best entries for a query and follows links one hop."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from memhelper.index.catalog import Catalog, View
from memhelper.index.sqlite.cards import MAX_NEIGHBOURS, Card, read_cards
from memhelper.index.sqlite.text.tally import UNIT
from memhelper.model.entry import Entry
from memhelper.recall.ranking import Ranked, Ranking
from memhelper.recall.weights import PRESETS, Weights
from memhelper.recall.weights import Preset as Preset

_HOP_SHARE = 0.5  # of the lowest score among the best
_HUB_LINKS = 200


class Hit(NamedTuple):
    entry: Entry
    score: float
    via: Literal["link", "file"] | None = None
    signals: dict[str, float] | None = None  # each signal's share of the score, when asked to explain
    is_faint: bool = False  # it rests on words like "do it" alone: an answer to grab, but noise in a prompt


def search(
    catalog: Catalog, query: str, view: View, limit: int, preset: Preset = "knowledge", explain: bool = False
) -> list[Hit]:
    """The `limit` best entries that the view admits, best first, then up to `limit` more that are one link away."""
    if query.strip():
        return Search(catalog, query, view, PRESETS[preset], explain).hits(limit)
    admitted = filter(view.admits, catalog.newest(view.scope, view.kind))
    newest = islice((entry for entry in admitted if view.history or not catalog.successors(entry)), limit)
    return [Hit(entry, 1 / place, None, {"recency": 1} if explain else None) for place, entry in enumerate(newest, 1)]


class _Found(NamedTuple):
    card: Card
    hit: Hit


class Search:
    def __init__(self, catalog: Catalog, query: str, view: View, weights: Weights, explain: bool = False) -> None:
        self._catalog, self._view, self._weights, self._explain = catalog, view, weights, explain
        self._ranking = Ranking(catalog, query, view, weights)

    def hits(self, limit: int) -> list[Hit]:
        pool = max(self._weights.pool, 3 * limit)
        while True:
            ranked, has_more = self._ranking.best(pool)
            best = self._best(ranked, limit)
            if len(best) == limit or not has_more:
                break
            pool *= 8  # expired and superseded entries took the places
        hits = [hit for _, hit in best]
        score = min([hit.score for hit in hits], default=0) * _HOP_SHARE
        signals, is_faint = {"links": 1.0} if self._explain else None, self._ranking.is_faint()
        hops = self._first(limit, self._neighbours(best, ranked, limit), {card.id for card, _ in best})
        return hits + [Hit(entry, score, "link", signals, is_faint) for _, _, entry in hops]

    def _best(self, ranked: list[Ranked], limit: int) -> list[_Found]:
        ranking, is_faint, by_id = self._ranking, self._ranking.is_faint(), {each.card.id: each for each in ranked}
        best = []
        for asked, card, entry in self._first(limit, (each.card for each in ranked), set()):
            each = by_id[asked.id]
            matches = ranking.has_own_match(each) if card is asked else ranking.matches(card)
            signals = ranking.shares(each) if self._explain else None
            best.append(_Found(card, Hit(entry, each.score / UNIT, None if matches else "link", signals, is_faint)))
        return best

    def _neighbours(self, best: list[_Found], ranked: list[Ranked], limit: int) -> Iterator[Card]:
        """Of the entries that matched, those of the best first."""
        seen = {card.id for card, _ in best}
        places = {each.card.id: place for place, each in enumerate(ranked)}
        for origin, hit in best:
            ids: Sequence[int] = () if hit.via else origin.neighbours
            if len(ids) >= MAX_NEIGHBOURS:
                ids = self._catalog.neighbour_ids(origin.id, max(limit, _HUB_LINKS))
            if fresh := set(ids) - seen:
                seen |= fresh
                yield from (ranked[place].card for place in sorted([places[id] for id in fresh if id in places]))
                yield from read_cards(self._catalog.db, sorted(fresh.difference(places)))

    def _first(self, limit: int, cards: Iterator[Card], taken: set[int]) -> list[tuple[Card, Card, Entry]]:
        """The first entries that the view admits: the card asked for, then it or a successor in its place."""
        catalog, found = self._catalog, list[tuple[Card, Card, Entry]]()
        while len(found) < limit and (batch := list(islice(cards, limit - len(found)))):
            entries = catalog.by_ids([card.id for card in batch])
            for asked in batch:
                current: Iterable[tuple[Card, Entry]] = [(asked, entries[asked.id])]
                if successors := self._ranking.successors(asked):
                    ids = list(map(catalog.id_of, successors))
                    current = zip(read_cards(catalog.db, ids), successors, strict=True)
                for card, entry in current:
                    if card.id not in taken and self._view.admits(entry):
                        taken.add(card.id)
                        found.append((asked, card, entry))
        return found[:limit]
