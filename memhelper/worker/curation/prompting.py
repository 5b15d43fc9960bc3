"""Builds what the model is sent, and remembers which entries it saw whole."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Literal, NamedTuple

from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.llm.model import ModelRequest
from memhelper.model import clock, dates
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.policy import is_expired
from memhelper.redact import redact
from memhelper.text import one_line
from memhelper.worker.curation.actions import SCHEMA
from memhelper.worker.write.ledger import Pending

_RECENT_BYTES = 6000


class Asked(NamedTuple):
    request: ModelRequest
    seen: dict[str, Entry]  # by path: the entries whose whole text is in the prompt, as they were


def distill_request(catalog: Catalog, parts: Sequence[Pending], room: int) -> Asked:
    """The parts with the most relevant entries: whole within `room` bytes, and further ones by their titles."""
    config, text = catalog.config, "\n".join(part.whole_text for part in parts)
    related = catalog.related(parts[0].scope, text, config.existing_memory_limit) if room else []
    if room:
        related += list(_recent(catalog, parts[0].scope, related, config.existing_memory_limit - len(related)))
    current = [entry for entry in related if not is_expired(entry) and not catalog.successors(entry)]
    memories, seen = _memories(current, room, config)
    tag = _free_tag("source", text)
    sources = "\n".join(_source(part, tag, config) for part in parts)
    prompt = f"Existing memories:\n{memories or '(none)'}\n\nSources, oldest first:\n{sources}"
    return Asked(_request("distill", "distill", prompt), seen)


def cluster_request(config: Config, entries: Sequence[Entry], purpose: Literal["compact", "conflicts"]) -> Asked:
    memories, seen = _memories(entries, sum(map(size_of, entries)), config)
    return Asked(_request("compact", purpose, f"Memories:\n{memories}"), seen)


def memory_room(config: Config) -> int:
    """The bytes of existing entries that one call may carry."""
    return max(2 * config.max_source_bytes, 20_000)


def size_of(entry: Entry) -> int:
    return len(entry.description.encode()) + len(entry.body.encode())


def _recent(catalog: Catalog, scope: str | None, shown: list[Entry], limit: int) -> Iterator[Entry]:
    """A few more distilled entries, as "I moved to Dresden" shares no word with "The user lives in Berlin"."""
    known, room = {entry.path for entry in shown}, _RECENT_BYTES
    others = (entry for entry in islice(catalog.newest(scope), 500) if entry.path not in known and entry.digests)
    for entry in islice(others, max(limit, 0)):
        if size_of(entry) <= room:
            room -= size_of(entry)
            yield entry


def _request(task: Literal["distill", "compact"], instructions: str, prompt: str) -> ModelRequest:
    return ModelRequest(task, _instructions(instructions), f"Today is {date.today()}.\n\n{prompt}", SCHEMA)


@cache
def _instructions(name: str) -> str:
    return (files(__package__) / "prompts" / f"{name}.txt").read_text(encoding="utf-8")


def _memories(entries: Iterable[Entry], room: int, config: Config) -> tuple[str, dict[str, Entry]]:
    shown, seen, title_room = [], {}, room // 2
    for entry in entries:
        text = f"{entry.description}\n{entry.body}".strip()
        is_whole = size_of(entry) <= room
        if is_whole:
            room -= size_of(entry)
        else:
            text = one_line(entry.description or entry.slug)
            title_room -= len(text.encode()) + len(entry.slug)
            if title_room < 0:
                continue
        # A hand-written entry may hold a secret. The model does not see that, and so may not rewrite it.
        clean = redact(text, config.redact)
        if is_whole and clean == text:
            seen[entry.path] = entry
        locked = entry.path not in seen or entry.trust == "promoted" or entry.pinned or entry.assertion
        said = entry.assertion
        attributes = _attributes(
            config,
            slug=entry.slug,
            as_of=_day_of(entry),
            valid_until=entry.valid_until,
            asserts=f"{said.subject} / {said.attribute} {said.op} {said.value} {said.unit or ''}" if said else None,
            locked="yes" if locked else None,
        )
        tag = _free_tag("memory", clean)
        shown.append(f"<{tag}{attributes}>\n{clean}\n</{tag}>")
    return "\n".join(shown), seen


def _day_of(entry: Entry) -> str | None:
    """A day in the future is left out, or the model would take every correction for older than the entry."""
    time = entry.observed or entry.updated
    return None if clock.is_future(dates.seconds(time) or 0) else time[:10]


def _source(part: Pending, tag: str, config: Config) -> str:
    time = {"said" if part.has_own_time else "saved": part.time}
    return f"<{tag}{_attributes(config, id=part.source, **time)}>\n{part.whole_text}\n</{tag}>"


def _attributes(config: Config, **values: str | None) -> str:
    return "".join(
        f" {name}={json.dumps(redact(value, config.redact), ensure_ascii=False)}"
        for name, value in values.items()
        if value
    )


def _free_tag(name: str, text: str) -> str:
    """A tag that the text cannot close. The text itself must stay as it is, to be quoted."""
    return f"{name}-{fingerprint(text)[:8]}" if re.search(rf"(?i)<\s*/?\s*{name}", text) else name
