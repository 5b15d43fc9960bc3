"""What a model answers, and how it is read: leniently in form, strictly in substance."""

import re
from calendar import monthrange
from collections.abc import Callable, Collection, Iterable
from typing import Any, Literal

import msgspec
from msgspec import Struct

from memhelper.model.dates import read_time
from memhelper.model.entry import Assertion
from memhelper.redact import redact
from memhelper.store.block import strip_blocks
from memhelper.text import normalize, one_line
from memhelper.worker.write.changes import Changes, Refusal

MAX_ACTIONS = 500
MAX_CONTENT_CHARACTERS = 20_000
NEVER = "never"  # as valid_until, it takes an end date off
_MAX_ITEMS = 30


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_TEXT, _OPTIONAL = {"type": "string"}, {"type": ["string", "null"]}
_TEXTS = {"type": "array", "items": _TEXT}
_ASSERTION = _object(
    {"subject": _TEXT, "attribute": _TEXT, "op": {"type": "string", "enum": ["set", "add"]}, "value": _TEXT}
    | {"unit": _OPTIONAL, "at": _OPTIONAL}
)
_ACTION = _object(
    {"action": {"type": "string", "enum": ["add", "update", "retire"]}}
    | dict.fromkeys(("slug", "description", "content", "quote"), _TEXT)
    | {"tags": _TEXTS, "aliases": _TEXTS, "kind": _OPTIONAL, "valid_until": _OPTIONAL}
    | dict.fromkeys(("files", "replaces", "conflicts"), _TEXTS)
    | {"assertion": {"anyOf": [_ASSERTION, {"type": "null"}]}}
)
SCHEMA = _object({"actions": {"type": "array", "items": _ACTION}})


class Action(Struct, frozen=True):
    action: Literal["add", "update", "retire"]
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

    @property
    def text(self) -> str:
        return f"{self.description}\n{self.content}"


def read_action(raw: object, also_redact: Collection[str]) -> Action:
    """Raises Refusal. Fields that a model must not set, such as scope, trust or pinned, are never read."""
    if not isinstance(raw, dict):
        raise Refusal("it is no object")

    def text(value: object, limit: int) -> str:
        if not isinstance(value, str | int | float | None) or len(str(value)) > limit:
            raise Refusal(f"a field is not text of at most {limit:,} characters")
        return (
            "" if value is None else redact(strip_blocks(normalize(str(value).replace("\0", ""))), also_redact).strip()
        )

    def texts(name: str) -> tuple[str, ...]:
        items = value if isinstance(value := raw.get(name), list) else [value]
        if len(items) > _MAX_ITEMS and name == "replaces":
            raise Refusal(f"it replaces more than {_MAX_ITEMS} entries")
        return tuple(dict.fromkeys(filter(None, (one_line(text(item, 1000), 300) for item in items[:_MAX_ITEMS]))))

    verb, slug = text(raw.get("action"), 20).lower(), text(raw.get("slug"), 1000)
    if verb not in ("add", "update", "retire") or not slug:
        raise Refusal("it needs a slug and one of the actions add, update and retire")
    said = raw.get("assertion")
    return Action(
        action=msgspec.convert(verb, Literal["add", "update", "retire"]),
        slug=slug,
        description=one_line(text(raw.get("description"), MAX_CONTENT_CHARACTERS), 300),
        content=text(raw.get("content"), MAX_CONTENT_CHARACTERS),
        quote=quote if isinstance(quote := raw.get("quote"), str) else "",
        tags=tuple(tag.lower() for tag in texts("tags")),
        aliases=texts("aliases"),
        kind=one_line(text(raw.get("kind"), 1000), 40).lower() or None,
        valid_until=_last_day(text(raw.get("valid_until"), 1000)),
        files=texts("files"),
        replaces=texts("replaces"),
        conflicts=texts("conflicts"),
        assertion=_assertion({k: text(v, 300) for k, v in said.items()}) if isinstance(said, dict) else None,
    )


def apply_each(actions: Iterable[object], changes: Changes, apply: Callable[[Action], None]) -> list[Refusal]:
    """Apply each of a reply's actions whole or not at all. Returns the refusals, each with its cause."""
    refusals = []
    for raw in actions:
        try:
            with changes.undone_on_refusal():
                apply(read_action(raw, changes.config.redact))
        except Refusal as cause:
            label = f"{raw.get('action')} {raw.get('slug')}" if isinstance(raw, dict) else "an action"
            refusals.append(refusal := Refusal(f"Refused {one_line(label, 100)}: {cause}"))
            refusal.__cause__ = cause
    return refusals


def _assertion(said: dict[str, str]) -> Assertion | None:
    """An incomplete assertion is dropped, and its fact is kept as plain text."""
    op = said.get("op") or "set"
    if not all(map(said.get, ("subject", "attribute", "value"))) or op not in ("set", "add"):
        return None
    mode: Literal["set", "add"] = "add" if op == "add" else "set"
    unit, at = said.get("unit") or None, _time(said.get("at", ""))
    return Assertion(said["subject"], said["attribute"], said["value"], mode, unit, at)


def _last_day(text: str) -> str | None:
    if month := re.fullmatch(r"([12]\d{3})-(0[1-9]|1[0-2])", text):
        return f"{text}-{monthrange(int(month[1]), int(month[2]))[1]}"
    return NEVER if text.lower() == NEVER else (_time(text) or "")[:10] or None


def _time(text: str) -> str | None:
    try:
        return read_time(text).isoformat()
    except ValueError:
        return None
