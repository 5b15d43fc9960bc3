"""Provides the graph of the files as they are now, whether or not a worker has kept up."""

import sqlite3
from collections.abc import Collection, Sequence
from contextlib import closing
from pathlib import Path

import msgspec

from memhelper.code.graph.database import open_for_reading, open_for_writing
from memhelper.code.graph.indexer import add_file, link, update
from memhelper.code.graph.queries import CodeGraph
from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import language_of
from memhelper.config import Config
from memhelper.disk.projects import every_project, live_roots
from memhelper.text import counted


def current_graph(
    config: Config, scope: str | None, removed: Sequence[tuple[Path, CodeFile]] = (), edited: Collection[str] = ()
) -> tuple[CodeGraph, list[str]]:
    """Copy the stored graph into memory and bring it up to date there. Return it with warnings.

    Files that a diff has `removed` from a working root are put back, to show what still depends on them. That
    the index lags on the paths that it has `edited` is to be expected, and draws no warning.
    """
    roots = config.project_roots(scope)
    own = dict(zip(roots, live_roots(config, scope), strict=True))
    db = open_for_writing(":memory:")
    warnings = []
    try:
        with closing(open_for_reading(config)) as stored:
            stored.backup(db)
        unexpected = set(update(db, config, own).changed) - set(edited)
        behind = sorted(path for path in unexpected if language_of(path))
        if behind:
            warnings.append(_lag_warning(behind))
    except (sqlite3.Error, msgspec.DecodeError):
        db.close()
        db = open_for_writing(":memory:")
        update(db, config, {root: root for _, root in every_project(config)} | own)
        if roots and config.has_folder:
            warnings.append("The projects are not indexed yet; read live instead. The worker indexes them.")
    configured = {folder: root.as_posix() for root, folder in own.items()}
    for folder, source in removed:
        add_file(db, configured.get(folder, roots[0].as_posix()), source)
    with db:
        link(db)
    return CodeGraph(db, roots), warnings


def _lag_warning(paths: list[str]) -> str:
    names = ", ".join(paths[:3])
    if len(paths) > 3:
        names += ", …"
    return f"The code index is behind by {counted(len(paths), 'file')} ({names}); read live instead."
