"""Works out what git would ignore, without running it. Paths are strings, which keeps a large walk quick."""

import os
from collections.abc import Container
from pathlib import Path
from typing import Any, NamedTuple

from pathspec import GitIgnoreSpec, PathSpec

from memhelper.disk.checkouts import checkout_of
from memhelper.text import decode, normalize


class Patterns(NamedTuple):
    """The ignore patterns of one folder."""

    folder: str  # where they start, with a final separator
    for_files: GitIgnoreSpec
    # GitIgnoreSpec lets `*` outweigh a later `!*/`, which is right for a file. For a folder, the last pattern wins.
    for_folders: PathSpec[Any]

    @classmethod
    def of(cls, folder: str | Path, lines: list[str]) -> "Patterns":
        spec = GitIgnoreSpec.from_lines(lines)
        return cls(os.path.join(folder, ""), spec, PathSpec(spec.patterns))

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Return True for ignored, False for taken back with `!`, and None where no pattern speaks of the path."""
        relative = normalize(path[len(self.folder) :])
        if is_folder:
            return self.for_folders.check_file(f"{relative}/").include
        return self.for_files.check_file(relative).include


Ignores = tuple[Patterns, ...]  # innermost first


def is_ignored(ignores: Ignores, path: str, is_folder: bool) -> bool:
    """Tell whether the innermost pattern that speaks of an absolute path ignores it."""
    for patterns in ignores:
        verdict = patterns.verdict(path, is_folder)
        if verdict is not None:
            return verdict
    return False


def ignores_in(folder: str, names: Container[str], outer: Ignores) -> Ignores:
    """Return what holds in a folder whose listing has these names. A repository starts afresh. Raises OSError."""
    if ".git" not in names and ".gitignore" not in names:
        return outer
    own = Patterns.of(folder, _lines_in(folder))
    if ".git" in names:
        return (own,)
    return (own, *outer)


def ignores_above(root: str) -> Ignores:
    """Return the patterns above a folder that the user named, less those that would hide all of it. Raises OSError."""
    checkout = checkout_of(root)
    any_file = os.path.join(root, "\x7f")  # a name that only a pattern for everything matches
    found = []
    for folder in Path(root).parents:
        if checkout and folder.is_relative_to(checkout.top):
            kept = [line for line in _lines_in(str(folder)) if not Patterns.of(folder, [line]).verdict(any_file, False)]
            found.append(Patterns.of(folder, kept))
    return tuple(found)


def _lines_in(folder: str) -> list[str]:
    lines = []
    if os.path.exists(os.path.join(folder, ".git")):
        checkout = checkout_of(folder)
        if checkout:
            lines = _lines_of(Path(checkout.repository, "info", "exclude"))
    return lines + _lines_of(Path(folder, ".gitignore"))


def _lines_of(file: Path) -> list[str]:
    if not os.path.isfile(file):
        return []
    lines = decode(file.read_bytes()).split("\n")
    return [line for line in lines if _is_valid(line)]


def _is_valid(line: str) -> bool:
    """Tell whether a pattern can be read. Git passes over one that cannot."""
    try:
        return bool(GitIgnoreSpec.from_lines([line]))
    except Exception:  # pathspec's own error, or that of whichever regex engine it picked
        return False
