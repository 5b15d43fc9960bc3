"""Works out what Claude Code's Edit, MultiEdit and Write, and Codex's apply_patch, are about to do to files."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from difflib import unified_diff
from typing import Any, NamedTuple

from memhelper.filenames import os_path
from memhelper.text import decode, normalize

_FILE_HEADING = re.compile(
    r"^[ \t]*\*\*\* (?P<action>Add|Update|Delete) File: (?P<name>.+)\n?(?:\*\*\* Move to: (?P<new_name>.+)\n?)?",
    re.MULTILINE,
)
_MAX_FILE_BYTES = 5_000_000


class FileEdit(NamedTuple):
    path: str  # absolute
    before: str | None  # None: there is no file
    after: str | None
    moved_to: str | None = None

    @property
    def target(self) -> str:
        return self.moved_to or self.path

    def diff(self) -> str:
        header = [f"--- {_diff_name(self.path, self.before)}", f"+++ {_diff_name(self.target, self.after)}"]
        hunks = list(unified_diff(_lines(self.before), _lines(self.after), lineterm=""))[len(header) :]
        return "\n".join([*header, *hunks, ""])

    def added(self) -> str:
        """The lines that the file has more often after the edit than before."""
        return "\n".join(Counter(_lines(self.after)) - Counter(_lines(self.before)))


class _Replacement(NamedTuple):
    old: str
    new: str
    everywhere: bool = False


def edits_of(tool: str | None, tool_input: Any, folder: str) -> list[FileEdit]:
    """List the edits that a tool call makes. Relative paths start at the folder."""
    if tool == "apply_patch":
        return list(_edits_in_patch(normalize(tool_input["command"]), folder))
    if tool not in ("Write", "Edit", "MultiEdit"):
        return []
    path = _real_path(folder, tool_input["file_path"])
    if tool == "Write":
        return [FileEdit(path, text_on_disk(path), normalize(tool_input["content"]))]
    steps = tool_input["edits"] if tool == "MultiEdit" else [tool_input]
    replacements = [
        _Replacement(normalize(step["old_string"]), normalize(step["new_string"]), bool(step.get("replace_all")))
        for step in steps
    ]
    return [_apply_replacements(path, replacements)]


def text_on_disk(path: str) -> str | None:
    """The text of a file, or None if it is missing or too large to check."""
    if not os.path.isfile(path) or os.path.getsize(path) > _MAX_FILE_BYTES:
        return None
    with open(path, "rb") as file:
        return decode(file.read())


def _apply_replacements(path: str, replacements: list[_Replacement]) -> FileEdit:
    before = text_on_disk(path)
    text = before or ""
    for replacement in replacements:
        if replacement.old not in text:
            return _unplaced(path, replacements)
        if replacement.everywhere and replacement.old:
            text = text.replace(replacement.old, replacement.new)
        else:
            text = text.replace(replacement.old, replacement.new, 1)
    return FileEdit(path, before, text)


def _edits_in_patch(patch: str, folder: str) -> Iterator[FileEdit]:
    patch = re.split(r"(?m)^\*\*\* End Patch", patch)[0]
    headings = list(_FILE_HEADING.finditer(patch))
    ends = [heading.start() for heading in headings[1:]] + [len(patch)]
    for heading, end in zip(headings, ends, strict=False):
        path = _real_path(folder, heading["name"].strip())
        body = patch[heading.end() : end]
        if heading["action"] == "Add":
            yield FileEdit(path, text_on_disk(path), "\n".join(_side(body, "+")))
        elif heading["action"] == "Delete":
            yield FileEdit(path, text_on_disk(path), None)
        elif heading["new_name"]:
            yield _apply_chunks(path, body)._replace(moved_to=_real_path(folder, heading["new_name"].strip()))
        else:
            yield _apply_chunks(path, body)


def _apply_chunks(path: str, body: str) -> FileEdit:
    """Apply the chunks of a patch to a file.

    A chunk has no line numbers: it stands after the last one, and after the line that its `@@` quotes.
    """
    before = text_on_disk(path)
    lines = _lines(before)
    position = 0
    parts = ["", *re.split(r"(?m)^@@(.*)\n", body)]  # a quoted line and a chunk, by turns
    for quoted, chunk in zip(parts[::2], parts[1::2], strict=True):
        old = _side(chunk, "-")
        new = _side(chunk, "+")
        if quoted.strip():
            quoted_at = _find_lines(lines, [quoted], position)
            if quoted_at is not None:
                position = quoted_at + 1
        if "\n*** End of File" in chunk or (new and not old):
            position = max(position, len(lines) - len(old))
        start = _find_lines(lines, old, position)
        if start is None:
            return _unplaced(path, [_Replacement("\n".join(_side(body, "-")), "\n".join(_side(body, "+")))])
        lines[start : start + len(old)] = new
        position = start + len(new)
    return FileEdit(path, before, "\n".join(lines))


def _unplaced(path: str, replacements: list[_Replacement]) -> FileEdit:
    """Make an edit of the replaced lines alone.

    Clients match more loosely than this module, so an edit whose place is not found is still judged.
    """
    before = "\n".join(replacement.old for replacement in replacements)
    after = "\n".join(replacement.new for replacement in replacements)
    return FileEdit(path, before, after)


def _side(chunk: str, sign: str) -> list[str]:
    """The lines of a chunk before the change, for "-", or after it, for "+"."""
    return [line[1:] for line in _lines(chunk) if line[:1] in ("", " ", sign)]


def _find_lines(lines: list[str], wanted: list[str], first: int) -> int | None:
    """Find where a run of lines starts. Indentation is ignored only if nothing matches with it."""
    for strip in (str.rstrip, str.strip):
        stripped_lines = list(map(strip, lines))
        stripped_wanted = list(map(strip, wanted))
        for start in range(first, len(lines) - len(wanted) + 1):
            if stripped_lines[start : start + len(wanted)] == stripped_wanted:
                return start
    return None


def _real_path(folder: str, name: str) -> str:
    return os.path.realpath(os_path(folder) / name)


def _diff_name(path: str, text: str | None) -> str:
    if text is None:
        return "/dev/null"
    return json.dumps(path, ensure_ascii=False)


def _lines(text: str | None) -> list[str]:
    if not text:
        return []
    return text.removesuffix("\n").split("\n")
