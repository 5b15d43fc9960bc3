"""Tells whether texts are about the same thing. A word counts by its rarity in the scope, and a date not at all.

Two statements that contradict each other differ in a value, as "lives in Berlin" and "lives in Dresden" do. So the
weightiest word that the other text lacks is never held against a text.
"""

import math
from collections.abc import Set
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
_FEW_WORDS = 2  # a text with no more words than this may be matched by one of them
_MUCH_LONGER = 3  # an entry of this many times another's length is also compared sentence by sentence
_CAPITALISES_NOUNS = "de"


class Statement(NamedTuple):
    """The words of a text, as stems."""

    weights: dict[str, float]
    names: frozenset[str]

    def shared_weight(self, words: Set[str]) -> float:
        """Return the weight of its words that are among these. Names alone, or one word of many, are chance."""
        shared = self.weights.keys() & words
        is_chance = len(shared) == 1 or shared <= self.names
        if is_chance and len(self.weights) > _FEW_WORDS:
            return 0
        return sum(self.weights[word] for word in shared)

    def weight_without_value(self, words: Set[str]) -> float:
        """Return its whole weight, less that of the weightiest word that is not among these."""
        unshared = [weight for word, weight in self.weights.items() if word not in words]
        return sum(self.weights.values()) - max(unshared, default=0)

    def share_in(self, words: Set[str]) -> float:
        """Return how much of it a text with these words says too, from 0 to 1."""
        shared = self.shared_weight(words)
        if not shared:
            return 0
        return shared / self.weight_without_value(words)

    def is_all_in(self, words: Set[str]) -> bool:
        """Whether a text with these words has each of its own, which are more than names."""
        return self.weights.keys() <= words and bool(self.weights.keys() - self.names)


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
    prose, _ = split_targets(text)
    weights = {}
    names = set()
    for word in catalog.retriever.word_statistics(scope, without_dates(prose), of_sources=False):
        term = spellings(word.word, word.language)[0]
        stem = term.partition(":")[2]
        weights[stem] = math.log((word.scope_size + _UNSEEN_ROWS) / (min(word.row_count, word.scope_size) + 1))
        if is_everyday(term):
            weights[stem] *= _EVERYDAY_WEIGHT
        elif word.word.istitle() and word.language != _CAPITALISES_NOUNS:
            names.add(stem)
    return Statement(weights, frozenset(names))
