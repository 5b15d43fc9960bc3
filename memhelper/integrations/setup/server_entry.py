"""The entry named `memhelper` among a client's MCP servers."""

from types import ModuleType
from typing import Any

from memhelper.integrations.setup import json_edits, toml_edits
from memhelper.integrations.setup.known import Client


def read_entry(client: Client, text: str | None) -> dict[str, Any] | None:
    entry = _edits(client).get(text, _keys(client))
    if not isinstance(entry, dict | None):
        raise ValueError("'memhelper' must hold keys and values")
    return entry


def arguments_of(entry: dict[str, Any] | None) -> list[str]:
    arguments = (entry or {}).get("args")
    return list(map(str, arguments)) if isinstance(arguments, list) else []


def passed_variables(entry: dict[str, Any]) -> list[str]:
    values, names = entry.get("env", {}), entry.get("env_vars", [])
    if not isinstance(values, dict) or not isinstance(names, list):
        raise ValueError("in 'memhelper', 'env' must hold keys and values, and 'env_vars' a list")
    return [*values, *(str(name.get("name") if isinstance(name, dict) else name) for name in names)]


def with_entry(client: Client, text: str | None, command: list[str], variables: list[str]) -> str:
    """Of an entry that is there, only the command and its arguments are replaced, and missing variables added.

    Like the hooks, `--allow-propose` stays until the entry is removed.
    """
    old, keys = read_entry(client, text), _keys(client)
    if old and "url" in old:
        raise ValueError("its entry 'memhelper' is for a server at a URL; --remove takes it out")
    if "--allow-propose" in arguments_of(old) and "--allow-propose" not in command:
        command = [*command, "--allow-propose"]
    missing = [name for name in variables if name not in passed_variables(old or {})]
    ours: dict[str, Any] = {"type": "stdio"} if client.reference else {}
    ours |= {"command": command[0], "args": command[1:]}
    if missing and client.reference:
        ours["env"] = {name: client.reference % name for name in missing}
    elif missing:
        ours["env_vars"] = [*(old or {}).get("env_vars", []), *missing]
    changes = {keys: ours} if old is None else {(*keys, key): value for key, value in ours.items()}
    if old and "env" in old:
        changes |= {(*keys, "env", name): value for name, value in changes.pop((*keys, "env"), {}).items()}
    for place, value in changes.items():
        text = _edits(client).put(text, place, value)
    return text or ""


def without_entry(client: Client, text: str | None) -> str | None:
    return text and _edits(client).delete(text, _keys(client))


def _keys(client: Client) -> tuple[str, ...]:
    return client.servers_key, "memhelper"


def _edits(client: Client) -> ModuleType:
    return toml_edits if client.project_file.endswith(".toml") else json_edits
