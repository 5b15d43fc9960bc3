import json
import os
import sys
from argparse import ArgumentParser
from contextlib import chdir
from pathlib import Path

import msgspec

from memhelper.cli.invocation import Handler, Invocation
from memhelper.config import find_config
from memhelper.errors import UsageError
from memhelper.filenames import os_path
from memhelper.integrations.hooks.answer import answer
from memhelper.integrations.hooks.event import HookEvent
from memhelper.text import decode

_HOW = "hook reads an event of Claude Code or Codex on standard input; 'memhelper setup claude --hooks' installs it."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scope", help="for a folder that is in none of the projects; default: the global store")


def run(call: Invocation) -> None:
    event = _read_event()
    try:
        folder = os_path(Path.cwd()) / (event.cwd or "")
    except FileNotFoundError:  # the client started this process in a folder that is gone
        folder = os_path(event.cwd or os.sep)
        os.chdir(folder.anchor)
    if call.args.config or os.environ.get("MEMHELPER_CONFIG"):
        call.args.config = find_config(call.args.config)  # before the folder changes
    with chdir(next(filter(os.path.isdir, (folder, *folder.parents)))):
        fields = answer(call.config, msgspec.structs.replace(event, cwd=str(folder)), call.scope)
    if fields:
        print(json.dumps({"hookSpecificOutput": {"hookEventName": event.hook_event_name, **fields}}))


def _read_event() -> HookEvent:
    if sys.stdin.isatty():
        raise UsageError(_HOW)
    try:
        # json takes the half of an emoji that a client may have cut off; msgspec does not.
        return msgspec.convert(json.loads(decode(sys.stdin.buffer.read())), HookEvent)
    except ValueError as error:
        raise UsageError(f"This is no event ({error}). {_HOW}") from None


HANDLERS = {"hook": Handler(add_arguments, run)}
