"""Works out which project, and so which scope, a person in a terminal means."""

import os
from collections.abc import Sequence
from pathlib import Path

from memhelper.cli.invocation import Invocation, say
from memhelper.code.paths import split_spec
from memhelper.config import Config
from memhelper.disk.projects import every_project, locate, working_root


def resolve_spec(call: Invocation, spec: str) -> str:
    """Make the path in `PATH[::SYMBOL]` absolute, if a project has that file.

    It is looked for in the current folder, and then in the root of the project that holds the current folder.
    """
    path, _ = split_spec(spec)
    if not path:
        return spec
    files = [Path(path)]
    here = locate(call.config, Path.cwd())
    if here:
        files.append(here.root / path)

    roots = [project.root for project in every_project(call.config)]
    if call.scope:
        roots = call.config.project_roots(call.scope)
    for file in files:
        if os.path.lexists(file) and working_root(roots, file):
            symbol_part = spec.strip().removeprefix(path)
            return os.path.abspath(file) + symbol_part
    return spec


def resolve_files(call: Invocation, slug: str | None = None) -> None:
    """Resolve the paths in `args.file`. Without --scope, the files of a scoped project also choose that scope.

    An existing entry, named by `slug`, is still found in the global store if that scope has none.
    """
    args = call.args
    if not args.file:
        return
    args.file = [resolve_spec(call, spec) for spec in args.file]
    if args.scope is not None:
        return

    files = [Path(path) for path, _ in map(split_spec, args.file) if os.path.isabs(path)]
    scope = _scope_of_files(call.config, files)
    if not scope:
        return
    if slug and call.memory.find(slug, None) and not call.memory.find(slug, scope):
        return
    args.scope = scope
    if not args.json:
        which = "that file" if len(files) == 1 else "those files"
        say(f"Using the scope '{scope}', whose project has {which}.")


def _scope_of_files(config: Config, files: list[Path]) -> str | None:
    """The scope whose projects hold all of the files, or else that of the first file."""
    projects = [locate(config, file) for file in files]
    scopes = [project.scope for project in projects if project]
    for scope in scopes:
        if all(working_root(config.project_roots(scope), file) for file in files):
            return scope
    return next(iter(scopes), None)


def scope_here(call: Invocation, specs: Sequence[str]) -> str | None:
    """The scope that --scope names, else that of the paths, else that of the current folder, else the only one."""
    if call.args.scope is not None:
        return call.scope
    places = [Path(path) for path, _ in map(split_spec, specs) if os.path.lexists(path)]
    for place in (*places, Path.cwd()):
        project = locate(call.config, place)
        if project:
            return project.scope
    scopes = {project.scope for project in call.config.projects}
    if len(scopes) == 1:
        return scopes.pop()
    return None
