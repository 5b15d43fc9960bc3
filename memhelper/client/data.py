"""Checks and redacts the `data` of a request."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from memhelper.errors import UsageError
from memhelper.model.data import MAX_CHARACTERS, MAX_DEPTH, encode_data
from memhelper.redact.fields import redact_fields

_TOO_LARGE = f"data has over {MAX_CHARACTERS:,} characters as JSON. Keep an id there, and the rest in your own store."
_MAX_BITS = 1000  # of a whole number


class DataReader:
    """Turns one caller's mapping into the text that is stored. Raises UsageError for a bad one."""

    def __init__(self, redact_text: Callable[[str], str]) -> None:
        self._redact_text = redact_text
        self._room = MAX_CHARACTERS  # so that a huge value is refused before it is all redacted
        self.has_secret_field = False

    def read(self, data: object) -> str:
        if not isinstance(data, Mapping):
            raise UsageError(f'data must be a mapping such as {{"order": 12}}, not {type(data).__name__}.')
        plain = self._plain(data, depth=1)
        redacted = dict(redact_fields(list(plain.items())))
        self.has_secret_field = redacted != plain
        text = encode_data(redacted)
        if len(text) > MAX_CHARACTERS:
            raise UsageError(_TOO_LARGE)
        return text

    def _plain(self, value: object, depth: int) -> Any:
        self._room -= len(value) if isinstance(value, str) else 1
        if self._room < 0:
            raise UsageError(_TOO_LARGE)
        if isinstance(value, Mapping | list | tuple) and depth > MAX_DEPTH:
            raise UsageError(f"data is nested deeper than {MAX_DEPTH} levels. Flatten it.")
        if isinstance(value, Mapping):
            if not all(isinstance(key, str) for key in value):
                raise UsageError("The keys in data must be text, as in JSON.")
            return {self._plain(key, depth): self._plain(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._plain(item, depth + 1) for item in value]
        if isinstance(value, str):
            return self._redact_text(_valid_unicode(value))
        if isinstance(value, float) and not math.isfinite(value):
            raise UsageError(f"data cannot hold the number {value}, as JSON has no such number. Pass it as text.")
        if isinstance(value, int) and value.bit_length() > _MAX_BITS:
            raise UsageError("A number in data has too many digits. Pass it as text.")
        if value is None or isinstance(value, int | float):
            return value
        raise UsageError(f"data can hold only what JSON can, and not a {type(value).__name__}. Pass that as text.")


def _valid_unicode(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise UsageError("A text in data is not valid Unicode. Decode it as UTF-8 first.") from None
    return text
