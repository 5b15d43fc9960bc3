"""The guard's verdict on an edit. It is that of `check`, without the blast radius, which reads a whole project."""

from pathlib import Path
from typing import NamedTuple

from memhelper.code.diffs.changes import changes_in
from memhelper.config import Config
from memhelper.disk.projects import live_roots
from memhelper.guard.governing import entries_near
from memhelper.guard.review import Violation, review
from memhelper.index.reader import Reader
from memhelper.integrations.hooks.edits import FileEdit
from memhelper.recall.context import for_entries
from memhelper.recall.facts import Groups
from memhelper.text import normalize, one_line


class Verdict(NamedTuple):
    blocks: bool
    lines: list[str]
    decisions: Groups  # the broken ones first


def verdict_on(config: Config, reader: Reader, scope: str | None, edits: list[FileEdit]) -> Verdict:
    """The judge is asked between two reads, since a read is repeated when a write lands during it."""
    roots = live_roots(config, scope)
    files = [Path(name) for edit in edits for name in (edit.path, edit.moved_to) if name]
    real = [root.resolve() for root in roots]
    paths = [file.relative_to(root).as_posix() for file in files for root in real if file.is_relative_to(root)]
    distances = dict.fromkeys(map(normalize, paths), 0)
    entries = reader.read(lambda catalog: [entry for entry, _ in entries_near(catalog, scope, distances)])
    if not entries:
        return Verdict(False, [], [])
    changes = changes_in(roots, "".join(edit.diff() for edit in edits))
    violations, doubts, _ = review(config, scope, roots, entries, changes.inside)
    blocking = [each for each in violations if each["blocking"]]
    broken = {each["slug"] for each in blocking or violations}
    named = sorted(entries, key=lambda entry: entry.slug not in broken)[: len(broken) if blocking else None]
    decisions = for_entries(reader, scope, named)
    return Verdict(bool(blocking), [*map(_line, blocking or violations), *([] if blocking else doubts)], decisions)


def _line(violation: Violation) -> str:
    place = violation["path"] + (f":{violation['line']}" if violation["line"] else "")
    return one_line(f"{place} breaks {violation['slug']}: {violation['message']}", 250)
