"""Adds, finds and removes our hooks. The files of Claude Code and Codex have one shape; OpenCode takes a plugin."""

import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from memhelper.integrations.setup import json_edits
from memhelper.integrations.setup.json_edits import Keys
from memhelper.integrations.setup.known import Client
from memhelper.integrations.setup.launch import Launcher, SharedLauncher, unwrapped
from memhelper.integrations.setup.opencode_plugin import plugin_command, with_plugin, without_plugin
from memhelper.text import decode

_RECALL_EVENTS: tuple[str, ...] = ("SessionStart", "UserPromptSubmit", "PreToolUse")
_CAPTURE_EVENTS = ("Stop", "SessionEnd")
_PROGRAM_NAMES = ("memhelper", "memhelper.exe", "memhelper.EXE")
_TIMEOUT_SECONDS = 30
_CODEX_SESSION_END_SECONDS = 3  # it warns of a longer limit at each start


class HookHandler(NamedTuple):
    """One hook in a client's settings, and where it stands there."""

    event: str
    keys: Keys  # where it stands in the file
    command: list[str]


def with_hooks(client: Client, text: str | None, launcher: Launcher, arguments: list[str], learns: bool) -> str:
    """Add a handler for each event. Of a handler that is there, only the command is replaced."""
    if client.name == "opencode":
        return with_plugin(text, launcher.command("memhelper", "hook", *arguments))
    commands = _command_fields(client, launcher, arguments)
    present = list(_our_handlers(text))
    for handler in present:
        for key, command in commands.items():
            text = json_edits.put(text, (*handler.keys, key), command)
    events = _RECALL_EVENTS
    if learns:
        events += _CAPTURE_EVENTS
    for event in events:
        if any(handler.event == event for handler in present):
            continue
        group: dict[str, Any] = {}
        if event == "PreToolUse":
            group["matcher"] = client.edit_tools
        group["hooks"] = [{"type": "command", **commands, "timeout": _timeout(client, event)}]
        text = json_edits.put(text, ("hooks", event, -1), group)
    return text or ""


def _command_fields(client: Client, launcher: Launcher, arguments: list[str]) -> dict[str, str]:
    folder = ""
    if client.name == "claude":  # which runs a hook wherever the agent has gone, even in another repository
        folder = '"${CLAUDE_PROJECT_DIR:-.}"'
    words = launcher.command("memhelper", "hook", *arguments, folder=folder)
    # Forward slashes suit every shell on Windows.
    fields = {"command": shlex.join(word.replace(os.sep, "/") for word in words)}
    # On Windows, Codex runs a hook in PowerShell, which would only print a quoted path.
    if client.name == "codex" and (isinstance(launcher, SharedLauncher) or sys.platform == "win32"):
        fields["commandWindows"] = launcher.in_powershell("memhelper", "hook", *arguments)
    return fields


def _timeout(client: Client, event: str) -> int:
    if client.name == "codex" and event == "SessionEnd":
        return _CODEX_SESSION_END_SECONDS
    return _TIMEOUT_SECONDS


def without_hooks(client: Client, text: str | None) -> str | None:
    """Remove our handlers, and each group that holds nothing else."""
    if client.name == "opencode":
        return without_plugin(text)
    for handler in reversed(list(_our_handlers(text))):
        if not text:
            break
        is_alone = len(json_edits.get(text, handler.keys[:-1])) == 1
        group_keys = handler.keys[:-2]
        if is_alone:
            text = json_edits.delete(text, group_keys)
        else:
            text = json_edits.delete(text, handler.keys)
    return text


def hook_commands(client: Client, text: str) -> list[list[str]]:
    """List the commands of our hooks in a client's file. Raises ValueError."""
    if client.name == "opencode":
        return [command for command in [plugin_command(text)] if command]
    return [handler.command for handler in _our_handlers(text)]


def has_hooks(client: Client, file: Path) -> bool:
    try:
        return bool(hook_commands(client, decode(file.read_bytes())))
    except (OSError, ValueError, RecursionError):
        return False


def captures(client: Client, file: Path) -> bool:
    """Whether the file has our hooks for the events that capture needs. The plugin always has."""
    if not has_hooks(client, file):
        return False
    if client.name == "opencode":
        return True
    return any(handler.event in _CAPTURE_EVENTS for handler in _our_handlers(decode(file.read_bytes())))


def _our_handlers(text: str | None) -> Iterator[HookHandler]:
    """Find the handlers that run `memhelper hook`. Whatever has another shape is passed over."""
    events = json_edits.get(text, ("hooks",))
    if not isinstance(events, dict):
        return
    for event, groups in events.items():
        for group_number, group in _objects_in(groups):
            for number, handler in _objects_in(group.get("hooks")):
                words = _words(handler.get("command"))
                run = unwrapped(words)
                if "hook" in run[1:] and PurePath(run[0]).name in _PROGRAM_NAMES:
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
