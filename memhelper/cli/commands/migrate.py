"""The command that moves a store between SQLite and PostgreSQL."""

from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from memhelper.cli.invocation import Handler, Invocation, add_json
from memhelper.cli.lines import warning_lines
from memhelper.cli.progress import with_progress


def migrate_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--to",
        choices=["postgresql", "sqlite"],
        default="postgresql",
        help="postgresql (the default) moves the folder's state into the config's database, and sqlite moves it back",
    )
    add_json(parser)


def migrate(call: Invocation) -> None:
    call.report(with_progress(partial(call.memory.migrate, call.args.to)), _migration_lines)


def _migration_lines(migration: Mapping[str, Any]) -> Iterator[str]:
    if migration["moved"] is None:
        yield f"The store is in {migration['place']} already."
    else:
        counts = ", ".join(f"{name} {count:,}" for name, count in migration["moved"].items())
        yield f"Moved to {migration['place']}: {counts}."
    yield from warning_lines(migration["problems"])
    if migration["to"] == "sqlite":
        yield "Take 'database' out of the config, and restart whatever uses the store."
    else:
        yield "Give every host this 'database', and restart whatever uses the store."


HANDLERS = {"migrate": Handler(migrate_arguments, migrate)}
