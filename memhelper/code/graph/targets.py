"""Finds the files of the graph that some paths or a diff are about."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.graph.indexer import NEEDS_EXTRA
from memhelper.code.graph.queries import CodeGraph, GraphFile
from memhelper.code.keys import has_keys
from memhelper.code.lines import range_named
from memhelper.code.paths import AnchorError, place, split_spec
from memhelper.code.syntax.languages import SCRIPTS, language_of
from memhelper.errors import MissingExtraError


class ChangedCode(NamedTuple):
    """What a change touches in the graph."""

    symbols: dict[GraphFile, list[str]]  # an empty list stands for the whole file
    unknown: dict[str, str]  # the paths whose dependents are in doubt, with the reason


class _Wanted(NamedTuple):
    root: Path
    path: str  # a file or a folder
    symbols: list[str]


def changed_files(graph: CodeGraph, roots: list[Path], specs: Sequence[str], changes: list[ChangedFile]) -> ChangedCode:
    """Look up the files of a diff, and those that `PATH[::SYMBOL]` specs name."""
    wanted = list(_in_diff(graph, changes))
    unknown: dict[str, str] = {}
    for spec in specs:
        given, symbol = split_spec(spec)
        try:
            root, path = place(roots, given)
        except AnchorError:
            unknown[given] = "outside the project"
            continue
        symbols = []
        if symbol and not range_named(symbol) and not has_keys(path):  # the graph knows neither lines nor keys
            symbols.append(symbol)
            if not _defines(graph, file_at(graph, roots, root, path), symbol):
                unknown[f"{path}::{symbol}"] = "no such symbol"
        wanted.append(_Wanted(root, path, symbols))

    changed: dict[GraphFile, list[str]] = {}
    for each in wanted:
        files = _files_at(graph, roots, each)
        if not files:
            unknown[each.path] = "not in the code index: missing, or ignored by git"
        for file in files:
            is_whole_file = not each.symbols or changed.get(file) == []
            if is_whole_file:
                changed[file] = []
            else:
                changed.setdefault(file, []).extend(each.symbols)
            doubt = doubt_about(file)
            if doubt:
                unknown[file.path] = doubt
    return ChangedCode(changed, unknown)


def file_at(graph: CodeGraph, roots: list[Path], root: Path, path: str) -> GraphFile | None:
    """Find a file in one project, since two may have the path. A root in another worktree takes the first match."""
    if root in roots:
        return graph.file_in(graph.roots[roots.index(root)], path)
    return graph.file(path)


def doubt_about(file: GraphFile) -> str | None:
    """Say why the graph may not know all that depends on a file."""
    if file.problem == NEEDS_EXTRA:
        return str(MissingExtraError("the code graph", "code"))
    if file.problem:
        return f"the file {file.problem}"
    if language_of(file.path) not in ("python", *SCRIPTS):
        return "only Python, JavaScript and TypeScript are traced"
    return None


def _files_at(graph: CodeGraph, roots: list[Path], wanted: _Wanted) -> list[GraphFile]:
    file = file_at(graph, roots, wanted.root, wanted.path)
    if file:
        return [file]
    return graph.files(wanted.path)


def _in_diff(graph: CodeGraph, changes: list[ChangedFile]) -> Iterator[_Wanted]:
    """Yield the changed paths, but for a file that the diff has yet to create: nothing can depend on that."""
    for change in changes:
        symbols = []
        if change.diff.old == change.diff.new:
            symbols = change.touched_symbols()
        for path in change.diff.paths:
            if path == change.diff.old or graph.file(path):
                yield _Wanted(change.root, path, symbols)


def _defines(graph: CodeGraph, file: GraphFile | None, symbol: str) -> bool:
    if file is None:
        return False
    return any(f".{defined.name}".endswith(f".{symbol}") for defined in graph.facts(file).symbols)
