"""Finds the project that a place on disk belongs to. A git worktree counts as its repository."""

import os
import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from memhelper.config import Config, Project
from memhelper.disk.checkouts import Checkout, checkout_of


class ProjectRoot(NamedTuple):
    """The folder of a project, and the scope of its memories."""

    scope: str | None
    root: Path


def every_project(config: Config) -> list[ProjectRoot]:
    """Return each project with its configured root."""
    scopes = dict.fromkeys(project.scope for project in config.projects)
    return [ProjectRoot(scope, root) for scope in scopes for root in config.project_roots(scope)]


def is_absent(root: Path) -> bool:
    """Tell whether a project's folder is missing. One that is not mounted is often there, but empty."""
    try:
        with os.scandir(root) as listing:
            return next(listing, None) is None
    except OSError:
        return True


def locate(config: Config, path: Path) -> ProjectRoot | None:
    """Return the innermost project that holds a file or folder, with its root in that worktree."""
    projects = every_project(config)
    found = working_root([root for _, root in projects], path)
    if found is None:
        return None
    number, root = found
    return ProjectRoot(projects[number].scope, root)


def live_roots(config: Config, scope: str | None) -> list[Path]:
    """Return a scope's project roots, as seen from the worktree that the caller works in."""
    folder = config.working_folder()
    if folder is None:
        return config.project_roots(scope)
    # Every anchored result asks, so an answer is kept for up to a second. Its key holds the config and the folder.
    return list(_live_roots(config.file, config.projects, scope, folder, int(time.monotonic())))


@lru_cache(maxsize=64)
def _live_roots(file: str, projects: tuple[Project, ...], scope: str | None, folder: str, second: int) -> list[Path]:
    config = Config(output=".", projects=projects, file=file)
    roots = config.project_roots(scope)
    here = checkout_of(folder) if roots else None
    if here is None or not os.path.isdir(os.path.join(here.repository, "worktrees")):
        return roots
    if any(checkout_of(os.path.realpath(root)) == here for _, root in every_project(config)):
        return roots  # this checkout is configured in its own right
    return [counterpart(root, here) or root for root in roots]


def working_root(roots: Sequence[Path], path: Path) -> tuple[int, Path] | None:
    """Return the number of the innermost root that holds a path, and that root in the path's own worktree."""
    real = Path(os.path.realpath(path))
    here = checkout_of(str(real))
    candidates = list(enumerate(roots))
    if here:
        for number, root in enumerate(roots):
            twin = counterpart(root, here)
            if twin:
                candidates.append((number, twin))
    innermost = None
    longest = 0
    for number, root in candidates:
        real_root = os.path.realpath(root)
        if real.is_relative_to(real_root) and len(real_root) > longest:
            innermost = (number, root)
            longest = len(real_root)
    return innermost


def counterpart(root: Path, other: Checkout) -> Path | None:
    """Return the same folder in another worktree of its repository."""
    real = os.path.realpath(root)
    own = checkout_of(real)
    if own is None or own.repository != other.repository or own.top == other.top:
        return None
    return Path(other.top, os.path.relpath(real, own.top))
