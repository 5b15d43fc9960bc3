"""Finds the files of a diff in the projects, and rebuilds each as it is before and after the change.

This works whether or not the diff has been applied yet.
"""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from memhelper.code.diffs.opaque import revealed
from memhelper.code.diffs.parse import FileDiff, parse_diff
from memhelper.code.diffs.patching import Patched, patch, patch_either_side
from memhelper.code.diffs.trees import Tree
from memhelper.code.paths import AnchorError, on_disk, place, shadowing, tidy
from memhelper.code.source import CodeFile
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.diffs import read_blobs
from memhelper.errors import MissingExtraError


class FileVersions(NamedTuple):
    """A file before and after a change. None means that it does not exist on that side."""

    before: CodeFile | None
    after: CodeFile | None


@dataclass(frozen=True)
class ChangedFile:
    """One file of a diff, with those of its versions that could be rebuilt."""

    root: Path
    diff: FileDiff  # with project paths
    live: CodeFile | None
    before: CodeFile | None = None
    after: CodeFile | None = None
    fits: bool = False  # False: the diff matches no version at hand, so only its own lines are known
    shadowed: bool = False  # an earlier project of the scope has the path too, so no anchor means this file

    def best_guess(self) -> FileVersions:
        """Return both versions. A diff that does not fit is applied to the live file, wherever its lines are."""
        if self.fits:
            return FileVersions(self.before, self.after)
        removed = self._changed_lines("-")
        added = self._changed_lines("+")
        old_lines = self.live.text.split("\n") if self.live else removed
        new_lines = _without_lines(old_lines, removed) + added
        before = after = None
        if self.diff.old:
            before = CodeFile(self.diff.path, "\n".join(old_lines).encode())
        if self.diff.new:
            after = CodeFile(self.diff.path, "\n".join(new_lines).encode())
        return FileVersions(before, after)

    def touched_symbols(self) -> list[str]:
        """Return the innermost symbols that have a removed or added line."""
        names: list[str] = []
        with suppress(MissingExtraError):
            names += self._symbols_changed_in(self.before, "-")
            names += self._symbols_changed_in(self.after, "+")
        return list(dict.fromkeys(names))

    def _symbols_changed_in(self, source: CodeFile | None, sign: str) -> list[str]:
        numbers = [number for hunk in self.diff.hunks for number, text in hunk.changed(sign) if text.strip()]
        if not source or not numbers:
            return []
        owners = source.owners()
        return [owners[number] for number in numbers if number in owners]

    def _changed_lines(self, sign: str) -> list[str]:
        return [text for hunk in self.diff.hunks for _, text in hunk.changed(sign)]


class DiffChanges(NamedTuple):
    """The files of a diff, divided by whether they belong to a project."""

    inside: list[ChangedFile]
    outside: list[str]  # paths that are in none of the projects


class _ProjectPath(NamedTuple):
    root: Path
    path: str


def changes_in(
    roots: Sequence[Path], diff: str, top: str | None = None, staged: bool = False, working_folder: str | None = None
) -> DiffChanges:
    """Find the files of a diff in the projects. `staged` says that the diff leads to git's index.

    Without `top`, the folder that its names start from is guessed, and a tie goes to the project of `working_folder`.
    """

    def locate(name: str | None) -> _ProjectPath | None:
        if not name:
            return None
        if top:
            return _locate_below(roots, top, name)
        return _guess_location(roots, name, working_folder)

    by_project: dict[Path, list[FileDiff]] = {}
    outside = []
    moved_out: dict[str, bytes] = {}
    for file in parse_diff(diff):
        old = locate(file.old)
        new = locate(file.new)
        location = new or old
        if not location:
            outside.append(file.path)
            continue
        local = _with_project_paths(file, old, new)
        if top and file.new and not new and not file.hunks:
            # git gives no blob id for a file that moved out unchanged, so its new name stands in for one.
            with suppress(OSError):
                moved_out[file.new] = Path(top, file.new).read_bytes()
                local.old_blob = file.new
        by_project.setdefault(location.root, []).append(local)

    inside = []
    for root, files in by_project.items():
        blob_ids = {file.old_blob for file in files if file.old and file.old_blob}
        blobs = moved_out | read_blobs(root, blob_ids - moved_out.keys())
        paths = {path for file in files for path in (file.old, file.new) if path}
        sources = Tree(root, staged).read(list(paths))
        for file in files:
            change = _rebuild(root, file, blobs.get(file.old_blob or ""), sources)
            is_shadowed = bool(shadowing(roots, root, file.old or file.path))
            inside.append(replace(change, shadowed=is_shadowed))
    return DiffChanges(inside, outside)


def _with_project_paths(file: FileDiff, old: _ProjectPath | None, new: _ProjectPath | None) -> FileDiff:
    """Rename a diff's two sides. A file that moves in from outside the projects counts as a copy."""
    local = replace(file, old=None, new=None)
    if old:
        local.old = old.path
    elif file.old:
        local.copied = True
    if new:
        local.new = new.path
    return local


def _rebuild(root: Path, file: FileDiff, old_blob: bytes | None, sources: Mapping[str, CodeFile]) -> ChangedFile:
    """Rebuild both versions of a file from git's old blob, the live file or the diff alone."""
    live = sources.get(file.new or "") or sources.get(file.old or "")
    if file.is_opaque:
        file = revealed(root, file, old_blob, live)

    original = None
    if file.old and old_blob is not None:
        original = CodeFile(file.old, old_blob)
    elif not file.hunks and file.old != file.new:
        original = sources.get(file.old or "")

    if (original and original.binary) or (live and live.binary):
        new_version = live if file.new else None
        return ChangedFile(root, file, live, original, new_version, fits=bool(original or not file.old))

    patched = _apply(file, original, live)
    if not patched:
        return ChangedFile(root, file, live)
    before = after = None
    if file.old and not file.copied:
        before = CodeFile(file.old, patched.before.encode())
    if file.new:
        after = CodeFile(file.new, patched.after.encode())
    return ChangedFile(root, replace(file, hunks=patched.hunks), live, before, after, fits=True)


def _apply(file: FileDiff, original: CodeFile | None, live: CodeFile | None) -> Patched | None:
    """Apply the hunks to the first text that they fit."""
    patched = None
    if original:
        patched = patch(original.text, file.hunks, "-")
    is_added_or_deleted = not (file.old and file.new) and not file.copied
    if not patched and is_added_or_deleted:
        empty_side = "+" if file.old else "-"
        patched = patch("", file.hunks, empty_side)
    if not patched and live:
        patched = patch_either_side(live.text, file.hunks)
    return patched


def _without_lines(lines: list[str], removed: list[str]) -> list[str]:
    """Drop the first occurrence of each removed line, whatever its indentation."""
    to_drop = Counter(line.strip() for line in removed)
    kept = []
    for line in lines:
        if to_drop[line.strip()] > 0:
            to_drop[line.strip()] -= 1
        else:
            kept.append(line)
    return kept


def _locate_below(roots: Sequence[Path], top: str, name: str) -> _ProjectPath | None:
    """Find the innermost project that holds a file, which is named from the folder `top`."""
    path = tidy(name)
    if path is None:
        return None
    file = Path(top, path)
    candidates = []
    for root in roots:
        real_root = Path(os.path.realpath(root))
        if real_root in file.parents:
            candidates.append(_ProjectPath(root, file.relative_to(real_root).as_posix()))
    return min(candidates, key=lambda candidate: len(candidate.path), default=None)


def _guess_location(roots: Sequence[Path], name: str, working_folder: str | None) -> _ProjectPath | None:
    """Find the project that a name most likely belongs to."""

    def unlikeliness(candidate: _ProjectPath) -> tuple[int, int, bool]:
        missing = _missing_steps(candidate.root, candidate.path)
        return missing, len(candidate.path), not _holds(candidate.root, working_folder)

    path = tidy(name)
    if path:
        candidates = []
        for root in roots:
            project_path = _as_project_path(root, path)
            if project_path:
                candidates.append(_ProjectPath(root, project_path))
        if not candidates:
            return None
        best = min(candidates, key=unlikeliness)
        roots = [best.root]
        name = best.path
    try:
        return _ProjectPath(*place(list(roots), name))
    except AnchorError:
        return None


def _holds(root: Path, folder: str | None) -> bool:
    return folder is not None and Path(folder).is_relative_to(os.path.realpath(root))


def _as_project_path(root: Path, path: str) -> str | None:
    """Name a file from the project's root. git names it from the top of the repository, which may lie above."""
    real_root = os.path.realpath(root)
    checkout = checkout_of(real_root)
    if checkout is None or checkout.top == real_root:
        return path
    prefix = Path(real_root).relative_to(checkout.top).as_posix() + "/"
    if path.startswith(prefix):
        return path.removeprefix(prefix)
    if _missing_steps(root, path) <= _missing_steps(Path(checkout.top), path):
        return path  # the diff was made with --relative
    return None  # the file lies beside the project


def _missing_steps(root: Path, path: str) -> int:
    """Count the parts of a path that do not exist: 0 if the file exists, 1 if its folder does, and so on."""
    steps = 0
    while path and not os.path.lexists(on_disk(root, path)):
        path = path.rpartition("/")[0]
        steps += 1
    return steps
