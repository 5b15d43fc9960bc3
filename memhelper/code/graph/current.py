"""The graph of the files as they are now, whether or not a worker has kept up."""

import sqlite3
from collections.abc import Collection, Sequence
from contextlib import closing
from pathlib import Path

import msgspec

from memhelper.code.graph.database import database_file, open_for_reading, open_for_writing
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
    """A copy in memory of the stored graph, brought up to date, and warnings. Writes nothing.

    Files that a diff has `removed` from a working root are put back, to show what still depends on them. That
    the index lags on the paths that it has `edited` is to be expected, and draws no warning.
    """
    roots = config.project_roots(scope)
    own = dict(zip(roots, live_roots(config, scope), strict=True))
    db, warnings = open_for_writing(":memory:"), []
    try:
        with closing(open_for_reading(database_file(config))) as stored:
            stored.backup(db)
        if changed := sorted(filter(language_of, set(update(db, config, own).changed) - set(edited))):
            names = ", ".join(changed[:3]) + (", …" if len(changed) > 3 else "")
            warnings.append(
                f"The code index is behind by {counted(len(changed), 'file')} ({names}); read live instead."
            )
    except (sqlite3.Error, msgspec.DecodeError):
        db.close()
        db = open_for_writing(":memory:")
        update(db, config, {root: root for _, root in every_project(config)} | own)
        if roots:
            warnings.append("The projects are not indexed yet; read live instead. The worker indexes them.")
    configured = {folder: root.as_posix() for root, folder in own.items()}
    for folder, source in removed:
        add_file(db, configured.get(folder, roots[0].as_posix()), source)
    with db:
        link(db)
    return CodeGraph(db, roots), warnings
