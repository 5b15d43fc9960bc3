import sys
from argparse import ArgumentParser

from msgspec.structs import replace

from memhelper.api import current_folder
from memhelper.cli.invocation import Invocation, say
from memhelper.cli.serving import add_serving_arguments, serving
from memhelper.config import load_config
from memhelper.log import open_log


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s; any but loopback needs tokens")
    parser.add_argument("--port", type=int, default=8765, help="default: %(default)s; 0 picks a free one")
    parser.add_argument(
        "--public-host", action="append", default=[], metavar="NAME", help="a name that clients use; needs tokens"
    )
    add_serving_arguments(parser)


def run(call: Invocation) -> None:
    from memhelper.server.app import build_app
    from memhelper.server.listener import listen

    args, scope = call.args, call.scope
    config = replace(load_config(args.config, open_log(fallback="stderr")), working_folder=current_folder)
    listener = listen(config, args.host, args.port, args.public_host)
    app = build_app(config, listener.keys, listener.hosts, scope, args.allow_propose)
    access = "by token" if listener.keys.required else "anyone on this machine, until a token is added"
    if listener.keys.required and not listener.keys.tokens():
        access += ", and there is none: run 'memhelper token add NAME'"
    with serving(config, args.worker):
        say(f"Explorer  {listener.url}/", f"MCP       {listener.url}/mcp", f"Access    {access}")
        sys.stdout.flush()
        listener.serve(app)
