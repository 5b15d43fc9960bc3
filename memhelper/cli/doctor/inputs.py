"""What the worker depends on: sources, projects, the provider and redaction."""

import secrets
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from memhelper.cli.doctor.result import Result, failure, failure_from, ok, warning
from memhelper.config import Config
from memhelper.errors import MemhelperError
from memhelper.llm.model import ModelRequest
from memhelper.llm.needs import destination
from memhelper.llm.providers import open_model
from memhelper.redact import redact
from memhelper.sources.inputs import open_inputs
from memhelper.sources.model import Scan
from memhelper.text import counted
from memhelper.worker.curation.actions import SCHEMA

_SAMPLE = 1000


def check_sources(config: Config) -> Iterator[Result]:
    for each in open_inputs(config, redact):
        scan = Scan()
        try:
            count = sum(1 for _ in islice(each.sources(scan), _SAMPLE))
            each.pauses_compaction()
        except MemhelperError as error:
            yield failure_from(error, "Make it reachable, or correct the config.", each.name)
            continue
        yield from (failure_from(problem, "Correct it, or the config.", each.name) for problem in scan.problems[:10])
        if count:
            yield ok(f"{each.name}: readable, and holds {counted(count, 'source')}{' or more' * (count == _SAMPLE)}")
        elif not scan.problems:
            yield warning(f"{each.name} has nothing to read.", "Check its path, and what the config leaves out.")


def check_projects(config: Config) -> Iterator[Result]:
    for project in config.projects:
        if (root := config.path(project.path, "projects")).is_dir():
            yield ok(f"{root}: {f'scope {project.scope}' if project.scope else 'global'}")
        else:
            yield failure(f"There is no folder {root}.", "Check it out there, or correct 'projects'.")


def check_provider(config: Config, ask: bool) -> Iterator[Result]:
    if not (ai := config.ai):
        is_needed = config.input_files or config.input_dbs
        yield warning("There is none, so sources wait.", "Set ai.provider.") if is_needed else ok("none, and no source")
    elif ai.provider == "extractive":
        yield ok("extractive, which needs no model")
    elif ask:
        with closing(open_model(config)) as model:
            reply = model.ask(
                ModelRequest("distill", 'Answer {"actions": []}.', "This only tests the connection.", SCHEMA)
            )
        yield ok(f"{ai.provider} answered ({reply.tokens:,} tokens)")
    else:
        yield ok(f"{ai.provider} at {destination(config, ai)}; not called (--ask-model makes one call)")


def check_redaction(config: Config) -> Iterator[Result]:
    """Made-up secrets must go, and the words around them stay."""
    value = f"Zq7{secrets.token_hex(18)}"
    samples = {
        "an API key": (f"sk-ant-{value}", value),
        "a token": (f"Authorization: Bearer {value}", value),
        "a password": (f"DB_PASSWORD={value}", value),
        "a password in a URL": (f"postgres://app:{value}@db/shop", value),
        "a private span": (f"<private>{value}</private>", value),
    }
    asked = {"email": "ana@example.com", "phone": "+44 20 7946 0958"}
    samples |= {f"the {kind}": (asked[kind], asked[kind]) for kind in config.redact}
    results = {name: (redact(f"Keep {text} this", config.redact), secret) for name, (text, secret) in samples.items()}
    if missed := [name for name, (text, secret) in results.items() if secret in text or not text.endswith(" this")]:
        yield failure(f"It got wrong: {', '.join(missed)}.", "Stop the worker and reinstall memhelper.")
    else:
        yield ok(f"{len(samples)} made-up secrets were taken out")
