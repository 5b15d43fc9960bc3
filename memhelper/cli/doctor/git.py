"""Checks that git runs the merge driver and the pre-commit check, and that no lock keeps the worker from git."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from memhelper.cli.doctor.result import Result, failure, ok, warning
from memhelper.config import Config
from memhelper.disk import merge_driver
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.projects import every_project
from memhelper.disk.repository import Repository
from memhelper.errors import UsageError
from memhelper.integrations.setup.launch import shared_program
from memhelper.integrations.setup.pre_commit import Hook, hook_of
from memhelper.store.atomic import read_if_there

_CALLS_CHECK = rb"(?m)^[^#\n]*\bmemhelper\b[^#\n]*\bcheck\b"
_MANAGER_SETTINGS = {"lefthook": ("lefthook*", ".lefthook*", ".config/lefthook*"), "pre-commit": (".pre-commit-*",)}


def check_git(config: Config) -> Iterator[Result]:
    repository = Repository.around(config.folder) if config.has_folder else None
    if repository and repository.is_writing():
        fix = "If no git command is running, delete that file."
        yield warning(f"Commits and the recording of deletions wait for {repository.lock}.", fix)
    places = [Path.cwd(), *(root for _, root in every_project(config))]
    checkouts = (checkout_of(os.path.realpath(place)) for place in places)
    for top in dict.fromkeys(checkout.top for checkout in checkouts if checkout):
        try:
            hook = hook_of(Path(top))
        except UsageError as error:
            yield warning(f"The hook of {top} was not checked: {error}", "See that 'git status' works there.")
        else:
            yield from _check_hook(hook)


def check_merge_driver(config: Config) -> Iterator[Result]:
    folder = config.folder
    repository = Repository.around(folder)
    if repository is None:
        return
    if not merge_driver.names_driver(folder):
        if repository.has_folder_at_head() and not (folder / merge_driver.ATTRIBUTES).exists():
            fix = f"Commit the {merge_driver.ATTRIBUTES} that memhelper writes with the next change to the memories."
            yield warning("Two branches that change one entry will conflict, as no merge driver is named.", fix)
    elif merge_driver.has_driver(folder):
        yield ok("git merges entries with memhelper's driver")
    else:
        fix = "Run 'memhelper sync', which sets it up."
        yield warning("This clone lacks the merge driver, so git merges entries as plain text.", fix)


def _check_hook(hook: Hook) -> Iterator[Result]:
    """Check that commits still run our check. A repository in which it was never set up gives no result."""
    fix = f"Run 'memhelper setup pre-commit' in {hook.top}, with --remove if you no longer want the check."
    caller = next((file for file in _files_that_run(hook) if re.search(_CALLS_CHECK, file.read_bytes())), None)
    if caller is None:
        if _was_set_up(hook):
            yield failure(f"Commits in {hook.top} are no longer checked: the hook was replaced or turned off.", fix)
        return
    missing = _missing_program(caller, hook.top)
    if missing:
        yield failure(f"{caller} runs {missing}, which is missing, so commits are not checked.", fix)
    elif hook.manager and caller == hook.runner:
        yield warning(f"{hook.manager} will remove the check from {caller} at its next install.", fix)
    else:
        yield ok(f"{caller} checks each commit")


def _files_that_run(hook: Hook) -> list[Path]:
    """The scripts and settings that take part in a commit; last, those that a manager rewrites."""
    if not os.access(hook.runner, os.X_OK):
        return []
    files = [file for pattern in _MANAGER_SETTINGS.get(hook.manager or "", ()) for file in hook.top.glob(pattern)]
    if hook.manager == "husky" or os.access(hook.file, os.X_OK):
        files.append(hook.file)
    return [file for file in (*files, hook.runner) if file.is_file()]


def _was_set_up(hook: Hook) -> bool:
    """A hook from a release that kept no record may still lie where git no longer looks."""
    return hook.record.exists() or any(map(hook.is_in, hook.repository.glob("hooks/pre-commit*")))


def _missing_program(script: Path, top: Path) -> str | None:
    text = os.fsdecode(read_if_there(script) or b"")
    if "memhelper.bin" in text and not shared_program(top, "memhelper"):
        return "memhelper"
    found = re.search(r"(?s)# memhelper: begin\nif \[ -x (.*?) \]; then", text)
    if not found:
        return None
    program = shlex.split(found[1])[0]
    if os.access(program, os.X_OK):
        return None
    return program
