"""Takes apart the words that some languages write in one, such as Datenbankserver."""

import math
from functools import cache

from memhelper.index.analysis.word_lists import read_bands

# The languages that do so, with what they may put between the parts.
_JOINTS = {
    "da": ("", "s", "e"),
    "de": ("", "s", "n"),
    "fi": ("", "n"),
    "hu": ("",),
    "nl": ("", "s"),
    "no": ("", "s", "e"),
    "sv": ("", "s"),
}
_MIN_PART = 4  # letters


def compound_parts(word: str, language: str) -> tuple[str, ...]:
    """Return the two commonest words that make up this one, if on average they are commoner than it is."""
    if language not in _JOINTS or len(word) < 2 * _MIN_PART:
        return ()
    frequencies = _frequencies(language)
    word = word.casefold()
    best_parts: tuple[str, ...] = ()
    best_frequency = frequencies.get(word, 0)
    for at in range(_MIN_PART, len(word) - _MIN_PART + 1):
        last = word[at:]
        for joint in _JOINTS[language]:
            first = word[:at].removesuffix(joint)
            frequency = math.sqrt(frequencies.get(first, 0) * frequencies.get(last, 0))
            if frequency > best_frequency:
                best_parts = (first, last)
                best_frequency = frequency
    return best_parts


@cache
def _frequencies(language: str) -> dict[str, float]:
    return {word: frequency for frequency, words in read_bands(language) for word in words if len(word) >= _MIN_PART}
