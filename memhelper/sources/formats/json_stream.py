"""Reads the items of a JSON list one at a time, so that an export of any size needs little memory."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from memhelper.redact.private import with_long_spans_emptied
from memhelper.sources.formats import limits
from memhelper.sources.model import SourceError

_CHUNK = 1 << 20  # characters
_DECODER = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"[^ \t\r\n]")


class JsonList:
    """A JSON list in a stream of text. `name` says which one, in a message."""

    def __init__(self, stream: IO[str], name: str) -> None:
        self._stream = stream
        self._name = name
        self._text = ""
        self._place = 0

    def items(self) -> Iterator[Any]:
        """Yield each item. Raises SourceError."""
        if self._next_character() != "[":
            raise SourceError(f"{self._name} holds no JSON list. Export it again, or add it to exclude.")
        self._place += 1
        while (character := self._next_character()) != "]":
            if character != ",":
                yield self._next_item()
                continue
            self._place += 1
            if self._next_character() == ",":
                raise self._damaged()

    def _next_character(self) -> str:
        """Pass over white space."""
        while (found := _NOT_SPACE.search(self._text, self._place)) is None:
            self._text = self._stream.read(_CHUNK)
            self._place = 0
            if not self._text:
                raise self._damaged()
        self._place = found.start()
        return found[0]

    def _next_item(self) -> Any:
        """Read on until the item is whole. Each try doubles the text, so all of them cost twice the last."""
        while True:
            try:
                item, end = _DECODER.raw_decode(self._text, self._place)
                break
            except ValueError:
                self._read_more()
        source = self._text[self._place : end]
        self._place = end
        public = with_long_spans_emptied(source)
        if public != source:
            return _DECODER.decode(public)
        return item

    def _read_more(self) -> None:
        unread = self._text[self._place :]
        what = f"one item of {self._name}, which may be damaged,"
        limits.check_size(len(unread), limits.CHAT_BYTES, what)
        more = self._stream.read(min(max(len(unread), _CHUNK), limits.CHAT_BYTES + 1 - len(unread)))
        if not more:
            raise self._damaged()
        self._text = unread + more
        self._place = 0
        limits.check_nodes(sum(map(self._text.count, "[{,")), "brackets and commas in one chat")

    def _damaged(self) -> SourceError:
        return SourceError(f"{self._name} is not valid JSON, or is cut short. Download or export it again.")
