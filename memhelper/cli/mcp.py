"""`memhelper-mcp` runs the MCP server on standard input and output."""

import argparse
from pathlib import Path

from memhelper.api import current_folder
from memhelper.cli.exits import run_program
from memhelper.cli.serving import add_serving_arguments, serving
from memhelper.config import Config
from memhelper.console import Console
from memhelper.disk.projects import locate
from memhelper.disk.worktrees import config_for
from memhelper.log import open_log
from memhelper.store.layout import checked_scope


def command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "memhelper-mcp", description="Serve memory to an MCP client on stdio.", allow_abbrev=False
    )
    parser.add_argument("--config", metavar="FILE", help="default: $MEMHELPER_CONFIG")
    add_serving_arguments(parser)
    parser.add_argument(
        "--scope-from-cwd", action="store_true", help="default to the scope of the project that holds this folder"
    )
    return parser


def main() -> int:
    return run_program(_run)


def _run() -> None:
    args = command_parser().parse_args()
    memory = Console(config_for(args.config, current_folder(), open_log(fallback="stderr")))
    scope = _default_scope(memory.config, args)
    with serving(memory, args.worker):
        # The MCP library is slow to import, and a signal during that time must already end the program cleanly.
        from memhelper.server.mcp import serve_stdio
        from memhelper.server.tools import Tools

        serve_stdio(Tools(memory, scope, args.allow_propose), memory.config.log)


def _default_scope(config: Config, args: argparse.Namespace) -> str | None:
    scope = checked_scope(args.scope)
    folder = config.working_folder()
    if args.scope_from_cwd and folder:
        project = locate(config, Path(folder))
        if project:
            return project.scope
    return scope
