"""`memhelper [--config FILE] COMMAND`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from memhelper.cli.commands import COMMANDS, SECTIONS
from memhelper.cli.exits import guarded, harmless
from memhelper.cli.invocation import Invocation
from memhelper.errors import UsageError
from memhelper.text import did_you_mean

_CONFIG_HELP = "default: $MEMHELPER_CONFIG, else the nearest memhelper.yaml"


def main(arguments: Sequence[str] | None = None) -> int:
    given = sys.argv[1:] if arguments is None else arguments
    is_hook = next((word for word in given if word in COMMANDS), None) == "hook"
    return (harmless if is_hook else guarded)(lambda: _run(given))


def _run(arguments: Sequence[str]) -> int | None:
    parser = _main_parser()
    chosen = parser.parse_args(arguments)
    if chosen.version:
        from importlib.metadata import version

        print(f"memhelper {version('memhelper')}")
        return 0
    if not chosen.command:
        parser.print_help()
        return 0
    if chosen.command not in COMMANDS:
        raise UsageError(f"There is no command '{chosen.command}'. {did_you_mean(chosen.command, list(COMMANDS))}")
    # argparse swallows a "--" that follows the command, and cannot mix options among arguments when there is one.
    rest = ["--"] * ("--" in arguments and "--" not in chosen.rest) + chosen.rest
    parser = command_parser(chosen.command)
    args = parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)
    args.command, args.config = chosen.command, args.config or chosen.config
    status: int | None = _module(chosen.command).run(Invocation(args))
    return status


def command_parser(name: str) -> argparse.ArgumentParser:
    summary = COMMANDS[name][1]
    parser = argparse.ArgumentParser(
        f"memhelper {name}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
    )
    parser.add_argument("--config", metavar="FILE", help=_CONFIG_HELP)
    _module(name).add_arguments(parser)
    return parser


def _module(name: str) -> ModuleType:
    return import_module(f"memhelper.cli.commands.{COMMANDS[name][0]}")


def _main_parser() -> argparse.ArgumentParser:
    sections = (
        f"{title}:\n" + "".join(f"  {name:<11}{summary}\n" for name, (_, summary) in commands.items())
        for title, commands in SECTIONS.items()
    )
    parser = argparse.ArgumentParser(
        "memhelper",
        usage="memhelper [--config FILE] COMMAND ...",
        description="Memory for LLM agents that a person can read, diff and check.",
        epilog="\n".join(sections) + "\n'memhelper COMMAND --help' explains each.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--config", metavar="FILE", help=_CONFIG_HELP)
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("command", nargs="?", help=argparse.SUPPRESS)
    parser.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    return parser
