"""Tells which files a rule applies to. The hook asks this at each edit, so it imports little."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from memhelper.model.entry import Rule

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def covers(rule: Rule, path: str | None) -> bool:
    """Tell whether a rule applies to a path. Its `paths` read as in .gitignore, and none means the whole project."""
    return bool(path and (not rule.paths or _globs(rule.paths).match_file(path)))


@lru_cache(maxsize=1000)
def _globs(paths: tuple[str, ...]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines([])
    for path in paths:
        glob = path.replace("\\", "/").removeprefix("./")
        if glob in ("", "."):
            glob = "**"
        with suppress(ValueError):
            # Routes such as app/[id]/page.tsx are meant as they are written.
            spec += GitIgnoreSpec.from_lines([glob, glob.replace("[", r"\[")])
    return spec
