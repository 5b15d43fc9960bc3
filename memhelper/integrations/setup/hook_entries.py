"""Adds, finds and removes our handlers among the hooks of Claude Code and Codex, whose files have one shape."""

import os
import shlex
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

from memhelper.integrations.setup import json_edits
from memhelper.integrations.setup.json_edits import Keys
from memhelper.integrations.setup.known import Client

_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse")
_PROGRAM_NAMES = ("memhelper", "memhelper.exe", "memhelper.EXE")
_TIMEOUT_SECONDS = 30


class HookHandler(NamedTuple):
    """One hook in a client's settings, and where it stands there."""

    event: str
    keys: Keys  # where it stands in the file
    command: list[str]


def with_hooks(client: Client, text: str | None, words: list[str]) -> str:
    """Add a handler for each event. Of a handler that is there, only the command is replaced."""
    # Forward slashes suit every shell on Windows.
    command = shlex.join(word.replace(os.sep, "/") for word in words)
    present = list(our_handlers(text))
    for handler in present:
        text = json_edits.put(text, (*handler.keys, "command"), command)
    for event in _EVENTS:
        if any(handler.event == event for handler in present):
            continue
        group: dict[str, Any] = {}
        if event == "PreToolUse":
            group["matcher"] = client.edit_tools
        group["hooks"] = [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]
        text = json_edits.put(text, ("hooks", event, -1), group)
    return text or ""


def without_hooks(text: str | None) -> str | None:
    """Remove our handlers, and each group that holds nothing else."""
    for handler in reversed(list(our_handlers(text))):
        if not text:
            break
        is_alone = len(json_edits.get(text, handler.keys[:-1])) == 1
        group_keys = handler.keys[:-2]
        if is_alone:
            text = json_edits.delete(text, group_keys)
        else:
            text = json_edits.delete(text, handler.keys)
    return text


def our_handlers(text: str | None) -> Iterator[HookHandler]:
    """Find the handlers that run `memhelper hook`. Whatever has another shape is passed over."""
    events = json_edits.get(text, ("hooks",))
    if not isinstance(events, dict):
        return
    for event, groups in events.items():
        for group_number, group in _objects_in(groups):
            for number, handler in _objects_in(group.get("hooks")):
                words = _words(handler.get("command"))
                if "hook" in words[1:] and PurePath(words[0]).name in _PROGRAM_NAMES:
                    yield HookHandler(event, ("hooks", event, group_number, "hooks", number), words)


def _objects_in(items: Any) -> list[tuple[int, dict[str, Any]]]:
    if not isinstance(items, list):
        return []
    return [(number, item) for number, item in enumerate(items) if isinstance(item, dict)]


def _words(command: Any) -> list[str]:
    if not isinstance(command, str):
        return []
    try:
        return shlex.split(command)
    except ValueError:
        return []
