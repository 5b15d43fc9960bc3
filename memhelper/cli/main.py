"""`memhelper [--config FILE] COMMAND` finds the command, parses its arguments and runs it."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import closing
from importlib import import_module
from typing import TYPE_CHECKING

from memhelper.cli.commands import COMMANDS, SECTIONS
from memhelper.cli.exits import exit_at_once, run_hook, run_program
from memhelper.errors import UsageError
from memhelper.text import did_you_mean

if TYPE_CHECKING:
    from memhelper.cli.invocation import Handler

_CONFIG_HELP = "default: $MEMHELPER_CONFIG, else the nearest memhelper.yaml"


def main(arguments: Sequence[str] | None = None) -> int:
    given = sys.argv[1:] if arguments is None else arguments
    command = next((word for word in given if word in COMMANDS), None)
    if command == "hook":
        status = run_hook(lambda: _run(given))
        if arguments is None:  # the process is ours, and a prompt is waiting for it to end
            exit_at_once(status)
        return status
    return run_program(lambda: _run(given))


def _run(arguments: Sequence[str]) -> int | None:
    from memhelper.cli.invocation import Invocation  # here, so that a hook's imports run with the collector off

    parser = _main_parser()
    chosen = parser.parse_args(arguments)
    if chosen.version:
        from importlib.metadata import version  # slow to import

        print(f"memhelper {version('memhelper')}")
        return 0
    if not chosen.command:
        parser.print_help()
        return 0
    if chosen.command not in COMMANDS:
        raise UsageError(f"There is no command '{chosen.command}'. {did_you_mean(chosen.command, list(COMMANDS))}")

    if "--" in arguments and "--" not in chosen.rest:  # argparse swallows a "--" that follows the command
        chosen.rest.insert(0, "--")
    parser = command_parser(chosen.command)
    # argparse cannot mix options among the arguments when there is a "--".
    if "--" in chosen.rest:
        args = parser.parse_args(chosen.rest)
    else:
        args = parser.parse_intermixed_args(chosen.rest)
    args.command = chosen.command
    args.config = args.config or chosen.config
    with closing(Invocation(args)) as call:
        return _handler(chosen.command).run(call)


def command_parser(name: str) -> argparse.ArgumentParser:
    summary = COMMANDS[name].summary
    sentence = f"{summary[0].upper()}{summary[1:]}."
    parser = argparse.ArgumentParser(f"memhelper {name}", description=sentence, allow_abbrev=False)
    parser.add_argument("--config", metavar="FILE", help=_CONFIG_HELP)
    _handler(name).add_arguments(parser)
    return parser


def _handler(name: str) -> "Handler":
    module = import_module(f"memhelper.cli.commands.{COMMANDS[name].module}")
    handler: Handler = module.HANDLERS[name]
    return handler


def _main_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "memhelper",
        usage="memhelper [--config FILE] COMMAND ...",
        description="Memory for LLM agents that a person can read, diff and check.",
        epilog=_list_of_commands(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--config", metavar="FILE", help=_CONFIG_HELP)
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("command", nargs="?", help=argparse.SUPPRESS)
    parser.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    return parser


def _list_of_commands() -> str:
    lines = []
    for title, commands in SECTIONS.items():
        lines.append(f"{title}:")
        lines.extend(f"  {name:<14}{command.summary}" for name, command in commands.items())
        lines.append("")
    lines.append("'memhelper COMMAND --help' explains each.")
    return "\n".join(lines)
