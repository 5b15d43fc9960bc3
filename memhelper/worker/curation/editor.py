"""Writes the actions of one reply into entries, keeping what they rest on. `model/policy.py` says which may change."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from memhelper.model import clock, dates, policy
from memhelper.model.data import joined_data
from memhelper.model.entry import Entry, fingerprint, profile_field, united
from memhelper.model.links import loose_key
from memhelper.text import one_line
from memhelper.worker.curation.actions import Action, read_action
from memhelper.worker.write.changes import Changes, Refusal

_LINKS = "links."  # in a field's name, before the type of the links that it holds


class OverCap(Refusal):
    """The action has to wait for a later run, as `max_retirements` is reached."""


class Targets(NamedTuple):
    """The existing entries that an action is about."""

    base: Entry | None  # the one that it rewrites
    others: list[Entry]  # those that it replaces

    @property
    def all(self) -> list[Entry]:
        if self.base is None:
            return self.others
        return [self.base, *self.others]

    @property
    def oldest_first(self) -> list[Entry]:
        return sorted(self.all, key=as_of)


class Editor:
    """Stages one reply's changes to a scope. It knows what the model saw, and how many entries may still go."""

    def __init__(self, changes: Changes, scope: str | None, seen: dict[str, Entry], retirements_left: int) -> None:
        self.changes = changes
        self.scope = scope
        self.seen = dict(seen)  # by path
        self.retirements_left = retirements_left

    def apply_each(self, actions: Iterable[object], apply: Callable[[Action], None]) -> list[Refusal]:
        """Apply each of a reply's actions whole or not at all. Returns the refusals, each with its cause."""
        refusals = []
        for raw in actions:
            try:
                with self.changes.undone_on_refusal():
                    apply(read_action(raw, self.changes.config.redact))
            except Refusal as cause:
                refusal = Refusal(f"Refused {_label(raw)}: {cause}")
                refusal.__cause__ = cause
                refusals.append(refusal)
        return refusals

    def named(self, slug: str) -> Entry | None:
        return self.changes.named(self.scope, slug)

    def targets_of(self, action: Action) -> Targets:
        """Look up the entries that an action names. An `add` rewrites its namesake only if it says to replace it."""
        replaced = {}
        for slug in action.replaces:
            entry = self.named(slug)
            if entry:
                replaced[entry.path] = entry
        base = self.named(action.slug)
        if base is None or (action.action == "add" and base.path not in replaced):
            return Targets(None, list(replaced.values()))
        replaced.pop(base.path, None)
        return Targets(base, list(replaced.values()))

    def objection(self, inputs: Sequence[Entry], kept: Entry | None, retirements: int) -> str | None:
        """Return why these entries may not be rewritten (`kept`) or removed (the others), or None if they may."""
        for entry in inputs:
            reason = self.protection(entry, removing=entry is not kept)
            if reason:
                return reason
        reason = policy.why_model_may_not_merge(inputs, self.changes.config.review)
        if reason is None and retirements > self.changes.config.max_retirements:
            return "it removes more entries than max_retirements allows in a whole run"
        return reason

    def protection(self, entry: Entry, removing: bool) -> str | None:
        """Return why this reply may not change the entry, or None if it may."""
        is_symlink = (self.changes.folder / entry.path).is_symlink()
        shown = self.seen.get(entry.path)
        leases = self.changes.leases
        return policy.why_model_may_not_change(entry, shown, leases, removing=removing, is_symlink=is_symlink)

    def needs_review(self, inputs: Sequence[Entry]) -> bool:
        return policy.reply_needs_review(inputs, self.changes.config.review)

    def check_cap(self, retirements: int) -> None:
        """Raise OverCap unless this run may still remove that many entries."""
        if retirements > self.retirements_left:
            raise OverCap("max_retirements is reached")

    def saw(self, entry: Entry) -> bool:
        """Whether the model knows this very version of the entry."""
        return entry.path in self.seen and self.seen[entry.path].revision == entry.revision

    def note_written(self, entry: Entry, retirements: int = 0) -> None:
        """Count the entries that went. The model knows the text that it wrote, so a later action may change it."""
        self.seen[entry.path] = entry
        self.retirements_left -= retirements

    def create(self, slug: str, action: Action, fields: dict[str, Any]) -> Entry:
        """Write the action's text as a new entry."""
        metadata = {}
        links = {}
        for name, value in fields.items():
            if name.startswith(_LINKS):
                links[name.removeprefix(_LINKS)] = value
            else:
                metadata[name] = value
        metadata["written"] = fingerprint(action.content)
        return self.changes.create(self.scope, slug, action.description, action.content, **metadata, links=links)

    def rewrite(self, targets: Targets, slug: str, action: Action, fields: dict[str, Any], reason: str) -> Entry:
        """Write the action's text into the base, or else into a new entry, and archive the entries that it replaces."""
        if targets.base is None:
            entry = self.create(slug, action, fields)
        else:
            entry = self._update(targets.base, action, fields, reason)
        for other in targets.others:
            self.changes.remove(other, "replaced", f"by {entry.slug}")
            self.changes.counts["retired"] += 1
        return entry

    def _update(self, base: Entry, action: Action, fields: dict[str, Any], reason: str) -> Entry:
        """Touch only the fields that differ, so that the file's diff stays small."""
        differing = {name: value for name, value in fields.items() if _value_of(base, name) != value}
        if action.content != base.body:
            differing["written"] = fingerprint(action.content)
        if action.description and action.description != base.description:
            differing["description"] = action.description
        return self.changes.update(base, differing, action.content, reason)


def as_of(entry: Entry) -> float:
    """Return when the entry's text was true, or 0 if that is unknown."""
    moment = dates.seconds(entry.observed or entry.updated) or 0
    if clock.is_far_future(moment):
        return 0
    return moment


def is_dated(entry: Entry) -> bool:
    """Whether the header says when the text was true. After a hand edit it no longer does."""
    return entry.observed is not None and entry.model_body_hash in (None, fingerprint(entry.body))


def merged_fields(action: Action, inputs: Sequence[Entry], slug: str) -> dict[str, Any]:
    """Gather all that the inputs rest on, link to and are found by. `inputs` comes oldest first."""
    newest_first = inputs[::-1]
    kind = action.kind or next((entry.kind for entry in newest_first if entry.kind), None)
    if any(entry.profile and entry.kind == policy.LIMIT for entry in inputs):
        kind = policy.LIMIT  # or it would lose its place at the head of the profile
    return {
        "tags": united(*(entry.tags for entry in inputs), action.tags),
        "aliases": united(*(entry.aliases for entry in inputs), action.aliases),
        "sources": united(*(entry.sources for entry in inputs)),
        "evidence": united(*(entry.evidence for entry in inputs)),
        "digests": united(*(entry.digests for entry in inputs)),
        "anchors": united(*(entry.anchors for entry in inputs)),
        "former_slugs": _former_slugs(inputs, slug),
        "kind": kind,
        "profile": profile_mark(action, inputs),
        "status": next((entry.status for entry in newest_first if entry.status), None),
        "data_json": joined_data(entry.data_json for entry in inputs),
        **_outward_links(inputs, slug),
    }


def profile_mark(action: Action, replaced: Sequence[Entry]) -> bool | str | None:
    """Return the `profile` field of a text that takes the place of these entries."""
    return profile_field(policy.profile_after(replaced, action.profile, action.kind))


def mark_conflict(changes: Changes, first: Entry, second: Entry) -> None:
    """Record a conflict on whichever side may be written, unless it is known or a person has kept both."""
    if first.path == second.path or _are_linked_as_rivals(changes, first, second):
        return
    for entry, other in ((first, second), (second, first)):
        if policy.may_annotate(entry, changes.leases):
            with suppress(Refusal), changes.undone_on_refusal():
                changes.update(entry, {"links.conflicts": [*entry.linked("conflicts"), other.slug]})
                changes.counts["conflicts"] += 1
                return


def _are_linked_as_rivals(changes: Changes, first: Entry, second: Entry) -> bool:
    # The index does not know the links that this reply has staged.
    if second.slug in first.linked("conflicts") or first.slug in second.linked("conflicts"):
        return True
    known = changes.catalog.neighbours(first, ["conflicts", "compatible", "supersedes"])
    return any(neighbour.entry.path == second.path for neighbour in known)


def _former_slugs(inputs: Sequence[Entry], slug: str) -> list[str]:
    """Collect the names by which links to the inputs must find the merged entry."""
    inherited = united(*(entry.former_slugs for entry in inputs))
    slugs = [entry.slug for entry in inputs]
    names = [entry.name for entry in inputs if entry.name and entry.slug != slug]
    return [name for name in united(inherited, slugs, names) if name != slug]


def _outward_links(inputs: Sequence[Entry], slug: str) -> dict[str, list[str]]:
    """Collect the inputs' typed links as fields, without those that lead from one input to another."""
    own_names = {loose_key(slug), *(loose_key(entry.slug) for entry in inputs)}
    fields: dict[str, list[str]] = {}
    for link in united(*(entry.links for entry in inputs)):
        if link.type and loose_key(link.target) not in own_names:
            fields.setdefault(_LINKS + link.type, []).append(link.target)
    return fields


def _value_of(entry: Entry, name: str) -> object:
    """Return a field of the entry in the form in which new values are given."""
    if name.startswith(_LINKS):
        return entry.linked(name.removeprefix(_LINKS))
    if name == "profile":
        return profile_field(entry.profile)
    value = getattr(entry, name)
    if isinstance(value, tuple):
        return list(value)
    return value


def _label(raw: object) -> str:
    """Name an item of a reply for the log."""
    if not isinstance(raw, dict):
        return "an action"
    return one_line(f"{raw.get('action')} {raw.get('slug')}", 100)
