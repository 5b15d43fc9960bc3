"""Merges three versions of a text line by line, as git does."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from memhelper.disk.git import run_git


def merged_lines(base: bytes, ours: bytes, theirs: bytes, prefer: Literal["ours", "theirs"]) -> bytes:
    """Take the changes of both sides, and those of the preferred one where they collide. Raises GitError."""
    return _merge_file(base, ours, theirs, f"--{prefer}")


def with_markers(ours: bytes, theirs: bytes) -> bytes:
    """Return one text with conflict markers wherever the two differ. Raises GitError."""
    # Against a base that shares no line with them, every difference is a conflict.
    return _merge_file(b"\x01\n", ours, theirs, "-L", "ours", "-L", "base", "-L", "theirs")


def _merge_file(base: bytes, ours: bytes, theirs: bytes, *options: str) -> bytes:
    with TemporaryDirectory(prefix="memhelper-") as scratch:
        files = {"ours": ours, "base": base, "theirs": theirs}
        for name, data in files.items():
            Path(scratch, name).write_bytes(data)
        # Under diff3, git would not narrow a conflict down to the lines that differ.
        command = ["-c", "merge.conflictStyle=merge", "merge-file", "--stdout", *options, *files]
        return run_git(scratch, *command, accept=range(1, 128))  # the status is the number of conflicts
