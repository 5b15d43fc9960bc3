"""Decides what becomes of each action of a compaction. There is no source here, so nothing may be lost or invented."""

from memhelper.index.sqlite.text import terms
from memhelper.model import clock
from memhelper.model.entry import Entry, fingerprint
from memhelper.worker.curation import revise
from memhelper.worker.curation.actions import Action
from memhelper.worker.curation.clusters import likeness
from memhelper.worker.curation.details import invented, lost_in_merge, names
from memhelper.worker.curation.edit_policy import EditPolicy
from memhelper.worker.write.changes import Refusal

_SAME_SUBJECT = 0.6  # the likeness from which a newer entry may be taken to correct an older one


class Merger:
    def __init__(self, mandate: EditPolicy, scope: str | None) -> None:
        self._mandate, self._changes, self._scope = mandate, mandate.changes, scope

    def apply(self, action: Action) -> None:
        """Raises Refusal."""
        base, others = revise.targets_of(self._changes, self._scope, action)
        if action.action == "retire":
            self._retire(base)
        elif action.content and (others or (base and not action.conflicts)):
            self._merge(action, base, others)
        elif not (base and action.conflicts):
            raise Refusal("it replaces no entry and names no conflict")
        self.mark_conflicts(action)

    def mark_conflicts(self, action: Action) -> None:
        for slug in action.conflicts:
            entry, other = (self._changes.named(self._scope, name) for name in (action.slug, slug))
            if entry and other and entry.path in self._mandate.seen and other.path in self._mandate.seen:
                revise.mark_conflict(self._changes, entry, other)

    def merge_exact_repeats(self) -> None:
        """Distilled entries with the same words need no model. A person's may differ by their file names alone."""
        same: dict[tuple[str, str | None], list[Entry]] = {}
        for entry in sorted(self._mandate.seen.values(), key=revise.as_of):
            if entry.evidence and not self._mandate.protection(entry, removing=True):
                same.setdefault((fingerprint(revise.text_of(entry)), entry.status), []).append(entry)
        for base, *others in same.values():
            if others := others[: self._mandate.retirements]:
                self._merge(_as_it_is(base), base, others)

    def _merge(self, action: Action, base: Entry | None, others: list[Entry]) -> None:
        changes, inputs = self._changes, sorted([*filter(None, [base]), *others], key=revise.as_of)
        if reason := self._mandate.objection(inputs, base, len(others)):
            raise Refusal(reason)
        _check_faithful(inputs, action.text if action.description or not base else f"{base.description}\n{action.text}")
        self._mandate.check_cap(len(others))
        waits = self._mandate.needs_review(inputs)
        slug = base.slug if base and not waits else changes.free_slug(self._scope, action.slug)
        ends = [entry.valid_until for entry in inputs]
        fields = revise.merged_fields(action, inputs, slug) | {
            "updated": inputs[-1].updated,  # merging makes no fact newer
            "observed": inputs[-1].observed,
            "valid_until": None if None in ends else max(filter(None, ends)),
            **({} if base else {"created": inputs[0].created}),
        }
        if waits:
            fields |= {"trust": "candidate", "former_slugs": None, "links.supersedes": [e.slug for e in inputs]}
            revise.rewrite(changes, self._scope, slug, None, action, fields, "")
            return
        why = f"merged with {', '.join(entry.slug for entry in others)}" if others else "reworded by compaction"
        entry = revise.rewrite(changes, self._scope, slug, base, action, fields, why)
        revise.absorb(changes, others, entry)
        changes.counts["compacted"] += len(others)
        self._mandate.wrote(entry, len(others))

    def _retire(self, entry: Entry | None) -> None:
        """Only another entry that repeats or corrects it is a reason; age is none. That one then absorbs it."""
        if entry is None:
            raise Refusal("there is no such entry")
        others = (saw for saw in self._mandate.seen.values() if saw.path != entry.path)
        rest = [other for saw in others if (other := self._changes.latest(saw))]
        kept = max(rest, key=lambda other: (likeness(entry, other), revise.as_of(other)), default=None)
        if kept is None:
            raise Refusal("no other entry takes its place")
        is_repeat = set(terms(entry.body)) <= set(terms(revise.text_of(kept)))
        if not is_repeat and (revise.as_of(kept) <= revise.as_of(entry) or likeness(entry, kept) < _SAME_SUBJECT):
            raise Refusal("no newer entry about the same thing takes its place")
        self._merge(_as_it_is(kept), kept, [entry])


def _as_it_is(entry: Entry) -> Action:
    return Action("update", entry.slug, entry.description, entry.body)


def _check_faithful(inputs: list[Entry], merged: str) -> None:
    """`inputs` comes oldest first."""
    # A file's time says when it was saved or cloned, which is no evidence that it corrects anything.
    dated = all(revise.is_dated(entry) and not clock.is_future(revise.as_of(entry)) for entry in inputs)
    texts = [(revise.text_of(entry), revise.as_of(entry) if dated else 0) for entry in inputs]
    if lost := lost_in_merge(texts, merged, [entry.slug for entry in inputs]):
        raise Refusal(f"it loses {min(lost)}")
    known = "\n".join(
        f"{revise.text_of(entry)}\n{entry.observed or entry.updated} {entry.valid_until}" for entry in inputs
    )
    if made_up := invented(known, merged, ("number", "date", "URL")):
        raise Refusal(f"it invents {min(made_up)}")
    words = set(terms(merged))
    if not all(words.intersection(terms(text)) for text, _ in texts):
        raise Refusal("its text has nothing in common with an entry that it replaces")
    newest = (entry for entry, (_, time) in zip(inputs, texts, strict=True) if time == texts[-1][1])
    if unnamed := set().union(*(names(entry.body) for entry in newest)) - words:
        raise Refusal(f"it drops '{min(unnamed)}', which nothing newer corrects")
