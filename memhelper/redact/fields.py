"""Secrets in structured data, judged by their key while it is still known where each value ends."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from memhelper.redact.names import has_hint, strength_of
from memhelper.redact.policy import Bond, marker, secret_type
from memhelper.redact.shapes import shaped_secrets

Field = tuple[str, Any]  # a name, which may be a dotted path, and its value

# The keys of a record such as {"name": "DB_PASSWORD", "value": "…"}.
_NAME_KEY = r"(?i).{0,200}(?:name|key|setting|option|parameter|property|variable|label)"
_VALUE_KEY = r"(?i).{0,200}value|val|default|content"


def redact_fields(fields: Sequence[Field], under: str = "") -> list[Field]:
    """The fields of one record, with a marker for each secret value. `under` is the key that holds the record."""
    if not has_hint(f"{under} {fields}"):
        return list(fields)
    given_name = next((value for name, value in fields if _gives_name(name, value)), "")
    redacted = []
    for name, value in fields:
        if _gives_name(name, value):
            given_name = value
        if given_name and re.fullmatch(_VALUE_KEY, name) and not strength_of(name):
            redacted.append((name, _redacted(given_name, value)))
        else:
            redacted.append((name, _redacted(f"{under}.{name}" if under else name, value)))
    return redacted


def _gives_name(name: str, value: object) -> bool:
    return isinstance(value, str) and len(value) < 100 and bool(re.fullmatch(_NAME_KEY, name))


def _redacted(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return dict(redact_fields(list(value.items()), under=name))
    if isinstance(value, list):
        return [_redacted(name, item) for item in value]
    text = str(value)
    if "<private" in text.lower():
        return value  # the span may go on in the next field, so its tag has to stay
    if text.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            parsed = json.loads(text)
            clean = _redacted(name, parsed)
            return value if clean == parsed else json.dumps(clean, ensure_ascii=False)
    type = _type_of(name, text)
    if not type:
        return value
    shape = next(shaped_secrets(text), None)  # which names the type better
    return marker(shape.type if shape else type)


def _type_of(path: str, value: str) -> str | None:
    """A value's own key counts in full. An outer key, as in `passwords.ann`, counts for less."""
    key = path.rpartition(".")[2]
    name = key if strength_of(key) else path
    if not strength_of(name):
        return None
    bond = Bond.LITERAL if name == key else Bond.LOOSE
    items = (secret_type(name, Bond.LOOSE, item) for item in value.split(", "))
    return secret_type(name, bond, value) or next(filter(None, items), None)
