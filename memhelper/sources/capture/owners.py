"""Decides which project a conversation was held in, and whether an input may read it."""

import os
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memhelper.config import Config, InputFolder, expand
from memhelper.disk.checkouts import Checkout, checkout_of, linked_worktrees, remote_urls
from memhelper.disk.projects import ProjectRoot, every_project, locate
from memhelper.sources.capture.checkouts import remembered_checkouts
from memhelper.sources.model import Workplace


class _Project(NamedTuple):
    scope: str | None
    root: str  # with links resolved
    checkout: Checkout | None

    @classmethod
    def at(cls, scope: str | None, root: Path | str) -> "_Project":
        real = os.path.realpath(root)
        return cls(scope, real, checkout_of(real))

    def root_in(self, other: Checkout | None) -> str | None:
        """Return the project's folder in a checkout, or None if that is of another repository."""
        if self.checkout is None:  # a plain folder, which may well hold several repositories
            return self.root
        while other and _is_submodule(other, of=self.checkout):
            other = checkout_of(os.path.dirname(other.top))
        if other is None or other.repository != self.checkout.repository:
            return None
        return os.path.normpath(os.path.join(other.top, os.path.relpath(self.root, self.checkout.top)))


class Owners:
    """The projects of one config, as they are now. It keeps its answers, so make one for each pass over an input."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._found: dict[Workplace, ProjectRoot | None] = {}
        self.seen_checkouts: set[Checkout] = set()  # those that could not be told again once they are deleted

    def project_of(self, workplace: Workplace) -> ProjectRoot | None:
        """Return the innermost project in which a conversation was held, with its root in that worktree."""
        if workplace not in self._found:
            self._found[workplace] = self._innermost(self._projects, workplace)
        return self._found[workplace]

    def scope_of(self, workplace: Workplace, folder: InputFolder) -> str | None:
        """Return the scope of the project that a conversation was held in, or else that of its input."""
        found = self.project_of(workplace)
        if found is None and _is_path(workplace.folder):
            found = locate(self._config, Path(workplace.folder))  # a repository that lies within a project
        if found:
            return found.scope
        return folder.scope and expand(folder.scope, "scope")

    def withholds(self, workplace: Workplace, folder: InputFolder) -> bool:
        """Whether a conversation is another project's, which the input must leave unread."""
        if self.project_of(workplace):
            return False
        if folder.capture:
            return True
        if not self.guards(folder) or not workplace.folder:
            return False
        return self._innermost(self._own_repository, workplace) is None

    def guards(self, folder: InputFolder) -> bool:
        """Whether the input may have to withhold anything."""
        if folder.capture:
            return True
        return self.is_shared and not expand(folder.scope or "", "scope").strip()  # an empty variable names no scope

    @cached_property
    def _projects(self) -> list[_Project]:
        return [_Project.at(scope, root) for scope, root in every_project(self._config)]

    @cached_property
    def _own_repository(self) -> list[_Project]:
        """The repository that holds the memory folder, if any. It need not be among the config's projects."""
        checkout = checkout_of(os.path.realpath(self._config.folder))
        if checkout is None:
            return []
        return [_Project(None, checkout.top, checkout)]

    @cached_property
    def is_shared(self) -> bool:
        """Whether the memory folder is in git, or in a project that may be put there."""
        memory = Path(os.path.realpath(self._config.folder))
        return bool(self._own_repository) or any(memory.is_relative_to(each.root) for each in self._projects)

    def _innermost(self, projects: list[_Project], workplace: Workplace) -> ProjectRoot | None:
        if not _is_path(workplace.folder):
            return None
        folder = Path(os.path.realpath(workplace.folder))
        here = self._checkout_of(folder, workplace.remote)
        # Where two worktrees of one repository are projects, each has its own conversations.
        nearest_first = sorted(projects, key=lambda project: project.checkout != here)
        holders = []
        for project in nearest_first:
            root = project.root_in(here)
            if root and folder.is_relative_to(root):
                holders.append(ProjectRoot(project.scope, Path(root)))
        return max(holders, key=lambda holder: len(holder.root.parts), default=None)

    def _checkout_of(self, folder: Path, remote: str) -> Checkout | None:
        """Return the checkout that a folder is in, or was in before that was deleted."""
        present = checkout_of(str(folder))
        if folder.exists():
            self._note(present)
            return present
        for place in (folder, *folder.parents):
            if place.exists():
                break
            if str(place) in self._known_checkouts:
                return self._known_checkouts[str(place)]
        if present is None and remote in self._repositories_by_remote:
            return Checkout(str(folder), self._repositories_by_remote[remote])
        return present

    def _note(self, checkout: Checkout | None) -> None:
        """Keep a project's worktree, or a repository within a project, which would later pass for a subfolder."""
        if checkout is None or checkout in self._checkouts:
            return
        for own in self._checkouts:
            if own.repository == checkout.repository or Path(checkout.top).is_relative_to(own.top):
                self.seen_checkouts.add(checkout)

    @cached_property
    def _checkouts(self) -> set[Checkout]:
        return {project.checkout for project in self._projects + self._own_repository if project.checkout}

    @cached_property
    def _known_checkouts(self) -> dict[str, Checkout]:
        """By their folders, the checkouts that were seen before, and the worktrees that git still lists."""
        listed = [worktree for own in self._checkouts for worktree in linked_worktrees(own.repository)]
        self.seen_checkouts.update(listed)
        return {checkout.top: checkout for checkout in (*remembered_checkouts(self._config.folder), *listed)}

    @cached_property
    def _repositories_by_remote(self) -> dict[str, str]:
        return {url: own.repository for own in self._checkouts for url in remote_urls(own.repository)}


def _is_submodule(checkout: Checkout, of: Checkout) -> bool:
    return Path(checkout.repository).parent.is_relative_to(of.repository)


def _is_path(folder: str) -> bool:
    return os.path.isabs(folder) and "\0" not in folder
