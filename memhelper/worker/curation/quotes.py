"""Finds a model's quote in the text that it was sent, allowing for white space, typography and Markdown emphasis."""

import re
from collections.abc import Sequence

from memhelper.model.entry import Evidence
from memhelper.text import count_tokens, normalize
from memhelper.worker.write.ledger import Pending

MAX_QUOTE_CHARACTERS = 1000
_MIN_QUOTE_TOKENS = 2  # a letter or two is found in any text

_PLAIN = str.maketrans(
    dict.fromkeys('"“”„‟«»″‘’‚‛‹›′´', "'")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("*`\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
    | {"…": "..."}
)


def canonical(text: str) -> str:
    return " ".join(word for word in text.translate(_PLAIN).split() if word != ">")


def locate(quote: str, parts: Sequence[Pending]) -> tuple[Pending, Evidence] | None:
    """The last part that holds the quote, and the quote as the source spells it."""
    wanted = canonical(normalize(quote))
    bare = wanted.strip("' ")  # models like to wrap a quote in quotes, and to start it like a sentence
    texts = [(part, canonical(part.whole_text)) for part in reversed(parts)] if re.search(r"\w", bare) else []
    for spelling in dict.fromkeys((wanted, bare, bare[:1].swapcase() + bare[1:])):
        for part, text in texts:
            start = text.find(spelling)
            if start >= 0 and (count_tokens(spelling) >= _MIN_QUOTE_TOKENS or spelling == canonical(part.text)):
                return part, Evidence(part.source, _as_spelled(part.whole_text, start, start + len(spelling)))
    return None


def overlap(text: str, first: str, second: str) -> bool:
    """Whether two quotes from a text share most of the shorter one's words."""
    text, first, second = canonical(text), canonical(first), canonical(second)
    if first in second or second in first:
        return True
    start, other = text.find(first), text.find(second)
    shared = min(start + len(first), other + len(second)) - max(start, other)
    return start >= 0 and other >= 0 and shared * 2 >= min(len(first), len(second))


def is_excerpt(quote: str, text: str) -> bool:
    """Whether the quote's words stand in the text in that order, whatever their case and punctuation."""
    return _words(quote) in _words(text)


def _words(text: str) -> str:
    """Markdown's mark for struck-out text counts as a word, since it takes a sentence back."""
    words = re.findall(r"[^\W_]+|~~", canonical(text).casefold())
    return f" {' '.join(words)} "


def _as_spelled(text: str, start: int, end: int) -> str:
    """The passage that lies between these places in the canonical text."""
    places: list[int] = []
    for word in re.finditer(r"\S+", text):
        if canonical(word[0]):
            places += [place for place in range(*word.span()) for _ in text[place].translate(_PLAIN)] + [word.end()]
    return " ".join(text[places[start] : places[end - 1] + 1].split())[:MAX_QUOTE_CHARACTERS]
