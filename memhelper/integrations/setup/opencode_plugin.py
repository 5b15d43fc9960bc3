"""Writes and removes the plugin that stands in for hooks in OpenCode."""

import json
import re
from ast import literal_eval
from importlib.resources import files

_MARK = "// Written by 'memhelper setup opencode'"
_COMMAND = "const COMMAND = "


def with_plugin(text: str | None, command: list[str]) -> str:
    if text and not text.startswith(_MARK):
        raise ValueError("memhelper did not write this plugin")
    template = files(__package__).joinpath("opencode_plugin.js").read_text("utf-8")
    return template.replace(f"{_COMMAND}[]", _COMMAND + json.dumps(command))


def without_plugin(text: str | None) -> str | None:
    if text and text.startswith(_MARK):
        return None
    return text


def plugin_command(text: str) -> list[str]:
    """The command that the plugin runs, also after a formatter has been over the file. Empty if it is not ours."""
    found = re.search(rf"(?s){_COMMAND}(\[.*?\]);?\n", text)
    if not (found and text.startswith(_MARK)):
        return []
    try:
        return [str(word) for word in literal_eval(found[1])]
    except SyntaxError:
        raise ValueError("its COMMAND is no list of words") from None
