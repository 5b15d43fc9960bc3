"""Hides the lines of a diff that lie in a `<private>` span of their file.

Redacting a hunk is not enough, since the span's tags may stand outside the hunk.
"""

from collections.abc import Iterator

from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.diffs.parse import Hunk
from memhelper.code.source import CodeFile
from memhelper.redact.private import private_spans

_HIDDEN = "[private]"


def public_hunks(change: ChangedFile) -> list[Hunk] | None:
    """Return the hunks with their private lines hidden, or None if it cannot be told which lines those are."""
    hunks = change.diff.hunks
    versions = [version for version in (change.before, change.after, change.live) if version]
    if hunks and any(version.binary for version in versions):
        return None
    if change.fits and not change.diff.copied:
        old_private = _private_line_numbers(change.before)
        new_private = _private_line_numbers(change.after)
        return [_hide(hunk, old_private, new_private) for hunk in hunks]

    # A version is missing, so a hunk could stand anywhere in the file.
    texts = [version.text for version in versions]
    for sign in "-+":
        texts.append("\n".join(line for hunk in hunks for line in hunk.side(sign)))
    if hunks and any(any(_lines_of_long_spans(text)) for text in texts):
        return None
    return hunks


def _private_line_numbers(source: CodeFile | None) -> set[int]:
    if source is None:
        return set()
    return set(_lines_of_long_spans(source.text))


def _lines_of_long_spans(text: str) -> Iterator[int]:
    """Yield the numbers of the lines that spans of several lines touch. Redaction finds a span within one line."""
    line = 1
    counted_to = 0
    for span in private_spans(text):
        first = line + text.count("\n", counted_to, span.start)
        line = first + text.count("\n", span.start, span.end)
        counted_to = span.end
        if line > first:
            yield from range(first, line + 1)


def _hide(hunk: Hunk, old_private: set[int], new_private: set[int]) -> Hunk:
    """Replace each line that is private on either side of the change."""
    old_number = hunk.old_start
    new_number = hunk.new_start
    lines = []
    for line in hunk.lines:
        sign = line[0]
        is_private = False
        if sign != "+":
            old_number += 1
            is_private |= old_number in old_private
        if sign != "-":
            new_number += 1
            is_private |= new_number in new_private
        lines.append(sign + _HIDDEN if is_private else line)
    return hunk._replace(lines=tuple(lines))
