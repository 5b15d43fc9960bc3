"""Ranks the passages of sources beside the entries of a scope. docs/ranking.md has the formula.

A passage gains from its neighbours, as an answer seldom repeats the words of the question before it. A fact and the
passage that it quotes gain from each other.
"""

from collections import defaultdict
from collections.abc import Iterable

from memhelper.index.analysis.query import UNIT
from memhelper.index.catalog import Catalog, View
from memhelper.index.retriever import Matches
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry
from memhelper.recall.earlier_talk import may_be_told
from memhelper.recall.outdated_turns import changed_matches, outdated_turns
from memhelper.recall.passage_standing import PassageFilter, ShownPassage, changed_since
from memhelper.recall.question import Hit, Question
from memhelper.recall.ranking import Ranker

_POOL_GROWTH = 8
_MAX_POOL = 2000


def has_passages(catalog: Catalog, question: Question, view: View) -> bool:
    """Whether passages may answer. They have no kind or tags, so a filter by those leaves them out."""
    if not question.has_words or view.kind or view.tags:
        return False
    return catalog.config.has_any_passages and catalog.passages.has_any(view.scope)


class PassageRanker:
    """Scores the passages of one scope for one question, together with the entries that were found for it."""

    def __init__(self, catalog: Catalog, matches: Matches, question: Question, view: View) -> None:
        self._catalog = catalog
        self._matches = matches
        self._question = question
        self._view = view
        self._weights = question.weights
        self._filter = PassageFilter(catalog, view.scope)
        self._judged: set[int] = set()
        self._shown: dict[int, ShownPassage] = {}
        self._own: dict[int, float] = {}  # by words, meaning and date, on the scale of the entries' scores
        self._ranker = Ranker(catalog, matches, question, view)  # which adds nearness in meaning to the matches

    def mix(self, entry_hits: list[Hit]) -> list[Hit]:
        """Return these entries, those that a matching passage leads to, and the passages, the best first."""
        entries = {hit.entry.path: hit for hit in entry_hits}
        wanted = max(self._weights.pool, self._question.limit)
        self._expect(entry_hits, wanted)
        self._load_best_matches(wanted)
        digests = {digest for hit in entry_hits for digest in hit.entry.digests}
        self._load(self._catalog.passages.of_parts(self._view.scope, digests))
        support = self._neighbour_support({row: self._with_facts(row, entries) for row in self._shown})
        scores = {row: self._with_facts(row, entries) + support.get(row, 0) for row in self._shown}
        self._put_outdated_behind(scores, entry_hits)

        passages = []
        lifted = dict(entries)
        for row in _best_of(scores, 2 * self._question.limit):
            passage = self._hit(row, scores[row])
            for fact in self._shown[row].facts:
                hit = self._lifted(fact, entries, passage)
                if fact.path not in lifted or hit.score > lifted[fact.path].score:
                    lifted[fact.path] = hit
            if passage.quoted_by:
                passage = passage._replace(score=passage.score * self._weights.quoted)
            passages.append(passage)
        return sorted([*lifted.values(), *passages], key=lambda hit: -hit.score)

    def _put_outdated_behind(self, scores: dict[int, float], entry_hits: list[Hit]) -> None:
        """Give a warning to each turn that repeats an entry's earlier text, and rank it below today's."""
        if self._question.as_of is not None:
            return
        passages = {row: shown.passage for row, shown in self._shown.items() if scores[row]}
        for row, hit in outdated_turns(self._catalog, passages, entry_hits).items():
            shown = self._shown[row]
            if not shown.facts:
                scores[row] = min(scores[row], self._weights.quoted * hit.score)
                self._shown[row] = shown._replace(warnings=(changed_since(shown.passage, hit.entry),))

    def _expect(self, entry_hits: list[Hit], wanted: int) -> None:
        look_ahead = self._catalog.look_ahead
        scope = self._view.scope
        slugs = (slug for hit in changed_matches(entry_hits) for slug in (hit.entry.slug, *hit.entry.former_slugs))
        look_ahead.expect_histories(scope, slugs)
        entries = (hit.entry for hit in entry_hits)
        look_ahead.expect_passages(scope, self._matches, entries, wanted, self._weights.passage_seeds)

    def _load_best_matches(self, wanted: int) -> None:
        pool = wanted
        while True:
            best = self._matches.best(pool)[:pool]
            self._load(best)
            if len(best) < pool or 2 * len(self._shown) >= wanted or pool > _MAX_POOL:
                return
            pool *= _POOL_GROWTH  # passages that may not be shown took the places

    def _load(self, ids: Iterable[int]) -> None:
        new = [row for row in dict.fromkeys(ids) if row not in self._judged]
        self._judged.update(new)
        self._catalog.look_ahead.expect_passage_rows(self._view.scope, new)
        shown = {
            row: each
            for row, each in self._filter.shown(new).items()
            if may_be_told(each.passage, self._question, self._catalog.config) and self._was_said(each)
        }
        self._shown |= shown
        rows = list(shown)
        scale = (1 + self._weights.source) / UNIT  # an entry gains that much from being in its own source
        for row, score, boost in zip(rows, self._matches.scores(rows), self._matches.boosts(rows), strict=True):
            self._own[row] = score * boost * scale

    def _was_said(self, shown: ShownPassage) -> bool:
        """Whether the passage existed at the time that is asked about."""
        as_of = self._question.as_of
        return as_of is None or (seconds(shown.passage.time) or 0) <= as_of

    def _with_facts(self, row: int, entries: dict[str, Hit]) -> float:
        """Combine a passage's own score with that of the best entry that quotes it."""
        of_facts = [entries[fact.path].score for fact in self._shown[row].facts if fact.path in entries]
        lower, higher = sorted((self._own[row], max(of_facts, default=0)))
        return higher + self._weights.agreement * lower

    def _neighbour_support(self, scores: dict[int, float]) -> dict[int, float]:
        """Return what the best passages pass to those one and two places away, and load these."""
        weights = self._weights
        seeds = _best_of(scores, weights.passage_seeds)
        self._catalog.look_ahead.expect_around(self._view.scope, seeds)
        adjacent = self._catalog.passages.adjacent(seeds)
        near = {row for pair in adjacent.values() for row in pair if row is not None}
        adjacent |= self._catalog.passages.adjacent(near.difference(adjacent))
        support: defaultdict[int, float] = defaultdict(float)
        for seed in seeds:
            before, after = adjacent[seed]
            if before is not None:
                support[before] += weights.before * scores[seed]
                further = adjacent[before].before
                if further is not None:
                    support[further] += weights.second_link * scores[seed]
            if after is not None:
                support[after] += weights.after * scores[seed]
                further = adjacent[after].after
                if further is not None:
                    support[further] += weights.second_link * scores[seed]
        self._load(support)
        most = weights.max_link * max(scores.values(), default=0)
        return {row: min(amount, most) for row, amount in support.items()}

    def _hit(self, row: int, score: float) -> Hit:
        signals = None
        if self._question.explain:
            own = self._own[row]
            by_meaning = own * self._ranker.meaning_of(row) / max(self._matches.scores([row])[0], 1)
            parts = {"text": own - by_meaning, "meaning": by_meaning, "source": score - own}
            signals = {name: part / score for name, part in parts.items() if part > 1e-9 * score}
        shown = self._shown[row]
        return Hit(
            shown.passage.as_entry(),
            score,
            "source",
            signals,
            row_id=row,
            nearness=self._ranker.nearness(row),
            is_turn=shown.passage.is_turn,
            quoted_by=tuple(fact.path for fact in shown.facts),
            warnings=shown.warnings,
        )

    def _lifted(self, fact: Entry, entries: dict[str, Hit], passage: Hit) -> Hit:
        """Give a fact the score of the passage that it quotes."""
        hit = entries.get(fact.path)
        if hit is None:
            signals = {"source": 1.0} if self._question.explain else None
            return Hit(fact, passage.score, "link", signals)
        signals = hit.signals
        if signals is not None and passage.score > hit.score:
            kept = hit.score / passage.score
            signals = {name: share * kept for name, share in signals.items()}
            signals["source"] = signals.get("source", 0) + 1 - kept
        return hit._replace(score=max(hit.score, passage.score), signals=signals)


def _best_of(scores: dict[int, float], count: int) -> list[int]:
    """Return the rows with the highest scores above zero, the best first."""
    return sorted(filter(scores.get, scores), key=lambda row: -scores[row])[:count]
