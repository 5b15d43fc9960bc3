"""A diff laid over a project: each file before and after, whether or not the diff is applied yet."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from memhelper.code.diffs.git import read_blobs
from memhelper.code.diffs.opaque import revealed
from memhelper.code.diffs.parse import FileDiff, parse_diff
from memhelper.code.diffs.patching import images_of, patch
from memhelper.code.diffs.trees import Tree
from memhelper.code.paths import AnchorError, on_disk, place, shadowing, tidy
from memhelper.code.source import CodeFile
from memhelper.disk.checkouts import checkout_of
from memhelper.errors import MissingExtraError


@dataclass(frozen=True)
class ChangedFile:
    root: Path
    diff: FileDiff  # with project paths
    live: CodeFile | None
    before: CodeFile | None = None
    after: CodeFile | None = None
    fits: bool = False  # False: the diff matches no version at hand, so only its own lines are known
    shadowed: bool = False  # an earlier project of the scope has the path too, so no anchor means this file

    def best_guess(self) -> tuple[CodeFile | None, CodeFile | None]:
        """Before and after. A diff that does not fit is taken to be meant for the live file, wherever its lines are."""
        if self.fits:
            return self.before, self.after
        removed, added = ([text for hunk in self.diff.hunks for _, text in hunk.changed(sign)] for sign in "-+")
        lines = self.live.text.split("\n") if self.live else removed
        gone, kept = Counter(line.strip() for line in removed), []
        for line in lines:
            gone[line.strip()] -= 1
            kept += [line] if gone[line.strip()] < 0 else []
        before, after = (CodeFile(self.diff.path, "\n".join(each).encode()) for each in (lines, kept + added))
        return before if self.diff.old else None, after if self.diff.new else None

    def touched_symbols(self) -> list[str]:
        """The innermost symbols with a removed or added line."""
        names: list[str] = []
        with suppress(MissingExtraError):
            for sign, source in (("-", self.before), ("+", self.after)):
                lines = [line for hunk in self.diff.hunks for line, text in hunk.changed(sign) if text.strip()]
                if source and lines:
                    owners = source.owners()
                    names += [owners[line] for line in lines if line in owners]
        return list(dict.fromkeys(names))


class DiffChanges(NamedTuple):
    inside: list[ChangedFile]
    outside: list[str]  # paths that are in none of the projects


def changes_in(
    roots: Sequence[Path], diff: str, top: str | None = None, staged: bool = False, working_folder: str | None = None
) -> DiffChanges:
    """Find the files of a diff in the projects. `staged` says that the diff leads to git's index.

    Without `top`, the folder that its names start from is guessed, and a tie goes to the project of `working_folder`.
    """

    def placed(name: str | None) -> tuple[Path, str] | None:
        return (
            None if not name else _path_below(roots, top, name) if top else _project_path(roots, name, working_folder)
        )

    files, outside, departed = dict[Path, list[FileDiff]](), [], dict[str, bytes]()
    for file in parse_diff(diff):
        old, new = placed(file.old), placed(file.new)
        if not (found := new or old):
            outside.append(file.path)
            continue
        moved_in = bool(file.old and not old)
        here = replace(file, old=old[1] if old else None, new=new[1] if new else None, copied=file.copied or moved_in)
        if top and file.new and not new and not file.hunks:  # git gives no id for what moved out unchanged
            with suppress(OSError):
                departed[file.new], here.old_blob = Path(top, file.new).read_bytes(), file.new
        files.setdefault(found[0], []).append(here)
    inside = []
    for root, own in files.items():
        blobs = read_blobs(root, {file.old_blob for file in own if file.old and file.old_blob} - departed.keys())
        sources = Tree(root, staged).read(list({path for file in own for path in (file.old, file.new) if path}))
        for file in own:
            change = _change(root, file, blobs.get(file.old_blob or "", departed.get(file.old_blob or "")), sources)
            inside.append(replace(change, shadowed=bool(shadowing(roots, root, file.old or file.path))))
    return DiffChanges(inside, outside)


def _change(root: Path, file: FileDiff, old_blob: bytes | None, sources: Mapping[str, CodeFile]) -> ChangedFile:
    live = sources.get(file.new or "") or sources.get(file.old or "")
    if file.is_opaque:
        file = revealed(root, file, old_blob, live)
    before: CodeFile | None
    if file.old and old_blob is not None:
        before = CodeFile(file.old, old_blob)
    else:
        before = sources.get(file.old or "") if not file.hunks and file.old != file.new else None
    if any(source and source.binary for source in (before, live)):
        return ChangedFile(root, file, live, before, live if file.new else None, fits=bool(before or not file.old))
    images = patch(before.text, file.hunks, "-") if before else None
    if not images and not (file.old and file.new) and not file.copied:
        images = patch("", file.hunks, "+" if file.old else "-")
    if not images and live:
        images = images_of(live.text, file.hunks)
    if not images:
        return ChangedFile(root, file, live)
    before = CodeFile(file.old, images.before.encode()) if file.old and not file.copied else None
    after = CodeFile(file.new, images.after.encode()) if file.new else None
    return ChangedFile(root, replace(file, hunks=images.hunks), live, before, after, fits=True)


def _project_path(roots: Sequence[Path], name: str, working_folder: str | None) -> tuple[Path, str] | None:
    """git names files from the top of the repository, of which a project may be one folder."""
    candidates = list(roots)
    if path := tidy(name):
        readings = [(root, reading) for root in roots if (reading := _reading(root, path))]
        if not readings:
            return None
        root, name = min(
            readings, key=lambda found: (_missing_steps(*found), len(found[1]), _is_away(found[0], working_folder))
        )
        candidates = [root]
    with suppress(AnchorError):
        return place(candidates, name)
    return None


def _path_below(roots: Sequence[Path], top: str, name: str) -> tuple[Path, str] | None:
    """In the innermost project that holds it."""
    if (path := tidy(name)) is None:
        return None
    file, real = Path(top, path), {root: os.path.realpath(root) for root in roots}
    found = [(root, file.relative_to(real[root]).as_posix()) for root in roots if file.is_relative_to(real[root])]
    return min((each for each in found if each[1] != "."), key=lambda each: len(each[1]), default=None)


def _is_away(root: Path, working_folder: str | None) -> bool:
    return working_folder is None or not Path(working_folder).is_relative_to(os.path.realpath(root))


def _reading(root: Path, path: str) -> str | None:
    real = os.path.realpath(root)
    checkout = checkout_of(real)
    if checkout is None or checkout.top == real:
        return path
    prefix = Path(real).relative_to(checkout.top).as_posix() + "/"
    if path.startswith(prefix):
        return path.removeprefix(prefix)
    # Otherwise the diff was made with --relative, or the file lies beside the project.
    return path if _missing_steps(root, path) <= _missing_steps(Path(checkout.top), path) else None


def _missing_steps(root: Path, path: str) -> int:
    """0 if the file exists, 1 if its folder does, and so on."""
    steps = 0
    while path and not os.path.lexists(on_disk(root, path)):
        path, steps = path.rpartition("/")[0], steps + 1
    return steps
