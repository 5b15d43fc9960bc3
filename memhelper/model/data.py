"""Reads and writes an entry's `data`, the caller's own mapping. It is kept as JSON text, so its types stay exact."""

import json
import re
from collections.abc import Iterable
from typing import Any

from memhelper.text import normalize

MAX_CHARACTERS = 16_000  # as JSON
MAX_DEPTH = 10

# What the header's reader would take for a comment, a private span, a line's end or a typing mistake.
_MISREAD = r"(?<=:) *#|<(?=/?\s*private)|[\x7f-\xa0\u2002-\u200b\u2018-\u201e\u2028\u2029\u202f\u2060\u3000\ufeff：]"


def encode_data(data: dict[str, Any]) -> str:
    """Return the text of the header's field, which is empty for an empty mapping."""
    if not data:
        return ""
    text = json.dumps(data, ensure_ascii=False)
    if normalize(text) != text:
        text = json.dumps(data)
    return re.sub(_MISREAD, lambda found: "".join(f"\\u{ord(char):04x}" for char in found[0]), text, flags=re.I)


def decode_data(text: str) -> dict[str, Any]:
    """Return the mapping in an entry's `data_json`, which the parser has checked."""
    if not text:
        return {}
    data: dict[str, Any] = json.loads(text)
    return data


def is_data(text: object) -> bool:
    """Whether a header's value is a JSON object that any other program can read too."""
    if not isinstance(text, str):
        return False
    try:
        data = json.loads(text)
        json.dumps(data, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return False
    return isinstance(data, dict) and depth_of(data) <= MAX_DEPTH


def depth_of(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list):
        return 0
    return 1 + max(map(depth_of, value), default=0)


def joined_data(texts: Iterable[str]) -> str:
    """Join the data of entries that become one. Where two have the same key, the later value stays."""
    distinct = list(dict.fromkeys(reversed([text for text in texts if text])))
    if len(distinct) == 1:
        return distinct[0]
    joined: dict[str, Any] = {}
    for text in reversed(distinct):
        joined |= decode_data(text)
    return encode_data(joined)


def is_same_value(first: Any, second: Any) -> bool:
    """Compare as JSON does, where 1, 1.0 and true differ."""
    return json.dumps(first, sort_keys=True) == json.dumps(second, sort_keys=True)


def clashing_key(texts: Iterable[str]) -> str | None:
    """Return a key to which these entries' data give different values, so that joining them would lose one."""
    seen: dict[str, Any] = {}
    for text in texts:
        for key, value in decode_data(text).items():
            if not is_same_value(seen.setdefault(key, value), value):
                return key
    return None
