"""What git would ignore. Paths are absolute strings, which keeps a walk over a large project quick."""

import os
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from memhelper.disk.checkouts import checkout_of
from memhelper.text import decode, normalize


class Patterns(NamedTuple):
    folder: str  # where they start, with a final separator
    spec: GitIgnoreSpec

    @classmethod
    def of(cls, folder: str | Path, lines: list[str]) -> "Patterns":
        return cls(os.path.join(folder, ""), GitIgnoreSpec.from_lines(lines))

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """True for ignored, False for taken back with `!`, None where no pattern speaks of the path."""
        return self.spec.check_file(normalize(path[len(self.folder) :]) + "/" * is_folder).include


Ignores = tuple[Patterns, ...]  # innermost first


def is_ignored(ignores: Ignores, path: str, is_folder: bool) -> bool:
    for patterns in ignores:
        if (verdict := patterns.verdict(path, is_folder)) is not None:
            return verdict
    return False


def ignores_in(folder: str, names: Container[str], outer: Ignores) -> Ignores:
    """What holds in a folder whose listing has these names. A repository starts afresh. Raises OSError."""
    if ".git" not in names and ".gitignore" not in names:
        return outer
    return (Patterns.of(folder, _lines_in(folder)), *(() if ".git" in names else outer))


def ignores_above(root: str) -> Ignores:
    """Those of the repository round a folder that the user named, less what would hide all of it. Raises OSError."""
    checkout, any_file = checkout_of(root), os.path.join(root, "\x7f")
    found = []
    for folder in Path(root).parents:
        if checkout and folder.is_relative_to(checkout.top):
            kept = [line for line in _lines_in(str(folder)) if not Patterns.of(folder, [line]).verdict(any_file, False)]
            found.append(Patterns.of(folder, kept))
    return tuple(found)


def _lines_in(folder: str) -> list[str]:
    checkout = checkout_of(folder) if os.path.exists(os.path.join(folder, ".git")) else None
    excluded = _lines_of(Path(checkout.repository, "info", "exclude")) if checkout else []
    return excluded + _lines_of(Path(folder, ".gitignore"))


def _lines_of(file: Path) -> list[str]:
    return list(filter(_is_valid, decode(file.read_bytes()).split("\n"))) if os.path.isfile(file) else []


def _is_valid(line: str) -> bool:
    """Git passes over a pattern that it cannot read."""
    try:
        return bool(GitIgnoreSpec.from_lines([line]))
    except Exception:  # pathspec's own error, or that of whichever regex engine it picked
        return False
