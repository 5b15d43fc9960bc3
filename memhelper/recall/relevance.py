"""Judges whether anything in memory is about a context, so that `inject` can stay silent.

Evidence is a log-likelihood ratio: how much likelier the context's words are if it is about a row than if it is not.
docs/relevance.md explains the test.
"""

import math
from collections.abc import Iterator, Sequence

from msgspec import structs

from memhelper.index.analysis.past_times import is_time_word, past_time_in, without_time
from memhelper.index.analysis.periods import date_terms, period_in
from memhelper.index.analysis.words import split_words
from memhelper.index.catalog import Catalog
from memhelper.model.timeline import said_at
from memhelper.recall.matches import Match, Row, anchored_hits, matches_of
from memhelper.recall.question import Hit, Question
from memhelper.recall.topic import MAX_CHARACTERS, Topic, Word

_JUDGED_HITS = 10
_FROM_ROW = 0.35  # the chance that a specific word of a context comes from the row that it is about
_FROM_STORE = 0.35  # the chance that it comes from elsewhere in the store
_LEAST_EVIDENCE = -1.25
_ENOUGH_COVERAGE = 0.7  # of the evidence that a context would give if a row had all its words
_USUAL_SHARE = 0.02  # that one word has of a row
_LEAST_ROWS = 25  # a smaller store makes its words look surer than they are
_MAX_WHOLE_WORDS = 32  # a longer context is judged only by its sentences
_DATE_EVIDENCE = 6  # one day of a year
_NEARNESS_EVIDENCE = 25  # for a whole unit of cosine
_DISTANCE_EVIDENCE = 5  # less, since a model may not know a name that the words match
_CLEAR_NEARNESS = 0.02  # for each unit of chance, makes a match whatever the words say
_WEAK_SHARE = 0.25  # of the best score; what falls below it is noise in a prompt
_WEAK_AMONG_TURNS = 0.12  # the best turn has its fact's and its neighbours' support, and each further one is short
_WEAK_DOCUMENT = 0.45  # a piece of a document is long, and gets a third of its neighbour's score for nothing


def relevant(catalog: Catalog, question: Question, hits: list[Hit]) -> list[Hit]:
    """Return the hits that are worth their room in a prompt. Those that are anchored to a file are not judged."""
    if not question.has_words:
        return hits
    anchored = anchored_hits(catalog, question, hits)
    matched = [hit for hit in hits if hit.row_id is not None]
    matches = matches_of(catalog, question, matched[:_JUDGED_HITS], {})
    if not _is_about_any(matches, question.query):
        matches = _matches_at_named_time(catalog, question, matched[:_JUDGED_HITS])
    if not matches:
        return anchored
    best = max(hit.score for hit in hits)
    has_turns = any(hit.is_turn for hit in hits[:_JUDGED_HITS])
    names_time = past_time_in(question.query) is not None
    trivial = {match.hit.row_id for match in matches[1:] if _is_trivial(match, names_time)}
    trivial.discard(matches[0].hit.row_id)  # the texts of one entry at several times share a row
    kept = []
    for hit in hits:
        is_strong = hit.score >= best * _least_share(hit, has_turns) and hit.row_id not in trivial
        if is_strong or hit in anchored:
            kept.append(hit)
    return kept


def _is_about_any(matches: list[Match], context: str) -> bool:
    # A paraphrase has none of the row's words, so their absence must not count against a clear match by meaning.
    if any(match.hit.nearness >= _CLEAR_NEARNESS * _chance(match.topic) for match in matches):
        return True
    return any(evidence >= _LEAST_EVIDENCE for evidence in _evidence_of_rows(matches, context))


def _matches_at_named_time(catalog: Catalog, question: Question, hits: list[Hit]) -> list[Match]:
    """Judge the entries that held at a time which the question names, since they need not have its words."""
    named = past_time_in(question.query)
    if named is None:
        return []
    held = [hit for hit in hits if hit.span or (hit.via != "source" and said_at(hit.entry) <= named.end)]
    timeless = structs.replace(question, query=without_time(question.query))
    matches = matches_of(catalog, timeless, held, {})
    if not _is_about_any(matches, timeless.query):
        return []
    return matches


def _chance(topic: Topic) -> float:
    """Return the evidence that the best of the scope's rows would have by chance. It grows with their number."""
    return math.log(max(topic.size, _LEAST_ROWS))


def _least_share(hit: Hit, has_turns: bool) -> float:
    """Return the share of the best score from which a hit is worth its room."""
    if hit.via == "source" and not hit.is_turn:
        return _WEAK_DOCUMENT
    if has_turns:
        return _WEAK_AMONG_TURNS
    return _WEAK_SHARE


def _evidence_of_rows(matches: list[Match], context: str) -> Iterator[float]:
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
        if is_dated:
            support += _DATE_EVIDENCE
        for row in match.rows:
            yield support + _best_evidence(match.topic, row, usual_length)


def _is_trivial(match: Match, names_time: bool) -> bool:
    """Whether the hit rests on everyday words alone, such as "use", although the context has others."""
    if match.hit.via or match.hit.nearness > 0:
        return False
    shared = [word for word in match.topic.words if match.rows[0].count(word)]
    subject = match.topic.words
    if names_time:  # what held in March need not say "March"
        subject = [word for word in subject if not is_time_word(word.statistics.word)]
    has_telling_word = not all(word.is_everyday for word in subject)
    return bool(shared) and has_telling_word and all(word.is_everyday for word in shared)


def _dates_named(context: str) -> tuple[str, ...]:
    """Return the starts of the date terms that the context asks for by a day, or by a month and its year."""
    text = context[:MAX_CHARACTERS]
    period = period_in(text, split_words(text))
    if period is None or not period.is_exact:
        return ()
    return tuple(period.days or period.months)


def _best_evidence(topic: Topic, row: Row, usual_length: float) -> float:
    """Weigh the whole context and each of its sentences, since one of many may be all that is about the row."""
    chance = _chance(topic)
    weighed = [-math.inf]
    if len(topic.words) <= _MAX_WHOLE_WORDS:
        # A short question has little evidence to give. It must not go unanswered because the store is large.
        needed = min(chance, _ENOUGH_COVERAGE * _attainable(topic.words))
        weighed.append(_evidence_over_language(topic.words, row, usual_length) - needed)
    if len(topic.sentences) > 1:
        for words in topic.sentences:
            if any(map(row.count, words)):
                evidence = _evidence_over_language(words, row, usual_length)
                # Among more sentences, one fits better by chance too.
                weighed.append(evidence - chance - math.log(len(topic.sentences)))
    return max(weighed)


def _evidence_over_language(words: Sequence[Word], row: Row, usual_length: float) -> float:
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
