"""The project that a person in a terminal means."""

import os
from collections.abc import Sequence
from pathlib import Path

from memhelper.cli.invocation import Invocation, say
from memhelper.code.paths import split_spec
from memhelper.disk.projects import every_project, locate, working_root

SCOPE_HELP = "default: that of the project that holds the path or the current folder"


def from_here(call: Invocation, spec: str) -> str:
    """A path counts from the current folder if a project has it there, and else from the root of the project."""
    path, here = split_spec(spec)[0], locate(call.config, Path.cwd())
    roots = call.config.project_roots(call.scope) if call.scope else [root for _, root in every_project(call.config)]
    for file in (Path(path), *([here[1] / path] if here else [])):
        if path and os.path.lexists(file) and working_root(roots, file):
            return os.path.abspath(file) + spec.strip().removeprefix(path)
    return spec


def settle_files(call: Invocation, slug: str | None = None) -> None:
    """Take `args.file` from the current folder. Without --scope, files of a scoped project choose that scope.

    An existing entry, named by `slug`, is still found in the global store if that scope has none.
    """
    if not call.args.file:
        return
    call.args.file = [from_here(call, spec) for spec in call.args.file]
    files = [Path(path) for path, _ in map(split_spec, call.args.file) if os.path.isabs(path)]
    if call.args.scope is not None:
        return
    scopes = [found[0] for file in files if (found := locate(call.config, file))]
    holding = (each for each in scopes if all(working_root(call.config.project_roots(each), file) for file in files))
    scope = next(holding, next(iter(scopes), None))
    if scope and not (slug and call.read(lambda catalog: catalog.find(None, slug) and not catalog.find(scope, slug))):
        call.args.scope = scope
        if not call.args.json:
            say(f"Using the scope '{scope}', whose project has {'that file' if len(files) == 1 else 'those files'}.")


def scope_here(call: Invocation, specs: Sequence[str]) -> str | None:
    if call.args.scope is not None:
        return call.scope
    places = [Path(path) for path, _ in map(split_spec, specs) if os.path.lexists(path)]
    for place in (*places, Path.cwd()):
        if found := locate(call.config, place):
            return found[0]
    scopes = {project.scope for project in call.config.projects}
    return scopes.pop() if len(scopes) == 1 else None
