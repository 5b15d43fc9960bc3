"""Finds out what git ignores, as that must not reach a memory folder, which is usually committed."""

import os
from pathlib import Path

from memhelper.disk.checkouts import checkout_of
from memhelper.disk.ignore import ignores_above, ignores_in, is_ignored
from memhelper.disk.repository import git_ignores


def is_git_ignored(file: Path, named: Path) -> bool:
    """Whether git ignores the file. Whoever names an ignored folder wants what is in it, so that does not count."""
    if not file.is_relative_to(named) or file == named:
        return git_ignores(file) is True
    verdict = git_ignores(file)
    if verdict is None:
        return _patterns_ignore(file, named)
    top = _top_of(file)
    if top and top != named and top.is_relative_to(named):  # a repository in the folder may be ignored as a whole
        return verdict or is_git_ignored(top, named)
    return verdict and (top == named or not git_ignores(named))


def _top_of(path: Path) -> Path | None:
    checkout = checkout_of(str(path.parent))
    if checkout:
        return Path(checkout.top)
    return None


def _patterns_ignore(file: Path, named: Path) -> bool:
    ignores = ignores_above(str(named))
    path = named
    for name in file.relative_to(named).parts:
        ignores = ignores_in(str(path), os.listdir(path), ignores)
        path = path / name
        if is_ignored(ignores, str(path), path.is_dir()):
            return True
    return False
