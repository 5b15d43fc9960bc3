from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from memhelper.cli.invocation import Invocation, add_json
from memhelper.cli.places import SCOPE_HELP, from_here, scope_here
from memhelper.code.graph.current import current_graph
from memhelper.code.graph.overview import file_overview, project_overview
from memhelper.code.graph.targets import doubt_about, file_at
from memhelper.code.paths import place, split_spec
from memhelper.disk.projects import live_roots
from memhelper.errors import NotFoundError, UsageError
from memhelper.index.catalog import Catalog
from memhelper.model.policy import is_current
from memhelper.recall.facts import Fact, fact_of
from memhelper.text import one_line

_FORMATS = {
    "symbols": "{line:>5}  {kind} {name}",
    "endpoints": "{method} {route}  {path}:{line} {handler}",
    "dependencies": "{name} {version}  {path} {group}",
    "project_imports": "{from} imports {to} ({imports})",
    "memories": "{slug} ({freshness})",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", help="a file or folder; default: the whole project")
    parser.add_argument("--scope", help=SCOPE_HELP)
    add_json(parser)


def run(call: Invocation) -> None:
    given = [from_here(call, call.args.path)] if call.args.path else []
    scope = scope_here(call, given)
    if not (roots := live_roots(call.config, scope)):
        raise UsageError("There is no project to show. Add one under 'projects', or name its scope with --scope.")
    root, path = place(roots, split_spec(given[0])[0]) if given else (roots[0], ".")
    graph, warnings = current_graph(call.config, scope)
    with closing(graph):
        if file := file_at(graph, roots, root, path):
            result = file_overview(graph, file) | {"memories": call.read(lambda each: _memories(each, scope, path))}
            warnings += [f"This may be incomplete: {doubt}."] if (doubt := doubt_about(file)) else []
        elif files := graph.files(path):
            result = project_overview(graph, path)
            warnings += [f"{each.path}: {doubt_about(each)}." for each in files if each.problem][:5]
        else:
            raise NotFoundError(f"'{one_line(path)}' is missing from {roots[0]}, or git ignores it. Check the path.")
    call.report(result | {"warnings": warnings}, _lines)


def _memories(catalog: Catalog, scope: str | None, path: str) -> list[Fact]:
    return [fact_of(catalog, entry) for entry in catalog.marked(scope, "anchor", path) if is_current(catalog, entry)]


def _lines(result: dict[str, Any]) -> Iterator[str]:
    yield result.get("path") or "Files: " + ", ".join(f"{count:,} {kind}" for kind, count in result["files"].items())
    for key, items in result.items():
        if items and key not in ("path", "files", "warnings"):
            yield f"{key.replace('_', ' ').capitalize()} ({len(items)})"
            yield from (f"  {_FORMATS[key].format_map(item) if key in _FORMATS else item}".rstrip() for item in items)
    yield from (f"! {warning}" for warning in result["warnings"])
