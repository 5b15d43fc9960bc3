"""Tells how common a word is in a language at large."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from os.path import commonprefix

from memhelper.index.analysis.word_lists import Band, read_bands
from memhelper.index.analysis.words import fold, is_stop_word, spellings

RAREST_LISTED = 1e-6

_EVERYDAY = 3e-4
_MIN_START = 3
_LAST_CHARACTER = "\U0010ffff"

_bands = cache(read_bands)


@lru_cache(maxsize=10_000)
def general_frequency(word: str, language: str) -> float | None:
    """Return the share of a language's running text that is this word or another with its stem.

    It is 0 for a word that is rarer than RAREST_LISTED, and None if there is no list for the language.
    """
    bands = _bands(language)
    if not bands:
        return None
    term = spellings(word, language)[0]
    stem = term.partition(":")[2]
    lowered = word.casefold()
    # A stemmer may change the last letter that it keeps, as from "copy" to "copi".
    length = max(len(commonprefix((fold(word), stem))) - 1, _MIN_START)
    listed = dict(_starting_with(lowered[:length], bands))
    if not stem.startswith(lowered[:length]):
        listed.update(_starting_with(stem[:length], bands))
    return sum(frequency for other, frequency in listed.items() if spellings(other, language)[0] == term)


def is_everyday(term: str) -> bool:
    """Whether the term is that of one of the few hundred commonest words of its language, such as "use" or "keep"."""
    return term in _everyday_terms(term.partition(":")[0])


@cache
def _everyday_terms(language: str) -> frozenset[str]:
    common = [word for band in _bands(language) if band.frequency >= _EVERYDAY for word in band.words]
    return frozenset(spellings(word, language)[0] for word in common if not is_stop_word(word, language))


def _starting_with(start: str, bands: list[Band]) -> Iterator[tuple[str, float]]:
    end = start + _LAST_CHARACTER if len(start) >= _MIN_START else start + "\0"
    for frequency, words in bands:
        first = bisect_left(words, start)
        if first < len(words) and words[first] < end:
            for word in words[first : bisect_left(words, end, first)]:
                yield word, frequency
