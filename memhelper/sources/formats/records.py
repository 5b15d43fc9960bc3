"""Records in JSON, JSON Lines and YAML."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

from memhelper import plain_yaml
from memhelper.loose_json import as_strict_json
from memhelper.sources.fields import first_time, lines_of, text_of, time_fields
from memhelper.sources.formats import limits
from memhelper.sources.model import Part, SourceError
from memhelper.sources.parts import SECTION_BYTES, PartMaker

_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)  # numbers keep their spelling
_SPACE = re.compile(r"\s*")


def read_json(text: str, maker: PartMaker) -> Iterator[Part]:
    """One value or a series of them, with comments and trailing commas allowed."""
    try:
        values = _json_values(text)
    except json.JSONDecodeError:
        try:
            values = _json_values(as_strict_json(text))
        except json.JSONDecodeError as error:
            raise SourceError(f"line {error.lineno} is not valid JSON ({error.msg}). Correct it.") from None
    except RecursionError:
        raise _too_deep() from None
    for value in values:
        yield from _records(value, (), maker, 0)


def read_json_lines(text: str, maker: PartMaker) -> Iterator[Part]:
    """A damaged line is kept as text, and a last one that is still being written waits."""
    if text.lstrip().partition("\n")[0].strip() in ("{", "["):  # not a value a line after all
        yield from read_json(text, maker)
        return
    for line in io.StringIO(text):
        try:
            yield from _records(_DECODER.decode(line), (), maker, 0)
        except (json.JSONDecodeError, RecursionError):
            yield from maker.record(line) if line.endswith("\n") else ()


def read_yaml(text: str, maker: PartMaker) -> Iterator[Part]:
    lines_before = 0
    for document in re.split(r"(?m)^(?=---(?:\s|$))", re.sub(r"(?m)\A(?:%.*\n)+", "", text)):
        try:
            value = plain_yaml.load(document)
        except plain_yaml.YamlError as error:
            raise SourceError(f"line {lines_before + error.line} of the YAML: {error.problem}. Correct it.") from None
        yield from _records(value, (), maker, 0)
        lines_before += document.count("\n")


def _json_values(text: str) -> list[Any]:
    values: list[Any] = []
    place = 0
    while (space := _SPACE.match(text, place)) and space.end() < len(text):
        try:
            value, place = _DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError:
            if values and "\n" not in text[space.end() :]:
                break  # a last line that is still being written
            raise
        values.append(value)
        if len(values) > limits.PARTS:
            raise limits.too_much(f"the file is over the limit of {limits.PARTS:,} records")
    return values


def _records(value: Any, trail: tuple[str, ...], maker: PartMaker, depth: int) -> Iterator[Part]:
    """Each object in a list is a record. An object is one too, less the collections that it holds."""
    if depth > limits.NESTING:
        raise _too_deep()
    if _is_collection(value):
        for item in value:
            yield from _records(item, trail, maker, depth + 1)
    elif isinstance(value, dict):
        nested = _nested_keys(value)
        own = {key: item for key, item in value.items() if key not in nested}
        time = first_time(own[name] for name in time_fields(tuple(own)))
        yield from maker.record(lines_of(_fields(own, "", depth), under=trail[-1] if trail else ""), trail, time)
        for key in nested:
            yield from _records(value[key], (*trail, key), maker, depth + 1)
    else:
        items = value if isinstance(value, list) else [value]
        yield from maker.record("\n".join(map(text_of, items)), trail)


def _nested_keys(value: dict[str, Any]) -> dict[str, None]:
    """The keys whose values stand apart: all containers of a mere wrapper or a large object, else none."""
    containers = dict.fromkeys(key for key, item in value.items() if isinstance(item, dict) or _is_collection(item))
    if containers and (len(containers) == len(value) or len(repr(value)) > SECTION_BYTES):
        return containers
    return dict.fromkeys(key for key in containers if _is_collection(value[key]) and len(value[key]) > 1)


def _is_collection(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value)


def _fields(value: Any, name: str, depth: int) -> Iterator[tuple[str, object]]:
    """Nested values under dotted names."""
    if depth > limits.NESTING:
        raise _too_deep()
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fields(item, f"{name}.{key}" if name else key, depth + 1)
    elif _is_collection(value):
        for item in value:
            yield from _fields(item, name, depth + 1)
    else:
        yield name, ", ".join(map(text_of, value)) if isinstance(value, list) else value


def _too_deep() -> SourceError:
    return SourceError(f"values are nested deeper than {limits.NESTING} levels. Flatten them, or exclude the file.")
