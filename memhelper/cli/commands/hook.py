"""`memhelper hook` answers an event of Claude Code or Codex. It runs for each prompt, so it imports little."""

import json
import os
import sys
from argparse import ArgumentParser

import msgspec

from memhelper.api import current_folder
from memhelper.cli.invocation import Handler, Invocation
from memhelper.errors import NoConfigError, StoreError, UsageError
from memhelper.filenames import os_path
from memhelper.integrations.hooks.answer import answer
from memhelper.integrations.hooks.event import HookEvent
from memhelper.integrations.hooks.learning import ENDINGS, learn
from memhelper.integrations.hooks.new_worktree import index_new_worktree
from memhelper.llm import MODEL_CALL
from memhelper.log import open_log
from memhelper.store.block import joined
from memhelper.text import decode
from memhelper.together.opening import find_stores

_HOW = "hook reads an event of Claude Code or Codex on standard input; 'memhelper setup claude --hooks' installs it."
_NOT_CONSULTED = "memhelper could not read its database, so memories and decisions that apply here may be missing."


def hook_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scope", help="for a folder that is in none of the projects; default: the global store")


def hook(call: Invocation) -> None:
    event = _read_event()
    if os.environ.get(MODEL_CALL):
        return
    # The client may have started this process in a folder that is gone, and the event's folder may be gone too.
    named_folder = os_path(current_folder() or os.sep) / (event.cwd or "")
    nearest_folder = next(filter(os.path.isdir, (named_folder, *named_folder.parents)))
    folder = os.path.realpath(nearest_folder)
    event = msgspec.structs.replace(event, cwd=str(named_folder))

    left_off = learn(event, folder, open_log())
    if event.hook_event_name in ENDINGS:
        return
    try:
        stores = find_stores(call.args.config, folder, open_log())
    except NoConfigError:  # a hook that is set up for all projects has nothing to say in this one
        return
    output: dict[str, object] = {}
    try:
        fields = answer(stores, event, folder, call.scope)
    except StoreError as error:
        if stores.main.database is None:
            raise
        # Silence would pass for a store that has nothing to say, and a client hides the errors of a hook.
        output["systemMessage"] = f"memhelper: {error}"
        fields = {"additionalContext": _NOT_CONSULTED}
    if stores.team:
        index_new_worktree(stores.team)
    if left_off:
        fields["additionalContext"] = joined(fields.get("additionalContext", ""), left_off)
    if fields:
        output["hookSpecificOutput"] = {"hookEventName": event.hook_event_name, **fields}
        print(json.dumps(output))


def _read_event() -> HookEvent:
    if sys.stdin.isatty():
        raise UsageError(_HOW)
    try:
        # json takes the half of an emoji that a client may have cut off; msgspec does not.
        return msgspec.convert(json.loads(decode(sys.stdin.buffer.read())), HookEvent)
    except ValueError as error:
        raise UsageError(f"This is no event ({error}). {_HOW}") from None


HANDLERS = {"hook": Handler(hook_arguments, hook)}
