"""Judges which hits fit a prompt or an edit so well that a hook shows them unasked.

docs/relevance.md explains the test, and benchmarks/hooks.py measures a change to its constants.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from memhelper.index.analysis.words import TermCache, split_words
from memhelper.index.catalog import Catalog
from memhelper.recall.matches import Match, anchored_hits, matches_of
from memhelper.recall.question import Hit, Question
from memhelper.recall.topic import Topic, Word

_LABEL_COUNT = 0.5  # occurrences that are added for a word in the description, tags or aliases
_RULE_KINDS = ("convention", "gotcha")
_MEANING_AMONG_ROWS = 5
_USUAL_ROWS = 50  # in the stores that the bars were measured on
_SIZE_COST = 0.45
_SMALLEST_ROWS = 12  # a smaller store lowers the bar no further
_SHORT_ROW_TERMS = 50
_STRETCH_WORDS = 40  # a longer context is judged by its best stretch, since some of its words are in every entry
_FULL_TASK_WORDS = 20
_ANSWERED_SHARE = 0.7  # of a question's words, by their specificity
_KEYWORD_SPECIFICITY = 0.9
_KEYWORD_SHARE = 0.05  # of a row that is about the word, and does not just use it
_FEW_ROWS = 5  # are added to a store's size, so that a tiny one does not make its words certain


class Bar(NamedTuple):
    """What it takes for a hit to stand out in one kind of context."""

    pull: float  # how strongly a context takes its words from the entry that it is about
    rivalry: float  # the share of all the hits' evidence that is taken from each
    length_gain: float  # a prompt of a few words is more often talk than a task
    rule_gain: float  # for a convention or a gotcha
    slug_count: float  # occurrences that are added for a word in the slug
    small_store_gain: float  # it has little noise to give, as a conversation is told each entry once
    least: float


FOR_PROMPT = Bar(pull=0.22, rivalry=0.45, length_gain=0.6, rule_gain=0, slug_count=2, small_store_gain=1.4, least=3.6)
FOR_CODE = Bar(pull=0.075, rivalry=0.55, length_gain=0, rule_gain=0.7, slug_count=0.3, small_store_gain=0.3, least=1.3)


def outstanding(
    catalog: Catalog, question: Question, hits: list[Hit], bar: Bar, emphasis: Mapping[str, float]
) -> list[Hit]:
    """Return the anchored hits, then those that are clearly about a context in which nobody asked for them.

    Nearly all that is said in a project is about its store, so here a hit has to fit better than the others do.
    """
    anchored = anchored_hits(catalog, question, hits)
    matches = matches_of(catalog, question, [hit for hit in hits if hit.row_id is not None], emphasis)
    matches = [match for match in matches if not match.topic.is_talk]
    if not matches:
        return anchored
    evidence = [_evidence_among_rows(match, bar) for match in matches]
    best = max(evidence)
    rivals = best + math.log(sum(math.exp(each - best) for each in evidence))
    clear = []
    for own, match in sorted(zip(evidence, matches, strict=True), key=lambda pair: -pair[0]):
        standing = own - bar.rivalry * rivals + _prior(match.topic, bar)
        stands_out = standing >= bar.least and not match.topic.is_vague
        if (stands_out or _is_answer(match, bar)) and match.hit not in anchored:
            clear.append(match.hit)
    return anchored + clear


def _evidence_among_rows(match: Match, bar: Bar) -> float:
    """Compare the hit's best row with the language and with the other rows of its store."""
    by_word = [_word_evidence(match, word, bar) for word in match.topic.words]
    starts = range(max(len(by_word) - _STRETCH_WORDS, 0) + 1)
    evidence = max(sum(by_word[start : start + _STRETCH_WORDS]) for start in starts)
    if match.hit.entry.kind in _RULE_KINDS:
        evidence += bar.rule_gain
    return evidence + _MEANING_AMONG_ROWS * match.hit.nearness


def _word_evidence(match: Match, word: Word, bar: Bar) -> float:
    count = _count_with_labels(match, word, bar)
    if not count:
        return 0
    # In a small store every word is in a large share of the rows, which does not make it a common one.
    in_other_rows = max(word.statistics.row_count, 1) / (max(match.topic.size, _USUAL_ROWS) + 2 * _FEW_ROWS)
    length = match.rows[0].length
    if match.rows[0].has_label(word):
        length = min(length, _SHORT_ROW_TERMS)
    in_other_rows *= max(length / _SHORT_ROW_TERMS, 1) ** 2  # the body of a long row says much in passing
    in_any_text = word.frequency * length
    expected = (in_other_rows + in_any_text) / 2
    return word.weight * math.log(1 + bar.pull * word.specificity * count / expected)


def _count_with_labels(match: Match, word: Word, bar: Bar) -> float:
    """Count a word in the hit's best row, and more where someone chose it to name the entry."""
    row = match.rows[0]
    count = row.count(word)
    if row.has_label(word):
        count += _LABEL_COUNT
    if not _slug_terms(match.hit.entry.slug, word.statistics.language).isdisjoint(word.statistics.exact_terms):
        count += bar.slug_count
    return count


@lru_cache(maxsize=100)
def _slug_terms(slug: str, language: str) -> frozenset[str]:
    return frozenset(TermCache(language).text(split_words(slug)).split())


def _prior(topic: Topic, bar: Bar) -> float:
    """Return what the sizes of the context and of the store say. Both give more chances to match by accident."""
    length = sum(word.weight for word in topic.words)
    stretches = max(len(topic.words) / _STRETCH_WORDS, 1)
    size = math.log((max(topic.size, _SMALLEST_ROWS) + _FEW_ROWS) / (_USUAL_ROWS + _FEW_ROWS))
    size_cost = _SIZE_COST if size > 0 else bar.small_store_gain
    gain = bar.length_gain * math.log(1 + min(length, _FULL_TASK_WORDS))
    return gain - size_cost * size - _SIZE_COST * math.log(stretches)


def _is_answer(match: Match, bar: Bar) -> bool:
    """Whether the hit has what a question or a few keywords ask for. Then it may be one of several answers."""
    row = match.rows[0]
    topic = match.topic
    shared = [word for word in topic.words if row.count(word)]
    if _specificity(shared) < _ANSWERED_SHARE * _specificity(topic.words):
        return False
    if topic.is_question or any(word.specificity >= _KEYWORD_SPECIFICITY for word in shared):
        return True
    count = sum(_count_with_labels(match, word, bar) for word in shared)
    return topic.is_keywords and len(shared) == len(topic.words) and count >= _KEYWORD_SHARE * row.length


def _specificity(words: Sequence[Word]) -> float:
    return sum(word.weight * word.specificity for word in words)
