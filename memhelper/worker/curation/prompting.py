"""Builds what the model is sent, and reads what it answers: leniently in form, strictly in substance."""

import json
import re
from calendar import monthrange
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Any, Literal, NamedTuple, cast, get_args

from msgspec import Struct

from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.llm.model import ModelRequest
from memhelper.model import clock, dates, policy
from memhelper.model.entry import Assertion, Entry, fingerprint, united
from memhelper.redact import redact
from memhelper.store.block import strip_blocks
from memhelper.text import normalize, one_line
from memhelper.worker.write.changes import Refusal
from memhelper.worker.write.ledger import PendingPart

MAX_ACTIONS = 500
MAX_CONTENT_CHARACTERS = 20_000
NEVER = "never"  # as valid_until, it takes an end date off
_MAX_ITEMS = 30  # in one of an action's lists
_RECENT_BYTES = 6000
_RECENT_ENTRIES = 500  # how many are looked at to fill those bytes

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
        "valid_until": _OPTIONAL_TEXT,
        "files": _TEXTS,
        "replaces": _TEXTS,
        "conflicts": _TEXTS,
        "assertion": {"anyOf": [_ASSERTION, {"type": "null"}]},
    }
)
SCHEMA = object_schema({"actions": {"type": "array", "items": _ACTION}})


class Prompt(NamedTuple):
    """A request for the model, and what it shows."""

    request: ModelRequest
    seen: dict[str, Entry]  # by path: the entries whose whole text is in the prompt, as they were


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

    @property
    def text(self) -> str:
        return f"{self.description}\n{self.content}"


# What the model is sent.


def distill_request(catalog: Catalog, parts: Sequence[PendingPart], room: int) -> Prompt:
    """Show the parts with the most relevant entries: whole within `room` bytes, and further ones by their titles."""
    config = catalog.config
    text = "\n".join(part.whole_text for part in parts)
    related = _related(catalog, parts[0].scope, text) if room else []
    memories, seen = _show_entries(related, room, config)
    tag = free_tag("source", text)
    sources = "\n".join(_show_part(part, tag, config) for part in parts)
    prompt = f"Existing memories:\n{memories or '(none)'}\n\nSources, oldest first:\n{sources}"
    return Prompt(_request("distill", "distill", prompt), seen)


def cluster_request(config: Config, entries: Sequence[Entry], purpose: Literal["compact", "conflicts"]) -> Prompt:
    """Show a group of similar entries, all of them whole."""
    room = sum(size_of(entry) for entry in entries)
    memories, seen = _show_entries(entries, room, config)
    return Prompt(_request("compact", purpose, f"Memories:\n{memories}"), seen)


def memory_room(config: Config) -> int:
    """Return the bytes of existing entries that one call may carry."""
    return max(2 * config.max_source_bytes, 20_000)


def size_of(entry: Entry) -> int:
    """Return the bytes that the entry's text takes in a prompt."""
    return len(entry.description.encode()) + len(entry.body.encode())


def _related(catalog: Catalog, scope: str | None, text: str) -> list[Entry]:
    """Find the entries that the text may repeat or correct, the likeliest first."""
    limit = catalog.config.existing_memory_limit
    related = list(catalog.related(scope, text, limit))
    related += _recent(catalog, scope, related, limit - len(related))
    return [entry for entry in related if policy.still_holds(catalog, entry)]


def _recent(catalog: Catalog, scope: str | None, shown: list[Entry], limit: int) -> list[Entry]:
    """Pick a few of the latest distilled entries: "I moved to Dresden" shares no word with "Lives in Berlin"."""
    shown_paths = {entry.path for entry in shown}
    newest = islice(catalog.newest(scope), _RECENT_ENTRIES)
    distilled = (entry for entry in newest if entry.digests and entry.path not in shown_paths)
    room = _RECENT_BYTES
    recent = []
    for entry in islice(distilled, max(limit, 0)):
        if size_of(entry) <= room:
            room -= size_of(entry)
            recent.append(entry)
    return recent


def _request(task: Literal["distill", "compact"], purpose: str, prompt: str) -> ModelRequest:
    return ModelRequest(task, instructions(purpose), f"Today is {date.today()}.\n\n{prompt}", SCHEMA)


@cache
def instructions(name: str) -> str:
    """Return one of the system prompts."""
    return (files(__package__) / "prompts" / f"{name}.txt").read_text(encoding="utf-8")


def _show_entries(entries: Iterable[Entry], room: int, config: Config) -> tuple[str, dict[str, Entry]]:
    """Return the entries as the prompt shows them, and by path those that it shows in full."""
    shown = []
    seen = {}
    title_room = room // 2
    for entry in entries:
        is_whole = size_of(entry) <= room
        if is_whole:
            text = entry.text.strip()
            room -= size_of(entry)
        else:
            text = one_line(entry.description or entry.slug)
            title_room -= len(text.encode()) + len(entry.slug)
            if title_room < 0:
                continue
        # A hand-written entry may hold a secret. The model does not see that, and so may not rewrite it.
        redacted = redact(text, config.redact)
        if is_whole and redacted == text:
            seen[entry.path] = entry
        shown.append(_show_entry(entry, redacted, entry.path in seen, config))
    return "\n".join(shown), seen


def _show_entry(entry: Entry, text: str, is_in_full: bool, config: Config) -> str:
    attributes = {"slug": entry.slug, "as_of": _day_of(entry), "valid_until": entry.valid_until}
    said = entry.assertion
    if said:
        attributes["asserts"] = f"{said.subject} / {said.attribute} {said.op} {said.value} {said.unit or ''}"
    if not is_in_full or policy.why_locked(entry):
        attributes["locked"] = "yes"
    return element(free_tag("memory", text), attributes, text, config)


def _show_part(part: PendingPart, tag: str, config: Config) -> str:
    time_label = "said" if part.has_own_time else "saved"
    return element(tag, {"id": part.source, time_label: part.time}, part.whole_text, config)


def element(tag: str, attributes: dict[str, str | None], text: str, config: Config) -> str:
    """Wrap a text in a tag, with those of the attributes that have a value."""
    opening = tag
    for name, value in attributes.items():
        if value:
            quoted = json.dumps(redact(value, config.redact), ensure_ascii=False)
            opening += f" {name}={quoted}"
    return f"<{opening}>\n{text}\n</{tag}>"


def _day_of(entry: Entry) -> str | None:
    """Return the entry's day. One in the future is left out, or every correction would seem older than the entry."""
    time = entry.observed or entry.updated
    if clock.is_future(dates.seconds(time) or 0):
        return None
    return time[:10]


def free_tag(name: str, text: str) -> str:
    """Return a tag that the text cannot close. The text itself must stay as it is, to be quoted."""
    if re.search(rf"(?i)<\s*/?\s*{name}", text):
        return f"{name}-{fingerprint(text)[:8]}"
    return name


# What the model answers.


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
