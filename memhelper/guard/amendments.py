"""Finds the promoted entries that a diff itself edits. A change is held to them as they were before it."""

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
from memhelper.model.policy import is_promoted, is_visible
from memhelper.store.format.parse import parse_entry
from memhelper.store.layout import is_entry_path, scope_folder_of, scope_of_folder


class Amendment(NamedTuple):
    """A promoted entry as it was before a diff edited, removed or superseded it."""

    earlier: Entry
    advice: str | None  # None: the edit is not staged, and so is no part of the commit


def amendments(catalog: Catalog, scope: str | None, roots: list[Path], diffs: Sequence[Diff]) -> list[Amendment]:
    """List the promoted entries of a scope that the diffs amend."""
    if not catalog.config.has_folder:
        return []
    memory = Path(os.path.realpath(catalog.config.folder))
    inside: list[ChangedFile] = []
    unstaged: list[ChangedFile] = []
    for diff in diffs:
        tops = [diff.top] if diff.top else _possible_tops(roots)
        for top in tops:
            checkout = checkout_of(top)
            folder = memory
            if checkout:
                folder = counterpart(memory, checkout) or memory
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
    """List the folders that a diff's names may start from: the projects' repositories, and the projects."""
    real = [os.path.realpath(root) for root in roots]
    repositories = [checkout.top for checkout in map(checkout_of, real) if checkout]
    return list(dict.fromkeys(repositories + real))


def _amended(catalog: Catalog, changes: list[ChangedFile]) -> Iterator[tuple[Entry, str]]:
    """Yield each entry that was binding before the changes, with a verb for what they do to it."""
    edited = []
    superseded: dict[str, Entry] = {}
    newly_promoted = set()
    for change in changes:
        versions = change.best_guess()
        before = _promoted(catalog, versions.before)
        after = _promoted(catalog, versions.after)
        if before:
            verb = "edits" if change.diff.new else "removes"
            edited.append((before, verb))
        if after:
            superseded |= {entry.path: entry for entry in _newly_superseded(catalog, before, after)}
        if after and not before:
            newly_promoted.add(after.path)
    for entry, verb in edited:
        if entry.path in superseded or not catalog.successors(entry):
            yield entry, verb
    for entry in superseded.values():
        if entry.path not in newly_promoted:
            yield entry, "supersedes"


def _newly_superseded(catalog: Catalog, before: Entry | None, after: Entry) -> Iterator[Entry]:
    """Yield the promoted entries that an entry supersedes now, and did not before."""
    names = set(after.linked("supersedes"))
    if before:
        names -= set(before.linked("supersedes"))
    for name in names:
        target = catalog.find(after.scope, name)
        if target and is_promoted(target) and is_visible(target):
            yield target


def _promoted(catalog: Catalog, source: CodeFile | None) -> Entry | None:
    """Read a version of a file as an entry, if it is a visible and promoted one."""
    if source is None or not is_entry_path(source.path):
        return None
    scope = scope_of_folder(catalog.config.folder, scope_folder_of(source.path))
    entry = parse_entry(source.text.encode(), source.path, scope, 0)
    if not is_promoted(entry) or not is_visible(entry):
        return None
    known = catalog.at_path(entry.path)
    if known:
        return replace(entry, slug=known.slug)
    return entry
