"""Finds what a change can reach: the files that depend on it, its callers and its tests."""

import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TypedDict

import networkx

from memhelper.code.graph.queries import CodeGraph, GraphFile
from memhelper.code.graph.runners import commands_for
from memhelper.code.graph.testing import is_test
from memhelper.code.paths import AnchorError, read_source


class AffectedCaller(TypedDict):
    """A call into changed code."""

    path: str
    symbol: str | None  # None at the top level of the file
    line: int
    calls: str  # path::symbol


@dataclass(frozen=True)
class Radius:
    """All that a change can reach."""

    dependents: dict[str, int]  # by how many imports away, the nearest first
    tests: list[str]
    callers: list[AffectedCaller]
    test_command: str | None
    elsewhere: list[GraphFile]  # dependents in the projects of other scopes


def radius_of(graph: CodeGraph, roots: Sequence[Path], changed: Mapping[GraphFile, Sequence[str]]) -> Radius:
    """Follow the graph outwards from changed files. A file's symbols, if any are given, narrow only the callers."""
    edges = graph.edges()
    used_by = [(target, file) for file, target, kind in edges if kind != "test"]
    for file in changed:
        used_by += [(file, member) for member in _in_package(graph, file)]
    imports = _distances(used_by, list(changed))
    exercising = [file for file, target, kind in edges if kind == "test" and target in imports]
    tests = [file for file in dict.fromkeys([*imports, *exercising]) if graph.owns(file) and is_test(file.path)]
    return Radius(
        dependents={file.path: distance for file, distance in imports.items() if distance and graph.owns(file)},
        tests=[file.path for file in tests],
        callers=[caller for file, symbols in changed.items() for caller in _callers(graph, file, symbols)],
        test_command=_test_command(graph, roots, tests),
        elsewhere=[file for file in imports if not graph.owns(file)],
    )


def _in_package(graph: CodeGraph, file: GraphFile) -> list[GraphFile]:
    """Importing any module of a Python package runs its __init__.py first."""
    folder, _, name = file.path.rpartition("/")
    if name != "__init__.py":
        return []
    members = graph.files(folder or ".")
    return [each for each in members if each.root == file.root and each.path.endswith(".py")]


def _distances(edges: list[tuple[GraphFile, GraphFile]], starts: list[GraphFile]) -> dict[GraphFile, int]:
    """Count the edges from the nearest start to each file that can be reached."""
    network = networkx.DiGraph(edges)
    network.add_nodes_from(starts)
    distances = {}
    for distance, layer in enumerate(networkx.bfs_layers(network, starts)):
        for file in sorted(layer, key=lambda file: file.path):
            distances[file] = distance
    return distances


def _callers(graph: CodeGraph, file: GraphFile, symbols: Sequence[str]) -> list[AffectedCaller]:
    def is_meant(callee: str) -> bool:
        """A method stands for itself under a bare name too, and a constructor for its class."""
        constructors = (f"{callee}.__init__", f"{callee}.constructor")
        return not symbols or any(f".{name}." in f".{callee}." or name in constructors for name in symbols)

    return [
        AffectedCaller(
            path=each.file.path, symbol=each.symbol or None, line=each.line, calls=f"{file.path}::{each.callee}"
        )
        for each in graph.callers(file)
        if graph.owns(each.file) and is_meant(each.callee) and (symbols or each.file != file)
    ]


def _test_command(graph: CodeGraph, roots: Sequence[Path], tests: list[GraphFile]) -> str | None:
    """Make one command that runs the tests, from the root of the scope's first project."""
    commands = []
    for root, live_root in zip(graph.roots, roots, strict=True):
        read = cache(partial(_text_of, live_root))
        for folder, command in commands_for((test.path for test in tests if test.root == root), read):
            place = _seen_from(graph.roots[0], Path(root, folder))
            if place != ".":
                command = f"(cd {shlex.quote(place)} && {command})"
            commands.append(command)
    return " && ".join(commands) or None


def _text_of(root: Path, path: str) -> str | None:
    with suppress(AnchorError):
        source = read_source(root, path)
        if source:
            return source.text
    return None


def _seen_from(start: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(folder, start)).as_posix()
    except ValueError:  # on Windows, no relative path leads to another drive
        return folder.as_posix()
