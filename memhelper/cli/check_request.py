"""Works out what `memhelper check` looks at: which checkouts it diffs, and in which scopes."""

import os
from pathlib import Path

from memhelper.cli.invocation import Invocation, read_diff
from memhelper.cli.places import resolve_spec, scope_here
from memhelper.code.diffs.git import Diff, diff_of
from memhelper.console import Scope
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.git import GitError
from memhelper.disk.projects import live_roots
from memhelper.errors import UsageError


class CheckRequest:
    """The paths and diffs to check in each scope. A checkout is known here by its top folder."""

    def __init__(self, call: Invocation) -> None:
        self._args = call.args
        self._config = call.config
        self.warnings: list[str] = []  # about projects that could not be checked

        self.paths: dict[Scope, list[str]] = {}
        for given in call.args.paths:
            path = resolve_spec(call, given)
            self.paths.setdefault(scope_here(call, [path]), []).append(path)

        self._main_scope = next(iter(self.paths), scope_here(call, []))
        self._here = _top_of(Path.cwd())
        scopes = [self._main_scope, *self.paths]
        if call.args.scope is None:
            scopes += [project.scope for project in call.config.projects]
        self._tops = {scope: self._tops_of(scope) for scope in scopes}

        self.diffs = self._diffs_by_scope()
        self.scopes = [scope for scope in self._tops if scope in self.paths or scope in self.diffs]

    def _tops_of(self, scope: Scope) -> list[str]:
        tops = map(_top_of, live_roots(self._config, scope))
        return [top for top in tops if top]

    def _diffs_by_scope(self) -> dict[Scope, list[Diff]]:
        args = self._args
        if args.diff is not None:
            text = read_diff(args.diff)
            by_scope = {scope: [Diff(text, self._here)] for scope, tops in self._tops.items() if self._here in tops}
            by_scope[self._main_scope] = [Diff(text)]
            return by_scope
        if args.paths and not args.staged and args.base is None:
            return {}
        diffs = self._diffs_from_git()
        diffed = {diff.top for diff in diffs}
        return {scope: diffs for scope, tops in self._tops.items() if diffed.intersection(tops)}

    def _diffs_from_git(self) -> list[Diff]:
        """Diff each checkout. A failure is only a warning, unless it is in this checkout or in all of them."""
        tops = self._tops_to_diff()
        diffs: list[Diff] = []
        for top in tops:
            try:
                diffs.append(diff_of(top, staged=self._args.staged, base=self._args.base))
            except GitError as error:
                all_failed = top == tops[-1] and not diffs
                if top == self._here or all_failed:
                    raise
                self.warnings.append(f"{top} was not checked: {error}")
        return diffs

    def _tops_to_diff(self) -> list[str]:
        """Choose the checkouts to diff.

        Outside the projects' checkouts, that is all of them. Inside one, it is that one, the others of its scope and
        those below the current folder. In a git hook, it is only the one that is committing.
        """
        tops = list(dict.fromkeys(top for own in self._tops.values() for top in own))
        roots = [root for scope in self._tops for root in live_roots(self._config, scope)]
        if not roots:
            raise UsageError("There is no project to check. Add one under 'projects', or name its scope with --scope.")
        if not tops:
            raise UsageError(f"{roots[0]} is not in a git repository. Name paths, or pass --diff FILE.")

        if self._here and self._here in tops:
            if self._args.staged and "GIT_INDEX_FILE" in os.environ:
                return [self._here]
            near = [self._here, *self._tops[self._main_scope]]
            tops = [top for top in tops if top in near or Path(top).is_relative_to(Path.cwd())]
            roots = live_roots(self._config, self._main_scope)
        for root in roots:
            if not _top_of(root):
                self.warnings.append(f"{root} is not in a git repository, so it was not checked.")
        return tops


def _top_of(folder: Path) -> str | None:
    checkout = checkout_of(os.path.realpath(folder))
    if checkout:
        return checkout.top
    return None
