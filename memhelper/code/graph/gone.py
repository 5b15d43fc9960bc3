"""Finds the paths that a text names, and that its project once had but has no more."""

import os
import re
import sqlite3
from contextlib import closing, suppress

from memhelper.code.graph.queries import CodeGraph
from memhelper.code.paths import on_disk, tidy
from memhelper.config import Config
from memhelper.disk.projects import is_absent, live_roots

_MAX_PATHS = 100
# A whole word, so that the end of a URL or of another project's path is not taken for a path of this one.
_WORD = re.compile(r"[\w./~@$:+-]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
# A sentence that tells of the removal, as a changelog does, is right to name the path.
_TELLS_OF_REMOVAL = re.compile(
    r"(?i)\b(removed|deleted|dropped|renamed|moved|replaced|formerly|previously|no longer|used to be)\b"
)


def gone_paths(config: Config, scope: str | None, text: str) -> list[str]:
    """List the files and folders that a text names from the project's root, and that are gone."""
    roots = live_roots(config, scope)
    if not roots or any(map(is_absent, roots)):
        return []
    missing = [path for path in _paths_in(text) if not any(os.path.lexists(on_disk(root, path)) for root in roots)]
    if not missing:
        return []
    with suppress(sqlite3.Error), closing(CodeGraph.stored(config, scope)) as graph:
        # A text in a subfolder may name a path from there.
        return [path for path in missing if graph.has_had(path) and not graph.has_in_a_subfolder(path)]
    return []


def _paths_in(text: str) -> list[str]:
    """List the relative paths that have a slash. A bare name, such as setup.py, is too often the reader's own file."""
    paths = []
    for sentence in _SENTENCE_END.split(text):
        if "/" not in sentence or _TELLS_OF_REMOVAL.search(sentence):
            continue
        for word in _WORD.findall(sentence):
            written = word.partition(":")[0].rstrip("./")
            path = tidy(written)
            if path and "/" in written:
                paths.append(path)
    return list(dict.fromkeys(paths))[:_MAX_PATHS]
