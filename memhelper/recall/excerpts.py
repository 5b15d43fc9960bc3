"""Writes the part of a long body that a reader is given: its matching passages, or else its start."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence

from memhelper.index.analysis.passages import MAX_UNCUT, split_passages
from memhelper.index.analysis.words import terms
from memhelper.index.retriever import Passage
from memhelper.recall.facts import Fact
from memhelper.text import count_tokens

_OMISSION = "[…]"
_MAX_HEADINGS = 600  # characters between two passages that follow each other
_SENTENCE = r"\S.*?(?:[.!?](?=\s)|[。\n]|\Z)"

Measure = Callable[[str], float]


def excerpt(fact: Fact, tokens: int, cost: Measure = count_tokens) -> str:
    """Return the body if it fits, else as many of its best passages as do, else the start of the best."""
    body = fact["body"]
    if cost(body) <= tokens:
        return body
    passages = fact.get("passages")
    if not passages:
        return cut(body, tokens, cost)
    for count in range(len(passages), 1, -1):
        text = joined(body, passages[:count])
        if cost(text) <= tokens:
            return text
    return cut(joined(body, passages[:1]), tokens, cost)


def passages_of(fact: Fact, most_characters: int) -> Sequence[Passage]:
    """Return a long body's matching passages or, where no question chose any, its first ones. A short one has none."""
    if "passages" in fact:
        return fact["passages"]
    if len(fact["body"]) <= MAX_UNCUT:
        return ()
    return [Passage(0, *span, score=1) for span in split_passages(fact["body"][: most_characters + MAX_UNCUT])]


def joined(body: str, passages: Sequence[Passage]) -> str:
    """Return the passages in the order of the body, under their headings, with a mark where text lies between."""
    pieces = []
    end = 0
    heading = ""
    for passage in sorted(passages, key=lambda passage: passage.start):
        between = body[end : passage.start]
        if _has_only_headings(between):
            pieces.append(between)
        else:
            if end:
                pieces.append(f"\n{_OMISSION}\n")
            if passage.heading not in ("", heading):
                pieces.append(f"### {passage.heading}\n")
        pieces.append(body[passage.start : passage.end])
        end = passage.end
        heading = passage.heading
    return "".join(pieces)


def cut(text: str, room: float, cost: Measure = count_tokens, question: str = "") -> str:
    """Return as much of the text as fits: its start, unless that would leave out the sentence that was asked for."""
    if cost(text) <= room:
        return text
    start = _start_that_fits(text, room, cost)
    sentence = _best_sentence(text, question)
    if sentence and sentence.start() and sentence.end() >= len(start):
        return cut("…" + text[sentence.start() :], room, cost)
    return start


def _start_that_fits(text: str, room: float, cost: Measure) -> str:
    lengths = range(1, min(len(text), int(room) * 4))  # no token has more than four characters
    length = bisect_right(lengths, room, key=lambda length: cost(text[:length] + "…"))
    return text[:length].rstrip() + "…"


def _best_sentence(text: str, question: str) -> re.Match[str] | None:
    """Return the first of the sentences that share most with the question. A word that many of them have says less."""
    if not question:
        return None
    asked = set(terms(question))
    sentences = list(re.finditer(_SENTENCE, text))
    shared = {sentence: asked.intersection(terms(sentence[0])) for sentence in sentences}
    counts = Counter(term for found in shared.values() for term in found)
    return max(sentences, key=lambda sentence: sum(1 / counts[term] for term in sorted(shared[sentence])), default=None)


def _has_only_headings(text: str) -> bool:
    return len(text) <= _MAX_HEADINGS and all(line.startswith("#") or not line.strip() for line in text.split("\n"))
