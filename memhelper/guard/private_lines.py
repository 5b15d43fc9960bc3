"""Hides the lines of a diff that only their whole file shows to be secret.

Redacting a hunk is not enough. A `<private>` tag, the first line of a key or a table's header may stand outside it.
"""

from collections.abc import Collection

from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.diffs.parse import Hunk
from memhelper.code.source import CodeFile
from memhelper.redact import find_secrets, redact

_HIDDEN = "[private]"


def public_hunks(change: ChangedFile, also: Collection[str]) -> list[Hunk] | None:
    """Return the hunks with their private lines hidden, or None if it cannot be told which lines those are.

    `also` holds the optional kinds of secret, as for `redact`.
    """
    hunks = change.diff.hunks
    versions = [version for version in (change.before, change.after, change.live) if version]
    if hunks and any(version.binary for version in versions):
        return None
    if change.fits and not change.diff.copied:
        old_private = _private_line_numbers(change.before, also)
        new_private = _private_line_numbers(change.after, also)
        return [_hide(hunk, old_private, new_private) for hunk in hunks]

    # A version is missing, so a hunk could stand anywhere in the file.
    texts = [version.text for version in versions]
    for sign in "-+":
        texts.append("\n".join(line for hunk in hunks for line in hunk.side(sign)))
    if hunks and any(_secret_by_context(text, also) for text in texts):
        return None
    return hunks


def _private_line_numbers(source: CodeFile | None, also: Collection[str]) -> set[int]:
    if source is None:
        return set()
    return _secret_by_context(source.text, also)


def _secret_by_context(text: str, also: Collection[str]) -> set[int]:
    """Return the numbers of the lines with a secret that redacting each line by itself would not remove."""
    lines = text.split("\n")
    hidden: set[int] = set()
    redacted_alone: dict[int, str] = {}
    last = 1
    counted_to = 0
    for secret in find_secrets(text, also):
        first = last + text.count("\n", counted_to, secret.start)
        last = first + text.count("\n", secret.start, secret.end)
        counted_to = secret.end
        if last > first:
            hidden.update(range(first, last + 1))
            continue
        if first not in redacted_alone:
            redacted_alone[first] = redact(lines[first - 1], also)
        if text[secret.start : secret.end] in redacted_alone[first]:
            hidden.add(first)
    return hidden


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
