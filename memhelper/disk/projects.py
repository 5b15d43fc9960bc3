"""Which project a place on disk belongs to. A git worktree counts as its repository."""

import os
import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from memhelper.config import Config, Project
from memhelper.disk.checkouts import Checkout, checkout_of


class ProjectRoot(NamedTuple):
    scope: str | None
    root: Path


def every_project(config: Config) -> list[ProjectRoot]:
    """The scope and the configured root of each."""
    scopes = dict.fromkeys(project.scope for project in config.projects)
    return [ProjectRoot(scope, root) for scope in scopes for root in config.project_roots(scope)]


def is_absent(root: Path) -> bool:
    """A folder that is not mounted is often there, but empty."""
    try:
        with os.scandir(root) as listing:
            return next(listing, None) is None
    except OSError:
        return True


def locate(config: Config, path: Path) -> ProjectRoot | None:
    """The scope and the working root of the innermost project that holds a file or folder."""
    projects = every_project(config)
    found = working_root([root for _, root in projects], path)
    if found is None:
        return None
    number, root = found
    return ProjectRoot(projects[number].scope, root)


def live_roots(config: Config, scope: str | None) -> list[Path]:
    """A scope's project roots, as seen from the worktree that the caller works in."""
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
    """Which of the roots holds a path, and that root in the path's own worktree."""
    real = Path(os.path.realpath(path))
    here = checkout_of(str(real))
    candidates = [*enumerate(roots)]
    if here:
        candidates += [(number, twin) for number, root in enumerate(roots) if (twin := counterpart(root, here))]
    holding = [found for found in candidates if real.is_relative_to(os.path.realpath(found[1]))]
    return max(holding, key=lambda found: len(os.path.realpath(found[1])), default=None)


def counterpart(root: Path, other: Checkout) -> Path | None:
    """The same folder in another worktree of its repository."""
    real = os.path.realpath(root)
    own = checkout_of(real)
    if own is None or own.repository != other.repository or own.top == other.top:
        return None
    return Path(other.top, os.path.relpath(real, own.top))
