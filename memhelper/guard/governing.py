"""Which entries govern a path: those anchored to it, and those with a rule that covers it."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from memhelper.code.diffs.rules import covers
from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.model.entry import Entry
from memhelper.model.policy import is_current
from memhelper.store.layout import ARCHIVE


def governs(entry: Entry, paths: Sequence[str]) -> bool:
    return any(anchor.path in paths for anchor in entry.anchors) or _has_rule_for(entry, paths)


def entries_near(catalog: Catalog, scope: str | None, distances: dict[str, int]) -> list[tuple[Entry, int]]:
    """Those anchored to a path, or with a rule for one at distance 0, with their distance; the nearest first."""
    changed = [path for path, far in distances.items() if not far]
    near = {entry.path: (entry, 0) for entry in catalog.marked(scope, "rules") if _has_rule_for(entry, changed)}
    for path, far in sorted(distances.items(), key=lambda pair: pair[1]):
        for entry in catalog.marked(scope, "anchor", path):
            near.setdefault(entry.path, (entry, far))
    current = (found for found in near.values() if is_current(catalog, found[0]))
    return sorted(current, key=lambda found: (found[1], found[0].trust != "promoted"))


def exemption(config: Config, scope: str | None, roots: list[Path]) -> Callable[[Path, str], bool]:
    """An entry spells out what it forbids and requires, and neither breaks nor keeps its rule by that."""
    configured = dict(zip(roots, map(os.path.realpath, config.project_roots(scope)), strict=True))
    memory, config_file = os.path.realpath(config.folder), os.path.realpath(config.file)

    def is_exempt(root: Path, path: str) -> bool:
        file = Path(configured.get(root) or os.path.realpath(root), path)
        is_memory = file.suffix.lower() == ".md" or Path(memory, ARCHIVE) in file.parents
        return (is_memory and file.is_relative_to(memory)) or str(file) == config_file

    return is_exempt


def _has_rule_for(entry: Entry, paths: Sequence[str]) -> bool:
    return any(covers(rule, path) for rule in entry.rules for path in paths)
