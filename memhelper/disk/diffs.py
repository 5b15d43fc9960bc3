"""Asks git for diffs, and for the old versions of files. `top` is the top folder of a checkout."""

import os
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from memhelper.disk.checkouts import checkout_of
from memhelper.disk.git import GitError, run_git
from memhelper.errors import UsageError
from memhelper.text import normalize, one_line

# These keep the user's git config from changing what a diff looks like.
_PLAIN = ("--no-color", "--no-ext-diff", "--no-textconv")
_DIFF = ("diff", *_PLAIN, "--full-index", "-M", "--submodule=short", "--src-prefix=a/", "--dst-prefix=b/")


def staged_diff(top: str) -> bytes:
    """Return what is staged for the next commit."""
    return run_git(top, *_DIFF, "--staged", hooks_index=_has_hooks_index(top))


def unstaged_diff(top: str, folder: Path) -> bytes:
    """Return the changes in one folder that are not staged."""
    return run_git(top, *_DIFF, "--ours", "--", f":(literal){folder}", hooks_index=_has_hooks_index(top))


def diff_since(top: str, base: str) -> bytes:
    """Return how the working tree differs from its merge base with a revision."""
    if not base or base.startswith("-"):
        raise UsageError(f"'{one_line(base)}' is no revision. Name a branch or a commit.")
    return run_git(top, *_DIFF, "--merge-base", base, "--", hooks_index=_has_hooks_index(top))


def uncommitted_diff(top: str, max_new_bytes: int) -> bytes:
    """Return all that is not committed, with each untracked file of up to `max_new_bytes` as an addition."""
    hooks_index = _has_hooks_index(top)
    has_commits = run_git(top, "rev-list", "--max-count=1", "--ignore-missing", "HEAD")
    against = "HEAD" if has_commits else "--staged"
    diffs = [run_git(top, *_DIFF, against, "--", hooks_index=hooks_index)]
    untracked = run_git(top, "ls-files", "-z", "--others", "--exclude-standard", hooks_index=hooks_index)
    for name in untracked.split(b"\0"):
        if name:
            diffs.append(_as_new_file(top, name, max_new_bytes))
    return b"".join(diffs)


def diff_texts(before: str, after: str) -> bytes:
    """Return the diff between two texts. It needs no repository."""
    with TemporaryDirectory(prefix="memhelper-") as folder:
        Path(folder, "old").write_bytes(before.encode())
        Path(folder, "new").write_bytes(after.encode())
        return run_git(folder, "diff", "--no-index", "--text", *_PLAIN, "old", "new", accept=1)


def staged_blobs(top: str, folder: Path) -> dict[str, str]:
    """Return the id of each plain file in git's index, by its path from a folder of the checkout."""
    prefix = "".join(f"{part}/" for part in folder.relative_to(top).parts)
    listed = run_git(top, "ls-files", "-z", "--stage", "--", f":(literal){folder}", hooks_index=_has_hooks_index(top))
    blobs = {}
    for row in listed.decode(errors="replace").split("\0"):
        if row.startswith("100"):  # the mode of a plain file
            state, _, path = row.partition("\t")
            _mode, blob_id, _stage = state.split()
            blobs[normalize(path[len(prefix) :])] = blob_id
    return blobs


def read_blobs(folder: Path, ids: Iterable[str]) -> dict[str, bytes]:
    """Return the contents of those ids that the repository has."""
    wanted = list(ids)
    if not wanted:
        return {}
    try:
        output = BytesIO(run_git(folder, "cat-file", "--batch", given="\n".join(wanted).encode()))
    except GitError:
        return {}
    blobs = {}
    for blob_id in wanted:
        header = output.readline().split()
        if len(header) != 3:  # git has no such object
            continue
        _, kind, size = header
        content = output.read(int(size))
        output.readline()  # the line end after the content
        if kind == b"blob":
            blobs[blob_id] = content
    return blobs


def _has_hooks_index(top: str) -> bool:
    """Whether git has named an index to this process, as it does to a hook, and that index is this checkout's."""
    if "GIT_INDEX_FILE" not in os.environ:
        return False
    # The variable does not name its repository. Like git, take that from the folder in which the process runs.
    here = checkout_of(os.getcwd())
    return here is not None and here.top == top


def _as_new_file(top: str, name: bytes, max_bytes: int) -> bytes:
    """Return the diff that adds an untracked file, or nothing for one that is no plain file or too large."""
    file = Path(top, os.fsdecode(name))
    if b"\n" in name or file.is_symlink() or not file.is_file() or file.stat().st_size > max_bytes:
        return b""
    data = file.read_bytes()
    header = b"diff --git a/%b b/%b\nnew file mode 100644\n" % (name, name)
    if b"\0" in data:
        return header + b"Binary files differ\n"
    lines = data.splitlines()
    if not lines:
        return header
    return header + b"@@ -0,0 +1,%d @@\n+%b\n" % (len(lines), b"\n+".join(lines))
