"""Builds what the model is sent."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Literal, NamedTuple

from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.llm.model import ModelRequest
from memhelper.model import clock, dates, policy
from memhelper.model.entry import Entry, fingerprint, united
from memhelper.redact import redact
from memhelper.text import one_line
from memhelper.worker.curation.actions import SCHEMA
from memhelper.worker.curation.personal import known_to_the_team, standing_preferences
from memhelper.worker.curation.related import related_entries, size_of
from memhelper.worker.write.ledger import PendingPart

_ABOUT_CONTEXT = "Turns in a context element were read before. They explain the new ones, and give no fact or quote."
_ABOUT_OWN_INSTRUCTIONS = (
    "The owner of this memory says below what to keep and what to leave out. Where that differs from the above, it "
    "wins. The rules on quotes and on the form of the reply still hold."
)
_NEXT_CONVERSATION = "\nFrom here on, apart from the above:"


class Prompt(NamedTuple):
    """A request for the model, and what it shows."""

    request: ModelRequest
    seen: dict[str, Entry]  # by path: the entries whose whole text is in the prompt, as they were
    listed: Sequence[Entry]  # these too, and those that there was no room for


def distill_request(catalog: Catalog, parts: Sequence[PendingPart], room: int, rivals: Sequence[Entry] = ()) -> Prompt:
    """Show the parts with the rivals and related entries: whole within `room` bytes, and further ones by title."""
    config = catalog.config
    entries = united(rivals, related_entries(catalog, parts), standing_preferences(catalog, parts)) if room else []
    memories, seen = _show_entries(entries, room, config)
    if room and config.is_personal:
        memories = "\n".join([memories, *_show_locked(known_to_the_team(config, parts), room // 4, config)]).strip()
    sections = [f"Existing memories:\n{memories or '(none)'}"]
    if any(part.is_context for part in parts):
        sections.append(_ABOUT_CONTEXT)
    sections.append(f"Sources, oldest first:\n{_show_parts(parts, config)}")
    return Prompt(_request("distill", "distill", "\n\n".join(sections)), seen, entries)


def with_own_instructions(prompt: Prompt, config: Config) -> Prompt:
    """Add `ai.instructions` after ours, so that the start of the prompt stays the same for the provider's cache."""
    if not (config.ai and config.ai.instructions):
        return prompt
    own = redact(config.ai.instructions.strip(), config.redact)
    system = f"{prompt.request.system}\n{_ABOUT_OWN_INSTRUCTIONS}\n{own}\n"
    return prompt._replace(request=replace(prompt.request, system=system))


def cluster_request(config: Config, entries: Sequence[Entry], purpose: Literal["compact", "conflicts"]) -> Prompt:
    """Show a group of similar entries, all of them whole."""
    room = sum(size_of(entry) for entry in entries)
    memories, seen = _show_entries(entries, room, config)
    return Prompt(_request("compact", purpose, f"Memories:\n{memories}"), seen, entries)


def memory_room(config: Config) -> int:
    """Return the bytes of existing entries that one call may carry."""
    return max(2 * config.max_source_bytes, 20_000)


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


def _show_locked(entries: Iterable[Entry], room: int, config: Config) -> list[str]:
    """Show the entries of another store that fit. They need not be learned again, and cannot be changed."""
    shown = []
    for entry in entries:
        if size_of(entry) <= room:
            room -= size_of(entry)
            shown.append(_show_entry(entry, redact(entry.text.strip(), config.redact), False, config))
    return shown


def _show_entry(entry: Entry, text: str, is_in_full: bool, config: Config) -> str:
    attributes = {"slug": entry.slug, "as_of": _day_of(entry), "valid_until": entry.valid_until}
    if config.is_personal and entry.kind == policy.PREFERENCE:
        attributes["kind"] = entry.kind
    said = entry.assertion
    if said:
        attributes["asserts"] = f"{said.subject} / {said.attribute} {said.op} {said.value} {said.unit or ''}"
    if not is_in_full or policy.why_locked(entry):
        attributes["locked"] = "yes"
    return element(free_tag("memory", text), attributes, text, config)


def _show_parts(parts: Sequence[PendingPart], config: Config) -> str:
    """Show each new part as a source of its own, and each run of earlier turns as one context."""
    text = "\n".join(part.whole_text for part in parts)
    source_tag = free_tag("source", text)
    context_tag = free_tag("context", text)
    shown: list[str] = []
    for _, conversation in groupby(parts, key=lambda part: part.conversation):
        if shown:
            shown.append(_NEXT_CONVERSATION)
        for is_context, run in groupby(conversation, key=lambda part: part.is_context):
            if is_context:
                shown.append(_show_context(list(run), context_tag, config))
            else:
                shown += [_show_part(part, source_tag, config) for part in run]
    return "\n".join(shown)


def _show_context(turns: list[PendingPart], tag: str, config: Config) -> str:
    last = turns[-1]
    said = last.time if last.has_own_time else None
    return element(tag, {"said": said}, "\n".join(turn.text for turn in turns), config)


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
