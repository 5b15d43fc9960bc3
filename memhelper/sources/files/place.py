"""Where an item of `input_files` lies, and the source ids of its files."""

import os
import posixpath
from dataclasses import dataclass
from pathlib import Path

from memhelper.config import Config, InputFolder
from memhelper.filenames import from_os, os_path
from memhelper.model.source_id import name_of, of_file


def label_of(folder: InputFolder) -> str:
    """The path as configured, in one spelling."""
    return posixpath.normpath(folder.path.replace(os.sep, "/"))


@dataclass(frozen=True, slots=True)
class Place:
    """Says where an input's folder is, and translates between its files and their source ids."""

    root: Path
    base: Path  # the config file's folder
    label: str

    @classmethod
    def of(cls, config: Config, folder: InputFolder) -> "Place":
        return cls(config.path(folder.path, "input_files"), os_path(os.path.abspath(config.base)), label_of(folder))

    def id_of(self, file: Path) -> str:
        """The same in every clone: relative to the config, else starting with the path as configured."""
        if file.is_relative_to(self.base):
            name = file.relative_to(self.base).as_posix()
        else:
            name = posixpath.normpath(posixpath.join(self.label, file.relative_to(self.root).as_posix()))
        return of_file(from_os(name).encode("utf-8", "backslashreplace").decode())

    def file_of(self, source_id: str) -> Path | None:
        """The file under the root that has this id."""
        name = name_of(source_id)
        if name == self.label or name.startswith(f"{self.label}/"):
            file = self.root / name[len(self.label) + 1 :]
        elif name.startswith(("~/", "${")):
            return None
        else:
            file = Path(os.path.normpath(self.base / name))
        if file.is_relative_to(self.root) and self.id_of(file) == source_id:
            return file
        return None
