"""The twin of PlainTally for a reader that stays: arrays with a place for each entry id."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memhelper.index.sqlite.text.shelf import Postings
from memhelper.index.sqlite.text.tally import MAX_TIES, Words


class ArrayTally:
    def __init__(self, words: Words) -> None:
        last = max(memoryview(postings.ids).cast("I")[-1] for word in words for postings, _ in word)
        self._scores = np.zeros(last + 2, np.int32)  # the last place stays empty, and answers for all ids beyond it
        self._boosts: list[tuple[NDArray[np.bool_], float]] = []
        varied, plain = [word for word in words if len(word) > 1], [word[0] for word in words if len(word) == 1]
        ids, scores = _scored([*(each for word in varied for each in word), *plain])
        start = 0
        for word in varied:  # only an entry's best spelling counts
            own = slice(start, start := start + sum(len(postings.impacts) for postings, _ in word))
            np.maximum.at(self._scores, ids[own], self._scores.take(ids[own]) + scores[own])
        np.add.at(self._scores, ids[start:], scores[start:])

    def add(self, scores: dict[int, int]) -> None:
        if (missing := max(scores, default=0) + 2 - len(self._scores)) > 0:
            self._scores = np.pad(self._scores, (0, missing))
        self._scores[np.fromiter(scores, np.intp)] += np.fromiter(scores.values(), np.int32)

    def keep(self, postings: Postings) -> None:
        self._scores *= self._mask([postings])[: len(self._scores)]

    def boost(self, postings: Iterable[Postings], factor: float) -> None:
        if postings := list(postings):
            self._boosts.append((self._mask(postings), factor))

    def best(self, most: int) -> list[int]:
        # Mostly enough entries reach half of the top score, and the many below it need no look.
        half = int(self._scores.max()) // 2
        least = max(int(half / math.prod(factor for _, factor in self._boosts)), 1)
        ids, boosted = self._boosted((self._scores >= least).nonzero()[0])
        if np.count_nonzero(boosted > half) < most:
            ids, boosted = self._boosted((self._scores > 0).nonzero()[0])
        last = np.partition(boosted, -most)[-most] if len(ids) > most else 0
        return _in_order(ids, boosted, last)[: most + MAX_TIES]

    def among(self, postings: list[Postings], least: float, most: int) -> list[int]:
        return _in_order(*self._boosted(_ids(postings)), max(least, 1))[:most]

    def scores(self, ids: list[int]) -> list[int]:
        return list(self._scores.take(np.array(ids, np.intp), mode="clip").tolist())

    def boosts(self, ids: list[int]) -> list[float]:
        return list(self._boosts_of(np.array(ids, np.intp)).tolist()) if self._boosts else [1] * len(ids)

    def _boosted(self, ids: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[Any]]:
        scores = self._scores.take(ids, mode="clip")
        return ids, scores * self._boosts_of(ids) if self._boosts else scores

    def _boosts_of(self, ids: NDArray[np.intp]) -> NDArray[np.float64]:
        boosts = np.ones(len(ids))
        for mask, factor in self._boosts:
            np.multiply(boosts, factor, out=boosts, where=mask.take(ids, mode="clip"))
        return boosts

    def _mask(self, postings: list[Postings]) -> NDArray[np.bool_]:
        ids = _ids(postings)
        mask = np.zeros(max(int(ids.max(initial=0)) + 2, len(self._scores)), np.bool_)
        mask[ids] = True
        return mask


def _in_order(ids: NDArray[np.intp], scores: NDArray[Any], least: float) -> list[int]:
    kept = scores >= least
    return [id for _, id in sorted(zip(scores[kept].tolist(), ids[kept].tolist(), strict=True), reverse=True)]


def _scored(weighted: Sequence[tuple[Postings, int]]) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """All these postings' ids, and the score that goes with each."""
    scores = np.array([weight for _, weight in weighted], np.int32).repeat([len(each.impacts) for each, _ in weighted])
    scores *= np.frombuffer(b"".join([each.impacts for each, _ in weighted]), np.uint8)
    return _ids([each for each, _ in weighted]), scores


def _ids(postings: list[Postings]) -> NDArray[np.intp]:
    return np.frombuffer(b"".join([each.ids for each in postings]), np.uint32).astype(np.intp)
