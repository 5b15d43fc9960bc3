"""The promoted entries that a diff itself edits. A change is held to them as they were before it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from memhelper.code.diffs.changes import ChangedFile, changes_in
from memhelper.code.diffs.git import Diff, unstaged_in
from memhelper.code.source import CodeFile
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.projects import counterpart
from memhelper.index.catalog import Catalog
from memhelper.model.entry import Entry
from memhelper.model.policy import is_visible
from memhelper.store.format.parse import parse_entry
from memhelper.store.layout import is_entry_path, scope_folder_of, scope_of_folder


class Amendment(NamedTuple):
    earlier: Entry
    advice: str | None  # None: the edit is not staged, and so is no part of the commit


def amendments(catalog: Catalog, scope: str | None, roots: list[Path], diffs: Sequence[Diff]) -> list[Amendment]:
    memory, inside, unstaged = Path(os.path.realpath(catalog.config.folder)), list[ChangedFile](), list[ChangedFile]()
    for diff in diffs:
        for top in [diff.top] if diff.top else _possible_tops(roots):
            checkout = checkout_of(top)
            folder = (checkout and counterpart(memory, checkout)) or memory
            inside += changes_in([folder], diff.text, top, diff.staged).inside
            if diff.staged and folder.is_relative_to(top):
                unstaged += changes_in([folder], unstaged_in(top, folder).text, top).inside
    found: dict[str, Amendment] = {}
    for entry, verb in _amended(catalog, inside):
        advice = f"This change {verb} the promoted entry {entry.slug}, and was checked against it as it was."
        found.setdefault(entry.path, Amendment(entry, advice))
    for entry, _ in _amended(catalog, unstaged):
        found.setdefault(entry.path, Amendment(entry, None))
    return [each for each in found.values() if each.earlier.scope == scope]


def _possible_tops(roots: list[Path]) -> list[str]:
    real = [os.path.realpath(root) for root in roots]
    return list(dict.fromkeys([*(found.top for found in map(checkout_of, real) if found), *real]))


def _amended(catalog: Catalog, changes: list[ChangedFile]) -> Iterator[tuple[Entry, str]]:
    """Each entry that was binding before the changes, with what they do to it."""
    versions = [[_promoted(catalog, source) for source in change.best_guess()] for change in changes]
    superseded = {
        target.path: target
        for before, after in versions
        if after
        for name in set(after.linked("supersedes")) - set(before.linked("supersedes") if before else ())
        if (target := catalog.find(after.scope, name)) and target.trust == "promoted" and is_visible(target)
    }
    for change, (before, _) in zip(changes, versions, strict=True):
        if before and (before.path in superseded or not catalog.successors(before)):
            yield before, "edits" if change.diff.new else "removes"
    newly_promoted = {after.path for before, after in versions if after and not before}
    yield from ((entry, "supersedes") for path, entry in superseded.items() if path not in newly_promoted)


def _promoted(catalog: Catalog, source: CodeFile | None) -> Entry | None:
    if source is None or not is_entry_path(source.path):
        return None
    scope = scope_of_folder(catalog.config.folder, scope_folder_of(source.path))
    entry = parse_entry(source.text.encode(), source.path, scope, 0)
    if entry.trust != "promoted" or not is_visible(entry):
        return None
    known = catalog.at_path(entry.path)
    return replace(entry, slug=known.slug) if known else entry
