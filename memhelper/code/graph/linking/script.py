"""Which file a JavaScript or TypeScript import means."""

import re
from collections.abc import Iterable, Iterator, Mapping
from posixpath import basename, dirname, join, normpath, splitext
from typing import NamedTuple

from memhelper.code.facts import FileFacts, ImportSite

_TYPED = (".ts", ".tsx", ".d.ts")
_PLAIN = (".js", ".jsx", ".mjs", ".cjs", ".json")
_COMPILED_FROM = {".js": _TYPED, ".jsx": (".tsx",), ".mjs": (".mts", ".d.mts"), ".cjs": (".cts", ".d.cts")}
_BUILT = re.compile(r"^(\./)?(dist|build|lib|out)/((esm|cjs|types)/)?(.*?)(\.d)?(\.[cm]?[jt]s)?$")
_MAX_EXTENDS = 10


class _Aliases(NamedTuple):
    base_url: str | None = None
    paths: Mapping[str, list[str]] = {}
    declared_in: str = ""


class ScriptResolver:
    def __init__(self, files: Mapping[str, FileFacts]) -> None:
        self._files = files
        self._packages = {dirname(file): facts.package for file, facts in sorted(files.items()) if facts.package}
        self._named = {self._packages[at].name: at for at in sorted(self._packages, key=len, reverse=True)}
        self._configs: dict[str, list[_Aliases]] = {}
        for file in sorted(files, key=len):  # tsconfig.json comes before tsconfig.app.json
            if files[file].compiler:
                self._configs.setdefault(dirname(file), []).append(self._aliases(file))

    def resolve(self, importer: str, item: ImportSite) -> tuple[str, str | None] | None:
        typed = splitext(importer)[1] in (".ts", ".tsx", ".mts", ".cts")
        for stem in self._stems(dirname(importer), item.module.partition("?")[0]):
            if file := self._file(stem, typed):
                return file, item.name
        return None

    def _stems(self, folder: str, module: str) -> Iterator[str]:
        if module in (".", "..") or module.startswith(("./", "../")):
            yield join(folder, module)
            return
        for aliases in next((self._configs[at] for at in _upwards(folder) if at in self._configs), []):
            yield from (join(aliases.base_url or aliases.declared_in, to) for to in _mapped(module, aliases.paths))
            if aliases.base_url:
                yield join(aliases.base_url, module)
        if module.startswith("#"):
            if own := next((at for at in _upwards(folder) if at in self._packages), None):
                yield from self._entries(own, module)
            return
        name = "/".join(module.split("/")[: 2 if module.startswith("@") else 1])
        if name and (home := self._named.get(name)):
            inner = module.removeprefix(name)
            yield from self._entries(home, "." + inner)
            yield from (home + inner, f"{home}/src{inner}")

    def _entries(self, home: str, key: str) -> Iterator[str]:
        """A package's entries tend to name built files, which stand for their sources where git ignores them."""
        targets = list(_mapped(key, self._packages[home].entries))
        yield from (join(home, target) for target in targets)
        yield from (join(home, _BUILT.sub(r"src/\5", target)) for target in targets)

    def _file(self, written: str, typed: bool) -> str | None:
        stem = normpath(written)
        bare, ending = splitext(stem)
        endings = _TYPED + _PLAIN if typed else _PLAIN + _TYPED
        sources = [bare + each for each in _COMPILED_FROM.get(ending, ())]
        candidates = [*sources, stem] if typed else [stem, *sources]
        candidates += [] if basename(written) in ("", ".", "..") else [stem + each for each in endings]
        if package := self._packages.get(stem):
            candidates += [normpath(join(stem, entry)) for entry in package.entries.get(".", ())]
        candidates += [f"{stem}/index{each}" for each in endings]
        return next((file for file in candidates if file in self._files), None)

    def _aliases(self, file: str, depth: int = 0) -> _Aliases:
        compiler, folder, aliases = self._files[file].compiler, dirname(file), _Aliases()
        if compiler is None or depth > _MAX_EXTENDS:
            return aliases
        for parent in compiler.extends:
            stems = [normpath(stem) for stem in self._stems(folder, parent)]
            if found := next(
                (stem + end for stem in stems for end in ("", ".json") if stem + end in self._files), None
            ):
                inherited = self._aliases(found, depth + 1)
                base_url = inherited.base_url or aliases.base_url
                aliases = (inherited if inherited.paths else aliases)._replace(base_url=base_url)
        if compiler.base_url is not None:
            aliases = aliases._replace(base_url=normpath(join(folder, compiler.base_url)))
        return aliases if compiler.paths is None else aliases._replace(paths=compiler.paths, declared_in=folder)


def _mapped(name: str, patterns: Mapping[str, list[str]]) -> Iterable[str]:
    """An exact key wins, then the pattern with the longest text before its star."""
    if name in patterns:
        return patterns[name]
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        head, star, tail = pattern.partition("*")
        if star and name.startswith(head) and name[len(head) :].endswith(tail):
            return [target.replace("*", name[len(head) :].removesuffix(tail)) for target in patterns[pattern]]
    return ()


def _upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
