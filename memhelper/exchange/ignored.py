"""What git keeps out of a project must not reach a memory folder, which is usually committed."""

import os
from pathlib import Path

from memhelper.disk.checkouts import checkout_of
from memhelper.disk.ignore import ignores_above, ignores_in, is_ignored
from memhelper.disk.repository import git_ignores


def is_git_ignored(file: Path, named: Path) -> bool:
    """Whoever names an ignored folder wants what is in it. Only git knows tracked files and the user's own patterns."""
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
    return Path(checkout.top) if checkout else None


def _patterns_ignore(file: Path, named: Path) -> bool:
    ignores, path = ignores_above(str(named)), named
    for name in file.relative_to(named).parts:
        ignores, path = ignores_in(str(path), os.listdir(path), ignores), path / name
        if is_ignored(ignores, str(path), path.is_dir()):
            return True
    return False
