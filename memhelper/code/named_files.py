"""Finds the file that a conversation means by its bare name or the end of its path."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from memhelper.code.paths import split_spec
from memhelper.disk.git import GitError
from memhelper.disk.repository import Repository


def with_whole_paths(roots: Sequence[Path], specs: Iterable[str]) -> list[str]:
    """Complete each of `tokens.py` or `auth/tokens.py::refresh` with which exactly one tracked path ends."""
    completed = []
    for spec in specs:
        name, _ = split_spec(spec)
        paths = []
        if name and not any(os.path.exists(root / name) for root in roots):
            paths = [path for root in roots for path in _ending_in(root, name)]
        if len(paths) == 1:
            spec = spec.replace(name, paths[0], 1)
        completed.append(spec)
    return completed


def _ending_in(root: Path, name: str) -> list[str]:
    repository = Repository.around(root)
    with suppress(GitError):
        if repository:
            return [path for path in repository.tracked() if path.endswith(f"/{name}")]
    return []
