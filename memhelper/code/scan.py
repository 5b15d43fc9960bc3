"""Lists the files of a project, less what git would ignore."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from memhelper.disk.checkouts import checkout_of
from memhelper.disk.ignore import Ignores, ignores_above, ignores_in, is_ignored
from memhelper.filenames import from_os
from memhelper.text import normalize

_NEVER = frozenset((".git", ".hg", ".svn", "node_modules", "__pycache__"))


def project_files(root: Path, skipped: Collection[Path] = ()) -> Iterator[tuple[str, os.stat_result]]:
    """Yield each file's path and status. Links are not followed, and `skipped` names further folders to leave out."""
    top = os.path.join(os.path.realpath(root), "")
    left_out = {os.path.realpath(folder) for folder in skipped}
    ignores: Ignores = ()
    with suppress(OSError):
        ignores = ignores_above(top)
    waiting = [(top, ignores)]
    while waiting:
        folder, ignores = waiting.pop()
        try:
            with os.scandir(folder) as listing:
                items = {item.name: item for item in listing}
        except OSError:
            continue
        if folder != top and ("pyvenv.cfg" in items or (".git" in items and _is_worktree(folder, top))):
            continue
        with suppress(OSError):
            ignores = ignores_in(folder, items, ignores)
        for name, item in items.items():
            with suppress(OSError, UnicodeError):
                if name in _NEVER or not from_os(name).isprintable():
                    continue
                if item.is_dir(follow_symlinks=False):
                    if item.path not in left_out and not is_ignored(ignores, item.path, True):
                        waiting.append((item.path + os.sep, ignores))
                elif item.is_file(follow_symlinks=False) and not is_ignored(ignores, item.path, False):
                    yield normalize(item.path[len(top) :].replace(os.sep, "/")), item.stat()


def _is_worktree(folder: str, top: str) -> bool:
    inner = checkout_of(folder)
    outer = checkout_of(top)
    return bool(inner and outer and inner.repository == outer.repository)
