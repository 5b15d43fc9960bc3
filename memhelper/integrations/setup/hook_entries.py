"""Our handlers among the hooks of Claude Code and Codex, whose files have one shape."""

import os
import shlex
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from memhelper.integrations.setup import json_edits
from memhelper.integrations.setup.json_edits import Keys
from memhelper.integrations.setup.known import Client

_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse")
_TIMEOUT_SECONDS = 30


def with_hooks(client: Client, text: str | None, words: list[str]) -> str:
    """Of a handler that is there, only the command is replaced."""
    # Forward slashes suit every shell on Windows.
    command = shlex.join(word.replace(os.sep, "/") for word in words)
    present = [keys for keys, _ in our_handlers(text)]
    for keys in present:
        text = json_edits.put(text, (*keys, "command"), command)
    for event in _EVENTS:
        if all(keys[1] != event for keys in present):
            group: dict[str, Any] = {"matcher": client.edit_tools} if event == "PreToolUse" else {}
            group["hooks"] = [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]
            text = json_edits.put(text, ("hooks", event, -1), group)
    return text or ""


def without_hooks(text: str | None) -> str | None:
    for keys, _ in reversed(list(our_handlers(text))):
        is_alone = len(json_edits.get(text, keys[:-1])) == 1
        text = text and json_edits.delete(text, keys[:-2] if is_alone else keys)
    return text


def our_handlers(text: str | None) -> Iterator[tuple[Keys, list[str]]]:
    """Where each stands, and the words of its command."""
    events = json_edits.get(text, ("hooks",))
    for event, groups in events.items() if isinstance(events, dict) else ():
        for number, group in _objects(groups):
            for place, handler in _objects(group.get("hooks")):
                words = _words(handler.get("command"))
                if "hook" in words[1:] and PurePath(words[0]).name in ("memhelper", "memhelper.exe", "memhelper.EXE"):
                    yield ("hooks", event, number, "hooks", place), words


def _objects(items: Any) -> list[tuple[int, dict[str, Any]]]:
    return [pair for pair in enumerate(items) if isinstance(pair[1], dict)] if isinstance(items, list) else []


def _words(command: Any) -> list[str]:
    try:
        return shlex.split(command) if isinstance(command, str) else []
    except ValueError:
        return []
