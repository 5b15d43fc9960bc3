"""Reads the records and chats in JSON, JSON Lines and YAML."""

import io
import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from memhelper import plain_yaml
from memhelper.loose_json import as_strict_json
from memhelper.sources.conversations.chats import name_of, read_exported_chat, with_own_name
from memhelper.sources.conversations.logs import logged_message, only_resemble_messages
from memhelper.sources.conversations.messages import is_bookkeeping, read_message, time_in
from memhelper.sources.fields import lines_of, text_of, time_fields
from memhelper.sources.formats import limits
from memhelper.sources.formats.dated import Chat, Record, chat_row, dated_parts
from memhelper.sources.json_fields import DECODER, flattened, is_collection, too_deep
from memhelper.sources.model import Part, SourceError
from memhelper.sources.parts import SECTION_BYTES, PartMaker

_NOT_SPACE = re.compile(r"\S")
_WHOLE_FILE = Chat()
_COMMENT_OR_FENCE = re.compile(r"\s*(//|#|```|~~~)")
_TITLES = ("name", "title")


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
    return dated_parts(_Walk(maker.finds_turns).series(values), maker)


def read_json_lines(text: str, maker: PartMaker) -> Iterator[Part]:
    """Read a value from each line, except for comments. A damaged line is kept as text, and an unfinished one waits."""
    if text.lstrip().partition("\n")[0].strip() in ("{", "["):  # not a value a line after all
        return read_json(text, maker)
    values = list(_line_values(text, skips_comments=maker.finds_turns))  # the first release kept them
    return dated_parts(_Walk(maker.finds_turns).series(values), maker)


def read_yaml(text: str, maker: PartMaker) -> Iterator[Part]:
    """Read each document of a YAML file."""
    return dated_parts(_yaml_records(text, _Walk(maker.finds_turns)), maker)


def _line_values(text: str, skips_comments: bool) -> Iterator[Any]:
    for line in io.StringIO(text):
        if skips_comments and _COMMENT_OR_FENCE.match(line):
            continue
        try:
            yield _line_value(line)
        except (json.JSONDecodeError, RecursionError):
            if line.endswith("\n"):
                yield line


def _line_value(line: str) -> Any:
    try:
        return DECODER.decode(line)
    except json.JSONDecodeError:
        return DECODER.decode(as_strict_json(line).rstrip().removesuffix(","))


def _yaml_records(text: str, walk: "_Walk") -> Iterator[Record]:
    without_directives = re.sub(r"(?m)\A(?:%.*\n)+", "", text)
    lines_before = 0
    for document in re.split(r"(?m)^(?=---(?:\s|$))", without_directives):
        try:
            value = plain_yaml.load(document)
        except plain_yaml.YamlError as error:
            raise SourceError(f"line {lines_before + error.line} of the YAML: {error.problem}. Correct it.") from None
        yield from walk.records(value)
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


class _Walk:
    """Goes through the values of one file. Each list of messages in it is a conversation of its own."""

    def __init__(self, finds_turns: bool) -> None:
        self._finds_turns = finds_turns
        self._numbers = count(1)

    def series(self, values: list[Any]) -> Iterator[Record]:
        """Make records of values that follow one another in a file."""
        chat = Chat(holds_messages=not only_resemble_messages(values))
        for value in values:
            yield from self.records(value, chat=chat)

    def records(
        self, value: Any, trail: tuple[str, ...] = (), depth: int = 0, chat: Chat = _WHOLE_FILE
    ) -> Iterator[Record]:
        """Make a record of each object. The collections that an object holds become records of their own."""
        if depth > limits.NESTING:
            raise too_deep()
        if is_collection(value):
            if chat == _WHOLE_FILE and not all(isinstance(item, list) for item in value):
                chat = Chat(f"#{next(self._numbers)}", holds_messages=not only_resemble_messages(value))
            for item in value:
                yield from self.records(item, trail, depth + 1, chat)
        elif isinstance(value, dict):
            yield from self._of_object(value, trail, depth, chat)
        elif isinstance(value, list):
            yield Record("\n".join(map(text_of, value)), trail)
        else:
            yield Record(text_of(value), trail)

    def _of_object(self, value: dict[str, Any], trail: tuple[str, ...], depth: int, chat: Chat) -> Iterator[Record]:
        if self._finds_turns:
            turns = read_exported_chat(value)
            if turns is not None:
                yield Record("", turns=with_own_name(turns, str(next(self._numbers))), chat=None)
                return
            lists = {key: item for key, item in value.items() if _holds_messages(item)}
            if lists:
                yield from self._of_chat(value, lists, trail, depth)
                return
            turns = logged_message(value)
            if turns is not None and chat.holds_messages:
                yield Record("", trail, _times_of(value), turns=turns, chat=chat)
                return
        nested = _nested_keys(value)
        own = {key: item for key, item in value.items() if key not in nested}
        outer_key = trail[-1] if trail else ""
        text = lines_of(flattened(own, "", depth), under=outer_key)
        fields = chat_row(own) if chat.holds_messages else None
        yield Record(text, trail, _times_of(own), fields, chat=chat)
        for key in nested:
            yield from self.records(value[key], (*trail, key), depth + 1)

    def _of_chat(
        self, value: dict[str, Any], lists: dict[str, list[Any]], trail: tuple[str, ...], depth: int
    ) -> Iterator[Record]:
        """Read an object with lists of messages. Its settings are left out, and any other fields are a record."""
        others = {key: item for key, item in value.items() if key not in lists and not is_bookkeeping(key)}
        if others:
            kept = {key: item for key, item in value.items() if key in others or key in _TITLES or time_fields((key,))}
            yield from self.records(kept, trail, depth + 1)
        for key, messages in lists.items():
            name = name_of(value, repr(read_message(messages[0]))) or f"#{next(self._numbers)}"
            is_dated = any(isinstance(message, dict) and _times_of(message) for message in messages)
            began = None if is_dated else time_in(value)
            yield from self.records(messages, (key,), depth + 1, Chat(name, began))


def _holds_messages(value: Any) -> bool:
    if not isinstance(value, list):
        return False
    return any(read_message(item) is not None for item in value) and not only_resemble_messages(value)


def _times_of(value: dict[str, Any]) -> tuple[tuple[str, object], ...]:
    return tuple((name, value[name]) for name in time_fields(tuple(value)))


def _nested_keys(value: dict[str, Any]) -> dict[str, None]:
    """The keys whose values stand apart: all containers of a mere wrapper or a large object, else none."""
    containers = dict.fromkeys(key for key, item in value.items() if isinstance(item, dict) or is_collection(item))
    if containers and (len(containers) == len(value) or len(repr(value)) > SECTION_BYTES):
        return containers
    return dict.fromkeys(key for key in containers if is_collection(value[key]) and len(value[key]) > 1)
