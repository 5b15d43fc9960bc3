"""Finds the git checkout round a place from its files, without running git."""

import os
import re
from pathlib import Path
from typing import NamedTuple


class Checkout(NamedTuple):
    """A working tree of a git repository."""

    top: str
    repository: str  # the git folder that all worktrees of a repository share

    @property
    def is_linked(self) -> bool:
        """Whether `git worktree add` made it. A submodule has a file for its .git too, but nothing in common."""
        marker = os.path.join(self.top, ".git")
        return os.path.isfile(marker) and os.path.isfile(os.path.join(_own_git_folder(self.top), "commondir"))

    def main(self) -> "Checkout | None":
        """Return the main checkout of a linked worktree. A bare repository has none."""
        top, name = os.path.split(self.repository)
        if name != ".git" or top == self.top:
            return None
        return Checkout(top, self.repository)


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
    own = _own_git_folder(folder)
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


def _own_git_folder(top: str) -> str:
    return os.path.join(top, _first_line(os.path.join(top, ".git")).removeprefix("gitdir:").strip())


def _first_line(file: str) -> str:
    try:
        with open(file, "rb") as stream:
            return os.fsdecode(stream.readline(4096)).strip().replace("\0", "")
    except OSError:
        return ""
