"""Pairs each hit with the terms of its rows and with the words of the context, so that it can be judged."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from memhelper.index.analysis.query import both_ends
from memhelper.index.catalog import Catalog
from memhelper.recall.question import Hit, Question
from memhelper.recall.topic import MAX_CHARACTERS, Topic, Word

_JUDGED_PASSAGES = 2  # of one long entry
_LABEL_SHARE = 0.04
_GUESS_COUNT = 0.2  # what another form of a word, or a correction, counts for
_EXTRA_TERMS = 10  # are added to each row's length, so that a tiny row does not make its words certain


class Row:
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

    def has_exactly(self, word: Word) -> bool:
        """Whether the row has the word itself, and not only a longer or shorter form or a correction."""
        return any(term in self._counts for term in word.statistics.exact_terms)

    def has_label(self, word: Word) -> bool:
        return any(term in self._labels for term in word.statistics.exact_terms)


class Match(NamedTuple):
    """A hit that its own words or meaning brought in."""

    hit: Hit
    topic: Topic
    rows: list[Row]  # the best first


def anchored_hits(catalog: Catalog, question: Question, hits: list[Hit]) -> list[Hit]:
    """Return the hits that are anchored to the question's files or their neighbours, even if words found them."""
    paths: set[str] = set()
    for scope, files in question.related_files.items():
        paths.update(entry.path for file in files for entry in catalog.look_up(scope, "anchor", file))
    return [hit for hit in hits if hit.via == "file" or hit.entry.path in paths]


def matches_of(
    catalog: Catalog, question: Question, hits: list[Hit], emphasis: Mapping[str, float], entries_alone: bool = False
) -> list[Match]:
    """With `entries_alone`, an entry's words are counted as if its scope had no passages of sources."""
    retriever = catalog.retriever
    context = both_ends(question.query, MAX_CHARACTERS)
    texts = retriever.texts(row_id for hit in hits for row_id in _row_ids(hit))

    @cache
    def topic_in(scope: str | None, of_sources: bool, of_archive: bool) -> Topic:
        alone = entries_alone and not of_sources
        return Topic(context, retriever.word_statistics(scope, context, of_sources, of_archive, alone), emphasis)

    matches = []
    for hit in hits:
        rows = [Row(texts[row_id]) for row_id in _row_ids(hit)]
        matches.append(Match(hit, topic_in(hit.entry.scope, hit.via == "source", hit.is_archived_row), rows))
    return matches


def _row_ids(hit: Hit) -> list[int]:
    if hit.passages or hit.row_id is None:
        return [passage.id for passage in hit.passages[:_JUDGED_PASSAGES]]
    return [hit.row_id]
