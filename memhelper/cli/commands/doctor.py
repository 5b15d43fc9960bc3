import os
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from memhelper.cli.doctor import inputs, store
from memhelper.cli.doctor.clients import check_clients
from memhelper.cli.doctor.git import check_git
from memhelper.cli.doctor.result import Result, failure, failure_from, ok
from memhelper.cli.invocation import Invocation, add_json
from memhelper.config import Config
from memhelper.errors import MemhelperError
from memhelper.redact import redact
from memhelper.text import counted, one_line

Checks = dict[str, Callable[[], Iterable[Result]]]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--ask-model", action="store_true", help="also make one small model call, which may cost money")
    add_json(parser)


def run(call: Invocation) -> int:
    results = [
        {"check": name, "status": each.status, "message": _safe(each.message), "fix": each.fix and _safe(each.fix)}
        for name, check in _checks(call).items()
        for each in _outcome(check)
    ]
    is_well = all(each["status"] != "failure" for each in results)
    call.report({"ok": is_well, "checks": results}, _lines)
    return int(not is_well)


def _checks(call: Invocation) -> Checks:
    try:
        config = call.config
    except MemhelperError as error:
        broken = failure_from(error, "Correct the config; config.example.yaml shows every key.")
        return {
            "config": lambda: [broken],
            "client": partial(check_clients, None),
            "redaction": partial(inputs.check_redaction, Config("memory")),
        }
    return {
        "config": partial(_check_variables, config),
        "folder": partial(store.check_folder, config),
        "index": partial(store.check_index, config),
        "worker": partial(store.check_worker, config),
        "source": partial(inputs.check_sources, config),
        "project": partial(inputs.check_projects, config),
        "git": partial(check_git, config),
        "provider": partial(inputs.check_provider, config, call.args.ask_model),
        "client": partial(check_clients, config),
        "redaction": partial(inputs.check_redaction, config),
    }


def _check_variables(config: Config) -> Iterator[Result]:
    if unset := [name for name in config.variables() if name not in os.environ]:
        yield failure(f"{config.file} uses variables that are not set.", f"Export {', '.join(unset)}.")
    else:
        yield ok(config.file)


def _outcome(check: Callable[[], Iterable[Result]]) -> Iterator[Result]:
    """A check that breaks down has failed, and the others still run."""
    try:
        yield from check()
    except MemhelperError as error:
        yield failure_from(error, "Correct its settings in the config.")
    except Exception as error:
        yield failure(f"{type(error).__name__}: {error}", "Put that right, and run 'memhelper doctor' again.")


def _safe(text: str) -> str:
    return one_line(redact(text), 1000)


def _lines(report: dict[str, Any]) -> Iterator[str]:
    for each in report["checks"]:
        yield f"{each['status']:<9}{each['check']:<11}{each['message']}"
        if each["fix"]:
            yield f"{'':<20}Fix: {each['fix']}"
    failures, warnings = (sum(each["status"] == word for each in report["checks"]) for word in ("failure", "warning"))
    yield f"{counted(failures, 'failure')}, {counted(warnings, 'warning')}."
