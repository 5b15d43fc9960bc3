"""Which files under a folder are read."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from memhelper.disk.ignore import Ignores, Patterns, ignores_above, ignores_in, is_ignored
from memhelper.sources.files.machine_made import machine_made
from memhelper.sources.formats.read import is_supported
from memhelper.sources.model import Scan
from memhelper.store.layout import SYNC_TOOL_COPY
from memhelper.text import one_line

MAX_DEPTH = 100
_LEFTOVER = re.compile(
    r"^~\$|^#.*#$|~$|\.(swp|swo|swx|tmp|bak|orig|rej|crdownload|part)$|___jb_\w+___$"
    r"|_(base|local|remote|backup)_\d+\.",
    re.IGNORECASE,
)
_TOOL_FOLDERS = frozenset(("node_modules", "__pycache__", "__MACOSX"))


@dataclass(slots=True)
class Walk:
    root: Path
    exclude: Patterns
    reserved: dict[Path, str]  # real paths that are not this input's to read, with the reason
    scan: Scan
    passed_over: set[Path] = field(default_factory=set)

    def files(self) -> Iterator[Path]:
        """In natural order. Raises OSError when the root itself cannot be listed."""
        return self._files_in(self.root, Path(os.path.realpath(self.root)), ignores_above(str(self.root)))

    def unreadable(self, path: Path, error: OSError) -> None:
        self.scan.complete = False
        self.scan.problems.append(f"{one_line(str(path))}: {error.strerror}. Make it readable, or add it to exclude.")

    def _files_in(self, folder: Path, real: Path, outer: Ignores) -> Iterator[Path]:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: _natural(entry.name))
        names = {entry.name for entry in entries}
        ignores = ignores_in(str(folder), names, outer)
        no_sources = machine_made(real, names)
        for entry in entries:
            path = folder / entry.name
            try:
                reason = self._reason_to_skip(entry, path, real / entry.name, ignores) or no_sources.get(entry.name)
                if reason:
                    self.scan.skipped[reason] += 1
                    self.passed_over.add(path)
                elif entry.is_dir():
                    yield from self._files_in(path, real / entry.name, ignores)
                else:
                    yield path
            except FileNotFoundError:
                continue  # deleted since the listing
            except OSError as error:
                self.unreadable(path, error)

    def _reason_to_skip(self, entry: os.DirEntry[str], path: Path, real: Path, ignores: Ignores) -> str | None:
        if real in self.reserved:
            return self.reserved[real]
        if entry.name.startswith("."):
            return "hidden"
        if _LEFTOVER.search(entry.name) or re.search(SYNC_TOOL_COPY, entry.name):
            return "editor leftover"
        if entry.is_symlink():
            return "symbolic link"  # what it names is either outside the folder, or read under its own name
        is_folder = entry.is_dir()
        if self.exclude.verdict(entry.path, is_folder):
            return "excluded"
        if entry.name in _TOOL_FOLDERS or is_ignored(ignores, entry.path, is_folder):
            return "ignored"
        if is_folder:
            if len(path.parts) - len(self.root.parts) > MAX_DEPTH:
                return "nested too deeply"
            return None
        if entry.is_file() and is_supported(path):
            return None
        return "binary or unsupported"


def _natural(name: str) -> tuple[list[str | int], str]:
    """Sorts note-2 before note-10."""
    pieces = re.split(r"([0-9]+)", name.casefold())
    return [int(piece) if number % 2 else piece for number, piece in enumerate(pieces)], name
