"""The entries that `setup` wrote, in this folder, beside the config and in the user's settings."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from memhelper.cli.doctor.result import Result, failure, ok, warning
from memhelper.config import Config
from memhelper.integrations.setup.hook_entries import our_handlers
from memhelper.integrations.setup.known import CLIENTS, Client
from memhelper.integrations.setup.launch import variables
from memhelper.integrations.setup.server_entry import arguments_of, passed_variables, read_entry
from memhelper.store.atomic import read_if_there
from memhelper.text import decode

_Check = Callable[[str, Config | None, Path, str], Iterator[Result]]


def check_clients(config: Config | None) -> Iterator[Result]:
    files: dict[Path, tuple[_Check, str]] = {}
    for name, client in CLIENTS.items():
        for project in (Path.cwd(), *([config.base] if config else []), None):
            flag, where = ("", f" in {project}") if project else (" --user", "")
            files[client.servers_file(project)] = (
                partial(_server, client),
                f"Run 'memhelper setup {name}{flag}'{where}.",
            )
            if hooks := client.hooks_file(project):
                files[hooks] = _hooks, f"Run 'memhelper setup {name}{flag} --hooks'{where}."
    results = [result for file, (check, fix) in files.items() for result in _check_file(check, config, file, fix)]
    yield from results or [warning("None is set up here.", f"Run 'memhelper setup {'|'.join(CLIENTS)}'.")]


def _check_file(check: _Check, config: Config | None, file: Path, fix: str) -> Iterator[Result]:
    try:
        if "memhelper" in (text := decode(read_if_there(file) or b"")):
            yield from check(text, config, file, fix)
    except (OSError, ValueError) as error:
        yield failure(f"{file} cannot be read: {error}.", "Fix that file.")


def _server(client: Client, text: str, config: Config | None, file: Path, fix: str) -> Iterator[Result]:
    if (entry := read_entry(client, text)) is None:
        return
    if "url" in entry:
        yield ok(f"{file}: a server at a URL, which was not called")
        return
    words = [str(entry.get("command")), *arguments_of(entry)]
    result = _command(words, config, file, fix)
    missing = [name for name in variables(config) if name not in passed_variables(entry)] if config else []
    is_passed_on = not missing or result.status != "ok" or "--worker" not in words
    yield result if is_passed_on else failure(f"{file} does not pass on {', '.join(missing)}.", fix)


def _hooks(text: str, config: Config | None, file: Path, fix: str) -> Iterator[Result]:
    yield from dict.fromkeys(_command(words, config, file, fix) for _, words in our_handlers(text))


def _command(words: list[str], config: Config | None, file: Path, fix: str) -> Result:
    named = words[words.index("--config") + 1] if "--config" in words[:-1] else None
    if any("${" in word for word in (words[0], named or "")):
        return ok(f"{file}: its paths hold the client's variables, and were not checked")
    if not shutil.which(words[0]):
        return failure(f"{file} runs {words[0]}, which is missing or not executable.", fix)
    if named and not os.path.isfile(named):
        return failure(f"{file} names the config {named}, which is missing.", fix)
    if named and config and not os.path.samefile(named, config.file):
        return warning(f"{file} uses another config, {named}.", f"If that is not meant: {fix}")
    return ok(str(file))
