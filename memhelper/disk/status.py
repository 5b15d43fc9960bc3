"""Asks git what there is to commit."""

import os
from pathlib import Path

from memhelper.disk.checkouts import checkout_of
from memhelper.disk.git import run_git


def uncommitted(folder: Path, paths: list[Path]) -> list[str]:
    """Those of the files and folders that git would have something to commit of, spelled from this folder."""
    checkout = checkout_of(str(folder))
    names = []
    for path in paths:
        if checkout and checkout_of(str(path)) == checkout and ".git" not in path.parts:
            name = os.path.relpath(path, folder)
            if run_git(folder, "--literal-pathspecs", "status", "--porcelain", "--untracked-files", "--", name):
                names.append(name)
    return names
