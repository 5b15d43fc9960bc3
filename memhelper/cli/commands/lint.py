import os
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

from memhelper.cli.invocation import Invocation, add_json
from memhelper.lint.findings import Finding, lint
from memhelper.text import counted


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(call: Invocation) -> int:
    findings = lint(call.config)
    call.report(findings, lambda findings: _lines(call.config.folder, findings))
    return int(bool(findings))


def _lines(folder: Path, findings: list[Finding]) -> Iterator[str]:
    for each in findings:
        # Spelled so that a terminal or an editor can open it.
        file = str(folder / each["path"]).removeprefix(os.path.join(os.getcwd(), ""))
        yield f"{file}:{each['line']}: {each['kind']}: {each['message']}"
    yield f"{counted(len(findings), 'finding')}." if findings else "No findings."
