"""Turns a question into weighted terms, using the vocabulary of the scope that is searched."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Protocol, TypeVar

from memhelper.index.analysis import spelling
from memhelper.index.analysis.documents import (
    FILTER_IMPACT,
    FULL_IMPACT,
    MAX_TITLE_TERMS,
    title_opening_term,
    title_term,
)
from memhelper.index.analysis.frequencies import is_everyday
from memhelper.index.analysis.languages import (
    ANY_STOP_WORD,
    language_of_question,
)
from memhelper.index.analysis.periods import Period, period_in
from memhelper.index.analysis.words import fold, is_stop_word, joined_words, parts_of, spellings, split_words
from memhelper.index.retriever import TermCounts, WordStatistics

UNIT = 65_536  # scores are whole numbers, so that every way to add them up agrees; this many make a score of 1
SHORT = 32  # a question of more words is searched word by word, with no guesses, titles or dates

_WORDS_READ = 12  # for each word that may be kept
_CHARACTERS_READ = 600  # likewise
_MAX_DESCRIBED_WORDS = 400
_MAX_GUESSES = 8  # for one word
_MAX_CACHED = 10_000
_MAX_KEYWORDS = 3
_DATE_WEIGHT = 0.5
_EVERYDAY_WEIGHT = 0.5  # such a word is rare enough in a small store to pass for a topic
_PARTICLES = frozenset(("in", "out", "up", "down", "off", "over", "back"))
_STEM_START = len("en:")

Spellings = tuple[str, ...]  # a word's terms in each language of the scope
WeightedTerms = dict[str, int]  # the terms for one word, each with the score of one step of impact
_Sequence = TypeVar("_Sequence", str, list[str])


class Vocabulary(Protocol):
    """The terms of one corpus, as of one state of the index."""

    languages: tuple[str, ...]
    size: int  # in rows

    def counts(self, terms: Iterable[str], prefixes: Iterable[str] = ()) -> dict[str, int]:
        """Count the rows that have each of these terms, and each term that starts with one of the prefixes."""

    def shaped_like(self, term: str) -> dict[str, int]:
        """Count the rows of each term that may be one typo away."""


class Dates(NamedTuple):
    """The filter terms of the entries whose dates fit the one that a question names."""

    in_month: list[str]
    near_day: list[str]
    on_day: list[str]
    matching: list[str]  # these match even without a shared word
    score: int  # of such a match


class Query(NamedTuple):
    """A question as the index understands it."""

    words: list[WeightedTerms]  # a row scores by its best term for each word
    pairs: list[str]  # two terms that stand side by side, with a space after each
    titles: list[str]  # the filter terms of whole titles that the question may contain
    dates: Dates
    stop_words: list[str]  # empty unless the question has nothing else

    @property
    def terms(self) -> list[str]:
        return [term for word in self.words for term in word]


_NO_DATES = Dates([], [], [], [], 0)


class QueryParser:
    """Parses questions to one corpus. It caches what it looks up, so it holds for one state of the index.

    The `others` count towards a word's rarity.
    """

    def __init__(self, vocabulary: Vocabulary, others: Iterable[Vocabulary | TermCounts] = ()) -> None:
        self._vocabulary = vocabulary
        self._others = list(others)
        self._size = vocabulary.size + sum(other.size for other in self._others)
        self._weighted: dict[tuple[Spellings, float], WeightedTerms] = {}
        self._rows_everywhere: dict[Spellings, int] = {}  # with the rows of the others
        self._title_openings: set[str] = set()
        self.row_counts: dict[str, int] = {}  # of every term that it has given out

    def beside(self, elsewhere: TermCounts) -> "QueryParser":
        """Return a parser for one question, in which another store counts towards a word's rarity too."""
        return QueryParser(self._vocabulary, [*self._others, elsewhere])

    def parse(self, text: str, guess_weight: float, max_words: int) -> Query:
        """Of more than `max_words` words the rarest are kept. `guess_weight` is for other forms and typos."""
        self._limit_cache()
        typed = split_words(both_ends(text, max_words * _CHARACTERS_READ))
        distinct = both_ends(list(dict.fromkeys(typed)), max_words * _WORDS_READ)
        languages = self._vocabulary.languages
        language = language_of_question(distinct, languages)
        spelled = {word: _spellings(word, language, languages) for word in distinct}
        whole = {word: terms for word, terms in spelled.items() if terms}
        parts = [part for word in whole for part in parts_of(word)]

        is_short = len(whole) <= SHORT
        if is_short:
            parts += _joined(text, typed, list(whole))
        else:
            guess_weight = 0
        spelled_parts = [_spellings(part, language, languages) for part in parts]
        words = self._known_words(list(whole.values()), spelled_parts, guess_weight)
        if len(words) > max_words:
            words = sorted(words, key=lambda word: -max(word.values()))[:max_words]

        terms = {term for word in words for term in word}
        in_order = [whole[word] for word in typed if word in whole]
        runs = list(_runs(in_order[:SHORT], languages, terms))
        titles = []
        dates = _NO_DATES
        if is_short:
            titles = list(_titles(runs, self._title_openings))
            dates = self._dates(period_in(text, typed))
        stop_words = []
        if not words and not dates.matching:
            stop_words = _only_stop_words(typed)
        return Query(words, _pairs(runs), titles, dates, stop_words)

    def word_statistics(self, text: str) -> list[WordStatistics]:
        """Describe each word of the text that is no stop word, with its parts and its joined spelling."""
        self._limit_cache()
        typed = list(dict.fromkeys(split_words(text) + joined_words(text)))
        typed = both_ends(typed, _MAX_DESCRIBED_WORDS)
        language = language_of_question(typed, self._vocabulary.languages)
        with_parts = [each for word in typed for each in (word, *parts_of(word))]
        spelled = {word: _spellings(word, language, self._vocabulary.languages) for word in with_parts}
        asked = {word: terms for word, terms in spelled.items() if terms}
        guess_weight = float(len(asked) <= SHORT)
        statistics = []
        for (word, own), known in zip(asked.items(), self._weigh_all(list(asked.values()), guess_weight), strict=True):
            exact = [term for term in own if term in known]
            rows = self._rows_everywhere.get(own, 0)
            word_language = language or (exact or own)[0].partition(":")[0]
            statistics.append(WordStatistics(word, word_language, list(known), exact, rows, self._size))
        return statistics

    def _limit_cache(self) -> None:
        if len(self._weighted) > _MAX_CACHED:
            self._weighted.clear()
            self._rows_everywhere.clear()
            self._title_openings.clear()
            self.row_counts.clear()

    def _known_words(self, whole: list[Spellings], parts: list[Spellings], guess_weight: float) -> list[WeightedTerms]:
        """Weigh each word that some row has, once. The parts of an identifier, and joined words, count half."""
        words = {}
        for part in self._weigh_all(parts, 0):
            words[frozenset(part)] = {term: weight // 2 + 1 for term, weight in part.items()}
        for word in self._weigh_all(whole, guess_weight):
            words[frozenset(word)] = word
        return [word for word in words.values() if word]

    def _weigh_all(self, words: list[Spellings], guess_weight: float) -> list[WeightedTerms]:
        """Weigh the words with one look-up in each vocabulary. A word that no row has comes back empty."""
        new = [word for word in words if (word, guess_weight) not in self._weighted]
        if new:
            terms = [term for word in new for term in word]
            prefixes = {_shared_start(term) for term in terms if guess_weight and _is_guessable(term)}
            counts = self._vocabulary.counts([*terms, *map(title_opening_term, terms)], prefixes)
            self._title_openings.update(term for term in terms if title_opening_term(term) in counts)
            elsewhere = [other.counts(terms) for other in self._others]
            for word in new:
                self._weighted[word, guess_weight] = self._weigh(word, counts, elsewhere, guess_weight)
        return [self._weighted[word, guess_weight] for word in words]

    def _weigh(
        self, word: Spellings, counts: dict[str, int], elsewhere: list[dict[str, int]], guess_weight: float
    ) -> WeightedTerms:
        exact = _counts_of(word, counts)
        rows = _rows_with(exact) + sum(_rows_with(_counts_of(word, other)) for other in elsewhere)
        guessed: dict[str, int] = {}
        for term in word:
            if guess_weight and _is_guessable(term):
                guessed |= self._guesses(term, counts, is_known=bool(exact))
        guessed = {term: count for term, count in guessed.items() if term not in exact}
        self.row_counts |= exact | guessed
        self._rows_everywhere[word] = rows

        exact_weight = _EVERYDAY_WEIGHT if any(map(is_everyday, word)) else 1
        weighted = dict.fromkeys(guessed, self._rarity(rows + sum(guessed.values()), guess_weight))
        return weighted | dict.fromkeys(exact, self._rarity(rows, exact_weight))

    def _guesses(self, term: str, counts: dict[str, int], is_known: bool) -> dict[str, int]:
        """Find longer and shorter forms. For a word that no row has, also find completions, or else corrections."""
        start = _shared_start(term)
        stem = term[_STEM_START:]
        found = {}
        for other, count in counts.items():
            if other.startswith(start):
                is_completion = not is_known and other.startswith(term)
                if is_completion or spelling.is_other_form(stem, other[_STEM_START:]):
                    found[other] = count
        if not found and not is_known and len(stem) >= spelling.MIN_TYPO:
            found = self._corrections(term)
        commonest = sorted(found, key=lambda other: (-found[other], other))[:_MAX_GUESSES]
        return {other: found[other] for other in commonest}

    def _corrections(self, term: str) -> dict[str, int]:
        language, _, stem = term.partition(":")
        similar = self._vocabulary.shaped_like(term)
        found = {other: count for other, count in similar.items() if spelling.is_typo(stem, other[_STEM_START:])}
        if found:
            return found
        # A swap in an ending, as in "migraiton", has kept the stemmer from cutting it off.
        return self._vocabulary.counts(spellings(swapped, language)[0] for swapped in spelling.swaps(stem))

    def _rarity(self, rows: int, weight: float) -> int:
        """Return BM25's inverse document frequency, as the score of one step of impact.

        This is the form that stays above zero for a word that most rows have.
        """
        others = max(self._size - rows, 0)
        idf = math.log(1 + (others + 0.5) / (rows + 0.5))
        return math.ceil(weight * idf * UNIT / FULL_IMPACT)

    def _dates(self, period: Period | None) -> Dates:
        if period is None:
            return _NO_DATES
        months = self._vocabulary.counts([], period.months)
        days = self._vocabulary.counts([], period.days)
        on_day = [day for day in days if day.startswith(period.days[0])]
        matching = {}
        if period.is_exact:
            matching = days if period.days else months
        score = FILTER_IMPACT * self._rarity(sum(matching.values()), _DATE_WEIGHT)
        return Dates(list(months), list(days), on_day, list(matching), score)


def count_terms(vocabularies: list[Vocabulary], text: str) -> TermCounts:
    """Add up the rows of these corpora, and those that have each term of the text."""
    text = both_ends(text, SHORT * _CHARACTERS_READ)
    typed = both_ends(list(dict.fromkeys(split_words(text) + joined_words(text))), _MAX_DESCRIBED_WORDS)
    words = [each for word in typed for each in (word, *parts_of(word))]
    rows = Counter[str]()
    for vocabulary in vocabularies:
        rows.update(vocabulary.counts(term for word in words for term in _spellings(word, None, vocabulary.languages)))
    return TermCounts(sum(vocabulary.size for vocabulary in vocabularies), rows)


def both_ends(whole: _Sequence, most: int) -> _Sequence:
    """Drop the middle of what is too long, since what a long prompt asks for stands at its start or its end."""
    if len(whole) <= most:
        return whole
    return whole[: most // 2] + whole[-most // 2 :]


@lru_cache(maxsize=_MAX_CACHED)
def _spellings(word: str, question_language: str | None, languages: tuple[str, ...]) -> Spellings:
    """Return the word's terms in each of the languages. A stop word has none."""
    if question_language and is_stop_word(word, question_language):
        return ()
    terms: list[str] = []
    for language in languages:
        if not is_stop_word(word, language):
            terms += spellings(word, language)
    return tuple(terms)


def _counts_of(word: Spellings, counts: dict[str, int]) -> dict[str, int]:
    return {term: counts[term] for term in word if term in counts}


def _rows_with(counts: dict[str, int]) -> int:
    """Estimate the rows that have any of a word's terms. A row has one language, but may have two spellings."""
    by_language: dict[str, int] = {}
    for term, count in counts.items():
        language = term[:_STEM_START]
        by_language[language] = max(count, by_language.get(language, 0))
    return sum(by_language.values())


def _is_guessable(term: str) -> bool:
    stem = term[_STEM_START:]
    return len(stem) >= spelling.MIN_PREFIX and stem.isalpha()


def _shared_start(term: str) -> str:
    """Return what all longer and shorter forms of the term start with."""
    return term[: _STEM_START + spelling.MIN_SHARED]


def _joined(text: str, typed: list[str], meaningful: list[str]) -> list[str]:
    """Return what may be one word in an entry: "e-mail" and "log in", and in a search by keywords "web hook" too."""
    endings = _PARTICLES
    if len(meaningful) <= _MAX_KEYWORDS:
        endings = _PARTICLES.union(meaningful)
    spaced = [first + second for first, second in pairwise(typed) if first in meaningful and second in endings]
    return joined_words(text)[:SHORT] + [word.lower() for word in spaced[:SHORT] if word.isascii()]


def _runs(words: list[Spellings], languages: tuple[str, ...], known: set[str]) -> Iterator[list[str]]:
    """Yield the stretches of the question in which every word is known, as terms of one language."""
    for language in languages:
        run: list[str] = []
        for word in words:
            term = next((term for term in word if term.startswith(language)), None)
            if term in known:
                run.append(term)
            elif term and run:
                yield run
                run = []
        yield run


def _pairs(runs: list[list[str]]) -> list[str]:
    pairs: set[str] = set()
    for run in runs:
        pairs.update(f"{first} {second} " for first, second in pairwise(run) if first != second)
    return list(pairs)


def _titles(runs: list[list[str]], openings: set[str]) -> Iterator[str]:
    for run in runs:
        for start, term in enumerate(run):
            if term in openings:
                for end in range(start + 1, min(start + MAX_TITLE_TERMS, len(run)) + 1):
                    yield title_term(run[start:end])


def _only_stop_words(typed: list[str]) -> list[str]:
    """Return the words of a short question that has nothing but stop words."""
    words = list(filter(None, map(fold, typed[: SHORT + 1])))
    if len(words) <= SHORT and ANY_STOP_WORD.issuperset(words):
        return words
    return []
