"""The files of the graph that some paths or a diff are about."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.graph.indexer import NEEDS_EXTRA
from memhelper.code.graph.queries import CodeGraph, GraphFile
from memhelper.code.paths import AnchorError, place, split_spec
from memhelper.code.syntax.languages import SCRIPTS, language_of
from memhelper.errors import MissingExtraError


def changed_files(
    graph: CodeGraph, roots: list[Path], specs: Sequence[str], changes: list[ChangedFile]
) -> tuple[dict[GraphFile, list[str]], dict[str, str]]:
    """The files with their changed symbols (none: all), and the paths whose radius is in doubt, with the reason."""
    wanted, changed, unknown = list(_in_diff(graph, changes)), dict[GraphFile, list[str]](), dict[str, str]()
    for given, symbol in map(split_spec, specs):
        try:
            root, path = place(roots, given)
        except AnchorError:
            unknown[given] = "outside the project"
            continue
        if symbol and not _defines(graph, file_at(graph, roots, root, path), symbol):
            unknown[f"{path}::{symbol}"] = "no such symbol"
        wanted.append((root, path, [symbol] if symbol else []))
    for root, path, symbols in wanted:
        files = [file] if (file := file_at(graph, roots, root, path)) else graph.files(path)
        if not files:
            unknown[path] = "not in the code index: missing, or ignored by git"
        for file in files:
            changed[file] = [*changed.get(file, []), *symbols] if symbols and changed.get(file) != [] else []
            if doubt := doubt_about(file):
                unknown[file.path] = doubt
    return changed, unknown


def file_at(graph: CodeGraph, roots: list[Path], root: Path, path: str) -> GraphFile | None:
    """Two projects of a scope may have the same path. A root in another worktree counts as the first that has it."""
    return graph.file_in(graph.roots[roots.index(root)], path) if root in roots else graph.file(path)


def doubt_about(file: GraphFile) -> str | None:
    if file.problem == NEEDS_EXTRA:
        return str(MissingExtraError("the code graph", "code"))
    if file.problem:
        return f"the file {file.problem}"
    is_traced = language_of(file.path) in ("python", *SCRIPTS)
    return None if is_traced else "only Python, JavaScript and TypeScript are traced"


def _in_diff(graph: CodeGraph, changes: list[ChangedFile]) -> Iterator[tuple[Path, str, list[str]]]:
    """A file that the diff has yet to create is left out: nothing can depend on it."""
    for change in changes:
        diff = change.diff
        symbols = change.touched_symbols() if diff.old == diff.new else []
        yield from ((change.root, path, symbols) for path in diff.paths if path == diff.old or graph.file(path))


def _defines(graph: CodeGraph, file: GraphFile | None, symbol: str) -> bool:
    return bool(file and any(f".{each.name}".endswith(f".{symbol}") for each in graph.facts(file).symbols))
