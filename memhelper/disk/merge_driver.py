"""Has git merge the entries of a memory folder with `memhelper merge-driver`.

A tracked `.gitattributes` in the folder names the driver. What that name runs is a setting of each clone, and a clone
without it gets git's ordinary merge.
"""

import os
import re
import shlex
import shutil
import sysconfig
from pathlib import Path

from memhelper.disk.checkouts import checkout_of
from memhelper.disk.git import GitError, run_git
from memhelper.disk.repository import git_ignores

ATTRIBUTES = ".gitattributes"
ATTRIBUTES_DATA = b"""\
# memhelper merges the headers of entries field by field. Without it, git merges them as any text.
*.md merge=memhelper
*.markdown merge=memhelper
"""
MARKED_CONFLICT = 3  # the driver's exit status once it has written conflict markers

_SETTING = "merge.memhelper.driver"
# Any other status, as from a program that is missing or too old, leaves the files to git's own merge.
_COMMAND = (
    "{program} merge-driver %O %A %B 2>/dev/null; "
    f"case $? in 0) ;; {MARKED_CONFLICT}) exit 1;; "
    "*) git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1;; esac"
)


def install_merge_driver(folder: Path, dry_run: bool = False) -> list[Path]:
    """Set the driver up for a memory folder, and return the files that this changes. Raises GitError.

    It does nothing if the folder is in no checkout, or git ignores it.
    """
    checkout = checkout_of(os.path.realpath(folder))
    if checkout is None or git_ignores(folder / "entry.md"):
        return []
    changed = []
    if not names_driver(folder):
        changed.append(folder / ATTRIBUTES)
        if not dry_run:
            folder.mkdir(parents=True, exist_ok=True)
            # Later lines win, so whatever the file says already stays in force.
            (folder / ATTRIBUTES).write_bytes(ATTRIBUTES_DATA + _attributes_in(folder))
    if not has_driver(folder):
        changed.append(Path(checkout.repository, "config"))
        if not dry_run:
            configure_driver(folder)
    return changed


def names_driver(folder: Path) -> bool:
    """Whether the folder asks for the driver."""
    return re.search(rb"(?m)^[^#\n]*\bmerge=memhelper\b", _attributes_in(folder)) is not None


def has_driver(folder: Path) -> bool:
    """Whether the clone knows the driver, and the program that it names is there. Raises GitError."""
    command = os.fsdecode(run_git(_top_of(folder), "config", "--get", _SETTING, accept=1))
    try:
        words = shlex.split(command.replace("%%", "%"))
    except ValueError:
        return False
    return bool(words) and shutil.which(words[0]) is not None


def configure_driver(folder: Path) -> None:
    """Tell the clone, and so all its worktrees, what the driver's name stands for. Raises GitError."""
    found = shutil.which("memhelper", path=sysconfig.get_path("scripts")) or shutil.which("memhelper")
    program = "memhelper"
    if found:
        program = shlex.quote(Path(os.path.abspath(found)).as_posix()).replace("%", "%%")
    run_git(_top_of(folder), "config", "--local", "--replace-all", _SETTING, _COMMAND.format(program=program))


def _top_of(folder: Path) -> str:
    checkout = checkout_of(os.path.realpath(folder))
    if checkout is None:
        raise GitError(f"{folder} is in no git repository.")
    return checkout.top


def _attributes_in(folder: Path) -> bytes:
    try:
        return (folder / ATTRIBUTES).read_bytes()
    except FileNotFoundError:
        return b""
