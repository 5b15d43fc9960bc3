"""What a tool call is about to do to files: Claude Code's Edit, MultiEdit and Write, and Codex's apply_patch."""

import json
import os
import re
from collections.abc import Iterator
from difflib import unified_diff
from typing import Any, NamedTuple

from memhelper.filenames import os_path
from memhelper.text import decode, normalize

_PATCHED_FILE = r"(?m)^[ \t]*\*\*\* (Add|Update|Delete) File: (.+)\n?(?:\*\*\* Move to: (.+)\n?)?"
_MAX_FILE_BYTES = 5_000_000


class FileEdit(NamedTuple):
    path: str  # absolute
    before: str | None  # None: there is no file
    after: str | None
    moved_to: str | None = None

    def diff(self) -> str:
        names = ((self.path, self.before), (self.moved_to or self.path, self.after))
        old, new = ("/dev/null" if text is None else json.dumps(name, ensure_ascii=False) for name, text in names)
        hunks = list(unified_diff(_lines(self.before), _lines(self.after), lineterm=""))[2:]
        return "\n".join((f"--- {old}", f"+++ {new}", *hunks, ""))


def edits_of(tool: str | None, given: Any, folder: str) -> list[FileEdit]:
    """Relative paths start at the folder."""
    if tool == "apply_patch":
        return list(_patched(normalize(given["command"]), folder))
    if tool not in ("Write", "Edit", "MultiEdit"):
        return []
    path = _real(folder, given["file_path"])
    if tool == "Write":
        return [FileEdit(path, text_of(path), normalize(given["content"]))]
    return [_replaced(path, given["edits"] if tool == "MultiEdit" else [given])]


def _real(folder: str, name: str) -> str:
    return os.path.realpath(os_path(folder) / name)


def _replaced(path: str, steps: list[dict[str, Any]]) -> FileEdit:
    before = text_of(path)
    text, pairs = before or "", [(normalize(step["old_string"]), normalize(step["new_string"])) for step in steps]
    for step, (old, new) in zip(steps, pairs, strict=True):
        if old not in text:
            return _fragments(path, pairs)
        text = text.replace(old, new, -1 if old and step.get("replace_all") else 1)
    return FileEdit(path, before, text)


def _patched(patch: str, folder: str) -> Iterator[FileEdit]:
    parts = re.split(_PATCHED_FILE, re.split(r"(?m)^\*\*\* End Patch", patch)[0])[1:]
    for action, name, new_name, body in zip(*[iter(parts)] * 4, strict=True):
        path = _real(folder, name.strip())
        if action == "Update":
            yield _updated(path, body)._replace(moved_to=new_name and _real(folder, new_name.strip()))
        else:
            yield FileEdit(path, text_of(path), "\n".join(_side(body, "+")) if action == "Add" else None)


def _updated(path: str, body: str) -> FileEdit:
    """A chunk has no line numbers: it stands after the last one, and after the line that its `@@` quotes."""
    before, parts = text_of(path), ["", *re.split(r"(?m)^@@(.*)\n", body)]
    lines, at = _lines(before), 0
    for heading, chunk in zip(parts[::2], parts[1::2], strict=True):
        old, new = _side(chunk, "-"), _side(chunk, "+")
        if heading.strip() and (found := _find(lines, [heading], at)) is not None:
            at = found + 1
        if "\n*** End of File" in chunk or (new and not old):
            at = max(at, len(lines) - len(old))
        if (found := _find(lines, old, at)) is None:
            return _fragments(path, [("\n".join(_side(body, "-")), "\n".join(_side(body, "+")))])
        lines[found : found + len(old)] = new
        at = found + len(new)
    return FileEdit(path, before, "\n".join(lines))


def _fragments(path: str, pairs: list[tuple[str, str]]) -> FileEdit:
    """Clients match more loosely than this, so an edit whose place is not found is still judged by its own lines."""
    return FileEdit(path, "\n".join(old for old, _ in pairs), "\n".join(new for _, new in pairs))


def _side(chunk: str, sign: str) -> list[str]:
    return [line[1:] for line in _lines(chunk) if line[:1] in ("", " ", sign)]


def _find(lines: list[str], wanted: list[str], first: int) -> int | None:
    for tidy in (str.rstrip, str.strip):
        have, want = list(map(tidy, lines)), list(map(tidy, wanted))
        for at in range(first, len(have) - len(want) + 1):
            if have[at : at + len(want)] == want:
                return at
    return None


def _lines(text: str | None) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def text_of(path: str) -> str | None:
    if not os.path.isfile(path) or os.path.getsize(path) > _MAX_FILE_BYTES:
        return None
    with open(path, "rb") as file:
        return decode(file.read())
