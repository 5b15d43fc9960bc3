"""Reads paths as people and agents write them, and confines them to a project."""

import os
import posixpath
import re
import stat
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from memhelper.code.source import CodeFile
from memhelper.disk.projects import working_root
from memhelper.errors import MemhelperError
from memhelper.filenames import to_os
from memhelper.text import normalize, one_line

MAX_FILE_BYTES = 50_000_000
_WITH_LINES = re.compile(r"(.+)(?::|#L)([0-9]+(?:-L?[0-9]+)?)")
NO_PROJECT_ADVICE = "Name the scope of its project (--scope on the command line), or add its folder under 'projects'."


class AnchorError(MemhelperError):
    """A file or symbol cannot be anchored."""


def split_spec(spec: str) -> tuple[str, str | None]:
    """Split `src/pay.py::Cart::total()` into the path and `Cart.total`. Lines may also follow as `:3-9` or `#L3-L9`."""
    with_lines = _WITH_LINES.fullmatch(spec.strip())
    if with_lines and "::" not in spec:
        return with_lines[1], with_lines[2].replace("L", "")
    path, _, symbol = spec.strip().partition("::")
    return path.strip(), symbol.strip().removesuffix("()").replace("::", ".") or None


def tidy(path: str) -> str | None:
    """Return a relative path in its stored form, or None if it leads out of the project."""
    path = posixpath.normpath(normalize(path).replace("\\", "/"))
    leaves = path == ".." or path.startswith(("/", "../")) or path[1:3] == ":/" or "\0" in path
    if leaves:
        return None
    return path


def place(roots: Sequence[Path], given: str) -> tuple[Path, str]:
    """Return the working root and the project path of a file, which need not exist."""
    if not roots:
        raise AnchorError(f"'{one_line(given)}' has no project in this scope. {NO_PROJECT_ADVICE}")
    path = tidy(given)
    if path and not given.startswith("~/"):
        root = next((root for root in roots if os.path.lexists(on_disk(root, path))), roots[0])
        if is_inside(root, on_disk(root, path)):
            return root, path
    elif "\0" not in given:
        whole = Path(os.path.realpath(roots[0] / os.path.expanduser(normalize(given))))
        found = working_root(roots, whole)
        if found:
            _, root = found
            return root, normalize(whole.relative_to(os.path.realpath(root)).as_posix())
    raise AnchorError(
        f"'{one_line(given)}' is outside the project ({', '.join(map(str, roots))}), or links to a place that is. "
        "Name a file inside it, or add its folder under 'projects'."
    )


def shadowing(roots: Sequence[Path], root: Path, path: str) -> Path | None:
    """Find an earlier project of the scope that has this path too, and so is the one that an anchor means."""
    return next((other for other in roots[: roots.index(root)] if os.path.lexists(on_disk(other, path))), None)


def on_disk(root: Path, path: str) -> str:
    """Return the name to open a file by. Stored paths are in composed Unicode, but a file's name may not be."""
    file = os.path.join(root, to_os(path))
    if path.isascii() or os.path.lexists(file):
        return file
    return os.path.join(root, to_os(unicodedata.normalize("NFD", path)))


def is_inside(root: Path, file: str) -> bool:
    return os.path.join(os.path.realpath(file), "").startswith(os.path.join(os.path.realpath(root), ""))


def read_source(root: Path, path: str) -> CodeFile | None:
    """Read a project's file, or return None if there is none. Raises AnchorError if it may not or cannot be read."""
    file = on_disk(root, path)
    try:
        status = os.stat(file)
        if not is_inside(root, file):
            raise AnchorError(f"{path} links to a place outside the project. Anchor a file inside it.")
        if not stat.S_ISREG(status.st_mode):
            raise AnchorError(f"{path} is not a file. Anchor the files in it, or give a rule 'paths'.")
        if status.st_size > MAX_FILE_BYTES:
            raise AnchorError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB. Anchor a smaller file.")
        with open(file, "rb") as stream:
            return CodeFile(path, stream.read())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise AnchorError(f"{one_line(path)} cannot be read: {error.strerror}. Check the file.") from None
