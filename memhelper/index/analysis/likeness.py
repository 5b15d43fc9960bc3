"""Measures how much two entries have in common."""

from functools import lru_cache

from memhelper.index.analysis.words import terms
from memhelper.model.entry import Entry

_FEW_WORDS = 3  # in two texts with more words than this between them, one shared word is chance


@lru_cache(maxsize=4096)
def terms_of(text: str) -> frozenset[str]:
    """Return the distinct terms of a short text. A read asks about the same few texts many times."""
    return frozenset(terms(text))


@lru_cache(maxsize=128)
def _terms_of_body(body: str) -> frozenset[str]:
    """Return a body's distinct terms. One body is compared with many, and may be long, so few are kept."""
    return frozenset(terms(body))


def likeness(first: Entry, second: Entry) -> float:
    """Return the share of the shorter body's words that the other body has too."""
    first_words = _terms_of_body(first.body)
    second_words = _terms_of_body(second.body)
    shared = len(first_words & second_words)
    is_chance = shared == 1 and len(first_words | second_words) > _FEW_WORDS
    if shared == 0 or is_chance:
        return 0
    return shared / min(len(first_words), len(second_words))
