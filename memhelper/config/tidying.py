"""Brings the config's values, as people type them, into the shape that msgspec expects."""

import os
import re
import shlex
from typing import Any

from msgspec import inspect as schema

from memhelper.config.settings import InputFolder, Project
from memhelper.errors import ConfigError
from memhelper.text import did_you_mean

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_OTHER_SPELLINGS = {"postgresql": "postgres", "pgsql": "postgres", "mariadb": "mysql", "sqlite3": "sqlite"}
NOT_KEYS = ("file", "log", "working_folder", "relocation", "pools")
_NUMBER_DECORATION = r"^\+|(?<=\d)[_ ](?=\d{3}\b)|^0+(?=\d)"  # as in +5, 20 000 and 007


def tidy(value: Any, wanted: schema.Type, key: str) -> Any:
    """Bring what people type into the wanted shape. What does not fit is left for msgspec to report."""
    match wanted, value:
        case schema.UnionType(), _:  # each union names its main type first
            return tidy(value, wanted.types[0], key)
        case schema.BoolType(), str():
            return _BOOLEANS.get(value.lower(), value)
        case schema.IntType() | schema.FloatType(), str():
            return re.sub(_NUMBER_DECORATION, "", value)
        case schema.LiteralType(), str():
            return _choice(value, [str(known) for known in wanted.values], key)
        case schema.VarTupleType(), _:
            items = enumerate(_as_items(value, key))
            return [tidy(item, wanted.item_type, f"{key}[{number}]") for number, item in items if item is not None]
        case schema.StructType(), str() if wanted.cls in (InputFolder, Project):
            return {"path": _portable(value)}
        case schema.StructType(), dict():
            return _tidy_mapping(value, wanted, key)
    return value


def _tidy_mapping(values: dict[str, Any], wanted: schema.StructType, outer_key: str) -> dict[str, Any]:
    """Give each key its one spelling, and report those that are unknown or given twice."""
    prefix = f"{outer_key}." if outer_key else ""
    types = {field.name: field.type for field in wanted.fields if field.name not in NOT_KEYS}
    names = {name.replace("_", ""): name for name in types}
    tidied = {}
    for spelling, value in values.items():
        name = names.get(re.sub("[-_ ]", "", spelling.lower()))
        if name is None:
            raise ConfigError(f"unknown key '{prefix}{spelling}'. {did_you_mean(spelling, list(types))}")
        if name in tidied:
            raise ConfigError(f"the key '{prefix}{name}' is given twice. Keep one.")
        if name in ("output", "path") and isinstance(value, str):
            value = _portable(value)
        tidied[name] = None if value is None else tidy(value, types[name], prefix + name)
    # An empty value means the default, but an empty scope means global.
    return {name: value for name, value in tidied.items() if value is not None or name == "scope"}


def _as_items(value: Any, key: str) -> list[Any]:
    """One value stands for a list of one, and a command line for the list of its words."""
    if isinstance(value, list):
        return value
    if key == "ai.command" and isinstance(value, str):
        try:
            return shlex.split(value, posix=os.name == "posix")
        except ValueError as error:
            raise ConfigError(f"{key} cannot be split into words: {error}. Write it as a list.") from None
    return [value]


def _portable(path: str) -> str:
    """A relative path with forward slashes, so that one typed on Windows works everywhere."""
    is_absolute = re.match(r"/|\\|[A-Za-z]:", path)
    if is_absolute:
        return path
    return path.replace("\\", "/")


def _choice(value: str, known: list[str], key: str) -> str:
    """The known word that a value spells."""
    word = _OTHER_SPELLINGS.get(value.lower(), value.lower())
    if word not in known:
        raise ConfigError(f"{key} cannot be '{value}'. {did_you_mean(word, known)}")
    return word
