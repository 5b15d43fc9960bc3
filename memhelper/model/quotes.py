"""Finds a quote in a text, allowing for white space, typography and Markdown emphasis."""

import re
from collections.abc import Sequence

from memhelper.model.entry import Evidence
from memhelper.text import count_tokens, normalize

MAX_QUOTE_CHARACTERS = 1000
_MIN_QUOTE_TOKENS = 2  # a letter or two is found in any text

SHORT_ANSWER_CHARACTERS = 40
_SHORT_ANSWER = re.compile(rf"[^:]+: .{{1,{SHORT_ANSWER_CHARACTERS}}}")  # stored with its speaker, as in "Ann: Yes"
_QUESTION_MARK = re.compile("[?？؟]")

_PLAIN = str.maketrans(
    dict.fromkeys('"“”„‟«»″‘’‚‛‹›′´', "'")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("*`\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
    | {"…": "..."}
)


def canonical(text: str) -> str:
    """Return the text in the one spelling in which quotes are compared."""
    words = text.translate(_PLAIN).split()
    return " ".join(word for word in words if word != ">")


def spellings(quote: str) -> Sequence[str]:
    """Return the canonical texts that a model may mean by this quote, the most literal first."""
    literal = canonical(normalize(quote))
    # Models like to wrap a quote in quotation marks, and to start it like a sentence.
    bare = literal.strip("' ")
    if not re.search(r"\w", bare):
        return []
    other_case = bare[0].swapcase() + bare[1:]
    return list(dict.fromkeys((literal, bare, other_case)))


def is_question(quote: str) -> bool:
    return bool(_QUESTION_MARK.search(quote))


def supporting(evidence: Sequence[Evidence]) -> list[Evidence]:
    """Return the quotes of which any one keeps an entry fresh. The question to a short answer asserts nothing."""
    kept: list[Evidence] = []
    for each in evidence:
        if kept and is_question(kept[-1].quote) and _SHORT_ANSWER.fullmatch(each.quote):
            kept.pop()
        kept.append(each)
    return kept


def is_too_short(quote: str) -> bool:
    """Whether finding the quote in a longer text would prove nothing."""
    return count_tokens(quote) < _MIN_QUOTE_TOKENS


def as_spelled(text: str, quote: str) -> str:
    """Return the text's own spelling of a canonical quote that it holds."""
    places: list[int] = []  # for each character of the canonical text, where it stands in the text
    for word in re.finditer(r"\S+", text):
        if not canonical(word[0]):
            continue
        for place in range(word.start(), word.end()):
            places.extend(place for _ in text[place].translate(_PLAIN))
        places.append(word.end())
    first = canonical(text).index(quote)
    last = first + len(quote) - 1
    passage = text[places[first] : places[last] + 1]
    return " ".join(passage.split())[:MAX_QUOTE_CHARACTERS]


def overlap(text: str, first: str, second: str) -> bool:
    """Whether two quotes from a text share most of the shorter one's words."""
    text = canonical(text)
    first = canonical(first)
    second = canonical(second)
    if first in second or second in first:
        return True
    first_start = text.find(first)
    second_start = text.find(second)
    if first_start < 0 or second_start < 0:
        return False
    shared = min(first_start + len(first), second_start + len(second)) - max(first_start, second_start)
    return shared * 2 >= min(len(first), len(second))


def is_excerpt(quote: str, text: str) -> bool:
    """Whether the quote's words stand in the text in that order, whatever their case and punctuation."""
    return _words(quote) in _words(text)


def _words(text: str) -> str:
    """Reduce a text to its words. Markdown's mark for struck-out text counts as one, as it takes a sentence back."""
    words = re.findall(r"[^\W_]+|~~", canonical(text).casefold())
    return f" {' '.join(words)} "
