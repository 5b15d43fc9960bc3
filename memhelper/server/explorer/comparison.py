"""Sets two versions of a text side by side or into one line, with the words that differ marked."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

_FOLDED_FROM = 3  # lines
_MAX_PAIRS = 1_000_000  # of lines or of words. Matching more would be slow, so all of them count as changed
_WORD = re.compile(r"[\u3040-\u9fff]|\w+|\s+|.", re.DOTALL)  # Chinese and Japanese put no space between words
_BRIEF_PAIRS = 8
_BRIEF_CONTEXT = 60  # characters

Row = dict[str, Any]


class _Run(NamedTuple):
    """Items that both versions have, or what each has in place of the other's."""

    old: Sequence[str]
    new: Sequence[str]
    is_same: bool


class Piece(NamedTuple):
    text: str
    is_changed: bool


def compare(old: str, new: str, context: int = 1) -> list[Row]:
    """Return rows of `old` and `new` pieces, of `same` text within `context` lines of those, and of `far` text."""
    runs = list(_runs(old.splitlines(), new.splitlines()))
    rows: list[Row] = []
    for position, run in enumerate(runs):
        if run.is_same:
            after_change = context if position > 0 else 0
            before_change = context if position < len(runs) - 1 else 0
            rows += _unchanged_rows(run.old, after_change, before_change)
        else:
            rows.append(_changed_row("\n".join(run.old), "\n".join(run.new)))
    return rows


def compare_briefly(old: str, new: str) -> list[tuple[str, str]]:
    """Return the first few differences as one line, in pieces that are "same", "removed" or "added"."""
    pairs = _word_pairs(old, new)
    pieces = []
    for position, (before, after) in enumerate(pairs[:_BRIEF_PAIRS]):
        if before == after:
            start = _BRIEF_CONTEXT if position > 0 else 0
            end = _BRIEF_CONTEXT if position < len(pairs) - 1 else 0
            pieces.append(("same", _ends_of(before, start, end)))
        else:
            pieces.append(("removed", _ends_of(before, 3 * _BRIEF_CONTEXT, _BRIEF_CONTEXT)))
            pieces.append(("added", _ends_of(after, 3 * _BRIEF_CONTEXT, _BRIEF_CONTEXT)))
    if len(pairs) > _BRIEF_PAIRS:
        pieces.append(("same", " …"))
    return [(sort, text) for sort, text in pieces if text]


def _word_pairs(old: str, new: str) -> list[tuple[str, str]]:
    """Pair each stretch of the old text with that of the new. Equal and unequal pairs take turns."""
    pairs: list[tuple[str, str]] = []
    for lines in _runs(old.splitlines(keepends=True), new.splitlines(keepends=True)):
        for run in _runs(_WORD.findall("".join(lines.old)), _WORD.findall("".join(lines.new))):
            before = "".join(run.old)
            after = "".join(run.new)
            is_after_space = not run.is_same and len(pairs) > 1 and pairs[-1] == (" ", " ")
            while pairs and (is_after_space or (pairs[-1][0] == pairs[-1][1]) == run.is_same):
                earlier = pairs.pop()
                before = earlier[0] + before
                after = earlier[1] + after
                is_after_space = False
            pairs.append((before, after))
    return pairs


def _ends_of(text: str, start: int, end: int) -> str:
    """Keep about this many characters of a long text's start and end, in whole words where it has spaces."""
    text = re.sub(r"\s+", " ", text)
    if len(text) <= start + end + _BRIEF_CONTEXT:
        return text
    first = text[:start].rsplit(" ", 1)[0]
    last = text[len(text) - end :].split(" ", 1)[-1]
    return f"{first} … {last}"


def _runs(old: Sequence[str], new: Sequence[str]) -> Iterator[_Run]:
    start = _shared_length(old, new)
    end = _shared_length(old[start:][::-1], new[start:][::-1])
    old_middle = old[start : len(old) - end]
    new_middle = new[start : len(new) - end]
    if start:
        yield _Run(old[:start], new[:start], is_same=True)
    if len(old_middle) * len(new_middle) > _MAX_PAIRS:
        yield _Run(old_middle, new_middle, is_same=False)
    else:
        for kind, old_from, old_to, new_from, new_to in SequenceMatcher(None, old_middle, new_middle).get_opcodes():
            yield _Run(old_middle[old_from:old_to], new_middle[new_from:new_to], is_same=kind == "equal")
    if end:
        yield _Run(old[-end:], new[-end:], is_same=True)


def _shared_length(first: Sequence[str], second: Sequence[str]) -> int:
    for position, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return position
    return min(len(first), len(second))


def _unchanged_rows(lines: Sequence[str], after_change: int, before_change: int) -> list[Row]:
    far_end = len(lines) - before_change
    if far_end - after_change < _FOLDED_FROM:
        return [{"same": "\n".join(lines)}]
    rows: list[Row] = []
    if after_change:
        rows.append({"same": "\n".join(lines[:after_change])})
    rows.append({"far": "\n".join(lines[after_change:far_end]), "lines": far_end - after_change})
    if before_change:
        rows.append({"same": "\n".join(lines[far_end:])})
    return rows


def _changed_row(old: str, new: str) -> Row:
    old_pieces = []
    new_pieces = []
    for run in _runs(_WORD.findall(old), _WORD.findall(new)):
        old_pieces.append(Piece("".join(run.old), not run.is_same))
        new_pieces.append(Piece("".join(run.new), not run.is_same))
    return {"old": _joined(old_pieces), "new": _joined(new_pieces)}


def _joined(pieces: list[Piece]) -> list[Piece]:
    """Make one piece of changed words that have only a space between them."""
    joined: list[Piece] = []
    for text, is_changed in pieces:
        if is_changed and len(joined) > 1 and joined[-1] == Piece(" ", False) and joined[-2].is_changed:
            text = joined.pop().text + text
        if joined and joined[-1].is_changed == is_changed:
            text = joined.pop().text + text
        if text:
            joined.append(Piece(text, is_changed))
    return joined
