"""Checks a caller's arguments against the schemas that MCP and OpenAPI publish."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import msgspec

from memhelper.client.requests import usage_of
from memhelper.config import explain
from memhelper.errors import UsageError
from memhelper.model.operations import FOR_AGENTS
from memhelper.text import did_you_mean

Schema = dict[str, Any]

_PYTHON_TYPES = {"string": str, "integer": int, "number": int | float, "boolean": bool, "object": dict[str, Any]}


@dataclass(frozen=True)
class Tool:
    """A call as clients see it, with the schema of its arguments."""

    description: str
    arguments: dict[str, Schema]
    required: tuple[str, ...]
    result: dict[str, Schema]


def checked(name: str, tool: Tool, given: dict[str, Any], converts: bool = True) -> dict[str, Any]:
    """Convert a call's arguments. An unknown one is refused, or a misspelled scope would read the global store."""
    arguments = {}
    for key, value in given.items():
        if key not in tool.arguments:
            hint = did_you_mean(key[:40], list(tool.arguments))
            if name == "propose" and given.get("op") in list(FOR_AGENTS):
                hint = f"{usage_of(given['op'], 'agent')} Every op takes scope and holder."
            raise UsageError(f"{name} has no argument '{key[:40]}'. {hint}")
        if value is None:
            continue
        if converts:
            value = _converted(key, value, tool.arguments[key])
        if converts and name == "propose":  # the other calls refuse a wrong word themselves, and this gives a receipt
            _check_word(key, value, tool.arguments[key])
        arguments[key] = value
    missing = [key for key in tool.required if key not in arguments]
    if missing:
        raise UsageError(f"{name} needs the argument '{missing[0]}'.")
    return arguments


def _converted(key: str, value: object, schema: Schema) -> object:
    if is_list_of_texts(schema) and isinstance(value, str):
        return [value]
    try:
        # A number or a flag may come as text, where nothing else could be meant.
        return msgspec.convert(value, _python_type(schema), strict=schema.get("type") not in ("integer", "boolean"))
    except msgspec.ValidationError as error:
        raise UsageError(f"{key} {explain(error)}.") from None


def _check_word(key: str, value: object, schema: Schema) -> None:
    for form in schema.get("anyOf", [schema]):
        if "enum" in form and isinstance(value, str) and value not in form["enum"]:
            raise UsageError(f"There is no {key} '{value[:40]}'. {did_you_mean(value[:40], form['enum'])}")


def is_list_of_texts(schema: Schema) -> bool:
    return schema.get("type") == "array" and schema["items"].get("type") == "string"


def _python_type(schema: Schema) -> Any:
    if "anyOf" in schema:
        return reduce(operator.or_, map(_python_type, schema["anyOf"]))
    if schema["type"] == "array":
        return list[_python_type(schema["items"])]  # type: ignore[misc]
    return _PYTHON_TYPES[schema["type"]]
