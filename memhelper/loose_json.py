"""Reads JSON as people write it in settings files: with comments and trailing commas.

`as_strict_json` hands such a text on to the json module. `parse` also keeps where each value stands, for editing.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

# A string or comment that is never closed is one token, which runs to the end of the text.
_TOKEN = re.compile(
    r"""
    (?P<space> [ \t\r\n]*+ )
    (?: (?P<comment> //[^\r\n]* | /\*.*?\*/ )
      | (?P<token> "(?:[^"\\]++|\\.)*+"? | /\*.* | [\w.+-]++ | . | \Z )
    )
    """,
    re.DOTALL | re.VERBOSE,
)
_CLOSERS = {"{": "}", "[": "]"}


class JsonToken(NamedTuple):
    text: str  # empty at the end of the file
    start: int
    space_start: int  # where the white space before it begins


@dataclass
class JsonNode:
    """A value, and the part of the text that it stands in."""

    value: Any
    start: int
    end: int
    members: list["Member"] = field(default_factory=list)
    content_end: int = 0  # in an object or list: the end of the last token or comment before the closing bracket

    def member(self, key: str | int) -> "Member | None":
        return next((member for member in self.members if member.key == key), None)


class Member(NamedTuple):
    """A key and its value in an object, or an item in a list."""

    key: str | int
    first_token: JsonToken
    node: JsonNode
    comma: int | None  # where the comma after it stands


def as_strict_json(text: str) -> str:
    """Take out the comments and trailing commas. Every line keeps its number."""
    pieces: list[str] = []
    comma = None  # the place in `pieces` of the latest token, if that is a comma
    for found in _TOKEN.finditer(text):
        pieces.append(found["space"])
        piece = found["comment"] or found["token"]
        if piece.startswith(("//", "/*")):
            pieces.extend(re.findall("\n", piece))
            continue
        if comma is not None and piece in _CLOSERS.values():
            pieces[comma] = ""
        comma = len(pieces) if piece == "," else None
        pieces.append(piece)
    return "".join(pieces)


@lru_cache(maxsize=1)  # one edit reads a text several times, and ~/.claude.json can have megabytes
def parse(text: str) -> JsonNode | None:
    """Read the one value in a text, or None if it has only comments.

    Raises ValueError, which names the line and never quotes it.
    """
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
            yield JsonToken(found["token"], found.start("token"), found.start())


class _Parser:
    """A recursive descent parser. `token` is the next one to be read."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = _tokens(text)
        self.token = next(self._tokens)

    def node(self) -> JsonNode:
        if self.token.text in _CLOSERS:
            return self._container()
        try:
            value = json.loads(self.token.text)
        except ValueError:
            self.fail("a value")
        token = self._take()
        return JsonNode(value, token.start, token.start + len(token.text))

    def fail(self, expected: str) -> NoReturn:
        line = self._text.count("\n", 0, self.token.start) + 1
        raise ValueError(f"line {line}: expected {expected}")

    def _container(self) -> JsonNode:
        opener = self._take()
        closer = _CLOSERS[opener.text]
        is_object = closer == "}"
        members: dict[str | int, Member] = {}
        while self.token.text != closer:
            first_token = self.token
            key = self._key(members) if is_object else len(members)
            node = self.node()
            comma = None
            if self.token.text == ",":
                comma = self._take().start
            elif self.token.text != closer:
                self.fail(f"',' or '{closer}'")
            members[key] = Member(key, first_token, node, comma)
        end = self._take()

        value: Any = {key: member.node.value for key, member in members.items()}
        if not is_object:
            value = list(value.values())
        return JsonNode(value, opener.start, end.start + 1, list(members.values()), end.space_start)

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
        taken = self.token
        self.token = next(self._tokens, taken)
        return taken
