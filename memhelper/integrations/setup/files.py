"""Edits files that belong to the user. All edits are worked out first, and then shown or written."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

from memhelper.errors import MemhelperError
from memhelper.redact import redact
from memhelper.store.atomic import read_if_there, replace_file
from memhelper.text import decode, decode_as_saved


@dataclass(frozen=True)
class Edit:
    """A planned change to one file."""

    path: Path
    before: bytes | None  # None: there is no file
    after: bytes | None
    mode: int | None = None  # of a new file
    is_done: bool = False  # by moving a file

    def summary(self) -> str:
        if self.before == self.after:
            return f"{self.path} needs no change."
        if self.before is None:
            return f"Created {self.path}."
        if self.after is None:
            return f"Removed {self.path}."
        return f"Changed {self.path}."

    def diff(self) -> Iterator[str]:
        """Show the change without context lines, and redacted, since other entries in such files hold keys."""
        before = decode(self.before or b"").splitlines()
        after = decode(self.after or b"").splitlines()
        return map(redact, unified_diff(before, after, str(self.path), str(self.path), n=0, lineterm=""))

    def write(self) -> None:
        if self.is_done or self.before == self.after:
            return
        real = Path(os.path.realpath(self.path))
        if self.before is not None and not os.access(real, os.W_OK):
            raise MemhelperError(f"{real} is read-only. Make it writable, or copy what --dry-run shows.")
        if self.after is None:
            real.unlink()
        elif not replace_file(real, self.after, only_if=lambda: read_if_there(real) == self.before):
            raise MemhelperError(f"Another program has just changed {real}. Run this again.")
        elif self.mode and self.before is None:
            real.chmod(self.mode)


def edit_text(path: Path, change: Callable[[str | None], str | None]) -> Edit:
    """Work out an edit that keeps the file's encoding and line ends. None stands for no file.

    `change` sees neither a byte-order mark nor CRLF, and raises ValueError for a text that it cannot use.
    """
    before = read_if_there(path)
    try:
        saved = decode_as_saved(before or b"", errors="strict")
        newline = "\n"
        if 0 < saved.text.count("\r\n") == saved.text.count("\n"):
            newline = "\r\n"
        text = None
        if before is not None:
            text = saved.text.replace(newline, "\n")
        changed = change(text)
        after = None
        if changed is not None:
            after = saved.encode(changed.replace("\n", newline))
    except (ValueError, RecursionError) as error:
        raise MemhelperError(f"{path} cannot be used: {error}. Nothing was changed; fix it and try again.") from None
    if after is None and before is not None and path.is_symlink():  # the link would lead nowhere
        after = b"{}\n" if path.suffix == ".json" else b""
    return Edit(path, before, after)


def mentions_memhelper(file: Path) -> bool:
    # Without its zero bytes, a file in UTF-16 shows the word too.
    return file.is_file() and b"memhelper" in file.read_bytes().replace(b"\0", b"")


def remove_empty_folders(folder: Path, below: Path) -> None:
    """Remove a folder and those above it, as long as they are empty."""
    with suppress(OSError):
        while folder != below:
            folder.rmdir()
            folder = folder.parent
