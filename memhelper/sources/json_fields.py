"""JSON that is stored in a field: decoded, and spread over named fields."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from memhelper.sources.fields import lines_of, text_of
from memhelper.sources.formats import limits
from memhelper.sources.model import SourceError

DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)  # numbers keep their spelling
_JSON_START = re.compile(r'\s*[{\["]')


def may_be_json(text: str) -> bool:
    """Whether the text starts as an object, a list or a string does."""
    return bool(_JSON_START.match(text))


def decoded(value: object) -> object:
    """Return the object, list or string that a text spells as JSON, however often it was encoded.

    Any other value comes back as it is. So does a mere quotation, in which nothing is escaped.
    """
    while isinstance(value, str) and may_be_json(value):
        try:
            inner = DECODER.decode(value)
        except (ValueError, RecursionError):
            break
        if isinstance(inner, str) and "\\" not in value and not inner.startswith(("{", "[")):
            break
        value = inner
    return value


def decoded_lines_of(fields: Iterable[tuple[str, object]]) -> str:
    """A "name: value" line for each field, and for each value within one that holds JSON."""
    return lines_of(inner for name, value in fields for inner in flattened(value, name, decodes_strings=True))


def flattened(value: Any, name: str, depth: int = 0, decodes_strings: bool = False) -> Iterator[tuple[str, object]]:
    """Yield nested values under dotted names."""
    if depth > limits.NESTING:
        raise too_deep()
    if decodes_strings:
        value = decoded(value)
    if isinstance(value, dict):
        for key, item in value.items():
            if name:
                key = f"{name}.{key}"
            yield from flattened(item, key, depth + 1, decodes_strings)
    elif is_collection(value):
        for item in value:
            yield from flattened(item, name, depth + 1, decodes_strings)
    elif isinstance(value, list):
        yield name, ", ".join(map(text_of, value))
    else:
        yield name, value


def is_collection(value: Any) -> bool:
    """Whether the value is a list that holds objects or lists."""
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value)


def too_deep() -> SourceError:
    return SourceError(f"values are nested deeper than {limits.NESTING} levels. Flatten them, or exclude them.")
