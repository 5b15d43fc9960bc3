"""Applies the hunks of a diff to a text, forwards or backwards."""

from collections.abc import Sequence
from typing import NamedTuple

from memhelper.code.diffs.parse import Hunk

_OTHER_SIDE = {"-": "+", "+": "-"}


class Patched(NamedTuple):
    """The texts on both sides of a diff."""

    before: str
    after: str
    hunks: list[Hunk]  # where they really are
    drift: int  # how many lines that is from where the diff said


def patch_either_side(text: str, hunks: Sequence[Hunk]) -> Patched | None:
    """Rebuild both sides of a diff from a text that is either of them. Return None if it is neither."""
    pending = patch(text, hunks, "-")
    applied = patch(text, hunks, "+")
    if not pending or not applied:
        return pending or applied
    if pending.drift == 0 and applied.drift > 0:
        return pending
    if applied.drift == 0 and pending.drift > 0:
        return applied
    # Both fit where one side is part of the other, and then the longer side is the better evidence.
    growth = sum(len(hunk.side("+")) - len(hunk.side("-")) for hunk in hunks)
    if growth > 0:
        return applied
    return pending


def patch(text: str, hunks: Sequence[Hunk], sign: str) -> Patched | None:
    """Take a text for the old ('-') or the new ('+') side of the hunks, and make the other side."""
    lines = []
    if text:
        lines = text.removesuffix("\n").split("\n")
    trimmed = [line.rstrip() for line in lines]
    other_lines: list[str] = []
    placed = []
    consumed = 0
    drift = 0
    for hunk in hunks:
        wanted = [line.rstrip() for line in hunk.side(sign)]
        start = _nearest_match(trimmed, wanted, expected=hunk.start(sign), earliest=consumed)
        if start is None:
            return None
        other_lines += lines[consumed:start]
        if sign == "-":
            placed.append(hunk._replace(old_start=start, new_start=len(other_lines)))
        else:
            placed.append(hunk._replace(old_start=len(other_lines), new_start=start))
        other_lines += hunk.side(_OTHER_SIDE[sign])
        consumed = start + len(wanted)
        drift += abs(start - hunk.start(sign))
    other_lines += lines[consumed:]
    other_text = "".join(line + "\n" for line in other_lines)
    if sign == "-":
        return Patched(text, other_text, placed, drift)
    return Patched(other_text, text, placed, drift)


def _nearest_match(lines: list[str], wanted: list[str], expected: int, earliest: int) -> int | None:
    """Find the run of `wanted` lines that starts nearest to where it is expected."""

    def matches_at(start: int) -> bool:
        return lines[start : start + len(wanted)] == wanted

    if earliest <= expected <= len(lines) and matches_at(expected):
        return expected
    if not wanted:
        return None
    starts = [start for start in range(earliest, len(lines)) if lines[start] == wanted[0] and matches_at(start)]
    return min(starts, key=lambda start: abs(start - expected), default=None)
