"""Tells whether a block shows a text, by stretches of words that they share. Case and punctuation do not matter."""

import re


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def flattened(text: str) -> str:
    """Return the words with a space on each side of each, so that `in` compares whole words."""
    return " " + " ".join(words_of(text)) + " "


def stretches(text: str, length: int) -> set[str]:
    """Return each stretch of so many words, flattened. A text with fewer words is one stretch."""
    words = words_of(text)
    if len(words) <= length:
        return {flattened(text)}
    ends = range(length, len(words) + 1)
    return {" " + " ".join(words[end - length : end]) + " " for end in ends}
