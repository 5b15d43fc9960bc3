"""Asks git which files a project once had."""

from pathlib import Path

from memhelper.disk.git import GitError, run_git

_MAX_COMMITS = 5000  # of those that removed a file


def removed_files(root: Path) -> list[str]:
    """List the paths below a folder that were committed and then removed or renamed. Without git there are none.

    A path that git now ignores is left out, since such a file is usually made by a build or by each developer.
    """
    options = ("--diff-filter=D", "--no-renames", "--name-only", "--relative", "-z")
    try:
        removed = run_git(root, "log", f"--max-count={_MAX_COMMITS}", "--format=", *options, "HEAD", "--", ".")
        removed += run_git(root, "diff", *options, "HEAD", "--", ".")
        names = set(removed.split(b"\0")) - {b""}
        ignored = run_git(root, "check-ignore", "--no-index", "--stdin", "-z", given=b"\0".join(names), accept=1)
    except GitError:
        return []
    return sorted(name.decode(errors="replace") for name in names.difference(ignored.split(b"\0")))
