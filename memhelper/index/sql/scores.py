"""Holds the scores of one search while filters, boosts and other signals are applied to them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol

from memhelper.index.analysis.query import WeightedTerms
from memhelper.index.retriever import MAX_TIES
from memhelper.index.sql.postings import Postings

Impacts = Callable[[str], dict[int, int]]  # gives a term's weight in each row that has it


class Scores(Protocol):
    """The score and the boost of every row that matches."""

    def add(self, scores: Mapping[int, int]) -> None: ...

    def add_to_each(self, rows: Postings, score: int) -> None: ...

    def keep(self, rows: Postings) -> None:
        """Drop the rows that are not among these."""

    def boost(self, rows: Sequence[Postings], factor: float) -> None:
        """Multiply these rows' boosts by the factor, once each."""

    def best(self, count: int) -> list[int]:
        """Return the rows with the highest boosted scores, the best first, and those that tie with the last."""

    def best_among(self, rows: Sequence[Postings], least: float, count: int) -> list[int]:
        """Return the best of these rows that have at least this boosted score."""

    def scores(self, ids: list[int]) -> list[int]: ...

    def boosts(self, ids: list[int]) -> list[float]: ...


class SparseScores:
    """Keeps the scores of the matching rows alone. `ArrayScores` has the same results, and is quicker for many."""

    def __init__(self, impacts: Impacts, words: Iterable[WeightedTerms]) -> None:
        self._scores: dict[int, int] = {}
        self._boosts: dict[int, float] = {}
        for word in words:
            by_best_term: dict[int, int] = {}
            for term, weight in word.items():
                for row_id, impact in impacts(term).items():
                    by_best_term[row_id] = max(impact * weight, by_best_term.get(row_id, 0))
            self.add(by_best_term)

    def add(self, scores: Mapping[int, int]) -> None:
        for row_id, score in scores.items():
            self._scores[row_id] = self._scores.get(row_id, 0) + score

    def add_to_each(self, rows: Postings, score: int) -> None:
        self.add(dict.fromkeys(rows.row_ids, score))

    def keep(self, rows: Postings) -> None:
        self._scores = {row_id: score for row_id, score in self._scores.items() if rows.has(row_id)}

    def boost(self, rows: Sequence[Postings], factor: float) -> None:
        for row_id in _distinct_ids(rows):
            self._boosts[row_id] = self._boosts.get(row_id, 1) * factor

    def best(self, count: int) -> list[int]:
        boosted = self._boosted(self._scores)
        last = min(sorted(boosted.values())[-count:], default=0)
        return _in_order(boosted, last)[: count + MAX_TIES]

    def best_among(self, rows: Sequence[Postings], least: float, count: int) -> list[int]:
        matching = _distinct_ids(rows) & self._scores.keys()
        return _in_order(self._boosted(matching), least)[:count]

    def scores(self, ids: list[int]) -> list[int]:
        return [self._scores.get(row_id, 0) for row_id in ids]

    def boosts(self, ids: list[int]) -> list[float]:
        return [self._boosts.get(row_id, 1) for row_id in ids]

    def _boosted(self, ids: Iterable[int]) -> dict[int, float]:
        return {row_id: self._scores[row_id] * self._boosts.get(row_id, 1) for row_id in ids}


def _distinct_ids(rows: Sequence[Postings]) -> set[int]:
    return {row_id for postings in rows for row_id in postings.row_ids}


def _in_order(scores: dict[int, float], least: float) -> list[int]:
    """Return the rows that reach a score, the best first. Of two equals, the one indexed later comes first."""
    ranked = sorted([(score, row_id) for row_id, score in scores.items() if score >= least], reverse=True)
    return [row_id for _, row_id in ranked]
