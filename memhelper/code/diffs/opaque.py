"""Recovers the lines of a text file that git's diff calls binary.

git does so for the attributes `-diff` and `binary`, a diff driver with `binary = true`, UTF-16 and a stray NUL.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from memhelper.code.diffs.parse import FileDiff, Hunk, parse_diff
from memhelper.code.paths import on_disk
from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import language_of
from memhelper.disk.diffs import diff_texts, read_blobs


def revealed(root: Path, file: FileDiff, old: bytes | None, live: CodeFile | None) -> FileDiff:
    """The diff with its hunks. It stays opaque if the file is text, but one of its versions is not at hand."""
    if live and live.binary and not language_of(file.path):
        return replace(file, is_opaque=False)
    before = _text(file.old, old)
    after = _text(file.new, _new_version(root, file, live))
    if before is None or after is None:
        return file
    if before and before == after:  # the file on disk is still the old one, or only its encoding changes
        return file
    return replace(file, hunks=_hunks(before, after), is_opaque=False)


def _new_version(root: Path, file: FileDiff, live: CodeFile | None) -> bytes | None:
    """From git if it is staged or committed, else from the disk."""
    if not file.new:
        return None
    if file.new_blob:
        blobs = read_blobs(root, [file.new_blob])
        if blobs:
            return blobs[file.new_blob]
    with suppress(OSError):
        if live:  # so it is a plain file inside the project
            return Path(on_disk(root, file.new)).read_bytes()
    return None


def _text(path: str | None, data: bytes | None) -> str | None:
    """Empty where there is no file, or it is truly binary. None where its content is unknown."""
    if path is None:
        return ""
    if data is None:
        return None
    source = CodeFile(path, data)
    if source.binary and language_of(path):
        with suppress(UnicodeDecodeError):
            return data.replace(b"\0", b" ").decode()
    return source.text


def _hunks(before: str, after: str) -> list[Hunk]:
    """Have git compare two texts, since difflib takes quadratic time, and such files are often large."""
    diff = diff_texts(before, after)
    return [hunk for file in parse_diff(diff.decode(errors="replace")) for hunk in file.hunks]
