"""What `memhelper check` looks at: which checkouts it diffs, and in which scopes."""

import os
from pathlib import Path

from memhelper.cli.invocation import Invocation, diff_in
from memhelper.cli.places import from_here, scope_here
from memhelper.code.diffs.git import Diff, diff_of
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.git import GitError
from memhelper.disk.projects import live_roots
from memhelper.errors import UsageError
from memhelper.guard.check import Subject, subject_of
from memhelper.index.catalog import Catalog

Scope = str | None


class CheckRequest:
    def __init__(self, call: Invocation) -> None:
        args, self._call = call.args, call
        self.doubts: list[str] = []
        self._paths: dict[Scope, list[str]] = {}
        for path in (from_here(call, path) for path in args.paths):
            self._paths.setdefault(scope_here(call, [path]), []).append(path)
        self._home = next(iter(self._paths), scope_here(call, []))
        self._here = checkout.top if (checkout := checkout_of(os.getcwd())) else None
        scopes = [self._home, *self._paths, *(project.scope for project in call.config.projects if args.scope is None)]
        self._tops = {scope: self._tops_of(scope) for scope in scopes}
        self._diffs: dict[Scope, list[Diff]] = {}
        if args.diff is not None:
            text = diff_in(args.diff)
            self._diffs = {scope: [Diff(text, self._here)] for scope, tops in self._tops.items() if self._here in tops}
            self._diffs[self._home] = [Diff(text)]
        elif args.staged or args.base is not None or not args.paths:
            diffs = self._from_git()
            self._diffs = {scope: diffs for scope, tops in self._tops.items() if any(d.top in tops for d in diffs)}

    def subjects(self, catalog: Catalog) -> list[Subject]:
        """One for each scope that owns a named or changed path. Only the first has the paths that none owns."""
        every = [
            subject_of(self._call.config, catalog, scope, self._paths.get(scope, []), self._diffs.get(scope, []))
            for scope in self._tops
            if scope in self._paths or scope in self._diffs
        ]
        owners = [each for each in every if each.paths or each.amended or (each.changes and each.changes.inside)]
        outsides = [set(each.changes.outside) for each in every if each.changes]
        unowned = sorted(set.intersection(*outsides)) if outsides else []
        return [
            each._replace(changes=each.changes and each.changes._replace(outside=[] if place else unowned))
            for place, each in enumerate(owners or every[:1])
        ]

    def _tops_of(self, scope: Scope) -> list[str]:
        checkouts = (checkout_of(os.path.realpath(root)) for root in live_roots(self._call.config, scope))
        return [checkout.top for checkout in checkouts if checkout]

    def _from_git(self) -> list[Diff]:
        args, tops, diffs = self._call.args, self._tops_meant(), []
        for top in tops:
            try:
                diffs.append(diff_of(top, staged=args.staged, base=args.base))
            except GitError as error:
                if top == self._here or (top == tops[-1] and not diffs):
                    raise
                self.doubts.append(f"{top} was not checked: {error}")
        return diffs

    def _tops_meant(self) -> list[str]:
        """In a project's checkout: that, its scope's others and those below. Elsewhere: all. In a git hook: its own."""
        known = list(dict.fromkeys(top for tops in self._tops.values() for top in tops))
        roots = [root for scope in self._tops for root in live_roots(self._call.config, scope)]
        if not roots:
            raise UsageError("There is no project to check. Add one under 'projects', or name its scope with --scope.")
        if not known:
            raise UsageError(f"{roots[0]} is not in a git repository. Name paths, or pass --diff FILE.")
        if self._here and self._here in known:
            if self._call.args.staged and "GIT_INDEX_FILE" in os.environ:
                return [self._here]
            near = [self._here, *self._tops[self._home]]
            known = [top for top in known if top in near or Path(top).is_relative_to(os.getcwd())]
        outside_git = (root for root in roots if not checkout_of(os.path.realpath(root)))
        own = live_roots(self._call.config, self._home) if self._here in known else roots
        self.doubts += [
            f"{root} is not in a git repository, so it was not checked." for root in outside_git if root in own
        ]
        return known
