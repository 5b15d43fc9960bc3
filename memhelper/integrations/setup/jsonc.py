"""Reads JSON with comments and trailing commas, and keeps where each value stands."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

_TOKEN = re.compile(
    r'[ \t\r\n]*+(?:(?P<comment>//[^\r\n]*|/\*.*?\*/)|(?P<token>"(?:[^"\\\n]|\\.)*+"|[\w.+-]++|.)|\Z)', re.S
)
_CLOSERS = {"{": "}", "[": "]"}


class JsonToken(NamedTuple):
    text: str  # empty at the end of the file
    start: int
    lead: int  # where the white space before it begins


@dataclass
class Node:
    value: Any
    start: int
    end: int
    members: list["Member"] = field(default_factory=list)
    last: int = 0  # in an object or list: the end of the last token or comment before the closing bracket

    def member(self, key: str | int) -> "Member | None":
        return next((member for member in self.members if member.key == key), None)


class Member(NamedTuple):
    key: str | int
    first: JsonToken
    node: Node
    comma: int | None  # where the comma after it stands


@lru_cache(maxsize=1)  # one edit reads a text several times, and ~/.claude.json can have megabytes
def parse(text: str) -> Node | None:
    """None for a text with nothing but comments. Raises ValueError, which names the line and never quotes it."""
    parser = _Parser(text)
    if not parser.token.text:
        return None
    root = parser.node()
    if parser.token.text:
        parser.fail("the end of the file")
    return root


def _tokens(text: str) -> Iterator[JsonToken]:
    for found in _TOKEN.finditer(text):
        if not found["comment"]:
            yield JsonToken(found["token"] or "", found.end() - len(found["token"] or ""), found.start())


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._tokens = text, _tokens(text)
        self.token = next(self._tokens)

    def node(self) -> Node:
        if self.token.text in _CLOSERS:
            return self._container()
        try:
            value = json.loads(self.token.text)
        except ValueError:
            self.fail("a value")
        token = self._take()
        return Node(value, token.start, token.start + len(token.text))

    def fail(self, expected: str) -> NoReturn:
        line = self._text.count("\n", 0, self.token.start) + 1
        raise ValueError(f"line {line}: expected {expected}")

    def _container(self) -> Node:
        opener = self._take()
        closer, members = _CLOSERS[opener.text], dict[str | int, Member]()
        while self.token.text != closer:
            first = self.token
            key = self._key(members) if closer == "}" else len(members)
            node = self.node()
            if self.token.text not in (",", closer):
                self.fail(f"',' or '{closer}'")
            members[key] = Member(key, first, node, self._take().start if self.token.text == "," else None)
        values = {key: member.node.value for key, member in members.items()}
        end = self._take()
        value = values if closer == "}" else list(values.values())
        return Node(value, opener.start, end.start + 1, list(members.values()), end.lead)

    def _key(self, taken: dict[str | int, Member]) -> str:
        if not self.token.text.startswith('"'):
            self.fail("a key in double quotes")
        key: str = self.node().value
        if key in taken:
            self.fail("each key only once")
        if self.token.text != ":":
            self.fail("':'")
        self._take()
        return key

    def _take(self) -> JsonToken:
        taken, self.token = self.token, next(self._tokens, self.token)
        return taken
