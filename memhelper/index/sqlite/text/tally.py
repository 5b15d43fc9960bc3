"""Adds up postings. numpy does it far quicker, but takes longer to import than a one-shot reader takes to answer."""

from collections.abc import Iterable, Sequence
from itertools import count
from operator import mul
from typing import Protocol

from memhelper.index.sqlite.text.shelf import Postings

UNIT = 65_536  # scores are whole numbers, so that both tallies agree exactly; this many make a score of 1
MAX_TIES = 2000  # entries that tie for the last place are all kept, up to this many
_PLAIN_SEARCHES, _FEW_POSTINGS = 2, 300
_searches = count()

Words = Sequence[Sequence[tuple[Postings, int]]]


class Tally(Protocol):
    """The text score of every entry that matches."""

    def add(self, scores: dict[int, int]) -> None: ...

    def keep(self, postings: Postings) -> None:
        """Drop the entries that are not among these."""

    def boost(self, postings: Iterable[Postings], factor: float) -> None:
        """Multiply these entries' boosts by the factor, once each."""

    def best(self, most: int) -> list[int]:
        """The matching entries with the highest boosted scores, the best first."""

    def among(self, postings: list[Postings], least: float, most: int) -> list[int]:
        """Like `best`, of those among these that reach a boosted score."""

    def scores(self, ids: list[int]) -> list[int]: ...

    def boosts(self, ids: list[int]) -> list[float]: ...


def tally_of(words: Words) -> Tally:
    size = sum(len(postings.impacts) for word in words for postings, _ in word)
    if size < _FEW_POSTINGS or next(_searches) < _PLAIN_SEARCHES:
        return PlainTally(words)
    from memhelper.index.sqlite.text.array_tally import ArrayTally

    return ArrayTally(words)


class PlainTally:
    def __init__(self, words: Words) -> None:
        self._scores: dict[int, int] = {}
        self._boosts: dict[int, float] = {}
        for word in words:
            best: dict[int, int] = {}
            for postings, weight in word:
                found = dict(zip(_ids(postings), map(weight.__mul__, postings.impacts), strict=True))
                both = {id: max(best[id], found[id]) for id in best.keys() & found.keys()}
                best = best | found | both if best else found
            self.add(best)

    def add(self, scores: dict[int, int]) -> None:
        both = {id: self._scores[id] + scores[id] for id in self._scores.keys() & scores.keys()}
        self._scores |= scores
        self._scores |= both

    def keep(self, postings: Postings) -> None:
        self._scores = {id: self._scores[id] for id in _ids(postings) if id in self._scores}

    def boost(self, postings: Iterable[Postings], factor: float) -> None:
        self._boosts |= {id: self._boosts.get(id, 1) * factor for each in postings for id in _ids(each)}

    def best(self, most: int) -> list[int]:
        both = self._scores.keys() & self._boosts.keys()
        boosted = self._scores | {id: self._scores[id] * self._boosts[id] for id in both}
        last = min(sorted(boosted.values())[-most:], default=0)
        best = sorted([(score, id) for id, score in boosted.items() if score >= last], reverse=True)
        return [id for _, id in best[: most + MAX_TIES]]

    def among(self, postings: list[Postings], least: float, most: int) -> list[int]:
        ids = [id for each in postings for id in _ids(each) if id in self._scores]
        best = sorted(zip(map(mul, self.scores(ids), self.boosts(ids)), ids, strict=True), reverse=True)
        return [id for score, id in best[:most] if score >= least]

    def scores(self, ids: list[int]) -> list[int]:
        return [self._scores.get(id, 0) for id in ids]

    def boosts(self, ids: list[int]) -> list[float]:
        return [self._boosts.get(id, 1) for id in ids]


def _ids(postings: Postings) -> Sequence[int]:
    return memoryview(postings.ids).cast("I")
