"""Finds the git checkout round a place from its files, without running git."""

import os
import re
from pathlib import Path
from typing import NamedTuple


class Checkout(NamedTuple):
    """A working tree of a git repository."""

    top: str
    repository: str  # the git folder that all worktrees of a repository share


def checkout_of(folder: str) -> Checkout | None:
    """Return the innermost checkout at or above an absolute path, whose links are not resolved."""
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    marker = os.path.join(folder, ".git")
    if os.path.isdir(marker):
        return Checkout(folder, marker)
    # In a linked worktree, .git is a file that names its own git folder, which in turn names the shared one.
    own = os.path.join(folder, _first_line(marker).removeprefix("gitdir:").strip())
    shared = os.path.join(own, _first_line(os.path.join(own, "commondir")))
    return Checkout(folder, os.path.realpath(shared))


def linked_worktrees(repository: str) -> list[Checkout]:
    """Return the worktrees that a git folder lists. One whose folder was deleted stays there until it is pruned."""
    worktrees = []
    for record in Path(repository).glob("worktrees/*/gitdir"):
        marker = os.path.join(record.parent, _first_line(str(record)))
        worktrees.append(Checkout(os.path.realpath(os.path.dirname(marker)), repository))
    return worktrees


def remote_urls(repository: str) -> list[str]:
    """Return the addresses of a git folder's remotes, which those of its submodules are not among."""
    try:
        settings = Path(repository, "config").read_text("utf-8", errors="replace")
    except OSError:
        return []
    return re.findall(r'(?m)^\[remote "[^\[]*?^\s*url = (.+)$', settings)


def _first_line(file: str) -> str:
    try:
        with open(file, "rb") as stream:
            return os.fsdecode(stream.readline(4096)).strip().replace("\0", "")
    except OSError:
        return ""
