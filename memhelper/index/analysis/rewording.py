"""Finds what a source says in place of a quote that it has lost, and tells whether that is only a rewording."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from memhelper.index.analysis.words import split_words, terms
from memhelper.model.quotes import MAX_QUOTE_CHARACTERS, canonical

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n|\n(?=\s*(?:[-*+|#]|\d+[.)]))|\n(?=[\w ]{1,30}:)")
_LEAST_NEAR = 0.4  # the share of a quote's terms that a passage must have to stand for it
_LEAST_KEPT = 0.6  # and to be a rewording of it
_SAME_SPELLING = 0.8
_MARGIN = 2  # words beyond those that match, as a quote may be part of a longer sentence

_NEGATIONS = "not no never none nothing neither nor cannot without"
_QUALIFIERS = (
    "only all always sometimes must may except unless until before after above below over under more less least most "
    "on off formerly previously"
)
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS.split(), start=1)}


class Sentences:
    """The sentences of one source."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._sentences = [canonical(each) for text in texts for each in _SENTENCE_END.split(text) if each.strip()]
        self._terms = [_terms(sentence) for sentence in self._sentences]

    def nearest(self, quote: str) -> str | None:
        """Return the run of sentences that is most like the quote, or None if none is like it."""
        wanted = _terms(quote)
        longest_run = len(_SENTENCE_END.split(quote)) + 1
        best = None
        best_score = 0.0
        for start, first in enumerate(self._terms):
            if wanted.isdisjoint(first):
                continue
            found: set[str] = set()
            for end in range(start, min(start + longest_run, len(self._terms))):
                found |= self._terms[end]
                shared = len(wanted & found)
                # Missing words weigh more than extra ones, as a quote may be part of a sentence.
                score = shared / (len(wanted) + len(found - wanted) / 4)
                if shared >= _LEAST_NEAR * len(wanted) and score > best_score:
                    best = " ".join(self._sentences[start : end + 1])
                    best_score = score
        return best and _trimmed(best, canonical(quote))[:MAX_QUOTE_CHARACTERS]


def is_rewording(quote: str, now: str, memory: str) -> bool:
    """Whether the new words probably say what the quote said, as far as the memory depends on it."""
    old = split_words(canonical(quote))
    new = split_words(now)
    if _numbers(old) != _numbers(new) or _negations(old) != _negations(new):
        return False
    if qualifiers(old) - qualifiers(new) and qualifiers(new) - qualifiers(old):
        return False
    old_terms = _terms(quote)
    new_terms = _terms(now)
    if len(old_terms & new_terms) < _LEAST_KEPT * len(old_terms):
        return False
    lost = [word for word in old if _terms(word) - new_terms]
    gained = [word for word in new if _terms(word) - old_terms]
    if any(_is_name(word, old) for word in lost) or any(_is_name(word, new) for word in gained):
        return False
    if any(_is_opposite(first.lower(), second.lower()) for first in lost for second in gained):
        return False
    if _names_in_order(old, new) != _names_in_order(new, old) and _plain_words(old) == _plain_words(new):
        return False  # two names have changed places
    return not _swaps_a_word(old, new, _terms(memory))


def _terms(text: str) -> set[str]:
    return {DIGITS.get(term, term) for term in terms(text)}


def _trimmed(passage: str, quote: str) -> str:
    """Cut a passage down to the part that corresponds to the quote."""
    words = passage.split()
    quoted = quote.split()
    wanted = _terms(quote)
    matching = [at for at, word in enumerate(words) if _terms(word) & wanted]
    if not matching:
        return passage
    unmatched = max(len(quoted) - (matching[-1] - matching[0] + 1), 0)
    margin = unmatched + _MARGIN
    return " ".join(words[max(matching[0] - margin, 0) : matching[-1] + margin + 1])


def _numbers(words: list[str]) -> list[str]:
    return [DIGITS.get(word.lower(), word) for word in words if word.lower() in DIGITS or re.search(r"\d", word)]


def _negations(words: list[str]) -> int:
    return sum(word.lower() in _NEGATIONS.split() for word in words)


def qualifiers(words: list[str]) -> set[str]:
    return {word.lower() for word in words} & set(_QUALIFIERS.split())


def _is_name(word: str, sentence: list[str]) -> bool:
    """A capital shows a name, except at the start."""
    return "_" in word or word[1:] != word[1:].lower() or (word[0].isupper() and word != sentence[0])


def _names_in_order(words: list[str], others: list[str]) -> list[str]:
    return [word for word in words if word[0].isupper() and word in others]


def _plain_words(words: list[str]) -> list[str]:
    return [word for word in words if not word[0].isupper()]


def _is_opposite(first: str, second: str) -> bool:
    """Whether two words differ only in a prefix, as "enabled" and "disabled" do."""
    prefix = r"^(?:un|in|im|non|dis|de|en|ex)"
    return first != second and re.sub(prefix, "", first) == re.sub(prefix, "", second)


def _swaps_a_word(old: list[str], new: list[str], said: set[str]) -> bool:
    """Whether the only edit puts other words in the place of one that the memory has. That is how a value changes."""
    matcher = SequenceMatcher(None, [word.lower() for word in old], [word.lower() for word in new], autojunk=False)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] in ("replace", "delete")]
    if len(edits) != 1:
        return False
    kind, old_start, old_end, new_start, new_end = edits[0]
    taken_out = " ".join(old[old_start:old_end])
    put_in = " ".join(new[new_start:new_end])
    is_respelled = SequenceMatcher(None, taken_out, put_in).ratio() >= _SAME_SPELLING
    return kind == "replace" and not is_respelled and bool((_terms(taken_out) - _terms(" ".join(new))) & said)
