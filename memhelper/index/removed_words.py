"""Recognises, in a passage of a source, the words of entries that a person removed or that wait for review.

A scope may have thousands of those, so a passage is compared only with the few that could be in it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from memhelper.index.analysis.likeness import terms_of
from memhelper.model.source_id import origin_of
from memhelper.model.source_passage import SourcePassage
from memhelper.model.wording import holds, is_distinctive, shares_a_run, wording

_ECHO_SHARE = 0.7  # a turn with this share of a removed quote's terms repeats it, as a reply often does
_ECHO_TERMS = 3  # at the least


class RemovedWords:
    """The removed quotes and bodies of one scope, each given with its source. A body has none."""

    def __init__(self, texts: Iterable[tuple[str, str]]) -> None:
        self._by_ending: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        self._by_source: defaultdict[str, list[str]] = defaultdict(list)
        self._by_origin: defaultdict[str, set[str]] = defaultdict(set)
        self._by_term: dict[str, dict[str, list[str]]] = {}  # for each origin of which a turn has been judged
        for source, text in texts:
            words = wording(text)
            if is_distinctive(words) or (not source and _is_statement(text)):
                # Many facts start alike, as with "The user", and few end alike.
                self._by_ending[tuple(words.split()[-2:])].add(words)
            self._by_source[source].append(words)
            self._by_origin[origin_of(source)].add(text)

    def occur_in(self, passage: SourcePassage) -> bool:
        if not self._by_source:
            return False
        words = wording(passage.whole_text)
        for quote in self._by_source.get(passage.source, ()):
            if holds(words, quote) or shares_a_run(words, quote):
                return True
        return self._is_repeated(words) or self._is_echoed(passage)

    def _is_repeated(self, words: str) -> bool:
        """Whether the wording has the whole of a distinctive text, from whichever source."""
        single = words.split()
        endings = self._by_ending.keys() & {*pairwise(single), *((word,) for word in single)}
        return any(removed in words for ending in endings for removed in self._by_ending[ending])

    def _is_echoed(self, passage: SourcePassage) -> bool:
        """Whether a turn has most of the terms of a quote from its conversation."""
        origin = origin_of(passage.source)
        if not passage.speaker or origin not in self._by_origin:
            return False
        quotes_by_term = self._quotes_by_term(origin)
        shared = Counter(quote for term in terms_of(passage.text) for quote in quotes_by_term.get(term, ()))
        return any(
            count >= _ECHO_TERMS and count >= _ECHO_SHARE * len(terms_of(quote)) for quote, count in shared.items()
        )

    def _quotes_by_term(self, origin: str) -> dict[str, list[str]]:
        if origin not in self._by_term:
            quotes = defaultdict(list)
            for quote in self._by_origin[origin]:
                for term in terms_of(quote):
                    quotes[term].append(quote)
            self._by_term[origin] = quotes
        return self._by_term[origin]


def _is_statement(body: str) -> bool:
    """Whether a short body says something of its own, as "Ann has lupus" does and "Done" does not."""
    return len(terms_of(body)) > 1
