"""Finds the lines on which a change brings in a new use of some text."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.diffs.uses import Use, edges_of, in_any_format, uses
from memhelper.code.source import CodeFile

_OPENS_COMMENT = r"""(?:#|//|/\*|<!--|--|["'])"""
_LAYOUT = re.compile(r"""[\s"',;()\\]""")


def new_uses(change: ChangedFile, text: str, *, whole_file: bool) -> Iterator[int]:
    """Yield the numbers of the added lines that use `text`, unless a hunk only lays that use out anew.

    With `whole_file`, every line counts as added.
    """
    literal = re.compile(re.escape(text))
    path = change.diff.path
    if whole_file and change.after and not change.after.binary:
        lines = dict(enumerate(change.after.text.split("\n"), 1))
        yield from _count_uses(change.after, path, lines, literal, text)
        return
    for hunk in change.diff.hunks:
        added = dict(hunk.changed("+"))
        added_uses = _count_uses(change.after, path, added, literal, text)
        if not added_uses:
            continue
        removed: dict[int, str] = {}
        if not whole_file:
            removed = dict(hunk.changed("-"))
        removed_uses = _count_uses(change.before, path, removed, in_any_format(text), text).total()
        removed_code = "".join(_without_layout(line, text) for line in removed.values())
        for number, count in added_uses.items():
            if count <= removed_uses and _without_layout(added[number], text) in removed_code:
                removed_uses -= count
            else:
                yield number


def _count_uses(
    source: CodeFile | None, path: str, lines: Mapping[int, str], pattern: re.Pattern[str], text: str
) -> Counter[int]:
    """Count the uses on each line. A line is read within its file if possible, which alone shows a long comment."""
    counts: Counter[int] = Counter()
    matching = {number: line for number, line in lines.items() if pattern.search(line)}
    source_lines = []
    if source and matching:
        source_lines = source.text.split("\n")
    for number, line in matching.items():
        if source and source_lines[number - 1 : number] == [line]:
            context = source
            start = sum(map(len, source_lines[: number - 1])) + number - 1
        else:
            context = CodeFile(path, line.replace("\0", " ").encode())
            start = 0
        matches = filter(_stands_alone, pattern.finditer(context.text, start, start + len(line)))
        for match, use in uses(context, matches):
            if use != Use.COMMENT or _is_about_comments(match, text):
                counts[number] += 1
    return counts


def _stands_alone(match: re.Match[str]) -> bool:
    """Tell whether a match is no part of a longer name.

    `float(` is not in `to_float(`, nor `eval` in `evaluate`. But `sk_live_` and `AKIA` are meant as beginnings.
    """
    left, right = edges_of(match)
    continues_a_name = re.fullmatch(r"\w[A-Za-z]", left, re.ASCII)
    is_continued = re.fullmatch(r"[a-z]\w", right, re.ASCII)
    return not continues_a_name and not is_continued


def _is_about_comments(match: re.Match[str], text: str) -> bool:
    """Tell whether a rule means comments, as with `# noqa`, `TODO`, or `eslint-disable` at a comment's start."""
    if _opens_comment(text) or text.isupper():
        return True
    looks_like_code = re.search(r"[(.]|^(import|from) ", text)
    if looks_like_code:
        return False
    before = match.string[max(match.start() - 20, 0) : match.start()]
    return bool(re.search(rf"{_OPENS_COMMENT}[\s*@]*$", before))


def _without_layout(line: str, text: str) -> str:
    """Drop what a formatter may change, and a trailing comment unless `text` is to be found there."""
    if not _opens_comment(text):
        code = re.sub(r"(?<=\S)\s+(#|//) .*", "", line)
        if text in code or text not in line:
            line = code
    return _LAYOUT.sub("", line)


def _opens_comment(text: str) -> bool:
    return bool(re.match(_OPENS_COMMENT, text.lstrip()))
