"""Accelerates FTS5's text score by adding up postings with numpy, which is imported only when this pays."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memhelper.index.analysis.query import WeightedTerms
from memhelper.index.retriever import MAX_TIES
from memhelper.index.sql.postings import Postings

_Ids = NDArray[np.intp]


class _Boost(NamedTuple):
    applies: NDArray[np.bool_]  # by row id
    factor: float


class ArrayScores:
    """Keeps scores in an array with a place for each row id.

    The last place of every array stays empty, so a look-up that is clipped to it answers for all higher ids.
    """

    def __init__(self, postings: Mapping[str, Postings], words: Sequence[WeightedTerms]) -> None:
        highest_id = max((each.row_ids[-1] for each in postings.values() if each.ids), default=0)
        self._scores = np.zeros(highest_id + 2, np.int32)
        self._boosts: list[_Boost] = []

        # All terms are multiplied out at once. Those of the words that have several come first.
        words = sorted(words, key=len, reverse=True)
        terms = [term for word in words for term in word.items()]
        rows = [postings[term] for term, _ in terms]
        ids = _ids(rows)
        weights = np.array([weight for _, weight in terms], np.int32)
        scores = weights.repeat([len(each.impacts) for each in rows])
        scores *= np.frombuffer(b"".join([each.impacts for each in rows]), np.uint8)

        start = 0
        for word in words:
            if len(word) > 1:  # only a row's best term counts
                end = start + sum(len(postings[term].impacts) for term in word)
                own_ids = ids[start:end]
                np.maximum.at(self._scores, own_ids, self._scores.take(own_ids) + scores[start:end])
                start = end
        np.add.at(self._scores, ids[start:], scores[start:])

    def add(self, scores: Mapping[int, int]) -> None:
        self._add(np.fromiter(scores, np.intp), np.fromiter(scores.values(), np.int32))

    def add_to_each(self, rows: Postings, score: int) -> None:
        self._add(_ids([rows]), score)

    def keep(self, rows: Postings) -> None:
        self._scores *= self._mask([rows])[: len(self._scores)]

    def boost(self, rows: Sequence[Postings], factor: float) -> None:
        self._boosts.append(_Boost(self._mask(rows), factor))

    def best(self, count: int) -> list[int]:
        # Mostly enough rows reach half of the top score, and the many below it need no look.
        least = self._scores.item(self._scores.argmax()) // 2
        ids, boosted = self._reaching(least)
        while len(ids) < count and least > 1:
            least //= 2
            ids, boosted = self._reaching(least)
        last = 0
        if len(ids) > count:
            last = np.partition(boosted, -count).item(-count)
        return _in_order(ids, boosted, last)[: count + MAX_TIES]

    def best_among(self, rows: Sequence[Postings], least: float, count: int) -> list[int]:
        ids = _ids(rows)
        return _in_order(ids, self._boosted(ids), max(least, 1))[:count]

    def scores(self, ids: list[int]) -> list[int]:
        return list(self._scores.take(np.array(ids, np.intp), mode="clip").tolist())

    def boosts(self, ids: list[int]) -> list[float]:
        if not self._boosts:
            return [1] * len(ids)
        return list(self._boosts_of(np.array(ids, np.intp)).tolist())

    def _add(self, ids: _Ids, scores: NDArray[np.int32] | int) -> None:
        missing = int(ids.max(initial=0)) + 2 - len(self._scores)
        if missing > 0:
            self._scores = np.concatenate((self._scores, np.zeros(missing, np.int32)))
        self._scores[ids] += scores

    def _reaching(self, least: int) -> tuple[_Ids, NDArray[Any]]:
        """Return the matching rows that have at least this boosted score, and those scores."""
        highest_boost = math.prod([boost.factor for boost in self._boosts])
        ids = (self._scores >= max(int(least / highest_boost), 1)).nonzero()[0]
        boosted = self._boosted(ids)
        if not self._boosts:
            return ids, boosted
        kept = boosted >= least
        return ids[kept], boosted[kept]

    def _boosted(self, ids: _Ids) -> NDArray[Any]:
        scores = self._scores.take(ids, mode="clip")
        if not self._boosts:
            return scores
        return scores * self._boosts_of(ids)

    def _boosts_of(self, ids: _Ids) -> NDArray[np.float64]:
        boosts = np.ones(len(ids))
        for boost in self._boosts:
            np.multiply(boosts, boost.factor, out=boosts, where=boost.applies.take(ids, mode="clip"))
        return boosts

    def _mask(self, rows: Sequence[Postings]) -> NDArray[np.bool_]:
        ids = _ids(rows)
        mask = np.zeros(max(int(ids.max(initial=0)) + 2, len(self._scores)), np.bool_)
        mask[ids] = True
        return mask


def _ids(rows: Sequence[Postings]) -> _Ids:
    return np.frombuffer(b"".join([each.ids for each in rows]), np.uint32).astype(np.intp)


def _in_order(ids: _Ids, scores: NDArray[Any], least: float) -> list[int]:
    """Return the rows that reach a score, the best first. Of two equals, the one indexed later comes first."""
    kept = scores >= least
    ids = ids[kept]
    rising = np.lexsort((ids, scores[kept]))
    return list(ids[rising[::-1]].tolist())
