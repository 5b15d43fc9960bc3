"""Reports what the graph knows of a file or a project, as plain data."""

from collections import Counter
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from memhelper.code.graph.queries import CodeGraph, GraphFile
from memhelper.code.syntax.languages import language_of


def file_overview(graph: CodeGraph, file: GraphFile) -> dict[str, Any]:
    """Describe a file's symbols, imports, importers, tests, endpoints and dependencies."""

    def named(files: list[GraphFile]) -> list[str]:
        return [each.path if graph.owns(each) else f"{each.root}/{each.path}" for each in files]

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


def project_overview(graph: CodeGraph, folder: str) -> dict[str, Any]:
    """Describe a folder's languages, endpoints and dependencies, and count the imports between projects."""
    files = {file: graph.facts(file) for file in graph.files(folder)}
    crossing = Counter(
        (Path(file.root).name, Path(target.root).name)
        for file, target, kind in graph.edges()
        if kind == "import" and file.root != target.root and (file in files or target in files)
    )
    return {
        "files": dict(Counter(language_of(file.path) or "other" for file in files).most_common()),
        "endpoints": [asdict(each) | {"path": file.path} for file in files for each in files[file].endpoints],
        "dependencies": [asdict(each) | {"path": file.path} for file in files for each in files[file].dependencies],
        "project_imports": [{"from": one, "to": other, "imports": count} for (one, other), count in crossing.items()],
    }
