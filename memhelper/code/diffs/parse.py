"""Unified diffs as git, diff, difflib and models write them.

Models miscount the lines of a hunk. A strict parser drops what lies past the count, and a guard must not.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from memhelper.errors import UsageError
from memhelper.text import decode_as_saved, normalize, one_line

MAX_DIFF_CHARACTERS = 20_000_000
_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_BLOBS = re.compile(r"index ([0-9a-f]{4,64})\.\.([0-9a-f]{4,64})")
_MOVE = re.compile(r"(rename|copy) (from|to) (.+)")
_TWO_NAMES = re.compile(r'("(?:[^"\\]|\\.)*"|.+?) ("(?:[^"\\]|\\.)*"|[bciow2]/.+)$')
_PREFIXES = ("a/", "b/", "c/", "i/", "o/", "w/", "1/", "2/")
_HOW = "Pass a unified diff, such as the output of 'git diff'."


class Hunk(NamedTuple):
    old_start: int  # lines before the hunk
    new_start: int
    lines: tuple[str, ...]  # each led by ' ', '-' or '+'

    def side(self, sign: str) -> list[str]:
        """The lines as they were ('-') or as they become ('+')."""
        return [line[1:] for line in self.lines if line[0] in (" ", sign)]

    def changed(self, sign: str) -> Iterator[tuple[int, str]]:
        """The removed ('-') or added ('+') lines, with their numbers."""
        own = (line for line in self.lines if line[0] in (" ", sign))
        for number, line in enumerate(own, (self.old_start if sign == "-" else self.new_start) + 1):
            if line[0] == sign:
                yield number, line[1:]


@dataclass
class FileDiff:
    old: str | None  # None: the file is new
    new: str | None  # None: the file is deleted
    hunks: list[Hunk] = field(default_factory=list)
    old_blob: str | None = None
    copied: bool = False
    new_blob: str | None = None
    is_opaque: bool = False  # git calls it binary, and shows none of its lines

    @property
    def path(self) -> str:
        return self.new or self.old or ""

    @property
    def paths(self) -> list[str]:
        """Those that change: the original of a copy does not."""
        return list(dict.fromkeys(filter(None, (None if self.copied else self.old, self.new))))


def decode_diff(data: bytes) -> str:
    """Decode a diff hunk by hunk, since each file in it keeps its own encoding and line ends."""
    pieces = re.split(rb"(?m)^(?=diff |@@ -)", data)
    return "".join(decode_as_saved(piece).text for piece in pieces)


def parse_diff(text: str) -> list[FileDiff]:
    """Raises UsageError for text that is not a diff; an empty text changes nothing."""
    if len(text) > MAX_DIFF_CHARACTERS:
        raise UsageError(f"The diff is larger than {MAX_DIFF_CHARACTERS // 10**6} MB. Check it in parts.")
    if text.startswith("\x1b["):
        text = re.sub(r"\x1b\[[0-9;]*m", "", text)
    lines = [line.rstrip("\r") for line in text.lstrip("\ufeff").removesuffix("\n").split("\n")]
    files: list[FileDiff] = []
    in_git_header, at = False, 0
    while at < len(lines):
        line, at = lines[at], at + 1
        if line.startswith(("diff --cc ", "diff --combined ", "@@@")):
            raise UsageError("This is the combined diff of a merge. Pass 'git diff HEAD' or 'git diff --staged'.")
        if line.startswith("diff --git "):
            files.append(FileDiff(*_git_names(line.removeprefix("diff --git "))))
            in_git_header = True
        elif _is_header(lines, at - 1):
            names = _without_prefixes(_name(line[4:]), _name(lines[at][4:]))
            if not in_git_header:
                files.append(FileDiff(None, None))
            files[-1].old, files[-1].new = names
            in_git_header, at = False, at + 1
        elif line.startswith("@@"):
            if not files:
                raise UsageError(f"The hunk '{one_line(line, 60)}' has no '---' and '+++' lines before it. {_HOW}")
            hunk, at = _read_hunk(line, lines, at)
            files[-1].hunks.append(hunk)
            in_git_header = False
        elif in_git_header:
            _read_git_header(line, files[-1])
    if text.strip() and not (files and all(file.path for file in files)):
        raise UsageError(f"'{one_line(text[:500], 60)}' is not a diff that names its files. {_HOW}")
    return files


def _read_git_header(line: str, file: FileDiff) -> None:
    if line.startswith("new file mode"):
        file.old = None
    elif line.startswith("deleted file mode"):
        file.new = None
    elif blobs := _BLOBS.match(line):
        file.old_blob = blobs[1]
        file.new_blob = blobs[2]
    elif line.startswith(("Binary files ", "GIT binary patch")):
        file.is_opaque = True
    elif move := _MOVE.match(line):
        setattr(file, "old" if move[2] == "from" else "new", _name(move[3]))
        file.copied = move[1] == "copy"


def _read_hunk(header: str, lines: list[str], at: int) -> tuple[Hunk, int]:
    found = _HUNK.match(header)
    old_start, old, new_start, new = map(int, found.groups("1")) if found else (0, 0, 0, 0)
    starts = max(old_start - bool(old), 0), max(new_start - bool(new), 0)
    body: list[str] = []
    while at < len(lines):
        line, expected = lines[at], old > 0 or new > 0
        if _is_header(lines, at) and (not expected or (_is_hunk(lines, at + 2) and (old, new) != (1, 1))):
            break
        if line[:1] not in ("", " ", "-", "+", "\\") or (line == "-- " and not expected):
            break
        at += 1
        if not line.startswith("\\"):
            sign = line[:1] or " "
            old, new = old - (sign != "+"), new - (sign != "-")
            body += [sign + part for part in normalize(line[1:]).lstrip("\ufeff").split("\n")]
    while old < 0 and new < 0 and body[-1:] == [" "]:  # blank lines after the diff
        body.pop()
        old, new = old + 1, new + 1
    return Hunk(*starts, tuple(body)), at


def _is_header(lines: list[str], at: int) -> bool:
    return lines[at].startswith("--- ") and at + 1 < len(lines) and lines[at + 1].startswith("+++ ")


def _is_hunk(lines: list[str], at: int) -> bool:
    return at < len(lines) and lines[at].startswith("@@")


def _git_names(both: str) -> tuple[str | None, str | None]:
    """Names may hold spaces, but unless a 'rename' line follows, the two are the same."""
    old, new = both[: len(both) // 2], both[len(both) // 2 + 1 :]
    if old.lstrip('"')[1:] != new.lstrip('"')[1:] and (found := _TWO_NAMES.match(both[:10_000])):
        old, new = found.groups()
    return _without_prefixes(_name(old), _name(new))


def _name(written: str) -> str | None:
    name = written.partition("\t")[0]
    if len(name) > 1 and name[0] == name[-1] == '"':
        escaped = normalize(name[1:-1]).encode()
        plain = re.sub(rb'\\([0-3][0-7]{2}|[abtnvfr"\\])', lambda found: codecs.escape_decode(found[0])[0], escaped)
        name = plain.decode("utf-8", "replace")
    return normalize(name) if name and name != "/dev/null" else None


def _without_prefixes(old: str | None, new: str | None) -> tuple[str | None, str | None]:
    """With `--no-prefix`, a folder named `a` shows on both sides; git's own prefixes differ."""
    names = [name for name in (old, new) if name]
    if old != new and all(name.startswith(_PREFIXES) for name in names):
        return (old and old[2:]) or None, (new and new[2:]) or None
    return old, new
