"""Any YAML, through PyYAML's parser."""

import json
import re
from typing import Any

import yaml

from memhelper.plain_yaml.errors import YamlError, YamlLimitError
from memhelper.plain_yaml.simple import NULLS

MAX_DEPTH = 32
MAX_ALIASED_CHARACTERS = 100_000

_JSON_LITERAL = re.compile(r"true|false|True|False|-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?")

Loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def load_full(text: str, repeated_keys: list[str], typed: bool = False) -> Any:
    try:
        return _Builder(text, repeated_keys, typed).document()
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "quoted" in (error.context or "") else error.problem_mark
        raise YamlError(f"{error.problem} {error.context or ''}".strip(), mark.line + 1 if mark else 1) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise YamlError(str(error).splitlines()[0], 1) from None


class _Builder:
    """Builds values from parser events, which is quicker than PyYAML's constructor and can enforce limits."""

    def __init__(self, text: str, repeated_keys: list[str], typed: bool) -> None:
        self._typed = typed
        self._next = Loader(text).get_event
        self._repeated_keys = repeated_keys
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = self._aliased = 0

    def document(self) -> Any:
        self._next()
        if type(self._next()) is yaml.StreamEndEvent:
            return None
        value = self._value(self._next(), 0)
        self._next()
        # Stray text after the value is only reported here.
        while not isinstance(self._next(), yaml.StreamEndEvent):
            if self._value(event := self._next(), 0) is not None:
                raise YamlError("a second document starts here, after ---", event.start_mark.line + 1)
            self._next()
        return value

    def _value(self, event: Any, depth: int) -> Any:
        kind, before = type(event), self._size
        self._size += 1
        value: Any
        if kind is yaml.ScalarEvent:
            self._size += len(event.value)
            value = None if not event.style and event.value in NULLS else event.value
            if self._typed and not event.style and _JSON_LITERAL.fullmatch(event.value):
                value = json.loads(event.value.lower())
        elif kind is yaml.AliasEvent:
            return self._alias(event)
        elif depth >= MAX_DEPTH:
            raise YamlLimitError(f"nested deeper than {MAX_DEPTH} levels", event.start_mark.line + 1)
        elif kind is yaml.SequenceStartEvent:
            value = []
            while type(item := self._next()) is not yaml.SequenceEndEvent:
                value.append(self._value(item, depth + 1))
        else:
            value = self._mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - before)
        return value

    def _mapping(self, depth: int) -> dict[str, Any] | str:
        mapping: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        placeholder = ""
        while type(event := self._next()) is not yaml.MappingEndEvent:
            typed, value = self._value(event, depth + 1), self._value(self._next(), depth + 1)
            key = str(typed)
            if isinstance(typed, dict) and list(typed.values()) == [None] and value is None:
                placeholder = key = "{{" + str(*typed) + "}}"  # a template's, which YAML takes for two mappings
            if key == "<<" and isinstance(value, dict):
                merged |= value
                continue
            if key in mapping and mapping[key] != value:
                self._repeated_keys.append(key)
            mapping[key] = value
        if placeholder and len(mapping) == 1:
            return placeholder
        return merged | mapping if merged else mapping

    def _alias(self, event: Any) -> Any:
        line = event.start_mark.line + 1
        if event.anchor not in self._anchors:
            raise YamlError(f"*{event.anchor} refers to no anchor", line)
        value, size = self._anchors[event.anchor]
        self._size += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_CHARACTERS:
            raise YamlLimitError(f"aliases expand to more than {MAX_ALIASED_CHARACTERS:,} characters", line)
        return value
