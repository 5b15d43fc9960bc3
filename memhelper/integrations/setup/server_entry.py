"""Adds, reads and removes the entry named `memhelper` among a client's MCP servers."""

from types import ModuleType
from typing import Any

from memhelper.integrations.setup import json_edits, toml_edits
from memhelper.integrations.setup.known import Client


def read_entry(client: Client, text: str | None) -> dict[str, Any] | None:
    entry = _editor(client).get(text, _keys(client))
    if not isinstance(entry, dict | None):
        raise ValueError("'memhelper' must hold keys and values")
    return entry


def arguments_of(entry: dict[str, Any] | None) -> list[str]:
    arguments = (entry or {}).get("args")
    if isinstance(arguments, list):
        return list(map(str, arguments))
    return []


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

    Like the hooks, `--allow-propose` stays until the entry is removed.
    """
    editor = _editor(client)
    keys = _keys(client)
    old = read_entry(client, text)
    fields = _our_fields(client, old or {}, command, variables)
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
    return text or ""


def _our_fields(client: Client, old: dict[str, Any], command: list[str], variables: list[str]) -> dict[str, Any]:
    if "url" in old:
        raise ValueError("its entry 'memhelper' is for a server at a URL; --remove takes it out")
    program, *arguments = command
    if "--allow-propose" in arguments_of(old) and "--allow-propose" not in arguments:
        arguments.append("--allow-propose")
    fields: dict[str, Any] = {"command": program, "args": arguments}
    missing = [name for name in variables if name not in passed_variables(old)]
    if client.reference:
        fields = {"type": "stdio", **fields}
        if missing:
            fields["env"] = {name: client.reference % name for name in missing}
    elif missing:
        fields["env_vars"] = [*old.get("env_vars", []), *missing]
    return fields


def without_entry(client: Client, text: str | None) -> str | None:
    if text:
        text = _editor(client).delete(text, _keys(client))
    return text


def _keys(client: Client) -> tuple[str, ...]:
    return client.servers_key, "memhelper"


def _editor(client: Client) -> ModuleType:
    if client.project_file.endswith(".toml"):
        return toml_edits
    return json_edits
