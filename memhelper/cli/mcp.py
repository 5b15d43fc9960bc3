"""`memhelper-mcp` runs the MCP server on standard input and output."""

import argparse
import os
from pathlib import Path

from memhelper.api import current_folder
from memhelper.cli.exits import run_program
from memhelper.cli.serving import add_serving_arguments, serving
from memhelper.config import Config, personal_config_file
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.projects import locate
from memhelper.errors import NoConfigError
from memhelper.log import open_log
from memhelper.personal.settings import create_personal
from memhelper.store.layout import checked_scope
from memhelper.together.opening import Stores, find_stores


def command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "memhelper-mcp", description="Serve memory to an MCP client on stdio.", allow_abbrev=False
    )
    parser.add_argument("--config", metavar="FILE", help="default: $MEMHELPER_CONFIG")
    add_serving_arguments(parser)
    parser.add_argument(
        "--scope-from-cwd", action="store_true", help="default to the scope of the project that holds this folder"
    )
    parser.add_argument("--personal", action="store_true", help="put the agent's new entries in your personal store")
    parser.add_argument("--folder", metavar="DIR", help="work as if started there, if there is such a folder")
    return parser


def main() -> int:
    return run_program(_run)


def _run() -> None:
    args = command_parser().parse_args()
    if args.folder and os.path.isdir(args.folder):  # a client with no folder open passes on its placeholder
        os.chdir(args.folder)
    folder = current_folder()
    stores = _stores(args, folder)
    scope = _default_scope(stores.team, args, folder)
    memory = stores.open(folder, scope, new_is_mine=args.personal)
    with serving(memory, args.worker):
        # The MCP library is slow to import, and a signal during that time must already end the program cleanly.
        from memhelper.server.mcp import serve_stdio
        from memhelper.server.tools import Tools

        serve_stdio(Tools(memory, scope, args.allow_propose), memory.config.log)


def _stores(args: argparse.Namespace, folder: str | None) -> Stores:
    """Find the configs. A repository that has none is served from the personal store, which starts out empty."""
    log = open_log(fallback="stderr")
    try:
        stores = find_stores(args.config, folder, log, for_proposals=args.allow_propose)
    except NoConfigError:
        if folder is None or checkout_of(folder) is None:
            raise
        if args.allow_propose or args.worker:
            return Stores(None, create_personal(log))
        unwritten = Config(output="memory", file=str(personal_config_file()), log=log)  # reading writes nothing
        return Stores(None, unwritten)
    if args.personal and args.allow_propose and stores.personal is None:
        return Stores(stores.team, create_personal(log))
    return stores


def _default_scope(config: Config | None, args: argparse.Namespace, folder: str | None) -> str | None:
    scope = checked_scope(args.scope)
    if args.scope_from_cwd and config and folder:
        project = locate(config, Path(folder))
        if project:
            return project.scope
    return scope
