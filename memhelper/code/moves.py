"""Follows code that has moved without changing."""

import posixpath
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from memhelper.code.freshness import AnchorChecker
from memhelper.code.graph.queries import CodeGraph, GraphFile
from memhelper.code.source import CodeFile
from memhelper.config import Config
from memhelper.model.entry import Anchor

_CHECKER = AnchorChecker()  # every anchor is looked at on every tick


def follow(config: Config, scope: str | None, anchor: Anchor) -> Anchor | None:
    """Return the anchor at its new place, if it is gone from the old one and the same code is at exactly one other."""
    roots = config.project_roots(scope)
    if not anchor.hash or _CHECKER.check(roots, anchor).state != "orphaned":
        return None
    candidates: list[GraphFile] = []
    with suppress(sqlite3.Error), closing(CodeGraph.stored(config, scope)) as graph:
        candidates = graph.defining(anchor.symbol) if anchor.symbol else _files_like(graph, anchor.path, anchor.hash)
    matches = []
    for file in candidates:
        moved = Anchor(file.path, anchor.symbol, anchor.hash)
        if _CHECKER.check([Path(file.root)], moved).state == "fresh":
            matches.append(moved)
    # The second check fails where an earlier project of the scope has a file of that path.
    if len(matches) == 1 and _CHECKER.check(roots, matches[0]).state == "fresh":
        return matches[0]
    return None


def _files_like(graph: CodeGraph, path: str, file_hash: str) -> list[GraphFile]:
    """List the files with the same text, and those of the same name, which may have been reformatted on the way."""
    text_hash = file_hash.partition("-")[0]
    if text_hash == CodeFile("", b"").text_hash:
        return []  # one empty file is no sign of another
    namesakes = [file for file in graph.files() if posixpath.basename(file.path) == posixpath.basename(path)]
    return list(dict.fromkeys(graph.with_text(text_hash) + namesakes))
