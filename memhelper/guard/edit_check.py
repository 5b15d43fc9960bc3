"""Judges an agent's edit before it is made. This is `check` without the blast radius, which reads a whole project."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memhelper.config import Config
from memhelper.disk.projects import live_roots
from memhelper.guard.governing import entries_near
from memhelper.index.reader import Reader
from memhelper.recall.context import for_entries
from memhelper.recall.facts import Groups
from memhelper.text import normalize, one_line

if TYPE_CHECKING:
    from memhelper.guard.review import Violation


class EditVerdict(NamedTuple):
    blocks: bool
    lines: list[str]  # one for each violation or doubt
    decisions: Groups  # the broken ones first


def check_edit(
    config: Config, reader: Reader, scope: str | None, files: Sequence[str], make_diff: Callable[[], str]
) -> EditVerdict:
    """Hold an edit of these files against the entries that govern them. Its diff is made only if there are any."""
    roots = live_roots(config, scope)
    distances = dict.fromkeys(_project_paths(roots, files), 0)
    entries = reader.read(lambda catalog: [entry for entry, _ in entries_near(catalog, scope, distances)])
    if not entries:
        return EditVerdict(blocks=False, lines=[], decisions=[])

    # Most edits are governed by nothing, and would wait for these to load.
    from memhelper.code.diffs.changes import changes_in
    from memhelper.guard.review import review

    # The judge is asked between two reads, since a read is repeated when a write lands during it.
    changes = changes_in(roots, make_diff(), working_folder=config.working_folder())
    violations, doubts, _ = review(config, scope, roots, entries, changes.inside)
    blocking = [violation for violation in violations if violation["blocking"]]
    reported = blocking or violations
    broken = {violation["slug"] for violation in reported}
    lines = [_line(violation) for violation in reported]
    named = [entry for entry in entries if entry.slug in broken]
    if not blocking:
        lines += doubts
        named += [entry for entry in entries if entry.slug not in broken]
    return EditVerdict(bool(blocking), lines, for_entries(reader, scope, named))


def _project_paths(roots: Sequence[Path], files: Sequence[str]) -> list[str]:
    real_roots = [root.resolve() for root in roots]
    paths = []
    for file in map(Path, files):
        for root in real_roots:
            if file.is_relative_to(root):
                paths.append(normalize(file.relative_to(root).as_posix()))
    return paths


def _line(violation: Violation) -> str:
    place = violation["path"]
    if violation["line"]:
        place += f":{violation['line']}"
    return one_line(f"{place} breaks {violation['slug']}: {violation['message']}", 250)
