"""Reads earlier versions of a project's files from git. With no git or no repository, the history is empty."""

import os
from pathlib import Path
from typing import NamedTuple

from memhelper.disk.checkouts import checkout_of
from memhelper.disk.git import GitError, run_git
from memhelper.filenames import from_os

_MAX_VERSIONS = 300


class Commit(NamedTuple):
    id: str
    subject: str


class Version(NamedTuple):
    """A file as one commit left it."""

    commit: Commit
    blob: str | None  # None: the commit removed the file
    time: int  # of the commit, in seconds since 1970


class Deletion(NamedTuple):
    """The files that one commit removed."""

    commit: str
    blobs: dict[str, str]  # by path


def head_of(root: Path) -> str | None:
    """Return the id of the commit that is checked out, if there is one."""
    return _ask(root, "rev-parse", "--quiet", "--verify", "HEAD").decode().strip() or None


def versions_of(root: Path, path: str, *, everywhere: bool = False) -> list[Version]:
    """List a file's versions on the current branch, newest first.

    `everywhere` adds the other branches, and the commits that a rebase or a squash left in the reflog.
    """
    where = ["--all", "--reflog", "--full-history"] if everywhere else ["--first-parent", "HEAD"]
    output = ["--format=%x00%H %ct %s", "--raw", "-m", "--root", "--no-abbrev", "--no-renames", "--no-color"]
    settings = ["--no-show-signature", "--no-follow", "--encoding=UTF-8", f"--max-count={_MAX_VERSIONS}"]
    log = _ask(root, "log", *output, *settings, *where, "--", path).decode(errors="replace")
    versions = []
    for record in log.split("\0")[1:]:
        heading, *rows = record.split("\n")
        commit_id, time, subject = heading.split(" ", 2)
        commit = Commit(commit_id, subject)
        for row in rows:
            if row.startswith(":"):  # both modes, both blobs, and what happened
                blob = row.split()[3]
                versions.append(Version(commit, blob if blob.strip("0") else None, int(time or 0)))
                break
    return versions


def deletions(root: Path) -> list[Deletion]:
    """List the commits of this branch that removed files below a folder, newest first. A rename removes nothing."""
    output = ["--format=%x01%H", "--raw", "-z", "--no-abbrev", "--relative", "--no-color", "--no-show-signature"]
    wanted = ["--find-renames", "--diff-filter=D", "--no-follow", f"--max-count={_MAX_VERSIONS}", "HEAD", "--", "."]
    log = from_os(os.fsdecode(_ask(root, "log", *output, *wanted)))
    found = []
    for record in log.split("\x01")[1:]:
        commit, *fields = record.split("\0")
        # Each file has a row with both modes and both blobs, and then its path.
        rows = zip(fields[::2], fields[1::2], strict=False)
        found.append(Deletion(commit, {path: row.split()[2] for row, path in rows}))
    return found


def files_at(root: Path, commit: str) -> list[str]:
    """List the files that a commit has below a folder."""
    output = _ask(root, "ls-tree", "-r", "--name-only", "-z", commit)
    return [path for path in from_os(os.fsdecode(output)).split("\0") if path]


def read_objects(root: Path, names: list[str]) -> list[bytes | None]:
    """Return the content of each blob, given by its id or as `COMMIT:./PATH`, or None where git has none."""
    output = _ask(root, "cat-file", "--batch", given=os.fsencode("".join(f"{name}\n" for name in names)))
    contents: list[bytes | None] = []
    position = 0
    while position < len(output):
        line_end = output.index(b"\n", position)
        size = output[position:line_end].rpartition(b" ")[2]
        position = line_end + 1
        if size.isdigit():
            contents.append(output[position : position + int(size)])
            position += int(size) + 1
        else:
            contents.append(None)
    return contents + [None] * (len(names) - len(contents))


def paths_changed(root: Path, commit: str | None) -> list[str]:
    """List the files below a folder that a commit added or edited. None stands for what is not committed yet."""
    compared = [f"{commit}^", commit] if commit else ["HEAD"]
    output = _ask(root, "diff", "--name-only", "--no-renames", "--diff-filter=d", "--relative", "-z", *compared, "--")
    if commit is None:
        output += _ask(root, "ls-files", "--others", "--exclude-standard", "-z")
    return [path for path in from_os(os.fsdecode(output)).split("\0") if path and "\n" not in path]


def _ask(root: Path, *arguments: str, given: bytes = b"") -> bytes:
    """Run git, and take a failure for an empty answer. A partial clone must not fetch, as readers cannot wait."""
    if not checkout_of(os.path.realpath(root)):
        return b""
    try:
        return run_git(root, "-c", "protocol.allow=never", "--literal-pathspecs", *arguments, given=given)
    except GitError:
        return b""
