"""Reads unified diffs as git, diff, difflib and models write them.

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
_BLOBS = re.compile(r"index (?P<old>[0-9a-f]{4,64})\.\.(?P<new>[0-9a-f]{4,64})")
_MOVE = re.compile(r"(?P<verb>rename|copy) (?P<direction>from|to) (?P<name>.+)")
_TWO_NAMES = re.compile(r'("(?:[^"\\]|\\.)*"|.+?) ("(?:[^"\\]|\\.)*"|[bciow2]/.+)$')
_PREFIXES = ("a/", "b/", "c/", "i/", "o/", "w/", "1/", "2/")
_HOW = "Pass a unified diff, such as the output of 'git diff'."


class Hunk(NamedTuple):
    """One run of changed lines with its context. In the methods, '-' is the old side and '+' the new."""

    old_start: int  # the number of lines before the hunk
    new_start: int
    lines: tuple[str, ...]  # each led by ' ', '-' or '+'

    def start(self, sign: str) -> int:
        """Return the number of lines before the hunk on one side."""
        return self.old_start if sign == "-" else self.new_start

    def side(self, sign: str) -> list[str]:
        """Return the lines as they were or as they become."""
        return [line[1:] for line in self.lines if line[0] in (" ", sign)]

    def changed(self, sign: str) -> Iterator[tuple[int, str]]:
        """Yield the number and the text of each removed or added line."""
        on_side = (line for line in self.lines if line[0] in (" ", sign))
        for number, line in enumerate(on_side, self.start(sign) + 1):
            if line[0] == sign:
                yield number, line[1:]


@dataclass
class FileDiff:
    """What a diff says about one file."""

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
        """The paths that change. The original of a copy is not among them."""
        paths = []
        if self.old and not self.copied:
            paths.append(self.old)
        if self.new and self.new not in paths:
            paths.append(self.new)
        return paths


def decode_diff(data: bytes) -> str:
    """Decode a diff hunk by hunk, since each file in it keeps its own encoding and line ends."""
    pieces = re.split(rb"(?m)^(?=diff |@@ -)", data)
    return "".join(decode_as_saved(piece).text for piece in pieces)


def parse_diff(text: str) -> list[FileDiff]:
    """Read the files of a diff. An empty text has none, and any other text that is no diff raises UsageError."""
    if len(text) > MAX_DIFF_CHARACTERS:
        raise UsageError(f"The diff is larger than {MAX_DIFF_CHARACTERS // 10**6} MB. Check it in parts.")
    if text.startswith("\x1b["):
        text = re.sub(r"\x1b\[[0-9;]*m", "", text)  # colours
    lines = text.lstrip("\ufeff").removesuffix("\n").split("\n")
    files = _read_files([line.rstrip("\r") for line in lines])
    names_its_files = bool(files) and all(file.path for file in files)
    if text.strip() and not names_its_files:
        raise UsageError(f"'{one_line(text[:500], 60)}' is not a diff that names its files. {_HOW}")
    return files


def _read_files(lines: list[str]) -> list[FileDiff]:
    files: list[FileDiff] = []
    in_git_header = False
    position = 0
    while position < len(lines):
        line = lines[position]
        following = position + 1
        if line.startswith(("diff --cc ", "diff --combined ", "@@@")):
            raise UsageError("This is the combined diff of a merge. Pass 'git diff HEAD' or 'git diff --staged'.")
        if line.startswith("diff --git "):
            old, new = _git_names(line.removeprefix("diff --git "))
            files.append(FileDiff(old, new))
            in_git_header = True
        elif _is_file_header(lines, position):
            if not in_git_header:
                files.append(FileDiff(None, None))
            files[-1].old, files[-1].new = _read_names(line.removeprefix("--- "), lines[following].removeprefix("+++ "))
            in_git_header = False
            following += 1
        elif line.startswith("@@"):
            if not files:
                raise UsageError(f"The hunk '{one_line(line, 60)}' has no '---' and '+++' lines before it. {_HOW}")
            hunk, following = _read_hunk(lines, position)
            files[-1].hunks.append(hunk)
            in_git_header = False
        elif in_git_header:
            _read_git_header(line, files[-1])
        position = following
    return files


def _read_git_header(line: str, file: FileDiff) -> None:
    """Note on `file` what one of the lines after `diff --git` says."""
    blobs = _BLOBS.match(line)
    move = _MOVE.match(line)
    if line.startswith("new file mode"):
        file.old = None
    elif line.startswith("deleted file mode"):
        file.new = None
    elif line.startswith(("Binary files ", "GIT binary patch")):
        file.is_opaque = True
    elif blobs:
        file.old_blob = blobs["old"]
        file.new_blob = blobs["new"]
    elif move:
        file.copied = move["verb"] == "copy"
        if move["direction"] == "from":
            file.old = _read_name(move["name"])
        else:
            file.new = _read_name(move["name"])


def _read_hunk(lines: list[str], position: int) -> tuple[Hunk, int]:
    """Read the hunk whose '@@' line is at `position`. Return it with the position of the line after it."""
    old_line = old_left = new_line = new_left = 0
    header = _HUNK.match(lines[position])
    if header:
        old_line, old_left, new_line, new_left = map(int, header.groups(default="1"))
    old_start = _lines_before(old_line, count=old_left)
    new_start = _lines_before(new_line, count=new_left)

    body: list[str] = []
    position += 1
    while position < len(lines) and not _ends_hunk(lines, position, old_left, new_left):
        line = lines[position]
        position += 1
        if line.startswith("\\"):  # "\ No newline at end of file"
            continue
        sign = line[:1] or " "
        if sign != "+":
            old_left -= 1
        if sign != "-":
            new_left -= 1
        text = normalize(line[1:]).lstrip("\ufeff")
        body += [sign + part for part in text.split("\n")]

    # Blank lines past both counts follow the diff, and are no context.
    while old_left < 0 and new_left < 0 and body[-1:] == [" "]:
        body.pop()
        old_left += 1
        new_left += 1
    return Hunk(old_start, new_start, tuple(body)), position


def _lines_before(line: int, count: int) -> int:
    """A hunk's header names its first line or, for a side that has no lines, the line before it."""
    if count == 0:
        return line
    return max(line - 1, 0)


def _ends_hunk(lines: list[str], position: int, old_left: int, new_left: int) -> bool:
    """Tell whether a line is past the hunk. The counts that are left decide only where the line could be either."""
    line = lines[position]
    expects_more = old_left > 0 or new_left > 0
    if _is_file_header(lines, position):
        if not expects_more:
            return True
        hunk_follows = position + 2 < len(lines) and lines[position + 2].startswith("@@")
        completes_the_counts = old_left == 1 and new_left == 1
        return hunk_follows and not completes_the_counts
    if line == "-- ":  # the signature of a mailed patch
        return not expects_more
    return line[:1] not in ("", " ", "-", "+", "\\")


def _is_file_header(lines: list[str], position: int) -> bool:
    if position + 1 >= len(lines):
        return False
    return lines[position].startswith("--- ") and lines[position + 1].startswith("+++ ")


def _git_names(both: str) -> tuple[str | None, str | None]:
    """Split the names after `diff --git`. They may hold spaces, but are the same unless a 'rename' line follows."""
    middle = len(both) // 2
    old = both[:middle]
    new = both[middle + 1 :]
    if old.lstrip('"')[1:] != new.lstrip('"')[1:]:
        names = _TWO_NAMES.match(both[:10_000])
        if names:
            old, new = names.groups()
    return _read_names(old, new)


def _read_names(written_old: str, written_new: str) -> tuple[str | None, str | None]:
    """Read the old and the new name, and drop git's prefixes."""
    old = _read_name(written_old)
    new = _read_name(written_new)
    # With `--no-prefix`, a folder named `a` shows on both sides, while git's own prefixes differ.
    if old != new and all(name.startswith(_PREFIXES) for name in (old, new) if name):
        return _without_prefix(old), _without_prefix(new)
    return old, new


def _without_prefix(name: str | None) -> str | None:
    if name is None:
        return None
    return name[2:] or None


def _read_name(written: str) -> str | None:
    """Drop a name's timestamp and undo git's quoting. Return None for a side that has no file."""
    name = written.partition("\t")[0]
    if len(name) > 1 and name[0] == name[-1] == '"':
        escaped = normalize(name[1:-1]).encode()
        plain = re.sub(rb'\\([0-3][0-7]{2}|[abtnvfr"\\])', lambda found: codecs.escape_decode(found[0])[0], escaped)
        name = plain.decode("utf-8", "replace")
    if name in ("", "/dev/null"):
        return None
    return normalize(name)
