"""The commands that look for faults and change nothing: doctor and lint."""

import os
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from memhelper.cli.doctor import inputs, store
from memhelper.cli.doctor.clients import check_clients
from memhelper.cli.doctor.git import check_git, check_merge_driver
from memhelper.cli.doctor.personal import check_personal
from memhelper.cli.doctor.result import Result, failure, failure_from, ok
from memhelper.cli.invocation import Handler, Invocation, add_json
from memhelper.config import Config, personal_config_file
from memhelper.errors import MemhelperError, NoConfigError
from memhelper.lint.findings import Finding, lint
from memhelper.redact import redact
from memhelper.text import counted, one_line

Check = Callable[[], Iterable[Result]]
_OF_WORKERS_HOSTS = ("folder", "source", "merging", "provider")


def doctor_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--ask-model", action="store_true", help="also make one small model call, which may cost money")
    add_json(parser)


def doctor(call: Invocation) -> int:
    rows = []
    reported = set()  # a database that is away fails several checks in the same way
    for name, check in _checks(call).items():
        for result in _run_check(check):
            if result.status == "failure" and result in reported:
                continue
            reported.add(result)
            fix = _safe(result.fix) if result.fix else None
            rows.append({"check": name, "status": result.status, "message": _safe(result.message), "fix": fix})
    failed = any(row["status"] == "failure" for row in rows)
    call.report({"ok": not failed, "checks": rows}, _doctor_lines)
    return int(failed)


def _checks(call: Invocation) -> dict[str, Check]:
    """Every check by its name, or only those that need no config if that cannot be loaded."""
    personal = partial(check_personal, call.args.ask_model)
    try:
        memory = call.memory
    except MemhelperError as error:
        result = failure_from(error, "Correct the config; docs/configuration.md describes every key.")
        if isinstance(error, NoConfigError) and personal_config_file().exists():
            result = ok("none here, so only your personal store is used")
        return {
            "config": lambda: [result],
            "personal": personal,
            "client": partial(check_clients, None),
            "redaction": partial(inputs.check_redaction, Config("memory")),
        }
    config = memory.config
    checks: dict[str, Check] = {
        "config": partial(inputs.check_variables, config),
        "database": partial(store.check_database, config),
        "folder": partial(store.check_folder, memory),
        "index": partial(store.check_index, memory),
        "worker": partial(store.check_worker, config),
        "source": partial(inputs.check_sources, config),
        "project": partial(inputs.check_projects, config),
        "guard": partial(store.check_guard, memory),
        "git": partial(check_git, config),
        "merging": partial(check_merge_driver, config),
        "provider": partial(inputs.check_provider, memory, call.args.ask_model),
        "personal": list if config.is_personal else personal,
        "client": partial(check_clients, config),
        "redaction": partial(inputs.check_redaction, config),
    }
    return {name: check for name, check in checks.items() if config.has_folder or name not in _OF_WORKERS_HOSTS}


def _run_check(check: Check) -> Iterator[Result]:
    """Run a check. One that breaks down has failed, and the others still run."""
    try:
        yield from check()
    except MemhelperError as error:
        yield failure_from(error, "Correct its settings in the config.")
    except Exception as error:
        yield failure(f"{type(error).__name__}: {error}", "Put that right, and run 'memhelper doctor' again.")


def _safe(text: str) -> str:
    return one_line(redact(text), 1000)


def _doctor_lines(report: dict[str, Any]) -> Iterator[str]:
    for row in report["checks"]:
        yield f"{row['status']:<9}{row['check']:<11}{row['message']}"
        if row["fix"]:
            yield f"{'':<20}Fix: {row['fix']}"
    counts = Counter(row["status"] for row in report["checks"])
    yield f"{counted(counts['failure'], 'failure')}, {counted(counts['warning'], 'warning')}."


def lint_files(call: Invocation) -> int:
    findings = lint(call.config)
    call.report(findings, partial(_lint_lines, call.config.folder))
    return int(bool(findings))


def _lint_lines(folder: Path, findings: list[Finding]) -> Iterator[str]:
    if not findings:
        yield "No findings."
        return
    here = os.path.join(os.getcwd(), "")
    for finding in findings:
        file = str(folder / finding["path"]).removeprefix(here)  # so that a terminal or an editor can open it
        yield f"{file}:{finding['line']}: {finding['kind']}: {finding['message']}"
    yield f"{counted(len(findings), 'finding')}."


HANDLERS = {
    "doctor": Handler(doctor_arguments, doctor),
    "lint": Handler(add_json, lint_files),
}
