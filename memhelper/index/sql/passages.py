"""Works the scores of long entries' passages, which are rows of their own, into the scores of the entries."""

import json
from collections.abc import Iterable, Mapping
from heapq import nlargest

from memhelper.database.connection import Connection, Numbers, PerValue
from memhelper.index.retriever import MAX_PASSAGES, NearRow, Passage
from memhelper.index.sql.scores import Scores

CANDIDATES = 100  # of the best entries, and as many of the best passages

ENTRY_OF = PerValue("SELECT passages.id, entry_id FROM json_each(?1) CROSS JOIN passages ON passages.id = value")
SPANS = PerValue(
    "SELECT passages.id, start, stop, heading FROM json_each(?1) CROSS JOIN passages ON passages.id = value"
)


def passages_statement(json_array: str) -> PerValue:
    """Make the statement for the ids of entries' passages. The databases differ in the name of one function."""
    ids = f"SELECT CAST({json_array}(id) AS TEXT) FROM passages WHERE entry_id = value"
    return PerValue(f"SELECT value, ({ids}) FROM json_each(?1)")


class PassageMatches:
    """The passages that match one search."""

    def __init__(self, db: Connection, passages_of: PerValue, scores: Scores) -> None:
        self._db = db
        self._passages_of = passages_of
        self._scores = scores
        self._closeness: dict[int, float] = {}
        self._best_by_entry: dict[int, int] = {}  # for the entries that `blend_into` has looked at

    def blend_into(self, entry_scores: Scores, share: float) -> None:
        """Make a share of each long entry's score that of its best passage. Those far from the top stay as they are."""
        candidates = set(entry_scores.best(CANDIDATES))
        candidates.update(self._entries_of(self._scores.best(CANDIDATES)).values())
        scored = self._scored_passages(candidates)
        changes = {}
        for entry_id, whole in zip(scored, entry_scores.scores(list(scored)), strict=True):
            score, row_id = max(scored[entry_id])
            self._best_by_entry[entry_id] = row_id
            if whole:  # else a filter has dropped the entry
                changes[entry_id] = int(share * (score - whole))
        entry_scores.add(changes)

    def best_rows(self, entry_ids: list[int]) -> list[int]:
        """Return the row of each entry's best passage, or the entry's own where it has none."""
        return [self._best_by_entry.get(entry_id, entry_id) for entry_id in entry_ids]

    def nearest_entries(self, near: list[NearRow]) -> list[NearRow]:
        """Return one row for each entry, which is as near as the nearest of its passages."""
        entry_of = self._entries_of(row.id for row in near)
        entries: dict[int, NearRow] = {}
        for row in near:
            if row.id in entry_of:
                self._closeness[row.id] = row.closeness
            entry_id = entry_of.get(row.id, row.id)
            nearest = entries.setdefault(entry_id, NearRow(entry_id, 0, row.margin))
            nearest.closeness = max(nearest.closeness, row.closeness)
            nearest.margin = max(nearest.margin, row.margin)
        return list(entries.values())

    def best_of(self, entry_ids: list[int], meaning_score: float) -> dict[int, tuple[Passage, ...]]:
        """Return each long entry's best passages. The nearest in meaning gains `meaning_score`."""
        gains = {row_id: int(meaning_score * closeness) for row_id, closeness in self._closeness.items()}
        scored = self._scored_passages(entry_ids)
        best = {entry_id: _best(passages, gains) for entry_id, passages in scored.items()}
        wanted = Numbers(row_id for scores in best.values() for row_id in scores)
        spans = {row[0]: row for row in self._db.execute(SPANS, (wanted,))}
        found = {}
        for entry_id, scores in best.items():
            passages = [Passage._make((*spans[row_id], score)) for row_id, score in scores.items()]
            found[entry_id] = tuple(sorted(passages, key=lambda passage: (-passage.score, passage.start)))
        return found

    def _entries_of(self, row_ids: Iterable[int]) -> dict[int, int]:
        return dict(self._db.execute(ENTRY_OF, (Numbers(row_ids),)))

    def _scored_passages(self, entry_ids: Iterable[int]) -> dict[int, list[tuple[int, int]]]:
        """Return the score and the id of each passage of those entries that have any."""
        rows = self._db.execute(self._passages_of, (Numbers(entry_ids),))
        ids_by_entry = {entry_id: sorted(json.loads(ids)) for entry_id, ids in rows if ids not in (None, "[]")}
        scores = iter(self._scores.scores([row_id for ids in ids_by_entry.values() for row_id in ids]))
        return {entry_id: [(next(scores), row_id) for row_id in ids] for entry_id, ids in ids_by_entry.items()}


def _best(passages: list[tuple[int, int]], gains: Mapping[int, int]) -> dict[int, int]:
    """Return the scores of the best passages that match at all, by their ids."""
    scores = {row_id: score + gains.get(row_id, 0) for score, row_id in passages}
    best = nlargest(MAX_PASSAGES, scores, key=scores.__getitem__)
    return {row_id: scores[row_id] for row_id in best if scores[row_id]}
