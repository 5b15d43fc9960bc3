"""Finds the command that runs some test files: the project's own if it has one, else its language's usual runner."""

import json
import posixpath
import re
import shlex
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from memhelper.code.graph.manifests import manifest_facts
from memhelper.code.syntax.languages import SCRIPTS, language_of

Read = Callable[[str], str | None]  # the text of a project's file, or None if there is none

_SCRIPT_RUNNERS = {"vitest": "npx vitest run", "jest": "npx jest", "mocha": "npx mocha", "ava": "npx ava"}
# A package's script ends in a runner and its options, so that the names of files can follow.
_ENDS_IN_RUNNER = re.compile(r"(?<![\w-])(vitest( run)?|jest|mocha|ava|node --test|bun test)( +-\S+)* *$")
_PACKAGE_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun run", "bun.lockb": "bun run"}
_PYTHON_MANAGERS = {"uv.lock": "uv run", "poetry.lock": "poetry run", "pdm.lock": "pdm run", "Pipfile": "pipenv run"}
_PYPROJECT_TASKS = {
    "tool.pdm.scripts.test": "pdm run test",
    "tool.poe.tasks.test": "poe test",
    "tool.hatch.envs.default.scripts.test": "hatch run test",
    "tool.taskipy.tasks.test": "task test",
}
_TEST_SCRIPTS = ("scripts/test", "scripts/test.sh", "script/test", "bin/test", "test.sh", "run_tests.sh", "runtests.sh")
_TASK_FILES = {"GNUmakefile": "make", "Makefile": "make", "makefile": "make", "justfile": "just", "Justfile": "just"}
_TEST_TARGET = re.compile(r"^(tests?)[ \t]*:(?!:?=)", re.MULTILINE)


class FolderCommand(NamedTuple):
    """A command, and the folder of the project to run it in."""

    folder: str
    command: str


class _Run(NamedTuple):
    """How to run one test file."""

    folder: str
    runner: str
    argument: str = ""  # empty where the runner takes no single file


def commands_for(tests: Iterable[str], read: Read) -> list[FolderCommand]:
    """Return the commands that together run the tests."""
    arguments_by_runner: dict[tuple[str, str], list[str]] = defaultdict(list)
    for test in tests:
        run = _own_run(test, read) or _usual_run(test, read)
        arguments = arguments_by_runner[run.folder, run.runner]
        if run.argument.startswith("-"):
            arguments.append(f"./{run.argument}")
        elif run.argument:
            arguments.append(run.argument)
    commands = []
    for (folder, runner), arguments in arguments_by_runner.items():
        command = f"{runner} {shlex.join(dict.fromkeys(arguments))}"
        commands.append(FolderCommand(folder, command.strip()))
    return commands


def _own_run(test: str, read: Read) -> _Run | None:
    """Find the nearest command that the project defines: in a manifest, as a script, or as a Makefile's target."""
    for folder in _folders(test):
        run = _manifest_run(folder, test, read) or _script_run(folder, test, read) or _target_run(folder, read)
        if run:
            return run
    return None


def _manifest_run(folder: str, test: str, read: Read) -> _Run | None:
    language = language_of(test)
    if language in SCRIPTS:
        return _package_run(folder, test, read)
    if language == "php" and _setting(folder + "composer.json", "scripts.test", read):
        return _Run(folder, "composer test")
    if language == "python":
        for key, runner in _PYPROJECT_TASKS.items():
            if _setting(folder + "pyproject.toml", key, read):
                return _Run(folder, runner)
    return None


def _package_run(folder: str, test: str, read: Read) -> _Run | None:
    script = _setting(folder + "package.json", "scripts.test", read)
    if not isinstance(script, str) or not script or "no test specified" in script:
        return None
    manager = _manager(test, _PACKAGE_MANAGERS, read) or "npm"
    if not _ENDS_IN_RUNNER.search(script):
        return _Run(folder, f"{manager} test")
    if manager == "npm":  # the others hand their arguments on without a `--`
        return _Run(folder, "npm test --", test.removeprefix(folder))
    return _Run(folder, f"{manager} test", test.removeprefix(folder))


def _script_run(folder: str, test: str, read: Read) -> _Run | None:
    for name in _TEST_SCRIPTS:
        script = read(folder + name)
        if not script or not script.startswith("#!"):
            continue
        if re.search(r"\b(pytest|vitest|jest|mocha|ava|phpunit)\b.*\$\{?@", script):
            return _Run(folder, f"./{name}", test.removeprefix(folder))
        return _Run(folder, f"./{name}")
    return None


def _target_run(folder: str, read: Read) -> _Run | None:
    for name, program in _TASK_FILES.items():
        target = _TEST_TARGET.search(read(folder + name) or "")
        if target:
            return _Run(folder, f"{program} {target[1]}")
    return None


def _usual_run(test: str, read: Read) -> _Run:
    language = language_of(test)
    if language in SCRIPTS:
        return _usual_script_run(test, read)
    if language == "go":
        folder = _nearest(test, "go.mod", read) or ""
        return _Run(folder, "go test", "./" + posixpath.dirname(test.removeprefix(folder)))
    if language == "rust":
        return _Run(_nearest(test, "Cargo.toml", read) or "", "cargo test")
    if language == "java":
        return _usual_java_run(test, read)
    if language == "php":
        folder = _nearest(test, "composer.json", read) or ""
        return _Run(folder, "vendor/bin/phpunit", test.removeprefix(folder))
    return _usual_python_run(test, read)


def _usual_java_run(test: str, read: Read) -> _Run:
    for name, runner in {"gradlew": "./gradlew test", "mvnw": "./mvnw test", "pom.xml": "mvn test"}.items():
        folder = _nearest(test, name, read)
        if folder is not None:
            return _Run(folder, runner)
    return _Run("", "gradle test")


def _usual_python_run(test: str, read: Read) -> _Run:
    python = f"{_manager(test, _PYTHON_MANAGERS, read)} python".strip()
    django = _nearest(test, "manage.py", read)
    has_pytest = any(_nearest(test, name, read) is not None for name in ("conftest.py", "pytest.ini"))
    if django is not None and not has_pytest:
        module = test.removeprefix(django).removesuffix(".py").replace("/", ".")
        return _Run(django, f"{python} manage.py test", module)
    folder = _nearest(test, "pyproject.toml", read) or ""
    return _Run(folder, f"{python} -m pytest", test.removeprefix(folder))


def _usual_script_run(test: str, read: Read) -> _Run:
    """Choose the runner by the nearest package.json that depends on one."""
    for folder in _folders(test):
        facts = manifest_facts("package.json", read(folder + "package.json") or "")
        for dependency in facts.dependencies if facts else ():
            if dependency.name in _SCRIPT_RUNNERS:
                return _Run(folder, _SCRIPT_RUNNERS[dependency.name], test.removeprefix(folder))
    return _Run("", "node --test", test)


def _setting(path: str, key: str, read: Read) -> Any:
    """Return the value of a dotted key in a TOML or JSON file, or None if the file does not give one."""
    load = tomllib.loads if path.endswith(".toml") else json.loads
    try:
        value = load(read(path) or "")
        for name in key.split("."):
            value = value[name]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return value


def _manager(test: str, by_lock_file: dict[str, str], read: Read) -> str:
    """Name the package manager whose lock file is nearest above a test, or return an empty string."""
    for folder in _folders(test):
        for name, manager in by_lock_file.items():
            if read(folder + name) is not None:
                return manager
    return ""


def _nearest(path: str, name: str, read: Read) -> str | None:
    """Find the nearest folder above a path that has a file of the given name."""
    return next((folder for folder in _folders(path) if read(folder + name) is not None), None)


def _folders(path: str) -> list[str]:
    """Return `a/b/`, `a/` and the root, for `a/b/c`."""
    return [path[: at + 1] for at in reversed(range(len(path))) if path[at] == "/"] + [""]
