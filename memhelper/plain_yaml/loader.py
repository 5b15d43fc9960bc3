"""A loader for PyYAML that keeps scalars as strings, bounds depth and aliases, and notes repeated keys."""

import json
import re
from typing import Any, NamedTuple

import yaml

from memhelper.errors import MemhelperError

MAX_DEPTH = 32
MAX_ALIASED_CHARACTERS = 100_000

_NULLS = frozenset(("", "~", "null", "Null", "NULL"))
_JSON_LITERAL = re.compile(r"true|false|True|False|-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?")
_Parser: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # PyYAML may be built without libyaml


class YamlError(MemhelperError):
    """The text is not valid YAML."""

    def __init__(self, problem: str, line: int) -> None:
        super().__init__(f"line {line}: {problem}")
        self.problem = problem
        self.line = line


class YamlLimitError(YamlError):
    """The text is valid, but too deep or too large once its aliases are expanded."""


class YamlDocument(NamedTuple):
    """What a YAML text holds."""

    value: Any  # dicts, lists, strings and None
    repeated_keys: list[str]  # keys that a mapping gives two different values; the last one wins


class _Anchored(NamedTuple):
    value: Any
    size: int  # in characters, with its own aliases expanded


def load(text: str) -> Any:
    """The value of a YAML text, as dicts, lists, strings and None."""
    return load_document(text).value


def load_document(text: str) -> YamlDocument:
    """The value of a YAML text, and the keys that it repeats."""
    return Loader(text).get_single_data()


def load_typed(text: str) -> Any:
    """Like `load`, but an unquoted value that JSON would read as a number, true or false becomes one."""
    return _TypedLoader(text).get_single_data().value


class Loader:
    """Builds a YamlDocument from parser events, which is quicker than PyYAML's constructor and can enforce limits.

    It has the two methods that `yaml.load` calls, so it can be given to python-frontmatter.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._repeated_keys: list[str] = []
        self._anchors: dict[str, _Anchored] = {}
        self._size = 0
        self._aliased_size = 0

    def get_single_data(self) -> YamlDocument:
        try:
            self._next_event = _Parser(self._text).get_event
            return YamlDocument(self._only_document(), self._repeated_keys)
        except yaml.MarkedYAMLError as error:
            raise _placed(error) from None
        except (yaml.YAMLError, UnicodeError) as error:
            raise YamlError(str(error).splitlines()[0], 1) from None

    def dispose(self) -> None:
        """There is nothing to release."""

    def _only_document(self) -> Any:
        self._next_event()  # the stream starts
        if type(self._next_event()) is yaml.StreamEndEvent:
            return None
        value = self._value(self._next_event(), 0)
        self._next_event()  # the document ends
        # Stray text after the value is only reported if the stream is read to its end.
        while type(self._next_event()) is not yaml.StreamEndEvent:
            event = self._next_event()
            if self._value(event, 0) is not None:
                raise YamlError("a second document starts here, after ---", _line_of(event))
            self._next_event()
        return value

    def _value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        size_before = self._size
        self._size += 1
        if kind is yaml.ScalarEvent:
            self._size += len(event.value)
            value = event.value if event.style else self._unquoted(event.value)
        elif kind is yaml.AliasEvent:
            return self._alias(event)
        elif depth >= MAX_DEPTH:
            raise YamlLimitError(f"nested deeper than {MAX_DEPTH} levels", _line_of(event))
        elif kind is yaml.SequenceStartEvent:
            value = self._sequence(depth)
        else:
            value = self._mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(value, self._size - size_before)
        return value

    def _unquoted(self, text: str) -> Any:
        return None if text in _NULLS else text

    def _sequence(self, depth: int) -> list[Any]:
        items = []
        while type(event := self._next_event()) is not yaml.SequenceEndEvent:
            items.append(self._value(event, depth + 1))
        return items

    def _mapping(self, depth: int) -> dict[str, Any] | str:
        mapping: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        placeholder = ""
        while type(event := self._next_event()) is not yaml.MappingEndEvent:
            loaded_key = self._value(event, depth + 1)
            value = self._value(self._next_event(), depth + 1)
            key = str(loaded_key)
            if value is None and isinstance(loaded_key, dict) and list(loaded_key.values()) == [None]:
                # YAML takes a template's {{placeholder}} for two mappings.
                placeholder = "{{" + str(*loaded_key) + "}}"
                key = placeholder
            if key == "<<" and isinstance(value, dict):
                merged |= value
                continue
            if key in mapping and mapping[key] != value:
                self._repeated_keys.append(key)
            mapping[key] = value
        if placeholder and len(mapping) == 1:
            return placeholder
        return merged | mapping

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise YamlError(f"*{event.anchor} refers to no anchor", _line_of(event))
        anchored = self._anchors[event.anchor]
        self._size += anchored.size
        self._aliased_size += anchored.size
        if self._aliased_size > MAX_ALIASED_CHARACTERS:
            raise YamlLimitError(f"aliases expand to more than {MAX_ALIASED_CHARACTERS:,} characters", _line_of(event))
        return anchored.value


class _TypedLoader(Loader):
    def _unquoted(self, text: str) -> Any:
        if _JSON_LITERAL.fullmatch(text):
            return json.loads(text.lower())
        return super()._unquoted(text)


def _line_of(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _placed(error: yaml.MarkedYAMLError) -> YamlError:
    """PyYAML's error with the line to look at, which for an unclosed quote is where it opens."""
    context = error.context or ""
    mark = error.context_mark if "quoted" in context else error.problem_mark
    line = mark.line + 1 if mark else 1
    return YamlError(f"{error.problem} {context}".strip(), line)
