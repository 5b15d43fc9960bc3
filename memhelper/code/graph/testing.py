"""Tells which files are tests, and which command runs some of them."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from memhelper.code.facts import FileFacts
from memhelper.code.syntax.languages import SCRIPTS, language_of

_TEST_NAME = re.compile(
    r"test_(.*)\.py|(.*)_test\.(?:py|go|rs)|(.*)[._-](?:test|spec)\.[cm]?[jt]sx?|(.*?)Tests?\.(?:java|php)|tests?()\.py"
)
_TEST_FOLDER = re.compile(r"(^|/)__tests__/.*\.[cm]?[jt]sx?$|(^|/)tests?/[^/]*\.([cm]?[jt]sx?|rs)$")
_SCRIPT_RUNNERS = {"vitest": "npx vitest run", "jest": "npx jest", "mocha": "npx mocha", "ava": "npx ava"}

Lookup = Callable[[str], FileFacts | None]  # a project's file by its path


class _Run(NamedTuple):
    """How to run one test file."""

    folder: str
    runner: str
    argument: str  # empty where the runner takes no single file


def is_test(path: str) -> bool:
    return bool(_TEST_NAME.fullmatch(posixpath.basename(path)) or _TEST_FOLDER.search(path))


def subject_of(path: str) -> str | None:
    """Return `pay` for `test_pay.py`, `pay.test.ts` and `pay_test.go`."""
    found = _TEST_NAME.fullmatch(posixpath.basename(path))
    if not found:
        return None
    return next((name for name in found.groups() if name), None)


def commands_for(tests: Iterable[str], lookup: Lookup) -> list[tuple[str, str]]:
    """Return pairs of a folder of the project and a command to run there."""
    arguments_by_runner: dict[tuple[str, str], list[str]] = defaultdict(list)
    for test in tests:
        run = _run(test, lookup)
        arguments = arguments_by_runner[run.folder, run.runner]
        if run.argument.startswith("-"):
            arguments.append(f"./{run.argument}")
        elif run.argument:
            arguments.append(run.argument)
    commands = []
    for (folder, runner), arguments in arguments_by_runner.items():
        command = f"{runner} {shlex.join(dict.fromkeys(arguments))}"
        commands.append((folder, command.strip()))
    return commands


def _run(test: str, lookup: Lookup) -> _Run:
    language = language_of(test)
    if language in SCRIPTS:
        return _script_run(test, lookup)
    if language == "go":
        folder = _nearest(test, "go.mod", lookup) or ""
        return _Run(folder, "go test", "./" + posixpath.dirname(test.removeprefix(folder)))
    if language == "rust":
        folder = _nearest(test, "Cargo.toml", lookup) or ""
        return _Run(folder, "cargo test", "")
    if language == "java":
        maven = _nearest(test, "pom.xml", lookup)
        if maven is None:
            return _Run("", "gradle test", "")
        return _Run(maven, "mvn test", "")
    if language == "php":
        folder = _nearest(test, "composer.json", lookup) or ""
        return _Run(folder, "vendor/bin/phpunit", test.removeprefix(folder))
    return _python_run(test, lookup)


def _python_run(test: str, lookup: Lookup) -> _Run:
    django = _nearest(test, "manage.py", lookup)
    has_pytest = any(_nearest(test, name, lookup) is not None for name in ("conftest.py", "pytest.ini"))
    if django is not None and not has_pytest:
        module = test.removeprefix(django).removesuffix(".py").replace("/", ".")
        return _Run(django, "python manage.py test", module)
    folder = _nearest(test, "pyproject.toml", lookup) or ""
    return _Run(folder, "python -m pytest", test.removeprefix(folder))


def _script_run(test: str, lookup: Lookup) -> _Run:
    """Choose the runner by the nearest package.json that names one, in its test script or its dependencies."""
    for folder in _folders(test):
        facts = lookup(folder + "package.json")
        if not facts or not facts.package:
            continue
        script = facts.package.test_script
        dependencies = [dependency.name for dependency in facts.dependencies]
        for names in (script.split(), dependencies):
            for name, runner in _SCRIPT_RUNNERS.items():
                if name in names:
                    return _Run(folder, runner, test.removeprefix(folder))
        if script and "no test specified" not in script:
            return _Run(folder, "npm test --", test.removeprefix(folder))
    return _Run("", "node --test", test)


def _nearest(path: str, name: str, lookup: Lookup) -> str | None:
    """Find the nearest folder above a path that has a file of the given name."""
    return next((folder for folder in _folders(path) if lookup(folder + name) is not None), None)


def _folders(path: str) -> list[str]:
    """Return `a/b/`, `a/` and the root, for `a/b/c`."""
    return [path[: at + 1] for at in reversed(range(len(path))) if path[at] == "/"] + [""]
