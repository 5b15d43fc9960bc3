"""Judges which hits fit a prompt or an edit so well that a hook shows them unasked.

Nearly all that is said in a project is about its store, so a hit has to fit better than the others do.
docs/relevance.md explains the test, and benchmarks/hooks.py measures a change to its constants.
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from memhelper.config import Config
from memhelper.index.analysis.words import TermCache, split_words
from memhelper.index.catalog import Catalog
from memhelper.recall.added_code import CodeContext
from memhelper.recall.code_names import DECISIVE, RULE_KINDS, evidence_of_names, spelled_in
from memhelper.recall.earlier_talk import is_earlier_prompt, with_few_prompts
from memhelper.recall.matches import Match, anchored_hits, matches_of
from memhelper.recall.phrasing import Phrasing, is_about_the_person, phrasing_of
from memhelper.recall.question import Hit, Question
from memhelper.recall.topic import Topic, Word

_NEARNESS_EVIDENCE = 10  # for a whole unit of cosine
_USUAL_NEARNESS = 0.04  # with less, the meaning speaks against an entry
_TELLING_MODULE = 0.6  # in specificity; an entry that says "time" seldom means the module
_LABEL_COUNT = 0.5  # occurrences that are added for a word in the description, tags or aliases
_USUAL_ROWS = 60
_SMALLEST_ROWS = 18  # a smaller store lowers the bar no further
_SIZE_COST = 0.45
_SHORT_ROW_TERMS = 50
_STRETCH_WORDS = 30  # a longer context is judged by its best stretch, since some of its words are in every entry
_ANSWERED_SHARE = 0.7  # of a question's words, by their specificity
_KEYWORD_SPECIFICITY = 0.9
_KEYWORD_SHARE = 0.05  # of a row that is about the word, and does not just use it
_LEAST_FOR_EARLIER_PROMPT = 1.5  # among thousands of prompts, some have all the words of any short question


class _Bar(NamedTuple):
    """What it takes for a hit to stand out in one kind of context."""

    pull: float  # how strongly a context takes its words from the entry that it is about
    rivalry: float  # the share of all the hits' evidence that is taken from each
    length_gain: float  # a prompt of a few words is more often talk than a task
    slug_count: float  # occurrences that are added for a word in the slug
    small_store_gain: float  # it has little noise to give, as a conversation is told each entry once
    least: float


_FOR_PROMPT = _Bar(pull=0.22, rivalry=0.45, length_gain=0.6, slug_count=2, small_store_gain=1.4, least=3.7)
_FOR_CODE = _Bar(pull=0.075, rivalry=0.55, length_gain=0, slug_count=0, small_store_gain=0.3, least=1.3)


class _Weighed(NamedTuple):
    match: Match
    evidence: float
    is_sure: bool  # it is shown whatever its rivals have


def outstanding_for_prompt(catalog: Catalog, question: Question, hits: list[Hit]) -> list[Hit]:
    """Return the anchored hits, then those that the prompt is clearly about."""
    anchored = anchored_hits(catalog, question, hits)
    phrasing = phrasing_of(question.query)
    weighed = []
    for match in _candidates(catalog, question, hits, {}):
        ignored = set(phrasing.orders)
        if is_about_the_person(match.hit.entry):
            ignored.update(("user", "users"))
        weighed.append(_Weighed(match, _evidence(match, _FOR_PROMPT, ignored), _is_answer(match, phrasing)))
    return anchored + [hit for hit in _standing_out(weighed, _FOR_PROMPT, catalog.config) if hit not in anchored]


def outstanding_for_code(catalog: Catalog, question: Question, hits: list[Hit], code: CodeContext) -> list[Hit]:
    """Return the hits that added code clearly meets."""
    matches = _candidates(catalog, question, hits, code.emphasis)
    if not matches:
        return []
    common = {word.statistics.word for word in matches[0].topic.words if word.specificity < _TELLING_MODULE}
    rules = [match.hit.entry for match in matches if match.hit.entry.kind in RULE_KINDS]
    by_names = evidence_of_names(rules, code.modules - common, code.calls)
    weighed = []
    for match in matches:
        entry = match.hit.entry
        # A module is not the word that it has its stem from.
        of_words = _evidence(match, _FOR_CODE, ignored=code.modules - spelled_in(entry))
        of_names = by_names.get(entry.path, 0)
        weighed.append(_Weighed(match, of_words + of_names, is_sure=of_names >= DECISIVE))
    return _standing_out(weighed, _FOR_CODE, catalog.config)


def _candidates(catalog: Catalog, question: Question, hits: list[Hit], emphasis: Mapping[str, float]) -> list[Match]:
    # One captured conversation has dozens of passages, which would make a store of three lessons a large one.
    matched = [hit for hit in hits if hit.row_id is not None]
    matches = matches_of(catalog, question, matched, emphasis, entries_alone=True)
    return [match for match in matches if not match.topic.is_talk]


def _standing_out(weighed: list[_Weighed], bar: _Bar, config: Config) -> list[Hit]:
    """Return the sure hits, then the hits whose evidence beats that of their rivals, the best first."""
    of_all = _together(weighed)
    of_entries = _together([each for each in weighed if each.match.hit.via != "source"])
    clear = []
    for match, evidence, is_sure in sorted(weighed, key=lambda each: (not each.is_sure, -each.evidence)):
        # The talk that a lesson was learned from has its words too, and must not outweigh it.
        rivals = of_all if match.hit.via == "source" else of_entries
        standing = evidence - bar.rivalry * rivals + _prior(match.topic, bar)
        if standing < _LEAST_FOR_EARLIER_PROMPT and is_earlier_prompt(match.hit, config):
            continue
        if is_sure or (standing >= bar.least and not match.topic.is_vague):
            clear.append(match.hit)
    return with_few_prompts(clear, config)


def _together(weighed: list[_Weighed]) -> float:
    """Return the evidence that the context is about any of these hits."""
    if not weighed:
        return 0
    best = max(each.evidence for each in weighed)
    return best + math.log(sum(math.exp(each.evidence - best) for each in weighed))


def _evidence(match: Match, bar: _Bar, ignored: set[str]) -> float:
    """Compare the hit's best row with the language and with the other rows of its store."""
    by_word = [_word_evidence(match, word, bar) for word in match.topic.words if word.statistics.word not in ignored]
    starts = range(max(len(by_word) - _STRETCH_WORDS, 0) + 1)
    evidence = max(sum(by_word[start : start + _STRETCH_WORDS]) for start in starts)
    if match.hit.nearness:
        evidence += _NEARNESS_EVIDENCE * (match.hit.nearness - _USUAL_NEARNESS)
    return evidence


def _word_evidence(match: Match, word: Word, bar: _Bar) -> float:
    count = _count_with_labels(match, word, bar)
    if not count:
        return 0
    # In a small store every word is in a large share of the rows, which does not make it a common one.
    in_other_rows = max(word.statistics.row_count, 1) / max(match.topic.size, _USUAL_ROWS)
    length = match.rows[0].length
    if match.rows[0].has_label(word):
        length = min(length, _SHORT_ROW_TERMS)
    in_other_rows *= max(length / _SHORT_ROW_TERMS, 1) ** 2  # the body of a long row says much in passing
    in_any_text = word.frequency * length
    expected = (in_other_rows + in_any_text) / 2
    return word.weight * math.log(1 + bar.pull * word.specificity * count / expected)


def _count_with_labels(match: Match, word: Word, bar: _Bar) -> float:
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


def _prior(topic: Topic, bar: _Bar) -> float:
    """Return what the sizes of the context and of the store say. Both give more chances to match by accident."""
    length = sum(word.weight for word in topic.words)
    stretches = max(len(topic.words) / _STRETCH_WORDS, 1)
    size = math.log(max(topic.size, _SMALLEST_ROWS) / _USUAL_ROWS)
    size_cost = _SIZE_COST if size > 0 else bar.small_store_gain
    gain = bar.length_gain * math.log(1 + min(length, _STRETCH_WORDS))
    return gain - size_cost * size - _SIZE_COST * math.log(stretches)


def _is_answer(match: Match, phrasing: Phrasing) -> bool:
    """Whether the hit has what a question or a few keywords ask for. Then it may be one of several answers."""
    row = match.rows[0]
    topic = match.topic
    asked = _asked_words(topic, phrasing)
    shared = [word for word in asked if row.count(word)]
    if _specificity(shared) < _ANSWERED_SHARE * _specificity(asked):
        return False
    if topic.is_question or any(word.specificity >= _KEYWORD_SPECIFICITY for word in shared):
        return True
    count = sum(_count_with_labels(match, word, _FOR_PROMPT) for word in shared)
    return topic.is_keywords and len(shared) == len(asked) and count >= _KEYWORD_SHARE * row.length


def _asked_words(topic: Topic, phrasing: Phrasing) -> list[Word]:
    """Return the words that an answer needs. For "explain how we handle refunds", the last one is enough."""
    if not topic.is_question:
        return topic.words
    subject = []
    for word in topic.words:
        is_paraphrase = word.statistics.word in phrasing.practices and not word.statistics.row_count
        if not is_paraphrase and word.statistics.word not in phrasing.orders:
            subject.append(word)
    if all(word.is_everyday for word in subject):
        return topic.words
    return subject


def _specificity(words: list[Word]) -> float:
    return sum(word.weight * word.specificity for word in words)
