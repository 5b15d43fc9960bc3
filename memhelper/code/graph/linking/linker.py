"""Works out the files that a file depends on, and the symbols that it calls."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from posixpath import basename, dirname, splitext

from memhelper.code.facts import CallSite, FileFacts, ImportSite, Target
from memhelper.code.graph.linking.python import PythonResolver
from memhelper.code.graph.linking.script import ScriptResolver
from memhelper.code.graph.testing import is_test, subject_of
from memhelper.code.syntax.languages import SCRIPTS, language_of

_SELF_NAMES = ("self", "cls", "this")
_MAX_REEXPORTS = 200


@dataclass
class _Namespace:
    """What a file's names stand for."""

    defined: set[str]
    imported: dict[str, Target] = field(default_factory=dict)
    reexported: dict[str, Target] = field(default_factory=dict)
    star_imports: list[str] = field(default_factory=list)  # files
    imported_files: set[str] = field(default_factory=set)


class Linker:
    """Follows imports and calls from file to file, through any re-exports."""

    def __init__(self, files: Mapping[str, FileFacts], roots: Sequence[str]) -> None:
        self._files = files
        self._roots = roots
        self._python = PythonResolver(files, roots)
        self._script = ScriptResolver(files)
        self._namespaces: dict[str, _Namespace] = {}
        self._origins: dict[Target, Target | None] = {}
        self._by_stem: dict[tuple[str | None, str], list[str]] = defaultdict(list)
        for file in files:
            stem, _ = splitext(basename(file))
            self._by_stem[_family(file), stem].append(file)

    def edges(self, file: str) -> dict[str, str]:
        """Map each file that this one depends on to how: 'import', 'reexport' (through another file) or 'test'."""
        namespace = self._namespace(file)
        edges = dict.fromkeys(self._tested_by(file), "test")
        origins = [self._origin(target) for target in namespace.imported.values()]
        origins += [target for _, target in self.calls(file, guess=False)]
        edges |= {origin.file: "reexport" for origin in origins if origin}
        edges |= dict.fromkeys(namespace.imported_files, "import")
        edges.pop(file, None)
        return edges

    def calls(self, file: str, guess: bool = True) -> Iterator[tuple[CallSite, Target]]:
        """Yield each call of a file whose target is known.

        With `guess`, `cart.total()` counts for `Cart.total` if no other class that the file names has a `total`.
        """
        methods = self._methods(file) if guess else {}
        for call in self._files[file].calls:
            target = self._called(file, call)
            receiver, dot, member = call.callee.rpartition(".")
            if not target and dot and receiver not in self._namespace(file).imported:
                target = methods.get(member)
            if target and target.name:
                yield call, target

    def _called(self, file: str, call: CallSite) -> Target | None:
        head, _, rest = call.callee.partition(".")
        defined = self._namespace(file).defined
        if head in _SELF_NAMES:
            scope = call.caller
            while scope:
                if f"{scope}.{rest}" in defined:
                    return Target(file, f"{scope}.{rest}")
                scope = scope.rpartition(".")[0]
        elif call.caller and f"{call.caller}.{call.callee}" in defined:
            return Target(file, f"{call.caller}.{call.callee}")
        if not head:
            return None
        return self._find_local(file, call.callee, set())

    def _origin(self, target: Target) -> Target | None:
        """Find where an imported name is defined, and remember it."""
        if target not in self._origins:
            self._origins[target] = self._find_exported(target, set())
        return self._origins[target]

    def _find_exported(self, target: Target, seen: set[Target]) -> Target | None:
        """Find where a name that a file offers is defined. `seen` holds the re-exports followed so far."""
        if target.name is None:
            return target
        if target in seen or len(seen) > _MAX_REEXPORTS:
            return None
        seen.add(target)
        head, dot, rest = target.name.partition(".")
        namespace = self._namespace(target.file)
        if head in namespace.reexported:
            found = self._find_exported(_member_of(namespace.reexported[head], rest), seen)
            if found or head not in namespace.defined:
                return found
        local_name = self._files[target.file].exports.get(head, head)
        return self._find_local(target.file, local_name + dot + rest, seen)

    def _find_local(self, file: str, dotted: str, seen: set[Target]) -> Target | None:
        """Find what a dotted name means inside a file, by the longest beginning of it that the file knows."""
        namespace = self._namespace(file)
        head = dotted
        while head:
            if head in namespace.defined:
                return Target(file, head)
            if head in namespace.imported:
                target = _member_of(namespace.imported[head], dotted[len(head) + 1 :])
                if seen:
                    return self._find_exported(target, seen)
                if target.name is None:  # a CommonJS module that is itself called
                    target = Target(target.file, "default")
                return self._origin(target)
            head = head.rpartition(".")[0]
        for imported_file in namespace.star_imports:
            found = self._find_exported(Target(imported_file, dotted), seen)
            if found:
                return found
        return self._find_in_submodule(file, dotted, seen)

    def _find_in_submodule(self, file: str, dotted: str, seen: set[Target]) -> Target | None:
        """Find `shop.pay.charge` after a mere `import shop`."""
        if not seen or not file.endswith("/__init__.py"):
            return None
        head, _, rest = dotted.partition(".")
        submodule = self._python.resolve(file, ImportSite("." + head))
        if submodule is None:
            return None
        return self._find_exported(Target(submodule.file, rest or None), seen)

    def _methods(self, file: str) -> dict[str, Target | None]:
        """Map the method names of the classes that a file defines or imports. A name that two have maps to None."""
        origins = {Target(file, None)}
        for target in self._namespace(file).imported.values():
            origin = self._origin(target)
            if origin:
                origins.add(origin)
        methods: dict[str, Target | None] = {}
        for origin in origins:
            for symbol in self._files[origin.file].symbols:
                owner, _, member = symbol.name.rpartition(".")
                if not owner or symbol.kind != "function" or origin.name not in (None, owner):
                    continue
                method = Target(origin.file, symbol.name)
                if methods.setdefault(member, method) != method:
                    methods[member] = None
        return methods

    def _namespace(self, file: str) -> _Namespace:
        if file not in self._namespaces:
            self._namespaces[file] = self._read_namespace(file)
        return self._namespaces[file]

    def _read_namespace(self, file: str) -> _Namespace:
        facts = self._files[file]
        namespace = _Namespace(defined={symbol.name for symbol in facts.symbols})
        resolver = self._python if language_of(file) == "python" else self._script
        for site in facts.imports:
            target = resolver.resolve(file, site)
            if target is None:
                continue
            namespace.imported_files.add(target.file)
            if site.name == "*":
                namespace.star_imports.append(target.file)
                continue
            if site.local:
                namespace.imported.setdefault(site.local, target)
            if site.exported:
                namespace.reexported.setdefault(site.exported, target)
        return namespace

    def _tested_by(self, file: str) -> list[str]:
        """List what a test exercises without importing it: the file it is named after, its fixtures, its Go package."""
        root = max((root for root in self._roots if file.startswith(root + "/")), key=len)
        if not is_test(file.removeprefix(root + "/")):
            return []
        namesakes = self._by_stem.get((_family(file), subject_of(file) or ""), [])
        tested = [other for other in namesakes if other.startswith(root + "/")]
        if len(tested) > 1:
            tested = [other for other in tested if dirname(other) == dirname(file)]
        if file.endswith(".py"):
            fixtures = self._by_stem.get(("python", "conftest"), [])
            tested += [other for other in fixtures if file.startswith(dirname(other) + "/")]
        elif file.endswith(".go"):
            sources = [other for other in self._files if other.endswith(".go") and not other.endswith("_test.go")]
            tested += [other for other in sources if other.rpartition("/")[0] == dirname(file)]
        return tested


def _member_of(target: Target, member: str) -> Target:
    if not member:
        return Target(target.file, target.name or None)
    if not target.name:
        return Target(target.file, member)
    return Target(target.file, f"{target.name}.{member}")


def _family(file: str) -> str | None:
    """Return a file's language, with JavaScript and TypeScript counted as one."""
    language = language_of(file)
    if language in SCRIPTS:
        return "script"
    return language
