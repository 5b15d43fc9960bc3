"""Anchors a range of lines, and finds it again after the file has changed.

The anchor's symbol is the range as it was given, such as `10-20`. Its hash is `LINES-MARKS`. The first part covers the
lines. The marks are four short hashes: of the lines above, the first line, the last line and the lines below. They tell
where the range is when its own lines have been edited. Blank lines and space at the end of a line count for nothing.
"""

import re
from hashlib import sha256
from typing import NamedTuple

from memhelper.code.paths import AnchorError
from memhelper.code.source import CodeFile
from memhelper.model.entry import Anchor

MAX_LINES = 500
_RANGE = re.compile(r"L?([0-9]{1,9})(?:-L?([0-9]{1,9}))?")
_MARK_LENGTH = 4
_CONTEXT_LINES = 2
_MAX_STARTS = 20
_MAX_GROWTH = 50  # lines


class LineRange(NamedTuple):
    """The first and the last of some lines, counted from 1."""

    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.first}-{self.last}"

    def text_in(self, text: str) -> str:
        return "\n".join(text.split("\n")[self.first - 1 : self.last])


class Located(NamedTuple):
    """Where an anchored range is in one version of its file."""

    lines: LineRange
    is_unchanged: bool


class _Candidate(NamedTuple):
    """A stretch of a file's filled lines that may be the range."""

    start: int
    end: int  # the position of its last line
    marks: int  # how many of the four fit
    has_both_neighbours: bool
    is_unchanged: bool


class _FilledLines:
    """The lines of a file that are not blank."""

    def __init__(self, source: CodeFile) -> None:
        lines = source.text.split("\n")
        self.numbers = [number for number, line in enumerate(lines, 1) if line.strip()]
        self._texts = [lines[number - 1].rstrip() for number in self.numbers]

    def digest(self, start: int, end: int) -> str:
        return sha256("\n".join(self._texts[max(start, 0) : end + 1]).encode()).hexdigest()[:16]

    def mark(self, position: int) -> str:
        return self.digest(position, position)[:_MARK_LENGTH]

    def mark_above(self, position: int) -> str:
        return self.digest(position - _CONTEXT_LINES, position - 1)[:_MARK_LENGTH]

    def mark_below(self, position: int) -> str:
        return self.digest(position + 1, position + _CONTEXT_LINES)[:_MARK_LENGTH]


def range_named(symbol: str | None) -> LineRange | None:
    """Read `10-20`, `L10-L20` or `10`. Return None for any other name."""
    found = _RANGE.fullmatch(symbol or "")
    if not found or (found[0].startswith("L") and not found[2]):  # L2 may well be a symbol
        return None
    return LineRange(int(found[1]), int(found[2] or found[1]))


def anchor_lines(source: CodeFile, lines: LineRange) -> Anchor:
    """Anchor some lines of a file as they are now. Raises AnchorError."""
    count = len(source.text.splitlines())
    if not 1 <= lines.first <= lines.last <= count:
        raise AnchorError(f"{source.path} has no lines {lines}. Give the first and the last, from 1 to {count:,}.")
    if lines.last - lines.first >= MAX_LINES:
        raise AnchorError(f"A range has at most {MAX_LINES} lines. Anchor fewer, or the whole of {source.path}.")
    filled = _FilledLines(source)
    inside = [position for position, number in enumerate(filled.numbers) if lines.first <= number <= lines.last]
    if not inside:
        raise AnchorError(f"Lines {lines} of {source.path} are blank. Anchor lines that say something.")
    start = inside[0]
    end = inside[-1]
    marks = filled.mark_above(start) + filled.mark(start) + filled.mark(end) + filled.mark_below(end)
    return Anchor(source.path, str(lines), f"{filled.digest(start, end)}-{marks}")


def locate(source: CodeFile, anchor: Anchor) -> Located | None:
    """Find an anchored range in a version of its file, or return None if too little of it is left."""
    given = range_named(anchor.symbol)
    if not given or not anchor.hash:
        return None
    filled = _FilledLines(source)
    candidates = _candidates(filled, given, anchor.hash)
    if not candidates:
        return None

    def fit(candidate: _Candidate) -> tuple[int, int]:
        length = filled.numbers[candidate.end] - filled.numbers[candidate.start]
        return candidate.marks, -abs(length - (given.last - given.first))

    best = max([each for each in candidates if each.has_both_neighbours] or candidates, key=fit)
    unchanged = [each for each in candidates if each.is_unchanged]
    if best.has_both_neighbours:  # this is the place, so the same lines elsewhere are only a copy
        unchanged = [each for each in unchanged if best.start <= each.start and each.end <= best.end]
    best = max(unchanged, key=fit, default=best)
    return Located(LineRange(filled.numbers[best.start], filled.numbers[best.end]), best.is_unchanged)


def _candidates(filled: _FilledLines, given: LineRange, stored: str) -> list[_Candidate]:
    """List the stretches that fit at both ends, starting with those nearest to where the range was."""
    digest, _, marks = stored.partition("-")
    above, first, last, below = (marks[at * _MARK_LENGTH : (at + 1) * _MARK_LENGTH] for at in range(4))

    def start_marks(position: int) -> int:
        return (filled.mark_above(position) == above) + (filled.mark(position) == first)

    starts = [position for position in range(len(filled.numbers)) if start_marks(position)]
    starts.sort(key=lambda position: (-start_marks(position), abs(filled.numbers[position] - given.first)))
    longest = min(given.last - given.first, MAX_LINES) + _MAX_GROWTH
    candidates = []
    for start in starts[:_MAX_STARTS]:
        for end in range(start, min(start + longest, len(filled.numbers))):
            fits_below = filled.mark_below(end) == below
            end_marks = fits_below + (filled.mark(end) == last)
            if end_marks:
                candidate = _Candidate(
                    start=start,
                    end=end,
                    marks=start_marks(start) + end_marks,
                    has_both_neighbours=fits_below and filled.mark_above(start) == above,
                    is_unchanged=filled.digest(start, end) == digest,
                )
                candidates.append(candidate)
    return candidates
