"""Builds what the model is sent."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Literal, NamedTuple

from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.llm.model import ModelRequest
from memhelper.model import clock, dates, policy
from memhelper.model.entry import Entry, fingerprint
from memhelper.redact import redact
from memhelper.text import one_line
from memhelper.worker.curation.actions import SCHEMA
from memhelper.worker.write.ledger import PendingPart

_RECENT_BYTES = 6000
_RECENT_ENTRIES = 500  # how many are looked at to fill those bytes


class Prompt(NamedTuple):
    """A request for the model, and what it shows."""

    request: ModelRequest
    seen: dict[str, Entry]  # by path: the entries whose whole text is in the prompt, as they were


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
