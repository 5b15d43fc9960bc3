"""Checks the entries that `setup` wrote: in this folder, beside the config and in the user's settings."""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from memhelper.cli.doctor.result import Result, failure, ok, warning
from memhelper.config import Config
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.repository import git_ignores
from memhelper.errors import ConfigError
from memhelper.integrations.setup.hook_entries import captures, hook_commands
from memhelper.integrations.setup.known import CLIENTS, Client
from memhelper.integrations.setup.launch import is_shared, shared_program, unwrapped, variables
from memhelper.integrations.setup.notes import NO_SHELL
from memhelper.integrations.setup.server_entry import command_of, passed_variables, read_entry
from memhelper.personal.scopes import learns_in, load_personal
from memhelper.store.atomic import read_if_there
from memhelper.text import decode


class _SettingsFile(NamedTuple):
    path: Path
    client: Client
    project: Path | None  # None: it is among the user's own settings
    fix: str  # says which command writes it anew
    holds_hooks: bool = False


def check_clients(config: Config | None) -> Iterator[Result]:
    files = {file.path: file for file in _settings_files(config)}
    results = [result for file in files.values() for result in _check_file(file, config)]
    if not results:
        yield warning("None is set up here.", f"Run 'memhelper setup {'|'.join(CLIENTS)}'.")
    yield from results
    if results and _learns_without_capture_hooks(files.values()):
        fix = "Run 'memhelper setup CLIENT --learn', or with --no-learn to stop."
        yield warning("You learn in this repository, but no client has the hooks that capture a conversation.", fix)


def _learns_without_capture_hooks(files: Iterable[_SettingsFile]) -> bool:
    try:
        personal = load_personal()
    except ConfigError:  # the check of the personal store reports it
        return False
    if personal is None or not learns_in(personal, Path.cwd()):
        return False
    return not any(file.holds_hooks and captures(file.client, file.path) for file in files)


def _settings_files(config: Config | None) -> Iterator[_SettingsFile]:
    projects = [Path.cwd()]
    checkout = checkout_of(str(Path.cwd()))
    if checkout:
        projects.append(Path(checkout.top))
    if config:
        projects.append(config.base)
    for name, client in CLIENTS.items():
        for project in (*projects, None):
            command = f"memhelper setup {name}"
            if project:
                where = f" in {project}"
            else:
                command += " --user"
                where = ""
            yield _SettingsFile(client.servers_file(project), client, project, f"Run '{command}'{where}.")
            hooks = client.hooks_file(project)
            if hooks:
                yield _SettingsFile(hooks, client, project, f"Run '{command} --hooks'{where}.", holds_hooks=True)


def _check_file(file: _SettingsFile, config: Config | None) -> Iterator[Result]:
    try:
        text = decode(read_if_there(file.path) or b"")
        if "memhelper" not in text:
            return
        if file.holds_hooks:
            commands = hook_commands(file.client, text)
            yield from dict.fromkeys(_check_command(file, command, config) for command in commands)
        else:
            yield from _check_server(file, text, config)
    except (OSError, ValueError) as error:
        yield failure(f"{file.path} cannot be read: {error}.", "Fix that file.")


def _check_server(file: _SettingsFile, text: str, config: Config | None) -> Iterator[Result]:
    entry = read_entry(file.client, text)
    if entry is None:
        return
    if "url" in entry:
        yield ok(f"{file.path}: a server at a URL, which was not called")
        return
    words = command_of(entry)
    result = _check_command(file, words, config)
    if config and file.client.name != "opencode":  # which passes on every variable
        missing = [name for name in variables(config) if name not in passed_variables(entry)]
        if missing and result.status == "ok" and "--worker" in words:  # only the worker needs them
            result = failure(f"{file.path} does not pass on {', '.join(missing)}.", file.fix)
    yield result


def _check_command(file: _SettingsFile, words: list[str], config: Config | None) -> Result:
    """See that the program and the config that a command names are there."""
    if is_shared(words):
        return _check_shared_command(file, unwrapped(words)[0])
    program = words[0]
    named_config = ""
    if "--config" in words[:-1]:
        named_config = words[words.index("--config") + 1]
    if "${" in program or "${" in named_config:
        return ok(f"{file.path}: its paths hold the client's variables, and were not checked")
    if not shutil.which(program):
        return failure(f"{file.path} runs {program}, which is missing or not executable.", file.fix)
    if named_config and not os.path.isfile(named_config):
        return failure(f"{file.path} names the config {named_config}, which is missing.", file.fix)
    if named_config and config and not os.path.samefile(named_config, config.file):
        return warning(f"{file.path} uses another config, {named_config}.", f"If that is not meant: {file.fix}")
    may_be_committed = file.project and git_ignores(file.path) is False
    if may_be_committed and (os.path.isabs(program) or os.path.isabs(named_config)):
        return warning(f"{file.path} holds this machine's paths, so it would not work in a clone.", file.fix)
    return ok(str(file.path))


def _check_shared_command(file: _SettingsFile, name: str) -> Result:
    """Such a command ends quietly when it finds no program, so only this check tells."""
    if not shutil.which("sh"):
        return failure(f"{file.path} cannot start memhelper.", NO_SHELL)
    if not shared_program(file.project or Path.cwd(), name):
        return failure(f"{file.path} does not find {name}, neither on the PATH nor by the git config.", file.fix)
    return ok(str(file.path))
