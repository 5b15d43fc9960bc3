"""Reads the JSON that servers and programs wrap a reply in, whatever shape it turns out to have."""

import json
from typing import Any


def parse(text: str) -> Any:
    """Parse JSON, or return None if the text is none."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def events(text: str) -> list[dict[str, Any]]:
    """List the objects in JSON lines, or in one JSON value. Other lines are ignored."""
    whole = parse(text)
    if isinstance(whole, list):
        values = whole
    elif whole:
        values = [whole]
    else:
        values = [parse(line) for line in text.split("\n")]
    return [value for value in values if isinstance(value, dict)]


def dig(value: Any, *path: Any) -> Any:
    """Follow keys and indexes into a JSON value. Return None where one is missing."""
    for step in path:
        if not isinstance(value, dict | list):
            return None
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def total(usage: Any, *names: str) -> int:
    """Add up those of the named token counts that are there and plausible."""
    counts = [dig(usage, name) for name in names]
    return sum(count for count in counts if isinstance(count, int) and 0 < count < 10**9)
