"""Adds, reads and removes the entry named `memhelper` among a client's MCP servers."""

from types import ModuleType
from typing import Any

from memhelper.integrations.setup import json_edits, toml_edits
from memhelper.integrations.setup.known import Client
from memhelper.integrations.setup.launch import unwrapped

# OpenCode adds this to a file that lacks it, which would leave a clean checkout changed.
_OPENCODE_SCHEMA = "https://opencode.ai/config.json"
# By default Codex waits one second, and then sends its first request without our tools. `required = true` would make
# it wait too, but then it refuses to start for anyone who has not installed memhelper.
_CODEX_WAIT_KEY = "mcp_optional_startup_grace_ms"
_CODEX_WAIT = f"{_CODEX_WAIT_KEY} = 10000  # at most; lets memhelper's tools be in the first request\n"
_LASTING_FLAGS = ("--allow-propose", "--personal")


def read_entry(client: Client, text: str | None) -> dict[str, Any] | None:
    entry = _editor(client).get(text, _keys(client))
    if not isinstance(entry, dict | None):
        raise ValueError("'memhelper' must hold keys and values")
    return entry


def command_of(entry: dict[str, Any] | None) -> list[str]:
    """The program and the arguments of an entry."""
    if entry is None:
        return []
    command = entry.get("command")
    if isinstance(command, list):  # as OpenCode has it
        return list(map(str, command))
    arguments = entry.get("args")
    if not isinstance(arguments, list):
        arguments = []
    return list(map(str, [command, *arguments]))


def arguments_of(entry: dict[str, Any] | None) -> list[str]:
    return unwrapped(command_of(entry))[1:]


def passed_variables(entry: dict[str, Any]) -> list[str]:
    """List the variables that an entry passes on to the server."""
    values = entry.get("env", {})
    names = entry.get("env_vars", [])
    if not isinstance(values, dict) or not isinstance(names, list):
        raise ValueError("in 'memhelper', 'env' must hold keys and values, and 'env_vars' a list")
    variables = list(values)
    for name in names:
        if isinstance(name, dict):
            name = name.get("name")
        variables.append(str(name))
    return variables


def with_entry(client: Client, text: str | None, command: list[str], variables: list[str]) -> str:
    """Add the entry. One that is there only gets the new command and arguments, and the variables that it lacks.

    Like the hooks, the flags about proposals stay until the entry is removed.
    """
    editor = _editor(client)
    keys = _keys(client)
    old = read_entry(client, text)
    fields = _our_fields(client, old or {}, command, variables)
    if client.name == "opencode" and not json_edits.get(text, ("$schema",)):
        text = json_edits.put(text, ("$schema",), _OPENCODE_SCHEMA)
    if old is None:
        text = editor.put(text, keys, fields)
    else:
        added_variables = {}
        if "env" in old:  # the user's own stay as they are
            added_variables = fields.pop("env", {})
        for key, value in fields.items():
            text = editor.put(text, (*keys, key), value)
        for name, reference in added_variables.items():
            text = editor.put(text, (*keys, "env", name), reference)
    if client.name == "codex" and toml_edits.get(text, (_CODEX_WAIT_KEY,)) is None:
        return f"{_CODEX_WAIT}{text}"  # a key that belongs to no table stands above them all
    return text or ""


def _our_fields(client: Client, old: dict[str, Any], command: list[str], variables: list[str]) -> dict[str, Any]:
    if "url" in old:
        raise ValueError("its entry 'memhelper' is for a server at a URL; --remove takes it out")
    command = command + [flag for flag in _LASTING_FLAGS if flag in arguments_of(old) and flag not in command]
    if client.name == "opencode":  # which passes on its whole environment
        return {"type": "local", "command": command}
    fields: dict[str, Any] = {"command": command[0], "args": command[1:]}
    missing = [name for name in variables if name not in passed_variables(old)]
    if client.reference:
        fields = {"type": "stdio", **fields}
        if missing:
            fields["env"] = {name: client.reference % name for name in missing}
    elif missing:
        fields["env_vars"] = [*old.get("env_vars", []), *missing]
    return fields | {key: value for key, value in _defaults(client, command).items() if key not in old}


def _defaults(client: Client, command: list[str]) -> dict[str, Any]:
    """Fields that the user may change. Without them, both clients hide our tools until the model searches for them."""
    defaults: dict[str, Any] = {}
    if client.name == "claude":
        defaults["alwaysLoad"] = True
    if client.name == "codex":
        defaults["omit_tools_from"] = ["deferred", "code_mode"]
        if "--allow-propose" in command:  # or it asks each time, and refuses where nobody is there to answer
            defaults["default_tools_approval_mode"] = "approve"
    return defaults


def without_entry(client: Client, text: str | None) -> str | None:
    if not text or _editor(client).get(text, _keys(client)) is None:
        return text
    if client.name == "codex":
        text = text.replace(_CODEX_WAIT, "", 1)
    rest: str | None = _editor(client).delete(text, _keys(client))
    if client.name == "opencode" and json_edits.get(rest, ()) == {"$schema": _OPENCODE_SCHEMA}:
        return json_edits.delete(rest or "", ("$schema",))
    return rest


def _keys(client: Client) -> tuple[str, ...]:
    return client.servers_key, "memhelper"


def _editor(client: Client) -> ModuleType:
    if client.project_file.endswith(".toml"):
        return toml_edits
    return json_edits
