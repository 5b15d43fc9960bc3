"""The files that a file depends on, and the symbols that it calls."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from memhelper.code.facts import CallSite, FileFacts, ImportSite
from memhelper.code.graph.linking.python import PythonResolver
from memhelper.code.graph.linking.script import ScriptResolver
from memhelper.code.graph.testing import is_test, subject_of
from memhelper.code.syntax.languages import SCRIPTS, language_of


class Target(NamedTuple):
    file: str
    name: str | None  # None: the module itself


class _Names(NamedTuple):
    """What a file's names stand for."""

    own: set[str]
    imported: dict[str, Target]
    exported: dict[str, Target]
    starred: list[str]
    files: set[str]


class Linker:
    def __init__(self, files: Mapping[str, FileFacts], roots: Sequence[str]) -> None:
        self._files, self._roots = files, roots
        self._python, self._script = PythonResolver(files, roots), ScriptResolver(files)
        self._names: dict[str, _Names] = {}
        self._origins: dict[Target, Target | None] = {}
        self._by_stem: dict[tuple[str | None, str], list[str]] = defaultdict(list)
        for file in files:
            self._by_stem[_family(file), splitext(basename(file))[0]].append(file)

    def edges(self, file: str) -> dict[str, str]:
        """Each file that this one depends on, and how: 'import', 'reexport' (through another file) or 'test'."""
        names = self._names_in(file)
        edges = dict.fromkeys(self._tested_by(file), "test")
        origins = [*map(self._origin, names.imported.values()), *(target for _, target in self.calls(file, False))]
        edges |= {origin.file: "reexport" for origin in origins if origin}
        edges |= dict.fromkeys(names.files, "import")
        edges.pop(file, None)
        return edges

    def calls(self, file: str, guess: bool = True) -> Iterator[tuple[CallSite, Target]]:
        """With `guess`, `cart.total()` counts for `Cart.total` if no other class that the file names has a `total`."""
        methods = self._methods(file) if guess else {}
        for call in self._files[file].calls:
            target = self._called(file, call)
            receiver, dot, member = call.callee.rpartition(".")
            if not target and dot and receiver not in self._names_in(file).imported:
                target = methods.get(member)
            if target and target.name:
                yield call, target

    def _called(self, file: str, call: CallSite) -> Target | None:
        head, _, rest = call.callee.partition(".")
        own, scope = self._names_in(file).own, call.caller
        while scope:
            if (name := f"{scope}.{rest if head in ('self', 'cls', 'this') else call.callee}") in own:
                return Target(file, name)
            scope = scope.rpartition(".")[0] if head in ("self", "cls", "this") else ""
        return self._local(file, call.callee, set()) if head else None

    def _origin(self, target: Target) -> Target | None:
        if target not in self._origins:
            self._origins[target] = self._exported(target, set())
        return self._origins[target]

    def _exported(self, target: Target, seen: set[Target]) -> Target | None:
        """Where a name that a file offers is defined, through any re-exports."""
        if target.name is None:
            return target
        if target in seen or len(seen) > 200:
            return None
        seen.add(target)
        head, dot, rest = target.name.partition(".")
        if onward := self._names_in(target.file).exported.get(head):
            found = self._exported(_extended(onward, rest), seen)
            if found or head not in self._names_in(target.file).own:
                return found
        return self._local(target.file, self._files[target.file].exports.get(head, head) + dot + rest, seen)

    def _local(self, file: str, dotted: str, seen: set[Target]) -> Target | None:
        names, head = self._names_in(file), dotted
        while head:
            if head in names.own:
                return Target(file, head)
            if imported := names.imported.get(head):
                target = _extended(imported, dotted[len(head) + 1 :])
                if target.name is None and not seen:  # a CommonJS module that is itself called
                    target = Target(target.file, "default")
                return self._exported(target, seen) if seen else self._origin(target)
            head = head.rpartition(".")[0]
        found = (self._exported(Target(each, dotted), seen) for each in names.starred)
        return next(filter(None, found), None) or self._submodule(file, dotted, seen)

    def _submodule(self, file: str, dotted: str, seen: set[Target]) -> Target | None:
        """`shop.pay.charge` after a mere `import shop`."""
        head, _, rest = dotted.partition(".")
        if seen and file.endswith("/__init__.py") and (found := self._python.resolve(file, ImportSite("." + head))):
            return self._exported(Target(found[0], rest or None), seen)
        return None

    def _methods(self, file: str) -> dict[str, Target | None]:
        names, methods = self._names_in(file), dict[str, Target | None]()
        for origin in {Target(file, None), *filter(None, map(self._origin, names.imported.values()))}:
            for symbol in self._files[origin.file].symbols:
                holder, _, member = symbol.name.rpartition(".")
                if holder and symbol.kind == "function" and origin.name in (None, holder):
                    target = Target(origin.file, symbol.name)
                    methods[member] = target if methods.get(member, target) == target else None
        return methods

    def _names_in(self, file: str) -> _Names:
        if file not in self._names:
            facts = self._files[file]
            names = self._names[file] = _Names({symbol.name for symbol in facts.symbols}, {}, {}, [], set())
            resolver = self._python if language_of(file) == "python" else self._script
            for item in facts.imports:
                if found := resolver.resolve(file, item):
                    names.files.add(found[0])
                    if item.name == "*":
                        names.starred.append(found[0])
                    for known, name in ((names.imported, item.local), (names.exported, item.exported)):
                        if name and item.name != "*":
                            known.setdefault(name, Target(*found))
        return self._names[file]

    def _tested_by(self, file: str) -> Iterator[str]:
        """What a test exercises without importing it: the file it is named after, its fixtures, its Go package."""
        root = max((root for root in self._roots if file.startswith(root + "/")), key=len)
        if not is_test(file[len(root) + 1 :]):
            return
        named = self._by_stem.get((_family(file), subject_of(file) or ""), [])
        named = [each for each in named if each.startswith(root + "/")]
        yield from named if len(named) == 1 else (each for each in named if dirname(each) == dirname(file))
        if file.endswith(".py"):
            fixtures = self._by_stem.get(("python", "conftest"), [])
            yield from (each for each in fixtures if file.startswith(dirname(each) + "/"))
        elif file.endswith(".go"):
            package = (each for each in self._files if each.endswith(".go") and not each.endswith("_test.go"))
            yield from (each for each in package if each.rpartition("/")[0] == dirname(file))


def _extended(target: Target, rest: str) -> Target:
    return Target(target.file, ".".join(filter(None, (target.name, rest))) or None)


def _family(file: str) -> str | None:
    return "script" if language_of(file) in SCRIPTS else language_of(file)
