"""Writes the warning for a doubt: what changed, in which commit, and the few lines that show it."""

from collections.abc import Callable
from contextlib import suppress
from difflib import SequenceMatcher, get_close_matches
from os.path import commonprefix
from typing import NamedTuple

from memhelper.code.anchors import spec_of
from memhelper.code.doubt import allowance
from memhelper.code.doubt.allowance import AllowanceSpentError
from memhelper.code.doubt.changes import live_doubt, origin_of
from memhelper.code.doubt.edits import Edit
from memhelper.code.doubt.excerpts import Excerpt
from memhelper.code.doubt.words import words_of
from memhelper.config import Config
from memhelper.model.entry import Anchor, Entry
from memhelper.text import one_line

_LINES_PER_SIDE = 3
_LINE_LENGTH = 120
_WORTH_SHOWING = 0.6  # of the interest of the most telling line
_ALIKE = 0.75  # the share of characters by which a line counts as a version of another
_LEAD_IN = 40  # characters that stay before the first difference in a long line
_NOT_JUDGED = "It is not known yet whether that matters; 'memhelper sync' finds out."


class _Hunk(NamedTuple):
    old: list[str]
    new: list[str]


def doubt_warning(config: Config, entry: Entry, anchor: Anchor, headline: str) -> str | None:
    """Extend the sentence that says that an anchor is stale or gone. Return None if the change raises no doubt."""
    try:
        with allowance.half():
            change = live_doubt(config, entry, anchor)
    except AllowanceSpentError:
        return f"{headline} {_NOT_JUDGED}"
    if change is None:
        return None
    sentences = [headline]
    if change.moved_to:
        old_name = one_line(spec_of(change.anchor))
        sentences = [f"{old_name} is now {one_line(spec_of(change.moved_to))}, and has changed since this was written."]
    with suppress(AllowanceSpentError), allowance.half():  # the lines say enough without the commit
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
    # Half of an edit would read as the new version of another line.
    most_telling = max(old + new, key=interest)
    hidden_old = [line for line in best.old if line not in old]
    hidden_new = [line for line in best.new if line not in new]
    old = [line for line in old if line == most_telling or not _is_version_of(line, hidden_new, new)]
    new = [line for line in new if line == most_telling or not _is_version_of(line, hidden_old, old)]
    return [f"- {_shortened(line, new)}" for line in old] + [f"+ {_shortened(line, old)}" for line in new]


def _is_version_of(line: str, hidden: list[str], shown: list[str]) -> bool:
    """Whether the line's closest counterpart on the other side of the diff is one that is not shown."""
    others = [other[:_LINE_LENGTH] for other in (*shown, *hidden)]
    closest = get_close_matches(line[:_LINE_LENGTH], others, n=1, cutoff=_ALIKE)
    return bool(closest) and closest[0] not in others[: len(shown)]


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
