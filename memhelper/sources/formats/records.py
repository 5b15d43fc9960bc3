"""Reads the records in JSON, JSON Lines and YAML."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

from memhelper import plain_yaml
from memhelper.loose_json import as_strict_json
from memhelper.sources.fields import lines_of, text_of, time_fields
from memhelper.sources.formats import limits
from memhelper.sources.formats.dated import Record, chat_row, dated_parts
from memhelper.sources.json_fields import DECODER, flattened, is_collection, too_deep
from memhelper.sources.model import Part, SourceError
from memhelper.sources.parts import SECTION_BYTES, PartMaker

_NOT_SPACE = re.compile(r"\S")


def read_json(text: str, maker: PartMaker) -> Iterator[Part]:
    """Read one value or a series of them. Comments and trailing commas are allowed."""
    try:
        values = _json_values(text)
    except json.JSONDecodeError:
        try:
            values = _json_values(as_strict_json(text))
        except json.JSONDecodeError as error:
            raise SourceError(f"line {error.lineno} is not valid JSON ({error.msg}). Correct it.") from None
    except RecursionError:
        raise too_deep() from None
    records = (record for value in values for record in _records(value, (), 0))
    return dated_parts(records, maker)


def read_json_lines(text: str, maker: PartMaker) -> Iterator[Part]:
    """Read a value from each line. A damaged line is kept as text, and an unfinished last one waits."""
    if text.lstrip().partition("\n")[0].strip() in ("{", "["):  # not a value a line after all
        return read_json(text, maker)
    return dated_parts(_line_records(text), maker)


def read_yaml(text: str, maker: PartMaker) -> Iterator[Part]:
    """Read each document of a YAML file."""
    return dated_parts(_yaml_records(text), maker)


def _line_records(text: str) -> Iterator[Record]:
    for line in io.StringIO(text):
        try:
            yield from _records(DECODER.decode(line), (), 0)
        except (json.JSONDecodeError, RecursionError):
            if line.endswith("\n"):
                yield Record(line)


def _yaml_records(text: str) -> Iterator[Record]:
    without_directives = re.sub(r"(?m)\A(?:%.*\n)+", "", text)
    lines_before = 0
    for document in re.split(r"(?m)^(?=---(?:\s|$))", without_directives):
        try:
            value = plain_yaml.load(document)
        except plain_yaml.YamlError as error:
            raise SourceError(f"line {lines_before + error.line} of the YAML: {error.problem}. Correct it.") from None
        yield from _records(value, (), 0)
        lines_before += document.count("\n")


def _json_values(text: str) -> list[Any]:
    values: list[Any] = []
    place = 0
    while start := _NOT_SPACE.search(text, place):
        try:
            value, place = DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError:
            if values and "\n" not in text[start.start() :]:
                break  # a last line that is still being written
            raise
        values.append(value)
        if len(values) > limits.PARTS:
            raise limits.too_much(f"the file is over the limit of {limits.PARTS:,} records")
    return values


def _records(value: Any, trail: tuple[str, ...], depth: int) -> Iterator[Record]:
    """Make a record of each object. The collections that an object holds become records of their own."""
    if depth > limits.NESTING:
        raise too_deep()
    if is_collection(value):
        for item in value:
            yield from _records(item, trail, depth + 1)
    elif isinstance(value, dict):
        nested = _nested_keys(value)
        own = {key: item for key, item in value.items() if key not in nested}
        times = tuple((name, own[name]) for name in time_fields(tuple(own)))
        outer_key = trail[-1] if trail else ""
        text = lines_of(flattened(own, "", depth), under=outer_key)
        yield Record(text, trail, times, chat_row(own))
        for key in nested:
            yield from _records(value[key], (*trail, key), depth + 1)
    elif isinstance(value, list):
        yield Record("\n".join(map(text_of, value)), trail)
    else:
        yield Record(text_of(value), trail)


def _nested_keys(value: dict[str, Any]) -> dict[str, None]:
    """The keys whose values stand apart: all containers of a mere wrapper or a large object, else none."""
    containers = dict.fromkeys(key for key, item in value.items() if isinstance(item, dict) or is_collection(item))
    if containers and (len(containers) == len(value) or len(repr(value)) > SECTION_BYTES):
        return containers
    return dict.fromkeys(key for key in containers if is_collection(value[key]) and len(value[key]) > 1)
