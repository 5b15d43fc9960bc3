"""Checks the user's personal store, if there is one."""

import stat
import sys
from collections.abc import Iterator

from memhelper.api import current_folder
from memhelper.cli.doctor import inputs, store
from memhelper.cli.doctor.result import Result, ok, warning
from memhelper.console import Console
from memhelper.personal.scopes import learns_in, load_personal, scope_of
from memhelper.store.heartbeat import read_heartbeat

_MAX_PROBLEMS = 10


def check_personal(may_call: bool) -> Iterator[Result]:
    config = load_personal()
    if config is None:
        return
    folder = current_folder() or config.base
    if learns_in(config, folder):
        yield ok(f"{config.file}; you learn here, in its scope {scope_of(config, folder)}")
    else:
        yield ok(f"{config.file}; you do not learn here ('memhelper setup CLIENT --learn' starts that)")
    if sys.platform != "win32" and config.base.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        yield warning(f"Other users may look into {config.base}.", "Run 'chmod 700' on that folder.")

    # Its worker runs only when there is something to do, and its folder comes with the first memory.
    memory = Console(config)
    results = [*inputs.check_variables(config), *inputs.check_projects(config)]
    if config.folder.exists():
        results += [*store.check_folder(memory), *store.check_index(memory)]
    yield from (result for result in results if result.status != "ok")
    yield from inputs.check_sources(config)
    for result in inputs.check_provider(memory, may_call):
        yield result._replace(message=f"Provider: {result.message}")
    for problem in read_heartbeat(config).problems[:_MAX_PROBLEMS]:
        yield warning(f"At its last tick: {problem}", "Once that is put right, run 'memhelper sync'.")
