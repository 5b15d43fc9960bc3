"""Reads a project's files as they are on disk, or as the next commit will have them."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from memhelper.code.paths import AnchorError, read_source
from memhelper.code.scan import project_files
from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import MAX_PARSED_CHARACTERS
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.diffs import read_blobs, staged_blobs

_BLOBS_A_CALL = 200


class Tree:
    """The files of one project. With `staged`, they come from git's index."""

    def __init__(self, root: Path, staged: bool = False) -> None:
        self.root = root
        self._blobs: dict[str, str] | None = None  # git's ids by path; None: the files are read from disk
        self._paths: list[str] | None = None
        if staged:
            real_root = os.path.realpath(root)
            checkout = checkout_of(real_root)
            if checkout:
                self._blobs = staged_blobs(checkout.top, Path(real_root))
                self._paths = list(self._blobs)

    def paths(self) -> list[str]:
        if self._paths is None:
            self._paths = [path for path, status in project_files(self.root) if status.st_size <= MAX_PARSED_CHARACTERS]
        return self._paths

    def sources(self, is_wanted: Callable[[str], bool]) -> Iterator[CodeFile]:
        wanted = list(filter(is_wanted, self.paths()))
        step = 1 if self._blobs is None else _BLOBS_A_CALL
        for at in range(0, len(wanted), step):
            yield from self.read(wanted[at : at + step]).values()

    def read(self, paths: list[str]) -> dict[str, CodeFile]:
        """Read those of the files that are there and can be read."""
        if self._blobs is not None:
            ids = {path: self._blobs[path] for path in paths if path in self._blobs}
            blobs = read_blobs(self.root, ids.values())
            return {path: CodeFile(path, blobs[name]) for path, name in ids.items() if name in blobs}
        sources = {}
        for path in paths:
            with suppress(AnchorError):
                source = read_source(self.root, path)
                if source:
                    sources[path] = source
        return sources
