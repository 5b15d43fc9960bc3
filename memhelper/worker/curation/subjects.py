"""Tells whether texts are about the same thing. A word counts by its rarity in the scope, and a date not at all.

Two statements that contradict each other differ in a value, as "lives in Berlin" and "lives in Dresden" do. So the
weightiest word or name that the other text lacks is never held against a text.
"""

import math
import re
from collections.abc import Set
from itertools import groupby
from typing import NamedTuple

from memhelper.index.analysis.documents import split_targets
from memhelper.index.analysis.frequencies import is_everyday
from memhelper.index.analysis.words import spellings
from memhelper.index.catalog import Catalog
from memhelper.model.entry import Entry
from memhelper.model.wording import sentences
from memhelper.worker.curation.details import without_dates

_UNSEEN_ROWS = 10  # added to a scope's size, as a few entries cannot show that a word is common
_EVERYDAY_WEIGHT = 0.5
_FEW_WORDS = 5  # in a text with more, one shared word is chance whatever the others are
_MUCH_LONGER = 3  # an entry of this many times another's length is also compared sentence by sentence
_CAPITALISES_NOUNS = "de"


class Statement(NamedTuple):
    """The words of a text, as stems."""

    weights: dict[str, float]
    names: list[set[str]]  # each has the words with a capital that stand side by side

    def share_in(self, words: Set[str]) -> float:
        """Return how much of it, apart from one value, a text with these words says too: from 0 to 1."""
        shared = self.weights.keys() & words
        if not shared or (len(shared) == 1 and len(self.weights) > _FEW_WORDS):
            return 0
        unshared = self.weights.keys() - words
        values = [{word} for word in unshared] + [name & unshared for name in self.names]
        rest = unshared - max(values, key=self._weight, default=set())
        if self._is_chance(shared, rest):
            return 0
        return self._weight(shared) / self._weight(shared | rest)

    def is_all_in(self, words: Set[str]) -> bool:
        """Whether a text with these words has each of its own, which are more than names."""
        return self.weights.keys() <= words and not self._are_names(self.weights.keys())

    def _is_chance(self, shared: set[str], rest: set[str]) -> bool:
        """Whether the shared words are only names, or only one word of several."""
        if self._are_names(shared):
            return len(self.weights) > 2
        return len(shared) == 1 and bool(rest)

    def _are_names(self, words: Set[str]) -> bool:
        return all(any(word in name for name in self.names) for word in words)

    def _weight(self, words: Set[str]) -> float:
        return sum(self.weights[word] for word in words)


class Subjects:
    """Reads and compares the texts of one scope. It keeps what it has read, so make one for each piece of work."""

    def __init__(self, scope: str | None) -> None:
        self._scope = scope
        self._statements: dict[str, Statement] = {}

    def statement(self, catalog: Catalog, text: str) -> Statement:
        if text not in self._statements:
            self._statements[text] = _read(catalog, self._scope, text)
        return self._statements[text]

    def sameness(self, catalog: Catalog, first: Entry, second: Entry) -> float:
        """Return how far two entries are about the same thing, from 0 to 1."""
        short, long = sorted((first, second), key=lambda entry: len(entry.body))
        compared = {(short.text, long.text), (short.body, long.body)}
        if len(long.body) > _MUCH_LONGER * len(short.body):
            compared.update((short.body, sentence) for sentence in sentences(long.body))
        return max(_overlap(self.statement(catalog, one), self.statement(catalog, other)) for one, other in compared)


def _overlap(first: Statement, second: Statement) -> float:
    return math.sqrt(first.share_in(second.weights.keys()) * second.share_in(first.weights.keys()))


def _read(catalog: Catalog, scope: str | None, text: str) -> Statement:
    """Weigh the words of a text. A speaker's name is in many entries, and so weighs little."""
    prose = without_dates(split_targets(text)[0])
    weights = {}
    capitalised = {}  # by spelling, the stems of the words that may be in a name
    for word in catalog.retriever.word_statistics(scope, prose, of_sources=False):
        term = spellings(word.word, word.language)[0]
        stem = term.partition(":")[2]
        weights[stem] = math.log((word.scope_size + _UNSEEN_ROWS) / (min(word.row_count, word.scope_size) + 1))
        if is_everyday(term):
            weights[stem] *= _EVERYDAY_WEIGHT
        merely_opens = is_everyday(term) and prose.lstrip().startswith(word.word)
        if word.word.istitle() and word.language != _CAPITALISES_NOUNS and not merely_opens:
            capitalised[word.word] = stem
    runs = groupby(re.findall(r"\w+|[.\n]", prose), key=lambda word: word in capitalised)
    names = [{capitalised[word] for word in run} for is_name, run in runs if is_name]
    return Statement(weights, names)
