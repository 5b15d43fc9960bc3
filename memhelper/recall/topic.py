"""Describes the words of a context: how common each is in the store, and in its language at large."""

import re
from collections.abc import Mapping
from functools import cached_property

from memhelper.index.analysis.frequencies import RAREST_LISTED, general_frequency
from memhelper.index.analysis.languages import ENGLISH, QUESTION_WORDS, language_of_word
from memhelper.index.analysis.scripts import is_unspaced
from memhelper.index.analysis.words import fold, joined_words, parts_of, split_words
from memhelper.index.retriever import WordStatistics

MAX_CHARACTERS = 20_000

_SENTENCE_END = r"(?<=[.!?;])\s+|[\n。!?;]"
_FIRST_PERSON = frozenset(("i", "me", "my", "we", "our"))
_MAX_SENTENCE_WORDS = 24
_PART_WEIGHT = 0.5  # of a part of an identifier, and of a pair of characters, since those overlap
_STOP_WORD_GAIN = 2.2  # a word's share of a text grows this much when the stop words are left out
_HALF_TELLING = 7e-4  # about the frequency of "money" or "car"
_EVERYDAY = 1e-3  # "run" and "keep" are more frequent than this
_COMMON = 2e-4  # and so are "fix" and "continue" than this
_MAX_TALK_WORDS = 3
_RAREST_PAIR = 2e-5
_USUAL_ROW_PAIRS = 400
_USUAL_ROW_TERMS = 50
_FEW_ROWS = 10


class Word:
    """One word of a context that is no stop word."""

    def __init__(self, statistics: WordStatistics, weight: float) -> None:
        self.statistics = statistics
        self.weight = weight

    @cached_property
    def frequency(self) -> float:
        """The word's share of the terms of any text in its language. It is looked up only when it is needed."""
        word = self.statistics.word
        if word.isdecimal():
            return _frequency_by_length(word)
        if is_unspaced(word):  # the lists have words, and not pairs of characters
            return max(_RAREST_PAIR, self._share_of_other_rows / _USUAL_ROW_PAIRS)
        language = language_of_word(word, self.statistics.language)
        listed = None
        if language:
            listed = general_frequency(word, language)
        if listed is not None:
            return _STOP_WORD_GAIN * max(listed, RAREST_LISTED)
        # Without a list, a word that is short or all over the store is probably a common one.
        return max(_frequency_by_length(word), self._share_of_other_rows / _USUAL_ROW_TERMS)

    @property
    def specificity(self) -> float:
        """From near 0 for a word that is said on any subject, to 1 for one that is said only on its own."""
        return 1 / (1 + self.frequency / _HALF_TELLING)

    @property
    def is_everyday(self) -> bool:
        return self.frequency > _EVERYDAY

    @property
    def share_of_rows(self) -> float:
        return self.statistics.row_count / max(self.statistics.scope_size, 1)

    @property
    def _share_of_other_rows(self) -> float:
        return (self.statistics.row_count - 1) / (self.statistics.scope_size + _FEW_ROWS)


class Topic:
    """A context as one scope sees it. `emphasis` makes some of its words, as they are spelled, count more or less."""

    def __init__(self, text: str, statistics: list[WordStatistics], emphasis: Mapping[str, float]) -> None:
        self._text = text
        self._typed = set(split_words(self._text))
        self._folded = set(map(fold, self._typed))

        by_terms: dict[frozenset[str], Word] = {}
        self._by_spelling: dict[str, Word] = {}
        for each in statistics:
            is_derived = each.word not in self._typed
            if is_derived and not each.terms:
                continue  # nobody wrote it, so its absence says nothing
            weight = emphasis.get(each.word, 1)
            if is_derived or is_unspaced(each.word):
                weight *= _PART_WEIGHT
            key = frozenset(each.terms or [fold(each.word)])
            word = by_terms.setdefault(key, Word(each, weight))
            word.weight = max(word.weight, weight)
            self._by_spelling[each.word] = word
        self.words = list(by_terms.values())
        self.size = max((each.scope_size for each in statistics), default=0)

    @cached_property
    def sentences(self) -> list[list[Word]]:
        """The words of each sentence or line that has any. A very long one comes in pieces."""
        sentences = []
        for sentence in re.split(_SENTENCE_END, self._text):
            words = self._words_in(sentence)
            for start in range(0, len(words), _MAX_SENTENCE_WORDS):
                sentences.append(words[start : start + _MAX_SENTENCE_WORDS])
        return sentences

    @cached_property
    def is_english(self) -> bool:
        return all(
            language_of_word(word.statistics.word, word.statistics.language) == ENGLISH
            for word in self.words
            if not word.statistics.word.isdecimal()
        )

    @property
    def is_question(self) -> bool:
        """Whether it asks for something that memory may know: "where do I work?" does, and "what happened?" not."""
        if not self.is_english:
            return self._text.rstrip().endswith(("?", "?", "؟")) or not QUESTION_WORDS.isdisjoint(self._folded)
        has_subject = len(self.words) > 1 or not _FIRST_PERSON.isdisjoint(self._folded)
        return has_subject and not QUESTION_WORDS.isdisjoint(self._folded)

    @property
    def is_remark(self) -> bool:
        """Whether it is made of everyday words and asks nothing, like "keep going"."""
        if not self.words:
            return True
        is_keyword = len(self._typed) == 1
        return self._is_everyday and not is_keyword and not self.is_question

    @property
    def is_keywords(self) -> bool:
        """Whether it has no stop word, as a sentence would."""
        return self._typed <= self._by_spelling.keys()

    @property
    def is_talk(self) -> bool:
        """Whether it is a remark, or a short sentence of common words such as "please fix it"."""
        if self.is_remark or (self._is_everyday and not self.is_question):
            return True
        return self.is_vague and not self.is_keywords

    @property
    def is_vague(self) -> bool:
        """Whether it has only a few words, all of them common, and asks nothing."""
        if len(self.words) > _MAX_TALK_WORDS or self.is_question:
            return False
        return all(word.frequency > _COMMON for word in self.words)

    @property
    def _is_everyday(self) -> bool:
        return all(word.is_everyday for word in self.words)

    def _words_in(self, sentence: str) -> list[Word]:
        spellings = [each for word in split_words(sentence) for each in (word, *parts_of(word))]
        spellings += joined_words(sentence)
        return list(dict.fromkeys(self._by_spelling[each] for each in spellings if each in self._by_spelling))


def _frequency_by_length(word: str) -> float:
    """Guess a word's frequency. In every language the short words are the common ones, and so it is with numbers."""
    if word.isdecimal():
        return max(10 ** (-2.2 - 0.6 * len(word)), RAREST_LISTED)
    return max(10 ** (-2 - 0.35 * len(word)), 10 * RAREST_LISTED)
