"""Answers questions from the code graph."""

import os
import posixpath
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from memhelper.code.facts import FileFacts
from memhelper.code.graph.database import open_for_reading
from memhelper.code.graph.testing import is_test
from memhelper.code.paths import AnchorError, is_inside, on_disk, place, split_spec, tidy
from memhelper.config import Config
from memhelper.disk.projects import live_roots

_COLUMNS = "files.id, files.root, files.path, files.problem"


class GraphFile(NamedTuple):
    """A file as the graph knows it."""

    id: int
    root: str  # as configured, with forward slashes
    path: str
    problem: str | None  # why its facts may be incomplete


class Caller(NamedTuple):
    """A call from one file's symbol to a symbol of another, or the same, file."""

    file: GraphFile
    symbol: str  # empty at the top level
    line: int
    callee: str


class CodeGraph:
    """One scope's view of the graph, for one thread. Edges may lead to the projects of other scopes: see `owns`."""

    def __init__(self, db: sqlite3.Connection, roots: Sequence[Path]) -> None:
        self._db = db
        self.roots = [root.as_posix() for root in roots]

    @classmethod
    def stored(cls, config: Config, scope: str | None) -> "CodeGraph":
        """Open the graph as the worker left it. This and every query raise sqlite3.Error if it is absent or damaged."""
        return cls(open_for_reading(config), config.project_roots(scope))

    def close(self) -> None:
        self._db.close()

    def owns(self, file: GraphFile) -> bool:
        return file.root in self.roots

    def file(self, path: str) -> GraphFile | None:
        """Find a path in the first of the scope's projects that has it."""
        for root in self.roots:
            file = self.file_in(root, path)
            if file:
                return file
        return None

    def file_in(self, root: str, path: str) -> GraphFile | None:
        return next(iter(self._files("WHERE root = ? AND path = ?", root, path)), None)

    def files(self, folder: str = ".") -> list[GraphFile]:
        """List the files under a folder of the scope's projects."""
        prefix = "" if folder == "." else folder + "/"
        under = "WHERE root = ? AND substr(path, 1, ?) = ?"
        return [file for root in self.roots for file in self._files(under, root, len(prefix), prefix)]

    def facts(self, file: GraphFile) -> FileFacts:
        (packed,) = self._db.execute("SELECT facts FROM files WHERE id = ?", (file.id,)).fetchone()
        return msgspec.msgpack.decode(packed, type=FileFacts)

    def imports(self, file: GraphFile, kinds: Sequence[str] = ("import", "reexport")) -> list[GraphFile]:
        placeholders = ", ".join("?" for _ in kinds)
        return self._files(f"JOIN edges ON target = id WHERE file = ? AND kind IN ({placeholders})", file.id, *kinds)

    def importers(self, file: GraphFile) -> list[GraphFile]:
        return self._files("JOIN edges ON file = id WHERE target = ? AND kind != 'test'", file.id)

    def tests(self, file: GraphFile) -> list[GraphFile]:
        """List the tests that import a file, or are named after it."""
        return [user for user in self._files("JOIN edges ON file = id WHERE target = ?", file.id) if is_test(user.path)]

    def edges(self) -> list[tuple[GraphFile, GraphFile, str]]:
        """List every dependency in every project, as the file, its target and the kind."""
        files = {file.id: file for file in self._files("")}
        rows = self._db.execute("SELECT file, target, kind FROM edges")
        return [(files[file], files[target], kind) for file, target, kind in rows if target in files]

    def callers(self, file: GraphFile) -> list[Caller]:
        rows = self._db.execute(
            f"SELECT {_COLUMNS}, caller, line, callee FROM calls JOIN files ON file = id WHERE target = ? "
            "ORDER BY path, line",
            (file.id,),
        )
        return [Caller(GraphFile(*columns), symbol, line, callee) for *columns, symbol, line, callee in rows]

    def defining(self, symbol: str) -> list[GraphFile]:
        return list(filter(self.owns, self._files("JOIN symbols ON file = id WHERE name = ?", symbol)))

    def with_text(self, text_hash: str) -> list[GraphFile]:
        return list(filter(self.owns, self._files("WHERE text_hash = ?", text_hash)))

    def has_had(self, path: str) -> bool:
        """Whether a project of the scope has ever had this file, or a file in this folder."""
        at_or_under = "root = :root AND (path = :path OR (path > :path || '/' AND path < :path || '0'))"  # 0 follows /
        query = f"SELECT 1 FROM former_files WHERE {at_or_under} UNION ALL SELECT 1 FROM files WHERE {at_or_under}"
        return any(self._db.execute(query, {"root": root, "path": path}).fetchone() for root in self.roots)

    def has_in_a_subfolder(self, path: str) -> bool:
        """Whether some folder other than the root has a file or folder at this path."""
        return any(map(self.owns, self._files("WHERE instr(path || '/', ?)", f"/{path}/")))

    def _files(self, clauses: str, *values: object) -> list[GraphFile]:
        rows = self._db.execute(f"SELECT {_COLUMNS} FROM files {clauses} ORDER BY path", values)
        return [GraphFile(*row) for row in rows]


def related_files(config: Config, scope: str | None, files: Sequence[str]) -> list[str]:
    """List the given files and those in given folders, then their imports, importers and tests if indexed."""
    roots = live_roots(config, scope)
    given = project_paths(roots, files)
    folders = [(root, path) for path in given for root in roots if os.path.isdir(on_disk(root, path))]
    for root, folder in folders:
        from memhelper.code.scan import project_files  # slow to import, and the edit hook names no folder

        if is_inside(root, on_disk(root, folder)):
            given += sorted(posixpath.normpath(f"{folder}/{path}") for path, _ in project_files(root / folder))
    related: list[GraphFile] = []
    with suppress(sqlite3.Error), closing(CodeGraph.stored(config, scope)) as graph:
        for file in filter(None, map(graph.file, given)):
            related += filter(graph.owns, graph.imports(file) + graph.importers(file) + graph.tests(file))
    return list(dict.fromkeys([*given, *(file.path for file in related)]))


def project_paths(roots: Sequence[Path], specs: Iterable[str]) -> list[str]:
    """Turn specs into project paths, and leave out what lies outside. A relative path needs no project."""
    paths = []
    for given, _ in map(split_spec, specs):
        with suppress(AnchorError):
            path = tidy(given)
            if path is None:
                _, path = place(roots, given)
            paths.append(path)
    return list(dict.fromkeys(paths))
