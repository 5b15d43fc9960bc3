"""Reads the files that declare dependencies or say how imports resolve."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from typing import Any

import msgspec

from memhelper.code.facts import Compiler, Dependency, FileFacts, Package
from memhelper.loose_json import as_strict_json

_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:@.*|([<>=!~(][^;#\\]*)?(?:[;#\\].*)?)$")
_CONDITIONS = ("types", "import", "require", "default")


def manifest_facts(path: str, text: str) -> FileFacts | None:
    """Read a manifest. Return empty facts for any other file, and None for a manifest that cannot be read."""
    name = path.rpartition("/")[2].lower()
    if fnmatch("/" + path, "*/requirements/*.txt"):
        name = "requirements.txt"
    read = next((read for pattern, read in _READERS.items() if fnmatch(name, pattern)), None)
    if read is None:
        return FileFacts()
    try:
        # The round trip checks the types of what the file held.
        return msgspec.json.decode(msgspec.json.encode(read(text)), type=FileFacts)
    except (ValueError, TypeError, AttributeError, RecursionError, msgspec.MsgspecError):
        return None


def _pyproject(text: str) -> FileFacts:
    data = tomllib.loads(text)
    project = data.get("project", {})
    poetry = data.get("tool", {}).get("poetry", {})
    groups = {"": project.get("dependencies", [])} | project.get("optional-dependencies", {})
    groups |= data.get("dependency-groups", {})
    found = [each for group, lines in groups.items() for each in _requirements_in(lines, group)]
    from_poetry = _listed(poetry, {"dependencies": "", "dev-dependencies": "dev"})
    found += [each for each in from_poetry if each.name != "python"]
    for group, table in poetry.get("group", {}).items():
        found += _listed(table, {"dependencies": group})
    return FileFacts(dependencies=found)


def _requirements(text: str) -> FileFacts:
    return FileFacts(dependencies=list(_requirements_in(text.splitlines(), "")))


def _requirements_in(lines: list[Any], group: str) -> Iterator[Dependency]:
    for line in lines:
        if not isinstance(line, str):
            continue
        found = _REQUIREMENT.match(line[:1000])
        if found:
            name, version = found.groups(default="")
            version = version.partition(" --")[0]  # without options such as --hash
            yield Dependency(name, version.strip(), group)


def _package(text: str) -> FileFacts:
    data = json.loads(text)
    exports = data.get("exports")
    is_by_path = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
    if not is_by_path:
        exports = {".": exports}
    entries = {key: _strings(value) for key, value in (exports | data.get("imports", {})).items()}
    entries["."] = entries.get(".", []) + _strings([data.get(key) for key in ("types", "main", "module", "source")])
    groups = {"dependencies": "", "devDependencies": "dev", "peerDependencies": "peer"}
    return FileFacts(
        dependencies=_listed(data, groups | {"optionalDependencies": "optional"}),
        package=Package(data.get("name", ""), entries),
    )


def _tsconfig(text: str) -> FileFacts:
    data = json.loads(as_strict_json(text).strip() or "{}")
    options = data.get("compilerOptions", {})
    return FileFacts(compiler=Compiler(_strings(data.get("extends")), options.get("baseUrl"), options.get("paths")))


def _cargo(text: str) -> FileFacts:
    data = tomllib.loads(text)
    groups = {"dependencies": "", "dev-dependencies": "dev", "build-dependencies": "build"}
    return FileFacts(dependencies=_listed(data, groups) + _listed(data.get("workspace", {}), groups))


def _composer(text: str) -> FileFacts:
    return FileFacts(dependencies=_listed(json.loads(text), {"require": "", "require-dev": "dev"}))


def _go_mod(text: str) -> FileFacts:
    lines = re.findall(r"^(?:require)?[ \t]+([\w./~-]+) (v\S+)[ \t]*(?:// (indirect))?$", text, re.MULTILINE)
    return FileFacts(dependencies=[Dependency(*line) for line in lines])


def _pom(text: str) -> FileFacts:
    found = []
    for block in re.sub(r"<!--.*?-->", "", text, flags=re.DOTALL).split("<dependency>")[1:]:
        tags = dict(reversed(re.findall(r"<(\w+)>\s*([^<\s]*)\s*</", block.partition("</dependency>")[0])))
        name = f"{tags.get('groupId', '')}:{tags.get('artifactId', '')}"
        found.append(Dependency(name, tags.get("version", ""), tags.get("scope", "")))
    return FileFacts(dependencies=found)


def _listed(data: Any, groups: dict[str, str]) -> list[Dependency]:
    """Read tables of names and versions. `groups` maps each table's key to the name of its group."""
    found = []
    for key, group in groups.items():
        for name, version in (data.get(key) or {}).items():
            if isinstance(version, dict):
                version = version.get("version", "")
            found.append(Dependency(name, str(version), group))
    return found


def _strings(value: Any) -> list[str]:
    """Collect all the strings in a JSON value."""
    if isinstance(value, dict):  # a package's own conditions apply only where someone turns them on
        value = [value[key] for key in sorted(value, key=lambda key: key not in _CONDITIONS)]
    if isinstance(value, list):
        return [text for item in value for text in _strings(item)]
    if isinstance(value, str):
        return [value]
    return []


_READERS: dict[str, Callable[[str], FileFacts]] = {
    "pyproject.toml": _pyproject,
    "*requirements*.txt": _requirements,
    "package.json": _package,
    "[tj]sconfig*.json": _tsconfig,
    "cargo.toml": _cargo,
    "composer.json": _composer,
    "go.mod": _go_mod,
    "pom.xml": _pom,
}
