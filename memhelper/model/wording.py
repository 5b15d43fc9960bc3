"""Recognises a text inside another by its words alone, whatever their case, spacing and punctuation.

A purge may keep none of the words. It keeps a mark, by which they can be recognised but not read.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from memhelper.model.entry import fingerprint

_DISTINCTIVE_FROM = 20  # characters; two sources that both say "yes, please" do not say the same thing
_RUN = 6  # this many words in a row are taken for a part of a quote
_EDGE = 2  # and this many, where a passage ends in the middle of it
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff"  # each character counts as a word
_WORD = rf"(?=\w)[{_UNSPACED}]|[^\W_{_UNSPACED}]+"
_MARK_PREFIX = "words."


@lru_cache(maxsize=4096)
def wording(text: str) -> str:
    """Reduce a text to its words, with a space on both sides of each, so that `in` compares whole words."""
    return f" {' '.join(re.findall(_WORD, text.casefold()))} "


def sentences(text: str) -> list[str]:
    """Cut a text after each sentence and each paragraph. The pieces add up to the text."""
    return [piece for piece in re.split(r"(?<=[.!?]\s)|(?<=[。！？])|(?<=\n\n)", text) if piece]


def statements(text: str) -> frozenset[str]:
    """Return a text's sentences without their case, spacing and markup. Signs stay, as "> 3" is not "< 3"."""
    plain = re.sub(r"[`*]|\[\[|\]\]", "", text.casefold())
    spelled = (" ".join(sentence.split()).rstrip(".!。！") for sentence in sentences(plain))
    return frozenset(filter(None, spelled))


def is_distinctive(words: str) -> bool:
    """Whether another source that has these words repeats them, and does not merely happen to use them."""
    return len(words.strip()) >= _DISTINCTIVE_FROM


def holds(passage: str, quote: str) -> bool:
    """Whether a passage's wording has a quote's, or is cut off in the middle of it."""
    if not quote.strip() or not passage.strip():
        return False
    if quote in passage or passage in quote:
        return True
    return _runs_into(passage, quote) or _runs_into(quote, passage)


def shares_a_run(passage: str, quote: str) -> bool:
    """Whether several words of the quote stand in a row in the passage, as they still do after a small edit."""
    words = quote.split()
    runs = (" ".join(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1))
    return any(f" {run} " in passage for run in runs)


def _runs_into(first: str, second: str) -> bool:
    """Whether the end of the first wording is the start of the second."""
    opening = f" {' '.join(second.split(maxsplit=_EDGE)[:_EDGE])} "
    place = first.find(opening)
    while place >= 0:
        if second.startswith(first[place:]):
            return True
        place = first.find(opening, place + 1)
    return False


def mark_of(text: str, source: str = "") -> str | None:
    """Return the mark of a text. Unless the text is distinctive, the mark holds only within its source."""
    words = wording(text).split()
    if not words:
        return None
    return f"{_MARK_PREFIX}{_bucket(words[0])}.{len(words)}.{_hash(words, source)}"


class Marks:
    """Finds marked texts. A mark tells how many words to hash, and roughly at which word to start."""

    def __init__(self, hashes: Iterable[str]) -> None:
        """`hashes` may hold other strings too, which are passed over."""
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        self._hashes: set[str] = set()
        for each in hashes:
            mark = re.fullmatch(rf"{_MARK_PREFIX}(\w+)\.(\d{{1,9}})\.(\w+)", each)
            if mark:
                self._lengths[mark[1]].add(int(mark[2]))
                self._hashes.add(mark[3])

    def occur_in(self, text: str, source: str) -> bool:
        return any(self.found_in(text, source))

    def found_in(self, text: str, source: str) -> Iterator[str]:
        """Yield the wording of each marked text that stands in this one."""
        words = wording(text).split()
        for start, word in enumerate(words):
            for length in self._lengths.get(_bucket(word), ()):
                run = words[start : start + length]
                if _hash(run, source) in self._hashes:
                    yield f" {' '.join(run)} "


def _bucket(word: str) -> str:
    """Sort a word into one of 256 groups, which are too few to give it away."""
    return f"{zlib.crc32(word.encode()) % 256:02x}"


def _hash(words: list[str], source: str) -> str:
    text = " ".join(words)
    if is_distinctive(text):
        return fingerprint(text)
    return fingerprint(f"{source} {text}")
