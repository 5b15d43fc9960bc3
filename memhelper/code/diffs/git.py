"""Diffs, and the old versions of files, from git."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from memhelper.code.diffs.parse import decode_diff
from memhelper.code.syntax.languages import MAX_PARSED_CHARACTERS
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.git import GitError, run_git
from memhelper.errors import UsageError
from memhelper.text import normalize, one_line

_PLAIN = ("diff", "--no-color", "--no-ext-diff", "--no-textconv", "--full-index", "-M", "--submodule=short")
_DIFF = (*_PLAIN, "--src-prefix=a/", "--dst-prefix=b/")


class Diff(NamedTuple):
    text: str
    top: str | None = None  # the folder that its names start from, where that is known
    staged: bool = False  # it leads to git's index, and not to the working tree


def read_blobs(folder: Path, ids: Iterable[str]) -> dict[str, bytes]:
    """The contents of those ids that the repository has."""
    wanted, blobs, at = list(ids), {}, 0
    try:
        output = run_git(folder, "cat-file", "--batch", given="\n".join(wanted).encode()) if wanted else b""
    except GitError:
        return {}
    for name in wanted:
        end = output.index(b"\n", at)
        header, at = output[at:end].split(), end + 1
        if len(header) == 3:
            if header[1] == b"blob":
                blobs[name] = output[at : at + int(header[2])]
            at += int(header[2]) + 1
    return blobs


def diff_of(top: str, *, staged: bool, base: str | None) -> Diff:
    """What is staged, else what differs from the merge base with a revision, else all that is not committed."""
    git = _git_in(top)
    if staged:
        return Diff(decode_diff(git(*_DIFF, "--staged")), top, staged=True)
    if base is not None:
        if not base or base.startswith("-"):
            raise UsageError(f"'{one_line(base)}' is no revision. Name a branch or a commit.")
        return Diff(decode_diff(git(*_DIFF, "--merge-base", base, "--")), top)
    has_commits = git("rev-list", "--max-count=1", "--ignore-missing", "HEAD")
    untracked = git("ls-files", "-z", "--others", "--exclude-standard").split(b"\0")
    tracked = git(*_DIFF, "HEAD" if has_commits else "--staged", "--")
    return Diff(decode_diff(tracked + b"".join(_as_new_file(top, name) for name in untracked if name)), top)


def unstaged_in(top: str, folder: Path) -> Diff:
    return Diff(decode_diff(_git_in(top)(*_DIFF, "--ours", "--", f":(literal){folder}")), top)


def staged_blobs(top: str, folder: Path) -> dict[str, str]:
    """The id of each plain file in git's index, by its path from a folder of the checkout."""
    prefix = "".join(f"{part}/" for part in folder.relative_to(top).parts)
    listed = _git_in(top)("ls-files", "-z", "--stage", "--", f":(literal){folder}").decode(errors="replace")
    rows = (row.partition("\t") for row in listed.split("\0") if row.startswith("100"))
    return {normalize(name[len(prefix) :]): state.split()[1] for state, _, name in rows}


def _git_in(top: str) -> Callable[..., bytes]:
    """A hook runs in the repository that is committing, and the index that it is told of is no other's."""
    here = checkout_of(os.getcwd())
    return partial(run_git, top, hooks_index=bool(here and here.top == top))


def _as_new_file(top: str, name: bytes) -> bytes:
    file = Path(top, os.fsdecode(name))
    if b"\n" in name or file.is_symlink() or not file.is_file() or file.stat().st_size > MAX_PARSED_CHARACTERS:
        return b""
    data = file.read_bytes()
    header = b"diff --git a/%b b/%b\nnew file mode 100644\n" % (name, name)
    if b"\0" in data:
        return header + b"Binary files differ\n"
    lines = data.splitlines()
    return header + (b"@@ -0,0 +1,%d @@\n+%b\n" % (len(lines), b"\n+".join(lines)) if lines else b"")
