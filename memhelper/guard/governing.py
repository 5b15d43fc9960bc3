"""Finds the entries that govern a path: those anchored to it, and those with a rule that covers it."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from memhelper.code.diffs.coverage import covers
from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.model.entry import Entry
from memhelper.model.policy import is_current, is_promoted
from memhelper.store.layout import ARCHIVE


class GoverningEntry(NamedTuple):
    """An entry, with the number of imports between its code and a change."""

    entry: Entry
    distance: int


def governs(entry: Entry, paths: Sequence[str]) -> bool:
    return any(anchor.path in paths for anchor in entry.anchors) or _has_rule_for(entry, paths)


def entries_near(catalog: Catalog, scope: str | None, distances: dict[str, int]) -> list[GoverningEntry]:
    """List the entries that are anchored to one of the paths, or have a rule for one at distance 0, nearest first."""
    changed = [path for path, distance in distances.items() if distance == 0]
    near = {}
    for entry in catalog.look_up(scope, "rules"):
        if _has_rule_for(entry, changed):
            near[entry.path] = GoverningEntry(entry, 0)
    for path in sorted(distances, key=lambda path: distances[path]):
        for entry in catalog.look_up(scope, "anchor", path):
            near.setdefault(entry.path, GoverningEntry(entry, distances[path]))
    current = [found for found in near.values() if is_current(catalog, found.entry)]
    return sorted(current, key=lambda found: (found.distance, not is_promoted(found.entry)))


def exemption(config: Config, scope: str | None, roots: list[Path]) -> Callable[[Path, str], bool]:
    """Make a test for the files that rules do not apply to: the entries and the config.

    An entry spells out what it forbids and requires, and neither breaks nor keeps its rule by that.
    """
    configured = dict(zip(roots, map(os.path.realpath, config.project_roots(scope)), strict=True))
    memory = os.path.realpath(config.folder) if config.has_folder else None
    config_file = os.path.realpath(config.file)

    def is_exempt(root: Path, path: str) -> bool:
        file = Path(configured.get(root) or os.path.realpath(root), path)
        if str(file) == config_file:
            return True
        if memory is None or not file.is_relative_to(memory):
            return False
        return file.suffix.lower() == ".md" or Path(memory, ARCHIVE) in file.parents

    return is_exempt


def _has_rule_for(entry: Entry, paths: Sequence[str]) -> bool:
    return any(covers(rule, path) for rule in entry.rules for path in paths)
