"""Finds the personal store, and the scope that a repository has in it. A hook calls this, so it runs no git."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memhelper.config import Config, load_config, personal_config_file
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.projects import every_project
from memhelper.filenames import from_os, os_path
from memhelper.log import Log
from memhelper.model.entry import revision_of
from memhelper.store.layout import slugify

# This file in the git folder names the scope. So all worktrees share the scope, and it moves with the clone.
_SCOPE_FILE = "memhelper-scope"


class Repository(NamedTuple):
    """A clone with all its worktrees, or a folder that is in no repository."""

    root: Path  # the main worktree, or that folder
    git_folder: Path | None

    @property
    def key(self) -> Path:
        return self.git_folder or self.root


def load_personal(log: Log | None = None) -> Config | None:
    """Return the personal store's config, or None if this user has no such store."""
    file = personal_config_file()
    if not os.path.isfile(file):
        return None
    return load_config(file, log)


def repository_at(folder: Path | str) -> Repository:
    """Return the repository that holds a folder. A submodule counts as the repository round it."""
    real = os.path.realpath(folder)
    checkout = checkout_of(real)
    if checkout is None:
        return Repository(os_path(real), None)
    git_folder = os_path(os.path.realpath(checkout.repository))
    for each in (git_folder, *git_folder.parents):
        if each.name == ".git":
            return Repository(each.parent, each)
    return Repository(os_path(checkout.top), git_folder)  # a worktree of a bare repository


def scope_of(personal: Config, folder: Path | str) -> str:
    """Return the scope of the repository round a folder, be it listed in the config or not."""
    repository = repository_at(folder)
    kept = _kept_scope(repository)
    listed = {project.scope for project in personal.projects}
    if kept and kept in listed:
        return kept
    for scope, root in every_project(personal):  # a person may have renamed the scope, or cloned anew in its place
        if scope and _is_place_of(root, repository):
            return scope
    if kept:
        return kept

    name = slugify(from_os(repository.root.name))
    scope = f"{name}-{revision_of(os.fsencode(repository.key))[:6]}"
    while scope in listed:  # of a clone that has moved away from here
        scope = f"{name}-{revision_of(scope.encode())[:6]}"
    return scope


def learns_in(personal: Config, folder: Path | str) -> bool:
    """Tell whether I learn in the repository round a folder, which `projects` in the personal config says."""
    scope = scope_of(personal, folder)
    return any(project.scope == scope for project in personal.projects)


def keep_scope(folder: Path | str, scope: str) -> None:
    """Note the scope in the repository's git folder, so that my memories follow the clone when it moves."""
    repository = repository_at(folder)
    if repository.git_folder and _kept_scope(repository) != scope:
        with suppress(OSError):  # in a read-only clone, the scope goes by the path alone
            (repository.git_folder / _SCOPE_FILE).write_text(f"{scope}\n", encoding="utf-8")


def _kept_scope(repository: Repository) -> str | None:
    if repository.git_folder is None:
        return None
    try:
        return (repository.git_folder / _SCOPE_FILE).read_text(encoding="utf-8").strip() or None
    except (OSError, UnicodeError):
        return None


def _is_place_of(root: Path, repository: Repository) -> bool:
    """Tell whether a project's folder is in this repository, or holds this folder that is in none."""
    if repository.git_folder is None:
        return repository.root.is_relative_to(os.path.realpath(root))
    return root.exists() and repository_at(root).key == repository.key
