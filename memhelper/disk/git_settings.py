"""Reads and writes our section of a repository's own git config, which all its worktrees share and no clone gets."""

import os
from pathlib import Path

from memhelper.disk.git import run_git

_SECTION = "memhelper"


def read_setting(folder: Path, name: str) -> str:
    """The value that git gives in this folder, or an empty text. Raises GitError."""
    return os.fsdecode(run_git(folder, "config", f"{_SECTION}.{name}", accept=1)).removesuffix("\n")


def write_setting(folder: Path, name: str, value: str) -> None:
    run_git(folder, "config", "--local", "--replace-all", f"{_SECTION}.{name}", value)


def remove_settings(folder: Path) -> None:
    if run_git(folder, "config", "--local", "--get-regexp", rf"^{_SECTION}\.", accept=1):
        run_git(folder, "config", "--local", "--remove-section", _SECTION)
