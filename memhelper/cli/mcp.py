"""`memhelper-mcp`: the MCP server on standard input and output."""

import argparse
from contextlib import suppress
from pathlib import Path

from memhelper.api import memory_of
from memhelper.cli.exits import guarded
from memhelper.cli.serving import add_serving_arguments, serving
from memhelper.config import load_config
from memhelper.disk.projects import locate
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
    return guarded(_run)


def _run() -> None:
    args = command_parser().parse_args()
    config = load_config(args.config, open_log(fallback="stderr"))
    scope = checked_scope(args.scope)
    if args.scope_from_cwd:
        with suppress(FileNotFoundError):  # the folder is gone
            scope = found[0] if (found := locate(config, Path.cwd())) else scope
    with serving(config, args.worker):
        from memhelper.server.mcp import serve_stdio
        from memhelper.server.tools import Tools

        serve_stdio(Tools(memory_of(config), scope, args.allow_propose), config.log)
