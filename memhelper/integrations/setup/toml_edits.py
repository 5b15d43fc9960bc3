"""Changes one table in a TOML text and nothing else. `delete` undoes `put` exactly."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import tomlkit


def get(text: str | None, keys: Sequence[str]) -> Any:
    """The value that the keys lead to, or None if there is none. Raises ValueError."""
    value: Any = tomllib.loads(text or "")
    for depth, key in enumerate(keys):
        if not isinstance(value, dict):
            raise ValueError(f"'{keys[depth - 1]}' must be a table")
        value = value.get(key)
        if value is None:
            break
    return value


def put(text: str | None, keys: Sequence[str], value: Any) -> str:
    if get(text, keys) == value:
        return text or ""
    if isinstance(value, dict):
        table = f"[{'.'.join(keys)}]\n{tomlkit.dumps(value)}"
        if text is None:
            return table
        body = text.removesuffix("\n").removesuffix("\r")
        appended = f"{body}\n\n{table.rstrip()}{text[len(body) :]}"
        with suppress(ValueError):  # an inline table cannot be added to from outside
            tomllib.loads(appended)
            return appended
        inline = tomlkit.inline_table()
        inline.update(value)
        value = inline
    document = tomlkit.parse(text or "")
    _table(document, keys[:-1])[keys[-1]] = value
    return tomlkit.dumps(document)


def delete(text: str, keys: Sequence[str]) -> str | None:
    """Take out the table that the keys lead to. Returns None when nothing is left of the file."""
    if get(text, keys) is None:
        return text
    document = tomlkit.parse(text)
    del _table(document, keys[:-1])[keys[-1]]
    # tomlkit also drops the comments after a table, which are about the next one. So cut lines where that is the same.
    name = r"[ \t]*\.[ \t]*".join(f"[\"']?{key}[\"']?" for key in keys)
    lines = r"(?:(?:\r?\n[ \t]*(?:#[^\r\n]*)?)*?\r?\n[ \t]*[^\s#\[][^\r\n]*)*"
    cut = re.sub(rf"(?:\A|(?:\r?\n){{1,2}})[ \t]*\[[ \t]*{name}[ \t]*[.\]][^\r\n]*{lines}", "", text)
    with suppress(ValueError):
        if _without_empty_tables(tomllib.loads(cut)) == _without_empty_tables(document.unwrap()):
            is_all_ours = text.startswith("[") and not cut.strip()
            if is_all_ours:
                return None
            return cut
    return tomlkit.dumps(document)


def _table(document: Any, keys: Sequence[str]) -> Any:
    table = document
    for key in keys:
        table = table[key]
    return table


def _without_empty_tables(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value != {}}
