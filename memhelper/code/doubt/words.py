"""Reduces prose and code to words that can be compared, so that "retries" meets `maxRetryCount`."""

import re
from functools import lru_cache

from memhelper.model.stems import stem_word

_WORD = re.compile(r"\d+(?:\.\d+)*|[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_THOUSANDS_MARK = re.compile(r"(?<=\d)[,_](?=\d{3}\b)")
_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_SMALL_NUMBERS.split()) if number != 1} | {"twice": "2"}
_FUNCTION_WORDS = (
    "a all an and any are as at be been but by can do does each every for from has have if in into is it its no not "
    "of on only or our so than that the then these this those to was we when will with you"
)
_IGNORED = frozenset(_FUNCTION_WORDS.split())


def spelled_words(text: str) -> dict[str, str]:
    """Map the stem of each word and number in a text to the way it is written there."""
    spelled: dict[str, str] = {}
    for word in _WORD.findall(_THOUSANDS_MARK.sub("", text)):
        plain = _NUMBERS.get(word.lower(), word.lower())
        if plain.isdigit():
            plain = plain.lstrip("0") or "0"
        if plain not in _IGNORED and (len(plain) > 1 or plain.isdigit()):
            spelled.setdefault(stem_word(plain, "en"), word)
    return spelled


@lru_cache(maxsize=20_000)
def words_of(text: str) -> frozenset[str]:
    """Return the stems of the words and numbers in a text or a token."""
    return frozenset(spelled_words(text))
