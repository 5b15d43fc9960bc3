"""Writes the warning for a doubt: what changed, in which commit, and the few lines that show it."""

from collections.abc import Callable
from difflib import SequenceMatcher
from os.path import commonprefix
from typing import NamedTuple

from memhelper.code.anchors import spec_of
from memhelper.code.doubt.changes import Change, origin_of
from memhelper.code.doubt.edits import Edit
from memhelper.code.doubt.excerpts import Excerpt
from memhelper.code.doubt.words import words_of
from memhelper.config import Config
from memhelper.model.entry import Entry
from memhelper.text import one_line

_LINES_PER_SIDE = 3
_LINE_LENGTH = 120
_WORTH_SHOWING = 0.6  # of the interest of the most telling line
_LEAD_IN = 40  # characters that stay before the first difference in a long line


class _Hunk(NamedTuple):
    old: list[str]
    new: list[str]


def warning_about(config: Config, entry: Entry, change: Change, headline: str) -> str:
    """Extend the sentence that says that an anchor is stale or gone."""
    sentences = [headline]
    if change.moved_to:
        old_name = one_line(spec_of(change.anchor))
        sentences = [f"{old_name} is now {one_line(spec_of(change.moved_to))}, and has changed since this was written."]
    commit, is_committed = origin_of(config, entry, change)
    if commit:
        sentences.append(f"See commit {commit.id[:7]} ({one_line(commit.subject, 72)}).")
    elif not is_committed:
        sentences.append("The change is not committed.")
    lines = [" ".join(sentences)]
    if change.before and change.after:
        lines += telling_lines(entry.text, change.before, change.after)
    return "\n".join(lines)


def telling_lines(memory: str, before: Excerpt, after: Excerpt) -> list[str]:
    """Return the few removed and added lines that have most to do with the memory, as a diff writes them."""
    said = words_of(memory)
    edit = Edit(before, after, said)
    removed = {word for at in edit.removed for token in edit.before[at].tokens for word in words_of(token)}
    added = {word for at in edit.added for token in edit.after[at].tokens for word in words_of(token)}
    edited = removed | added

    def interest(line: str) -> float:
        """Prefer the memory's words and those that came or went, to a line whose change does not count."""
        own = words_of(line)
        if line.startswith(("#", "//", "/*", "*", '"""')) and not own <= edited:
            return 0
        share_edited = len(own & edited) / max(len(own), 1)
        return share_edited**2 * (1 + len(own & said & edited) + min(len(own & (removed ^ added)), 1))

    hunks = _hunks(before.text, after.text)
    if not hunks:
        return []
    best = max(hunks, key=lambda hunk: _best_of(hunk.old + hunk.new, interest))
    floor = _WORTH_SHOWING * _best_of(best.old + best.new, interest)
    old = _most_interesting(best.old, interest, floor)
    new = _most_interesting(best.new, interest, floor)
    return [f"- {_shortened(line, new)}" for line in old] + [f"+ {_shortened(line, old)}" for line in new]


def _hunks(before: str, after: str) -> list[_Hunk]:
    old = [line.strip() for line in before.split("\n") if line.strip()]
    new = [line.strip() for line in after.split("\n") if line.strip()]
    return [
        _Hunk(old[old_start:old_end], new[new_start:new_end])
        for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]


def _best_of(lines: list[str], interest: Callable[[str], float]) -> float:
    return max(map(interest, lines), default=0)


def _most_interesting(lines: list[str], interest: Callable[[str], float], floor: float) -> list[str]:
    """Return the best line and the next ones that reach the floor, in their own order."""
    best = sorted(range(len(lines)), key=lambda at: -interest(lines[at]))[:_LINES_PER_SIDE]
    return [lines[at] for at in sorted(best) if at == best[0] or interest(lines[at]) >= floor]


def _shortened(line: str, others: list[str]) -> str:
    """Cut a long line so that its first difference from the other side stays."""
    same = max((len(commonprefix([line, other])) for other in others), default=0)
    if len(line) > _LINE_LENGTH and same > _LEAD_IN:
        line = f"…{line[same - _LEAD_IN :]}"
    return one_line(line, _LINE_LENGTH)
