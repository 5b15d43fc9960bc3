"""Checks what the worker depends on: variables, sources, projects, the provider and redaction."""

import os
import secrets
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from memhelper.cli.doctor.result import Result, failure, failure_from, ok, warning
from memhelper.config import Config
from memhelper.console import Console
from memhelper.errors import MemhelperError
from memhelper.llm.needs import destination
from memhelper.redact import redact
from memhelper.sources.capture.protocol import is_capturing
from memhelper.sources.capture.withheld import withheld_notices
from memhelper.sources.inputs import open_inputs
from memhelper.sources.model import Scan
from memhelper.text import counted

_MAX_COUNTED_SOURCES = 1000
_PERSONAL_DATA = {"email": "ana@example.com", "phone": "+44 20 7946 0958"}


class _Sample(NamedTuple):
    name: str
    text: str
    secret: str


def check_variables(config: Config) -> Iterator[Result]:
    unset = [name for name in config.variables() if name not in os.environ]
    if unset:
        yield failure(f"{config.file} uses variables that are not set.", f"Export {', '.join(unset)}.")
    else:
        yield ok(config.file)


def check_sources(config: Config) -> Iterator[Result]:
    for each in open_inputs(config, redact):
        scan = Scan()
        try:
            count = sum(1 for _ in islice(each.sources(scan), _MAX_COUNTED_SOURCES))
            each.pauses_compaction()
        except MemhelperError as error:
            yield failure_from(error, "Make it reachable, or correct the config.", each.name)
            continue
        for problem in scan.problems[:10]:
            yield failure_from(problem, "Correct it, or the config.", each.name)
        for notice in withheld_notices(each.name, scan):
            yield ok(notice)
        for note in scan.notes:
            yield ok(f"{each.name}: {note}")
        if count == _MAX_COUNTED_SOURCES:
            yield ok(f"{each.name}: readable, and holds {counted(count, 'source')} or more")
        elif count:
            yield ok(f"{each.name}: readable, and holds {counted(count, 'source')}")
        elif is_capturing(each):
            yield ok(f"{each.name}: holds no conversation of the projects yet")
        elif not scan.problems and not scan.withheld:
            yield warning(f"{each.name} has nothing to read.", "Check its path, and what the config leaves out.")


def check_projects(config: Config) -> Iterator[Result]:
    for project in config.projects:
        root = config.path(project.path, "projects")
        if not root.is_dir():
            yield failure(f"There is no folder {root}.", "Check it out there, or correct 'projects'.")
        elif project.scope:
            yield ok(f"{root}: scope {project.scope}")
        else:
            yield ok(f"{root}: global")


def check_provider(memory: Console, may_call: bool) -> Iterator[Result]:
    config = memory.config
    ai = config.ai
    if ai is None:
        if not config.has_only_passages:
            yield warning("There is none, so sources wait.", "Set ai.provider, or 'passages: true'.")
        elif config.has_any_passages:
            yield ok("none; the sources are searched in their own words")
        else:
            yield ok("none, and no source")
    elif ai.provider == "extractive":
        yield ok("extractive, which needs no model")
    elif may_call:
        yield ok(f"{ai.provider} answered ({memory.test_model():,} tokens)")
    else:
        yield ok(f"{ai.provider} at {destination(config, ai)}; not called (--ask-model makes one call)")


def check_redaction(config: Config) -> Iterator[Result]:
    """Redact some made-up secrets. They must go, and the words around them must stay."""
    secret = f"Zq7{secrets.token_hex(18)}"
    samples = [
        _Sample("an API key", f"sk-ant-{secret}", secret),
        _Sample("a token", f"Authorization: Bearer {secret}", secret),
        _Sample("a password", f"DB_PASSWORD={secret}", secret),
        _Sample("a password in a URL", f"postgres://app:{secret}@db/shop", secret),
        _Sample("a private span", f"<private>{secret}</private>", secret),
    ]
    for kind in config.redact:
        samples.append(_Sample(f"the {kind}", _PERSONAL_DATA[kind], _PERSONAL_DATA[kind]))

    missed = []
    for sample in samples:
        redacted = redact(f"Keep {sample.text} this", config.redact)
        if sample.secret in redacted or not redacted.endswith(" this"):
            missed.append(sample.name)
    if missed:
        yield failure(f"It got wrong: {', '.join(missed)}.", "Stop the worker and reinstall memhelper.")
    else:
        yield ok(f"{len(samples)} made-up secrets were taken out")
