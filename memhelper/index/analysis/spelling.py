"""Which other terms may stand in for a query's term. The rules are strict, since a wrong guess invents a match."""

from os.path import commonprefix

MIN_PREFIX, MIN_KIN, MIN_TYPO = 4, 5, 6
_MIN_KIN_SHARE = 0.6
_MIN_DROPPED_LETTER, _MIN_WRONG_LETTER = 7, 8  # shorter words are often one letter away from other words


def is_kin(asked: str, known: str) -> bool:
    """Whether one stem merely goes on from the other, as `postgresql` does from `postgr`."""
    if known.startswith(asked):
        return len(asked) >= MIN_KIN and known.isalpha()
    return asked.startswith(known) and len(known) >= max(MIN_KIN, _MIN_KIN_SHARE * len(asked))


def swaps(word: str) -> list[str]:
    """The word with each two neighbours swapped, after a start that is long enough to tell words apart."""
    return [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(MIN_KIN, len(word) - 1)]


def is_typo(asked: str, known: str) -> bool:
    """Whether two letters are swapped, or one is missing, extra or wrong."""
    shorter, longer = sorted((asked, known), key=len)
    at = len(commonprefix((asked, known)))
    if len(shorter) != len(longer):
        return len(longer) >= _MIN_DROPPED_LETTER and shorter[at:] == longer[at + 1 :]
    if asked[at + 1 :] == known[at + 1 :]:
        return len(asked) >= _MIN_WRONG_LETTER
    return (
        len(asked) >= MIN_TYPO and asked[at : at + 2] == known[at : at + 2][::-1] and asked[at + 2 :] == known[at + 2 :]
    )
