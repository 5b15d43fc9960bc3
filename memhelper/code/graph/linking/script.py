"""Finds the file that a JavaScript or TypeScript import means."""

import re
from collections.abc import Iterator, Mapping
from posixpath import basename, dirname, join, normpath, splitext
from typing import NamedTuple

from memhelper.code.facts import FileFacts, ImportSite, Target

_TYPED = (".ts", ".tsx", ".d.ts")
_PLAIN = (".js", ".jsx", ".mjs", ".cjs", ".json")
_COMPILED_FROM = {".js": _TYPED, ".jsx": (".tsx",), ".mjs": (".mts", ".d.mts"), ".cjs": (".cts", ".d.cts")}
_BUILT = re.compile(r"^(\./)?(dist|build|lib|out)/((esm|cjs|types)/)?(?P<stem>.*?)(\.d)?(\.[cm]?[jt]s)?$")
_MAX_EXTENDS = 10


class _Aliases(NamedTuple):
    """The `baseUrl` and `paths` of a tsconfig.json, with what it inherits."""

    base_url: str | None = None
    paths: Mapping[str, list[str]] = {}
    declared_in: str = ""


class ScriptResolver:
    """Resolves relative imports, tsconfig.json aliases and the packages of a workspace."""

    def __init__(self, files: Mapping[str, FileFacts]) -> None:
        self._files = files
        self._packages = {dirname(file): facts.package for file, facts in sorted(files.items()) if facts.package}
        deepest_first = sorted(self._packages, key=len, reverse=True)  # so the outermost of one name wins
        self._package_folders = {self._packages[folder].name: folder for folder in deepest_first}
        self._configs: dict[str, list[_Aliases]] = {}
        for file in sorted(files, key=len):  # tsconfig.json comes before tsconfig.app.json
            if files[file].compiler:
                self._configs.setdefault(dirname(file), []).append(self._read_aliases(file))

    def resolve(self, importer: str, site: ImportSite) -> Target | None:
        """Return what an import names, or None if that is no file of the projects."""
        is_typed = splitext(importer)[1] in (".ts", ".tsx", ".mts", ".cts")
        module = site.module.partition("?")[0]
        for stem in self._stems(dirname(importer), module):
            file = self._file_for(stem, is_typed)
            if file:
                return Target(file, site.name)
        return None

    def _stems(self, folder: str, module: str) -> Iterator[str]:
        """Yield the paths that a module's name may stand for, best first. They may still lack an ending."""
        if module in (".", "..") or module.startswith(("./", "../")):
            yield join(folder, module)
            return
        for aliases in self._configs.get(_nearest_in(self._configs, folder), []):
            for path in _mapped(module, aliases.paths):
                yield join(aliases.base_url or aliases.declared_in, path)
            if aliases.base_url:
                yield join(aliases.base_url, module)
        if module.startswith("#"):
            own_package = _nearest_in(self._packages, folder)
            if own_package:
                yield from self._entries(own_package, module)
            return
        name = _package_name(module)
        package = self._package_folders.get(name)
        if name and package:
            subpath = module.removeprefix(name)
            yield from self._entries(package, "." + subpath)
            yield package + subpath
            yield f"{package}/src{subpath}"

    def _entries(self, package: str, key: str) -> list[str]:
        """List the files that package.json names for a key, and then the sources that they may be built from."""
        built = _mapped(key, self._packages[package].entries)
        sources = [_BUILT.sub(r"src/\g<stem>", path) for path in built]
        return [join(package, path) for path in built + sources]

    def _file_for(self, written: str, is_typed: bool) -> str | None:
        """Try the endings and index files that a bundler would. A TypeScript importer prefers TypeScript."""
        stem = normpath(written)
        bare, ending = splitext(stem)
        sources = [bare + source_ending for source_ending in _COMPILED_FROM.get(ending, ())]
        if is_typed:
            endings = _TYPED + _PLAIN
            candidates = [*sources, stem]
        else:
            endings = _PLAIN + _TYPED
            candidates = [stem, *sources]
        if basename(written) not in ("", ".", ".."):
            candidates += [stem + each for each in endings]
        if stem in self._packages:
            candidates += [normpath(join(stem, entry)) for entry in self._packages[stem].entries.get(".", ())]
        candidates += [f"{stem}/index{each}" for each in endings]
        return next((file for file in candidates if file in self._files), None)

    def _read_aliases(self, file: str, depth: int = 0) -> _Aliases:
        compiler = self._files[file].compiler
        aliases = _Aliases()
        if compiler is None or depth > _MAX_EXTENDS:
            return aliases
        folder = dirname(file)
        for name in compiler.extends:
            parent = self._extended_config(folder, name)
            if parent is None:
                continue
            inherited = self._read_aliases(parent, depth + 1)
            if inherited.base_url:
                aliases = aliases._replace(base_url=inherited.base_url)
            if inherited.paths:
                aliases = aliases._replace(paths=inherited.paths, declared_in=inherited.declared_in)
        if compiler.base_url is not None:
            aliases = aliases._replace(base_url=normpath(join(folder, compiler.base_url)))
        if compiler.paths is not None:
            aliases = aliases._replace(paths=compiler.paths, declared_in=folder)
        return aliases

    def _extended_config(self, folder: str, name: str) -> str | None:
        for stem in self._stems(folder, name):
            for file in (normpath(stem), normpath(stem) + ".json"):
                if file in self._files:
                    return file
        return None


def _package_name(module: str) -> str:
    """Return `react` for `react/jsx`, and `@shop/ui` for `@shop/ui/button`."""
    steps = module.split("/")
    if module.startswith("@"):
        return "/".join(steps[:2])
    return steps[0]


def _mapped(name: str, patterns: Mapping[str, list[str]]) -> list[str]:
    """Look a name up among patterns. An exact key wins, then the pattern with the longest text before its star."""
    if name in patterns:
        return patterns[name]
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        head, star, tail = pattern.partition("*")
        rest = name[len(head) :]
        if star and name.startswith(head) and rest.endswith(tail):
            return [path.replace("*", rest.removesuffix(tail)) for path in patterns[pattern]]
    return []


def _nearest_in(by_folder: Mapping[str, object], folder: str) -> str:
    """Return the nearest folder at or above `folder` that is a key, or an empty string."""
    while folder and folder not in by_folder:
        folder = folder.rpartition("/")[0]
    return folder
