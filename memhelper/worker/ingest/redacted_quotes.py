"""Finds a quote in a source when the two were redacted by different rules, as they are after an upgrade."""

import re

from memhelper.model.quotes import canonical
from memhelper.redact import redact

_MARKER = r"\[REDACTED:[\w-]+\]"


def holds_quote(text: str, quote: str) -> bool:
    """Whether the canonical text holds the quote, where a marker on either side stands for what it hides."""
    wanted = canonical(quote)
    if wanted in text:
        return True
    if "[REDACTED:" not in text and "[REDACTED:" not in wanted:
        return False
    return canonical(redact(quote)) in text or _holds_words(text.split(), wanted.split())


def _holds_words(words: list[str], wanted: list[str]) -> bool:
    for start in range(len(words) - len(wanted) + 1):
        if not all(_is_same(words[start + place], word) for place, word in enumerate(wanted)):
            continue
        if not all(re.match(_MARKER, word) for word in words[start : start + len(wanted)]):  # which match any quote
            return True
    return False


def _is_same(first: str, second: str) -> bool:
    """Whether two words agree as far as neither is hidden. A quote may stop before a word's punctuation."""
    if first.strip(".,;:!?'()") == second.strip(".,;:!?'()"):
        return True
    for hidden, other in ((first, second), (second, first)):
        if "[REDACTED:" in hidden and other.startswith(re.split(_MARKER, hidden)[0]):
            return True
    return False
