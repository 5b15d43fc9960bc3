"""Which file a Python import means."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from posixpath import basename, dirname

from memhelper.code.facts import ImportSite

_MARKS_A_ROOT = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")
_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class PythonResolver:
    def __init__(self, files: Collection[str], roots: Sequence[str]) -> None:
        self._files, self._roots = files, sorted(roots, key=len, reverse=True)
        self._packages = {dirname(file) for file in files if basename(file) in ("__init__.py", "__init__.pyi")}
        declared = {*roots, *(dirname(file) for file in files if basename(file) in _MARKS_A_ROOT)}
        self._declared = declared | {f"{folder}/{name}" for folder in declared for name in ("src", "lib")}
        self._offering: dict[str, set[str]] = defaultdict(set)  # top-level name: the folders it can be imported from
        for file in files:
            if file.endswith((".py", ".pyi")):
                for base in self._bases(file, as_script=False):
                    self._offering[file[len(base) + 1 :].partition("/")[0].partition(".")[0]].add(base)
        self._searched: dict[tuple[str, str], list[str]] = {}

    def resolve(self, importer: str, item: ImportSite) -> tuple[str, str | None] | None:
        """The file, and the name within it unless the import is of the module itself."""
        dotted = item.module.lstrip(".")
        if level := len(item.module) - len(dotted):
            bases = [importer.rsplit("/", level)[0]]
        else:
            bases = self._search_path(importer, dotted.partition(".")[0])
        for base in bases:
            stem = f"{base}/{dotted.replace('.', '/')}" if dotted else base
            if item.name and (file := self._module(f"{stem}/{item.name}")):
                return file, None
            if file := self._module(stem):
                return file, item.name
        return None

    def _module(self, stem: str) -> str | None:
        return next((stem + ending for ending in _ENDINGS if stem + ending in self._files), None)

    def _search_path(self, importer: str, top_name: str) -> list[str]:
        """The folders above the importer first, then any other that offers the name, the nearest first."""
        key = dirname(importer), top_name
        if key not in self._searched:
            is_standard = top_name in sys.stdlib_module_names
            in_package = any(folder in self._packages for folder in self._above(importer))
            own = self._bases(importer, as_script=not (is_standard and in_package))
            others = [] if is_standard else sorted(self._offering.get(top_name, ()))
            self._searched[key] = own + sorted(others, key=lambda base: -_shared_steps(base, importer))
        return self._searched[key]

    def _bases(self, file: str, as_script: bool) -> list[str]:
        """The folders above a file that can be on the import path."""
        above = list(self._above(file))
        outermost = next((folder for folder in reversed(above) if folder in self._packages), None)
        bases = {folder for folder in above if folder in self._declared and folder not in self._packages}
        if outermost:
            bases.add(dirname(outermost))
        if as_script:
            bases.add(next((folder for folder in above if folder not in self._packages), dirname(above[-1])))
        ordered = sorted(bases, key=len, reverse=True)
        # A stray __init__.py in the root or in src does not stop it from being on the path.
        return ordered + [each for each in above if each in self._packages and as_script and self._is_stray(each)]

    def _is_stray(self, folder: str) -> bool:
        return basename(folder) == "src" or any(f"{folder}/{name}" in self._files for name in _MARKS_A_ROOT)

    def _above(self, file: str) -> Iterator[str]:
        root = next(root for root in self._roots if file.startswith(root + "/"))
        while len(file) > len(root):
            yield (file := file.rpartition("/")[0])


def _shared_steps(one: str, other: str) -> int:
    pairs = zip(one.split("/"), other.split("/"), strict=False)
    return next((step for step, (left, right) in enumerate(pairs) if left != right), one.count("/") + 1)
