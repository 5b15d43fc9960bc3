"""Judges whether anything in memory is about a context, and which results are. `inject` and the hooks share it.

Evidence is a log-likelihood ratio: how much likelier the context's words are if it is about a row than if it is not.
docs/relevance.md explains the two tests, and benchmarks/hooks.py measures a change to their constants.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from memhelper.index.analysis.periods import date_terms, period_in
from memhelper.index.analysis.query import both_ends
from memhelper.index.analysis.words import TermCache, split_words
from memhelper.index.catalog import Catalog
from memhelper.recall.question import Hit, Question
from memhelper.recall.topic import MAX_CHARACTERS, Topic, Word

# Is anything about the context?
_JUDGED_HITS = 10
_JUDGED_PASSAGES = 2  # of one long entry
_FROM_ROW = 0.35  # the chance that a specific word of a context comes from the row that it is about
_FROM_STORE = 0.35  # the chance that it comes from elsewhere in the store
_LEAST_EVIDENCE = -1.25
_ENOUGH_COVERAGE = 0.7  # of the evidence that a context would give if a row had all its words
_USUAL_SHARE = 0.02  # that one word has of a row
_LEAST_ROWS = 25  # a smaller store makes its words look surer than they are
_OTHER_LANGUAGE_MARGIN = 1.5  # the bar was measured in English, and elsewhere more words miss their other forms
_LABEL_SHARE = 0.04
_MAX_WHOLE_WORDS = 32  # a longer context is judged only by its sentences
_DATE_EVIDENCE = 6  # one day of a year
_NEARNESS_EVIDENCE = 25  # for a whole unit of cosine
_DISTANCE_EVIDENCE = 5  # less, since a model may not know a name that the words match
_WEAK_SHARE = 0.25  # of the best score; what falls below it is noise in a prompt
_WEAK_AMONG_TURNS = 0.12  # the best turn has its fact's and its neighbours' support, and each further one is short
_WEAK_DOCUMENT = 0.45  # a piece of a document is long, and gets a third of its neighbour's score for nothing

# Which results stand out enough to be shown unasked?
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

_GUESS_COUNT = 0.2  # what another form of a word, or a correction, counts for
_EXTRA_TERMS = 10  # are added to each row's length, so that a tiny row does not make its words certain
_FEW_ROWS = 5  # are added to a store's size, likewise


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


class _Row:
    """The terms of an entry or of one of its passages."""

    def __init__(self, text: str) -> None:
        labels, _, body = text.partition("|")
        self._labels = labels.split()
        self._counts = Counter(self._labels + body.split())
        self.length = self._counts.total() + _EXTRA_TERMS

    def count(self, word: Word) -> float:
        count = 0.0
        for term in word.statistics.terms:
            if term in self._counts:
                count += self._counts[term] * (1 if term in word.statistics.exact_terms else _GUESS_COUNT)
        return count

    def share(self, word: Word) -> float:
        """Return how much of the row is about the word. A label stands for all of it, however long it is."""
        share = self.count(word) / self.length
        if self.has_label(word):
            return max(share, _LABEL_SHARE)
        return share

    def has_label(self, word: Word) -> bool:
        return any(term in self._labels for term in word.statistics.exact_terms)


class _Match(NamedTuple):
    """A hit that its own words or meaning brought in."""

    hit: Hit
    topic: Topic
    rows: list[_Row]  # the best first


def relevant(catalog: Catalog, question: Question, hits: list[Hit]) -> list[Hit]:
    """Return the hits that are worth their room in a prompt. Those that are anchored to a file are not judged."""
    if not question.has_words:
        return hits
    anchored = _anchored(catalog, question, hits)
    matched = [hit for hit in hits if hit.row_id is not None]
    matches = _matches(catalog, question, matched[:_JUDGED_HITS], {})
    if not any(evidence >= _LEAST_EVIDENCE for evidence in _evidence_of_rows(matches, question.query)):
        return anchored
    best = max(hit.score for hit in hits)
    has_turns = any(hit.is_turn for hit in hits[:_JUDGED_HITS])
    trivial = {match.hit.row_id for match in matches[1:] if _is_trivial(match)}
    kept = []
    for hit in hits:
        is_strong = hit.score >= best * _least_share(hit, has_turns) and hit.row_id not in trivial
        if is_strong or hit in anchored:
            kept.append(hit)
    return kept


def _least_share(hit: Hit, has_turns: bool) -> float:
    """Return the share of the best score from which a hit is worth its room."""
    if hit.via == "source" and not hit.is_turn:
        return _WEAK_DOCUMENT
    if has_turns:
        return _WEAK_AMONG_TURNS
    return _WEAK_SHARE


def outstanding(
    catalog: Catalog, question: Question, hits: list[Hit], bar: Bar, emphasis: Mapping[str, float]
) -> list[Hit]:
    """Return the anchored hits, then those that are clearly about a context in which nobody asked for them.

    Nearly all that is said in a project is about its store, so here a hit has to fit better than the others do.
    """
    anchored = _anchored(catalog, question, hits)
    matches = _matches(catalog, question, [hit for hit in hits if hit.row_id is not None], emphasis)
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


def _anchored(catalog: Catalog, question: Question, hits: list[Hit]) -> list[Hit]:
    """Return the hits that are anchored to the question's files or their neighbours, even if words found them."""
    paths: set[str] = set()
    for scope, files in question.related_files.items():
        paths.update(entry.path for file in files for entry in catalog.look_up(scope, "anchor", file))
    return [hit for hit in hits if hit.via == "file" or hit.entry.path in paths]


def _matches(catalog: Catalog, question: Question, hits: list[Hit], emphasis: Mapping[str, float]) -> list[_Match]:
    retriever = catalog.retriever
    context = both_ends(question.query, MAX_CHARACTERS)
    texts = retriever.texts(row_id for hit in hits for row_id in _row_ids(hit))

    @cache
    def topic_in(scope: str | None, of_sources: bool) -> Topic:
        return Topic(context, retriever.word_statistics(scope, context, of_sources), emphasis)

    matches = []
    for hit in hits:
        rows = [_Row(texts[row_id]) for row_id in _row_ids(hit)]
        matches.append(_Match(hit, topic_in(hit.entry.scope, hit.via == "source"), rows))
    return matches


def _row_ids(hit: Hit) -> list[int]:
    if hit.passages or hit.row_id is None:
        return [passage.id for passage in hit.passages[:_JUDGED_PASSAGES]]
    return [hit.row_id]


def _evidence_of_rows(matches: list[_Match], context: str) -> Iterator[float]:
    """Yield the evidence that the context is about each row, beyond what chance gives."""
    if not matches:
        return
    lengths = [row.length for match in matches for row in match.rows]
    usual_length = sum(lengths) / len(lengths)
    dates = _dates_named(context)
    for match in matches:
        is_dated = any(term.startswith(dates) for term in date_terms(match.hit.entry.observed))
        if match.topic.is_remark and not is_dated and match.hit.nearness <= 0:
            continue
        nearness = match.hit.nearness
        support = nearness * (_NEARNESS_EVIDENCE if nearness > 0 else _DISTANCE_EVIDENCE)
        if not match.topic.is_english:
            support += _OTHER_LANGUAGE_MARGIN
        if is_dated:
            support += _DATE_EVIDENCE
        for row in match.rows:
            yield support + _best_evidence(match.topic, row, usual_length)


def _is_trivial(match: _Match) -> bool:
    """Whether the hit rests on everyday words alone, such as "use", although the context has others."""
    if match.hit.via or match.hit.nearness > 0:
        return False
    shared = [word for word in match.topic.words if match.rows[0].count(word)]
    has_telling_word = not all(word.is_everyday for word in match.topic.words)
    return bool(shared) and has_telling_word and all(word.is_everyday for word in shared)


def _dates_named(context: str) -> tuple[str, ...]:
    """Return the starts of the date terms that the context asks for by a day, or by a month and its year."""
    text = context[:MAX_CHARACTERS]
    period = period_in(text, split_words(text))
    if period is None or not period.is_exact:
        return ()
    return tuple(period.days or period.months)


def _best_evidence(topic: Topic, row: _Row, usual_length: float) -> float:
    """Weigh the whole context and each of its sentences, since one of many may be all that is about the row."""
    # Among more rows and more sentences, some pair fits better by chance.
    chance = math.log(max(topic.size, _LEAST_ROWS))
    weighed = [-math.inf]
    if len(topic.words) <= _MAX_WHOLE_WORDS:
        # A short question has little evidence to give. It must not go unanswered because the store is large.
        needed = min(chance, _ENOUGH_COVERAGE * _attainable(topic.words))
        weighed.append(_evidence_over_language(topic.words, row, usual_length) - needed)
    if len(topic.sentences) > 1:
        for words in topic.sentences:
            if any(map(row.count, words)):
                evidence = _evidence_over_language(words, row, usual_length)
                weighed.append(evidence - chance - math.log(len(topic.sentences)))
    return max(weighed)


def _evidence_over_language(words: Sequence[Word], row: _Row, usual_length: float) -> float:
    """Compare the row and its store with the language at large. A specific word that both lack counts against them."""
    evidence = 0.0
    for word in words:
        expected = _FROM_ROW * row.share(word) + _FROM_STORE * word.share_of_rows / usual_length
        ratio = 1 + word.specificity * (expected / word.frequency - _FROM_ROW - _FROM_STORE)
        evidence += word.weight * math.log(ratio)
    return evidence


def _attainable(words: Sequence[Word]) -> float:
    """Return the evidence for a row of the usual length that has each word once."""
    share = _FROM_ROW * _USUAL_SHARE
    return sum(word.weight * math.log(1 + word.specificity * share / word.frequency) for word in words)


def _evidence_among_rows(match: _Match, bar: Bar) -> float:
    """Compare the hit's best row with the language and with the other rows of its store."""
    by_word = [_word_evidence(match, word, bar) for word in match.topic.words]
    starts = range(max(len(by_word) - _STRETCH_WORDS, 0) + 1)
    evidence = max(sum(by_word[start : start + _STRETCH_WORDS]) for start in starts)
    if match.hit.entry.kind in _RULE_KINDS:
        evidence += bar.rule_gain
    return evidence + _MEANING_AMONG_ROWS * match.hit.nearness


def _word_evidence(match: _Match, word: Word, bar: Bar) -> float:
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


def _count_with_labels(match: _Match, word: Word, bar: Bar) -> float:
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


def _is_answer(match: _Match, bar: Bar) -> bool:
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
