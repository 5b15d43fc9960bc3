"""Decides which other terms may stand in for a query's term. It is strict, since a wrong guess invents a match."""

from os.path import commonprefix

# The fewest letters that a stem needs.
MIN_PREFIX = 4  # to be completed
MIN_SHARED = 5  # to match a longer or shorter form of itself
MIN_TYPO = 6  # to have two letters swapped
_MIN_DROPPED_LETTER = 7
_MIN_WRONG_LETTER = 8  # shorter words are often one letter away from other words

_MIN_SHARE = 0.6  # of the asked stem, that a shorter form must have


def is_other_form(asked: str, known: str) -> bool:
    """Whether one stem is the start of the other, as `postgr` is of `postgresql`."""
    if known.startswith(asked):
        return len(asked) >= MIN_SHARED and known.isalpha()
    return asked.startswith(known) and len(known) >= max(MIN_SHARED, _MIN_SHARE * len(asked))


def swaps(word: str) -> list[str]:
    """Return the word with each two neighbours swapped, after a start that is long enough to tell words apart."""
    return [_swapped(word, at) for at in range(MIN_SHARED, len(word) - 1)]


def is_typo(asked: str, known: str) -> bool:
    """Whether two letters are swapped, or one is missing, extra or wrong."""
    at = len(commonprefix((asked, known)))
    if len(asked) != len(known):
        shorter, longer = sorted((asked, known), key=len)
        return len(longer) >= _MIN_DROPPED_LETTER and shorter[at:] == longer[at + 1 :]
    if asked[at + 1 :] == known[at + 1 :]:
        return len(asked) >= _MIN_WRONG_LETTER
    return len(asked) >= MIN_TYPO and _swapped(asked, at) == known


def _swapped(word: str, at: int) -> str:
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]
