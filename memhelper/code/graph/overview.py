"""Reports what the graph knows of a file or a project, as plain data."""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from memhelper.code.graph.current import current_graph
from memhelper.code.graph.queries import CodeGraph, GraphFile
from memhelper.code.graph.targets import doubt_about, file_at
from memhelper.code.paths import place, split_spec
from memhelper.code.syntax.languages import language_of
from memhelper.config import Config
from memhelper.disk.projects import live_roots
from memhelper.errors import NotFoundError, UsageError
from memhelper.text import one_line

_MAX_DOUBTS = 5


def overview_of(config: Config, scope: str | None, spec: str, across: bool) -> dict[str, Any]:
    """Describe a file or a folder as it is now. Only with `across` does it name the projects of other scopes."""
    roots = live_roots(config, scope)
    if not roots:
        raise UsageError("There is no project to show. Add one under 'projects', or name its scope.")
    given, _ = split_spec(spec)
    root, path = place(roots, given)
    graph, warnings = current_graph(config, scope)
    with closing(graph):
        file = file_at(graph, roots, root, path)
        if file:
            doubt = doubt_about(file)
            if doubt:
                warnings.append(f"This may be incomplete: {doubt}.")
            return file_overview(graph, file, across) | {"warnings": warnings}
        files = graph.files(path)
        if not files:
            raise NotFoundError(f"'{one_line(path)}' is missing from {roots[0]}, or git ignores it. Check the path.")
        warnings += [f"{each.path}: {doubt_about(each)}." for each in files if each.problem][:_MAX_DOUBTS]
        return project_overview(graph, path, across) | {"warnings": warnings}


def file_overview(graph: CodeGraph, file: GraphFile, across: bool = True) -> dict[str, Any]:
    """Describe a file's symbols, imports, importers, tests, endpoints and dependencies."""

    def named(files: list[GraphFile]) -> list[str]:
        names = []
        for each in files:
            if graph.owns(each):
                names.append(each.path)
            elif across:
                names.append(f"{each.root}/{each.path}")
        return names

    facts = graph.facts(file)
    return {
        "path": file.path,
        "symbols": [asdict(symbol) for symbol in facts.symbols],
        "imports": named(graph.imports(file, ["import"])),
        "importers": named(graph.importers(file)),
        "tests": named(graph.tests(file)),
        "endpoints": [asdict(endpoint) | {"path": file.path} for endpoint in facts.endpoints],
        "dependencies": [asdict(dependency) | {"path": file.path} for dependency in facts.dependencies],
    }


def project_overview(graph: CodeGraph, folder: str, across: bool = True) -> dict[str, Any]:
    """Describe a folder's languages, endpoints and dependencies, and count the imports between projects."""
    files = {file: graph.facts(file) for file in graph.files(folder)}
    crossing = Counter(
        (Path(file.root).name, Path(target.root).name)
        for file, target, kind in graph.edges()
        if kind == "import" and file.root != target.root and (file in files or target in files)
        if across or (graph.owns(file) and graph.owns(target))
    )
    return {
        "files": dict(Counter(language_of(file.path) or "other" for file in files).most_common()),
        "endpoints": [asdict(each) | {"path": file.path} for file in files for each in files[file].endpoints],
        "dependencies": [asdict(each) | {"path": file.path} for file in files for each in files[file].dependencies],
        "project_imports": [{"from": one, "to": other, "imports": count} for (one, other), count in crossing.items()],
    }
