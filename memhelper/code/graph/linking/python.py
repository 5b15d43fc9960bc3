"""Finds the file that a Python import means."""

import sys
from collections import defaultdict
from collections.abc import Collection, Sequence
from posixpath import basename, dirname

from memhelper.code.facts import ImportSite, Target

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")
_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class PythonResolver:
    """Resolves imports without running Python, by inferring the import path from the layout of the files."""

    def __init__(self, files: Collection[str], roots: Sequence[str]) -> None:
        self._files = files
        self._roots = sorted(roots, key=len, reverse=True)
        self._packages = {dirname(file) for file in files if basename(file) in ("__init__.py", "__init__.pyi")}
        projects = set(roots) | {dirname(file) for file in files if basename(file) in _PROJECT_FILES}
        self._source_folders = projects | {f"{folder}/{name}" for folder in projects for name in ("src", "lib")}
        self._bases_by_name: dict[str, set[str]] = defaultdict(set)  # where a top-level name can be imported from
        for file in files:
            if file.endswith((".py", ".pyi")):
                for base in self._bases(file, as_script=False):
                    first_step = file[len(base) + 1 :].partition("/")[0]
                    self._bases_by_name[first_step.partition(".")[0]].add(base)
        self._search_paths: dict[tuple[str, str], list[str]] = {}

    def resolve(self, importer: str, site: ImportSite) -> Target | None:
        """Return what an import names, or None if that is no file of the projects."""
        dotted = site.module.lstrip(".")
        level = len(site.module) - len(dotted)
        if level:
            package = importer.rsplit("/", level)[0]
            bases = [package]
        else:
            top_name = dotted.partition(".")[0]
            bases = self._search_path(importer, top_name)
        for base in bases:
            stem = base
            if dotted:
                stem += "/" + dotted.replace(".", "/")
            if site.name:
                submodule = self._module_file(f"{stem}/{site.name}")
                if submodule:
                    return Target(submodule, None)
            module = self._module_file(stem)
            if module:
                return Target(module, site.name)
        return None

    def _module_file(self, stem: str) -> str | None:
        for ending in _ENDINGS:
            if stem + ending in self._files:
                return stem + ending
        return None

    def _search_path(self, importer: str, top_name: str) -> list[str]:
        """List the folders above the importer, and then any others that offer the name, the nearest first."""
        key = (dirname(importer), top_name)
        if key not in self._search_paths:
            is_standard = top_name in sys.stdlib_module_names
            in_package = any(folder in self._packages for folder in self._folders_above(importer))
            path = self._bases(importer, as_script=not (is_standard and in_package))
            if not is_standard:
                others = self._bases_by_name.get(top_name, ())
                path += sorted(others, key=lambda base: (-_shared_steps(base, importer), base))
            self._search_paths[key] = path
        return self._search_paths[key]

    def _bases(self, file: str, as_script: bool) -> list[str]:
        """List the folders above a file that can be on the import path, the nearest first."""
        above = self._folders_above(file)
        packages = [folder for folder in above if folder in self._packages]
        plain_folders = [folder for folder in above if folder not in self._packages]
        bases = self._source_folders.intersection(plain_folders)
        if packages:
            bases.add(dirname(packages[-1]))
        if not as_script:
            return sorted(bases, key=len, reverse=True)
        if plain_folders:
            bases.add(plain_folders[0])
        else:
            bases.add(dirname(above[-1]))
        # A stray __init__.py in the root or in src does not stop it from being on the path.
        strays = [folder for folder in packages if self._is_source_root(folder)]
        return sorted(bases, key=len, reverse=True) + strays

    def _is_source_root(self, folder: str) -> bool:
        return basename(folder) == "src" or any(f"{folder}/{name}" in self._files for name in _PROJECT_FILES)

    def _folders_above(self, file: str) -> list[str]:
        """List the folders from a file's own up to its project's root."""
        root = next(root for root in self._roots if file.startswith(root + "/"))
        folders = []
        path = file
        while len(path) > len(root):
            path = path.rpartition("/")[0]
            folders.append(path)
        return folders


def _shared_steps(one: str, other: str) -> int:
    """Count the leading folders that two paths have in common."""
    for step, (left, right) in enumerate(zip(one.split("/"), other.split("/"), strict=False)):
        if left != right:
            return step
    return one.count("/") + 1
