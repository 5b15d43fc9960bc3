"""What the graph keeps of one file. It depends on that file alone, so one changed file costs one parse."""

from typing import NamedTuple

from msgspec import Struct


class Target(NamedTuple):
    """What an import or a call refers to."""

    file: str
    name: str | None  # None: the module itself


class Definition(Struct, frozen=True, array_like=True):
    """A symbol that a file defines."""

    name: str
    kind: str
    line: int


class ImportSite(Struct, frozen=True, array_like=True):
    """One name that a file imports."""

    module: str  # as written
    name: str | None = None  # None: the module itself; "*": all its names
    local: str | None = None  # what this file calls it
    exported: str | None = None  # what other files can import it as


class CallSite(Struct, frozen=True, array_like=True):
    """One call that a file makes."""

    caller: str  # empty at the top level
    callee: str  # a dotted name, which starts with a dot if the receiver has none
    line: int


class Route(Struct, frozen=True, array_like=True):
    """An HTTP endpoint that a file declares."""

    method: str
    route: str
    handler: str
    line: int


class Dependency(Struct, frozen=True, array_like=True):
    """A package that a manifest asks for."""

    name: str
    version: str = ""
    group: str = ""  # empty for what is needed at run time


class Package(Struct, frozen=True, omit_defaults=True):
    """What a package.json says."""

    name: str = ""
    entries: dict[str, list[str]] = {}  # '.', './sub' or '#alias' to files


class Compiler(Struct, frozen=True, omit_defaults=True):
    """What a tsconfig.json says about imports."""

    extends: list[str] = []
    base_url: str | None = None
    paths: dict[str, list[str]] | None = None


class FileFacts(Struct, frozen=True, omit_defaults=True):
    """All that is read from one file."""

    symbols: list[Definition] = []
    imports: list[ImportSite] = []
    exports: dict[str, str] = {}  # local names by the other names that they are exported under
    calls: list[CallSite] = []
    endpoints: list[Route] = []
    dependencies: list[Dependency] = []
    package: Package | None = None
    compiler: Compiler | None = None

    def outward(self) -> object:
        """All that the links of the files that import this one can depend on."""
        return [(symbol.name, symbol.kind) for symbol in self.symbols], self.imports, self.exports
