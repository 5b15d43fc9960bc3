"""The lines on which a change brings in a new use of some text."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.diffs.uses import Use, in_any_format, uses
from memhelper.code.source import CodeFile

_OPENS_COMMENT = r"""(?:#|//|/\*|<!--|--|["'])"""
_LAYOUT = re.compile(r"""[\s"',;()\\]""")


def new_uses(change: ChangedFile, text: str, *, whole_file: bool) -> Iterator[int]:
    """A use that a hunk only lays out anew is not new. With `whole_file`, every line counts as added."""
    literal, path = re.compile(re.escape(text)), change.diff.path
    if whole_file and change.after and not change.after.binary:
        lines = dict(enumerate(change.after.text.split("\n"), 1))
        yield from _uses_by_line(change.after, path, lines, literal, text)
        return
    for hunk in change.diff.hunks:
        added, removed = dict(hunk.changed("+")), {} if whole_file else dict(hunk.changed("-"))
        if found := _uses_by_line(change.after, path, added, literal, text):
            spare = _uses_by_line(change.before, path, removed, in_any_format(text), text).total()
            was = "".join(_without_layout(line, text) for line in removed.values())
            for number, count in found.items():
                if count <= spare and _without_layout(added[number], text) in was:
                    spare -= count
                else:
                    yield number


def _uses_by_line(
    source: CodeFile | None, path: str, lines: Mapping[int, str], pattern: re.Pattern[str], text: str
) -> Counter[int]:
    """A line is read within its file, which alone shows a long comment, or else by itself."""
    wanted = {number: line for number, line in lines.items() if pattern.search(line)}
    own = source.text.split("\n") if source and wanted else []
    found = Counter[int]()
    for number, line in wanted.items():
        if source and own[number - 1 : number] == [line]:
            within, start = source, sum(map(len, own[: number - 1])) + number - 1
        else:
            within, start = CodeFile(path, line.replace("\0", " ").encode()), 0
        matches = (each for each in pattern.finditer(within.text, start, start + len(line)) if _stands_alone(each))
        found[number] = sum(use != Use.COMMENT or _is_for_comments(each, text) for each, use in uses(within, matches))
    return +found


def _stands_alone(match: re.Match[str]) -> bool:
    """`float(` is not in `to_float(`, nor `eval` in `evaluate`. `sk_live_` and `AKIA` are meant as beginnings."""
    left, right = (match.string[max(at - 1, 0) : at + 1] for at in match.span())
    return not (re.fullmatch(r"\w[A-Za-z]", left, re.ASCII) or re.fullmatch(r"[a-z]\w", right, re.ASCII))


def _is_for_comments(match: re.Match[str], text: str) -> bool:
    """Some rules are about comments: `# noqa`, `TODO`, or `eslint-disable` where a comment begins with it."""
    if re.match(_OPENS_COMMENT, text.lstrip()) or text.isupper():
        return True
    before = match.string[max(match.start() - 20, 0) : match.start()]
    is_code = re.search(r"[(.]|^(import|from) ", text)
    return not is_code and bool(re.search(rf"{_OPENS_COMMENT}[\s*@]*$", before))


def _without_layout(line: str, text: str) -> str:
    code = line if re.match(_OPENS_COMMENT, text.lstrip()) else re.sub(r"(?<=\S)\s+(#|//) .*", "", line)
    return _LAYOUT.sub("", code if text in code or text not in line else line)
