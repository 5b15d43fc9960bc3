"""Says where a conversation left off, in its own words: how it began, what the user said last, and the last answer.

The words come from the index, so they are redacted, and what was forgotten or purged stays out.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from memhelper.index.catalog import Catalog
from memhelper.recall.excerpts import cut
from memhelper.recall.passage_standing import PassageFilter
from memhelper.store.block import CLOSE, INTRODUCTION, OPEN, defuse
from memhelper.text import count_tokens, printable

# In tokens.
_FIRST_MESSAGE = 60
_EACH_MESSAGE = 80
_LAST_MESSAGES = 180
_ANSWER = 110

_MAX_MESSAGES = 6
_PASSAGES_AT_EACH_END = 150


class LeftOff(NamedTuple):
    text: str
    slugs: list[str]  # of the passages that it shows whole


class _Turn(NamedTuple):
    speaker: str
    text: str
    time: str
    slugs: list[str]


def left_off(catalog: Catalog, scope: str | None, conversations: Iterable[str]) -> LeftOff:
    """Write the block for the first of these sources in which the user said anything. It is empty if there is none."""
    for source in conversations:
        turns = _turns_of(catalog, scope, source)
        if any(turn.speaker == "user" for turn in turns):
            return _block(turns, _excerpts(turns))
    return LeftOff("", [])


def _turns_of(catalog: Catalog, scope: str | None, source: str) -> list[_Turn]:
    rows = catalog.passages.at_both_ends(scope, source, _PASSAGES_AT_EACH_END)
    shown = PassageFilter(catalog, scope).shown(rows)
    passages = [shown[row].passage for row in rows if row in shown]
    turns = []
    for _, of_one_part in groupby(passages, key=lambda passage: passage.part):
        pieces = list(of_one_part)
        text = " ".join(" ".join(piece.text for piece in pieces).split())
        turns.append(_Turn(pieces[0].speaker, text, pieces[0].time, [piece.slug for piece in pieces]))
    return turns


def _excerpts(turns: list[_Turn]) -> dict[int, str]:
    """Choose the turns to show, and return as much of each as fits, by its place."""
    first, *later = [place for place, turn in enumerate(turns) if turn.speaker == "user"]
    excerpts = {}
    room = _LAST_MESSAGES
    for place in reversed(later[-_MAX_MESSAGES:]):
        text = _both_ends(turns[place].text, _EACH_MESSAGE)
        if count_tokens(text) > room:
            break
        excerpts[place] = text
        room -= count_tokens(text)
    excerpts[first] = _both_ends(turns[first].text, _FIRST_MESSAGE + room)
    if turns[-1].speaker != "user":
        excerpts[len(turns) - 1] = _both_ends(turns[-1].text, _ANSWER)
    return excerpts


def _both_ends(text: str, tokens: int) -> str:
    """Drop the middle of a long message. Its end often says what is to be done next."""
    if count_tokens(text) <= tokens:
        return text
    start = cut(text, tokens // 2)
    end = cut(text[::-1], tokens // 2)[::-1]
    return start + end.removeprefix("…")


def _block(turns: list[_Turn], excerpts: dict[int, str]) -> LeftOff:
    lines = [f"## Where the last conversation left off ({turns[-1].time[:10]}, excerpts)"]
    whole = []
    for place in sorted(excerpts):
        turn = turns[place]
        lines.append(f"{turn.speaker}: {excerpts[place]}")
        if excerpts[place] == turn.text:
            whole += turn.slugs
    text = defuse(printable("\n".join(lines)))
    return LeftOff(f"{OPEN}\n{INTRODUCTION}\n\n{text}\n{CLOSE}", whole)
