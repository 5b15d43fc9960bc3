"""Chooses the config for a folder, so that each git worktree reads and writes the memories of its own branch."""

import os
from pathlib import Path

from msgspec.structs import replace

from memhelper.config import DEFAULT_NAMES, Config, Relocation, find_config, load_config
from memhelper.disk.checkouts import Checkout, checkout_of
from memhelper.disk.projects import counterpart, every_project
from memhelper.errors import ConfigError
from memhelper.filenames import os_path
from memhelper.log import Log


def config_for(
    given: str | os.PathLike[str] | None, folder: str | Path | None, log: Log | None = None, *, as_named: bool = False
) -> Config:
    """Load the config for someone who works in a folder. Raises ConfigError.

    In a linked worktree, a config of another checkout stands for its twin in this one, since a client's settings may
    name it by its absolute path. With `as_named`, a config that is named is taken as it is.
    """
    start = os_path(os.path.realpath(folder or os.sep))
    here = checkout_of(str(start))
    is_named = bool(given or os.environ.get("MEMHELPER_CONFIG"))
    if here is None or not here.is_linked or (as_named and is_named):
        return load_config(find_config(given, start), log)

    found = load_config(_find(given, start, here), log)
    home = checkout_of(os.path.realpath(found.base))
    if not found.has_folder or home is None or home.repository != here.repository:
        return found
    if home == here:
        return _own_or_shared(found, here, log)
    if _has_project_in(found, here) or not _travels_with_branches(found):
        return found
    own = _twin_config(found, here, log)
    if own and _lies_in(own.folder, here):
        return own
    if home.is_linked and not own:  # a worktree that holds nothing but the memories, on a branch of their own
        return found
    return _relocated(found, here)


def main_folder_of(config: Config) -> Path | None:
    """Return the main checkout's memory folder, if this config's is in a linked worktree."""
    here = checkout_of(os.path.realpath(config.folder))
    main = here.main() if here else None
    if main is None:
        return None
    return counterpart(config.folder, main)


def _find(given: str | os.PathLike[str] | None, start: Path, here: Checkout) -> Path:
    """Find the config as usual, or else in the main checkout. That comes before one in a folder above both."""
    if not given and not os.environ.get("MEMHELPER_CONFIG"):
        inner_folders = [each for each in (start, *start.parents) if each.is_relative_to(here.top)]
        for checkout in filter(None, (here, here.main())):
            for folder in inner_folders:
                file = checkout.top / folder.relative_to(here.top) / DEFAULT_NAMES[0]
                if file.is_file():
                    return file
    return find_config(given, start)


def _own_or_shared(own: Config, here: Checkout, log: Log | None) -> Config:
    """Choose between the worktree's own config and the main checkout's, whose memories git may not carry over."""
    is_inside = _lies_in(own.folder, here)
    if is_inside and own.folder.is_dir():
        return own
    main = here.main()
    try:
        shared = _twin_config(own, main, log) if main else None
    except ConfigError:  # someone is editing it there, which must not stop the work here
        return own
    if shared is None:
        return own
    if not _travels_with_branches(shared):
        return shared
    if is_inside or not _lies_in(own.folder, main):
        return own
    return _relocated(shared, here)  # `output` is an absolute path into the main checkout


def _twin_config(config: Config, other: Checkout, log: Log | None) -> Config | None:
    """Load the same file in another worktree, if it is there."""
    base = counterpart(config.base, other)
    name = os_path(config.file).name
    if base is None or not (base / name).is_file():
        return None
    return load_config(base / name, log)


def _travels_with_branches(config: Config) -> bool:
    """Whether git would carry the memories. All worktrees share those that are ignored, or outside the checkout."""
    from memhelper.disk.repository import git_ignores  # which a hook seldom needs

    home = checkout_of(os.path.realpath(config.base))
    return _lies_in(config.folder, home) and not git_ignores(config.folder / "entry.md")


def _has_project_in(config: Config, here: Checkout) -> bool:
    """Whether the config names this very worktree as a project, and so is meant for it as it stands."""
    return any(_lies_in(root, here) for _, root in every_project(config))


def _lies_in(path: Path, checkout: Checkout | None) -> bool:
    return checkout_of(os.path.realpath(path)) == checkout


def _relocated(config: Config, here: Checkout) -> Config:
    home = checkout_of(os.path.realpath(config.base))
    assert home
    return replace(config, relocation=Relocation(config_checkout=home.top, worktree=here.top))
