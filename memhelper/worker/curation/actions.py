"""Defines the actions that a model answers with, and reads them: leniently in form, strictly in substance."""

import re
from calendar import monthrange
from collections.abc import Collection
from typing import Any, Literal, cast, get_args

from msgspec import Struct

from memhelper.model import dates
from memhelper.model.entry import Assertion, united
from memhelper.redact import redact
from memhelper.store.block import strip_blocks
from memhelper.text import normalize, one_line
from memhelper.worker.write.changes import Refusal

MAX_ACTIONS = 500
MAX_CONTENT_CHARACTERS = 20_000
NEVER = "never"  # as valid_until, it takes an end date off
_MAX_ITEMS = 30  # in one of an action's lists

Verb = Literal["add", "update", "retire"]


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    """Return the schema of an object that has exactly these properties."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_TEXT = {"type": "string"}
_OPTIONAL_TEXT = {"type": ["string", "null"]}
_TEXTS = {"type": "array", "items": _TEXT}
_ASSERTION = object_schema(
    {
        "subject": _TEXT,
        "attribute": _TEXT,
        "op": {"type": "string", "enum": ["set", "add"]},
        "value": _TEXT,
        "unit": _OPTIONAL_TEXT,
        "at": _OPTIONAL_TEXT,
    }
)
_ACTION = object_schema(
    {
        "action": {"type": "string", "enum": list(get_args(Verb))},
        "slug": _TEXT,
        "description": _TEXT,
        "content": _TEXT,
        "quote": _TEXT,
        "tags": _TEXTS,
        "aliases": _TEXTS,
        "kind": _OPTIONAL_TEXT,
        "profile": {"type": "boolean"},
        "valid_until": _OPTIONAL_TEXT,
        "files": _TEXTS,
        "replaces": _TEXTS,
        "conflicts": _TEXTS,
        "assertion": {"anyOf": [_ASSERTION, {"type": "null"}]},
    }
)
SCHEMA = object_schema({"actions": {"type": "array", "items": _ACTION}})


class Action(Struct, frozen=True):
    """One change that a model proposes. Fields that a model must not set, such as scope or trust, are not here."""

    action: Verb
    slug: str
    description: str = ""
    content: str = ""
    quote: str = ""
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    kind: str | None = None
    valid_until: str | None = None
    files: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    assertion: Assertion | None = None
    profile: bool = False

    @property
    def text(self) -> str:
        return f"{self.description}\n{self.content}"


def read_action(raw: object, also_redact: Collection[str]) -> Action:
    """Turn one item of a reply into a bounded, redacted action. Raises Refusal if it is none."""
    if not isinstance(raw, dict):
        raise Refusal("it is no object")
    fields = _ReplyFields(raw, also_redact)
    verb = fields.text("action", 20).lower()
    slug = fields.text("slug", 1000)
    if verb not in get_args(Verb) or not slug:
        raise Refusal("it needs a slug and one of the actions add, update and retire")
    quote = raw.get("quote")
    return Action(
        action=cast(Verb, verb),
        slug=slug,
        description=one_line(fields.text("description", MAX_CONTENT_CHARACTERS), 300),
        content=fields.text("content", MAX_CONTENT_CHARACTERS),
        quote=quote if isinstance(quote, str) else "",
        tags=tuple(tag.lower() for tag in fields.texts("tags")),
        aliases=fields.texts("aliases"),
        kind=one_line(fields.text("kind", 1000), 40).lower() or None,
        valid_until=_last_day(fields.text("valid_until", 1000)),
        files=fields.texts("files"),
        replaces=fields.texts("replaces"),
        conflicts=fields.texts("conflicts"),
        assertion=_read_assertion(raw.get("assertion"), also_redact),
        profile=str(raw.get("profile")).lower() == "true",
    )


class _ReplyFields:
    """Reads the fields of an object in a reply as clean text."""

    def __init__(self, raw: dict[str, object], also_redact: Collection[str]) -> None:
        self._raw = raw
        self._also_redact = also_redact

    def text(self, name: str, limit: int) -> str:
        return self._clean(self._raw.get(name), limit)

    def texts(self, name: str) -> tuple[str, ...]:
        """Read a list of short texts. A single text counts as a list of one."""
        items = self._raw.get(name)
        if not isinstance(items, list):
            items = [items]
        if len(items) > _MAX_ITEMS and name == "replaces":
            raise Refusal(f"it replaces more than {_MAX_ITEMS} entries")
        lines = [one_line(self._clean(item, 1000), 300) for item in items[:_MAX_ITEMS]]
        return tuple(line for line in united(lines) if line)

    def _clean(self, value: object, limit: int) -> str:
        if value is None:
            return ""
        if not isinstance(value, str | int | float) or len(str(value)) > limit:
            raise Refusal(f"a field is not text of at most {limit:,} characters")
        text = normalize(str(value).replace("\0", ""))
        return redact(strip_blocks(text), self._also_redact).strip()


def _read_assertion(raw: object, also_redact: Collection[str]) -> Assertion | None:
    """Read an action's assertion. An incomplete one is dropped, and its fact is kept as plain text."""
    if not isinstance(raw, dict):
        return None
    fields = _ReplyFields(raw, also_redact)
    said = {name: fields.text(name, 300) for name in raw}
    op = said.get("op") or "set"
    is_complete = all(said.get(name) for name in ("subject", "attribute", "value"))
    if not is_complete or op not in ("set", "add"):
        return None
    return Assertion(
        subject=said["subject"],
        attribute=said["attribute"],
        value=said["value"],
        op=cast(Literal["set", "add"], op),
        unit=said.get("unit") or None,
        at=_iso_time(said.get("at", "")),
    )


def _last_day(text: str) -> str | None:
    """Read an end date. A month ends on its last day."""
    if text.lower() == NEVER:
        return NEVER
    month = re.fullmatch(r"([12]\d{3})-(0[1-9]|1[0-2])", text)
    if month:
        _, days = monthrange(int(month[1]), int(month[2]))
        return f"{text}-{days}"
    time = _iso_time(text)
    if time is None:
        return None
    return time[:10]


def _iso_time(text: str) -> str | None:
    try:
        return dates.read_time(text).isoformat()
    except ValueError:
        return None
