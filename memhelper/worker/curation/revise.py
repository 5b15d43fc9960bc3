"""Writes a model's text into entries, keeping what they rest on."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from memhelper.model import clock
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry, Link, fingerprint
from memhelper.model.links import loose_key
from memhelper.worker.curation.actions import Action
from memhelper.worker.write.changes import Changes, Refusal

T = TypeVar("T")
MAX_EVIDENCE = 50  # the latest are kept


def as_of(entry: Entry) -> float:
    """When the entry's text was true, or 0 if that is unknown."""
    moment = seconds(entry.observed or entry.updated) or 0
    return 0 if clock.is_far_future(moment) else moment


def is_dated(entry: Entry) -> bool:
    """Whether the header says when the text was true. After a hand edit it no longer does."""
    return entry.observed is not None and entry.written in (None, fingerprint(entry.body))


def text_of(entry: Entry) -> str:
    return f"{entry.description}\n{entry.body}"


def targets_of(changes: Changes, scope: str | None, action: Action) -> tuple[Entry | None, list[Entry]]:
    """The entry that an action rewrites, if any, and the others that it replaces."""
    named = changes.named(scope, action.slug)
    replaced = {entry.path: entry for slug in action.replaces if (entry := changes.named(scope, slug))}
    base = named if named and (action.action != "add" or named.path in replaced) else None
    return base, [entry for entry in replaced.values() if not base or entry.path != base.path]


def united(*lists: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(item for items in lists for item in items))


def ending_with(items: Iterable[T], *last: T) -> list[T]:
    return [*(item for item in united(items) if item not in last), *last][-MAX_EVIDENCE:]


def merged_fields(action: Action, inputs: Sequence[Entry], slug: str) -> dict[str, Any]:
    """All that the inputs rest on, link to and are found by. `inputs` comes oldest first."""
    own = {loose_key(name) for name in (slug, *(entry.slug for entry in inputs))}
    links = [link for entry in inputs for link in entry.links if link.type and loose_key(link.target) not in own]
    former = united(*(entry.former_slugs for entry in inputs), (entry.slug for entry in inputs))
    former = united(former, (entry.name for entry in inputs if entry.name and entry.slug != slug))
    return {
        "tags": united(*(entry.tags for entry in inputs), action.tags),
        "aliases": united(*(entry.aliases for entry in inputs), action.aliases),
        "sources": united(*(entry.sources for entry in inputs)),
        "evidence": united(*(entry.evidence for entry in inputs)),
        "digests": united(*(entry.digests for entry in inputs)),
        "anchors": united(*(entry.anchors for entry in inputs)),
        "former_slugs": [name for name in former if name != slug],
        "kind": action.kind or next((entry.kind for entry in reversed(inputs) if entry.kind), None),
        "status": next((entry.status for entry in reversed(inputs) if entry.status), None),
        **link_fields(links),
    }


def link_fields(links: Iterable[Link]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for link in united(links):
        fields.setdefault(f"links.{link.type}", []).append(link.target)
    return fields


def rewrite(
    changes: Changes, scope: str | None, slug: str, base: Entry | None, action: Action, fields: dict[str, Any], why: str
) -> Entry:
    """Write the action's text as a new entry, or into `base`, touching only the fields that differ."""
    if base is None or action.content != base.body:
        fields = fields | {"written": fingerprint(action.content)}
    if base is None:
        links = {name.partition(".")[2]: fields.pop(name) for name in list(fields) if name.startswith("links.")}
        return changes.create(scope, slug, action.description, action.content, **fields, links=links)
    fields = fields | {"description": action.description or base.description}
    differing = {name: value for name, value in fields.items() if _differs(base, name, value)}
    return changes.update(base, differing, action.content, why)


def absorb(changes: Changes, absorbed: Iterable[Entry], into: Entry) -> None:
    for entry in absorbed:
        changes.remove(entry, "replaced", f"by {into.slug}")
        changes.counts["retired"] += 1


def mark_conflict(changes: Changes, first: Entry, second: Entry) -> bool:
    """Record a conflict on whichever side may be written, unless it is known or a person has kept both."""
    known = changes.catalog.neighbours(first, ["conflicts", "compatible", "supersedes"])
    staged = second.slug in first.linked("conflicts") or first.slug in second.linked("conflicts")
    if first.path == second.path or staged or any(each.entry.path == second.path for each in known):
        return False
    for entry, other in ((first, second), (second, first)):
        if entry.trust != "promoted" and not any(lease.covers(entry) for lease in changes.leases):
            with suppress(Refusal), changes.undone_on_refusal():
                changes.update(entry, {"links.conflicts": [*entry.linked("conflicts"), other.slug]})
                changes.counts["conflicts"] += 1
                return True
    return False


def _differs(entry: Entry, name: str, value: Any) -> bool:
    now = entry.linked(name.partition(".")[2]) if name.startswith("links.") else getattr(entry, name)
    return bool((list(now) if isinstance(now, tuple) else now) != value)
