"""Turns the changes in a git checkout into the text of a diff."""

from pathlib import Path
from typing import NamedTuple

from memhelper.code.diffs.parse import decode_diff
from memhelper.code.syntax.languages import MAX_PARSED_CHARACTERS
from memhelper.disk import diffs


class Diff(NamedTuple):
    """The text of a diff, with what is known of where it comes from."""

    text: str
    top: str | None = None  # the folder that its names start from, where that is known
    staged: bool = False  # it leads to git's index, and not to the working tree


def diff_of(top: str, *, staged: bool, base: str | None) -> Diff:
    """Return what is staged, else what differs from the merge base with a revision, else all that is not committed."""
    if staged:
        return Diff(decode_diff(diffs.staged_diff(top)), top, staged=True)
    if base is not None:
        return Diff(decode_diff(diffs.diff_since(top, base)), top)
    return Diff(decode_diff(diffs.uncommitted_diff(top, MAX_PARSED_CHARACTERS)), top)


def unstaged_in(top: str, folder: Path) -> Diff:
    """Return the changes in one folder that are not staged."""
    return Diff(decode_diff(diffs.unstaged_diff(top, folder)), top)
