"""Decides what becomes of each action of a compaction. There is no source here, so nothing may be lost or invented."""

from typing import Any

from memhelper.index.analysis.likeness import likeness
from memhelper.index.analysis.words import terms
from memhelper.model import clock
from memhelper.model.entry import Entry, fingerprint
from memhelper.worker.curation.actions import Action
from memhelper.worker.curation.details import DatedText, invented, lost_in_merge, names
from memhelper.worker.curation.editor import Editor, Targets, as_of, is_dated, mark_conflict, merged_fields
from memhelper.worker.write.changes import Refusal

_SAME_SUBJECT = 0.6  # the likeness from which a newer entry may be taken to correct an older one


class Merger:
    """Applies one reply to the cluster of entries that it answers."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._changes = editor.changes

    def apply(self, action: Action) -> None:
        """Apply one action. Raises Refusal when nothing of it is kept."""
        targets = self._editor.targets_of(action)
        is_rewording = targets.base is not None and not action.conflicts
        names_conflict = targets.base is not None and bool(action.conflicts)
        if action.action == "retire":
            self._retire(targets.base)
        elif action.content and (targets.others or is_rewording):
            self._merge(action, targets)
        elif not names_conflict:
            raise Refusal("it replaces no entry and names no conflict")
        self.mark_conflicts(action)

    def mark_conflicts(self, action: Action) -> None:
        """Record the conflicts that the action names among the entries that the model saw."""
        editor = self._editor
        for slug in action.conflicts:
            entry = editor.named(action.slug)
            other = editor.named(slug)
            if entry and other and entry.path in editor.seen and other.path in editor.seen:
                mark_conflict(self._changes, entry, other)

    def merge_exact_repeats(self) -> None:
        """Merge distilled entries that have the same words. A person's may differ by their file names alone."""
        editor = self._editor
        groups: dict[tuple[str, str | None], list[Entry]] = {}
        for entry in sorted(editor.seen.values(), key=as_of):
            if entry.evidence and not editor.protection(entry, removing=True):
                groups.setdefault((fingerprint(entry.text), entry.status), []).append(entry)
        for oldest, *repeats in groups.values():
            allowed = repeats[: editor.retirements_left]
            if allowed:
                self._absorb(oldest, allowed)

    def _retire(self, entry: Entry | None) -> None:
        """Let another entry absorb this one. It must repeat or correct it, since age alone is no reason."""
        if entry is None:
            raise Refusal("there is no such entry")
        kept = self._most_like(entry)
        if kept is None:
            raise Refusal("no other entry takes its place")
        is_repeat = set(terms(entry.body)) <= set(terms(kept.text))
        is_correction = as_of(kept) > as_of(entry) and likeness(entry, kept) >= _SAME_SUBJECT
        if not is_repeat and not is_correction:
            raise Refusal("no newer entry about the same thing takes its place")
        self._absorb(kept, [entry])

    def _most_like(self, entry: Entry) -> Entry | None:
        latest = [self._changes.latest(seen) for seen in self._editor.seen.values() if seen.path != entry.path]
        others = [other for other in latest if other]
        return max(others, key=lambda other: (likeness(entry, other), as_of(other)), default=None)

    def _absorb(self, kept: Entry, others: list[Entry]) -> None:
        """Merge the others into an entry whose text stays as it is."""
        self._merge(Action("update", kept.slug, kept.description, kept.body), Targets(kept, others))

    def _merge(self, action: Action, targets: Targets) -> None:
        editor = self._editor
        base = targets.base
        inputs = targets.oldest_first
        retirements = len(targets.others)
        objection = editor.objection(inputs, base, retirements)
        if objection:
            raise Refusal(objection)
        merged_text = action.text
        if base and not action.description:  # the base then keeps its own
            merged_text = f"{base.description}\n{merged_text}"
        _check_faithful(inputs, merged_text)
        editor.check_cap(retirements)
        if editor.needs_review(inputs):
            self._propose_for_review(action, targets)
            return

        slug = base.slug if base else self._changes.free_slug(editor.scope, action.slug)
        reason = "reworded by compaction"
        if targets.others:
            reason = f"merged with {', '.join(other.slug for other in targets.others)}"
        entry = editor.rewrite(targets, slug, action, _header(action, targets, slug), reason)
        self._changes.counts["compacted"] += retirements
        editor.note_written(entry, retirements)

    def _propose_for_review(self, action: Action, targets: Targets) -> None:
        """Write the merge as a candidate that supersedes its inputs once a person approves it."""
        slug = self._changes.free_slug(self._editor.scope, action.slug)
        fields = _header(action, targets, slug)
        fields["trust"] = "candidate"
        fields["former_slugs"] = None
        fields["links.supersedes"] = [entry.slug for entry in targets.oldest_first]
        self._editor.create(slug, action, fields)


def _header(action: Action, targets: Targets, slug: str) -> dict[str, Any]:
    """Return the merged entry's fields. Merging makes no fact newer, and ends none sooner."""
    inputs = targets.oldest_first
    fields = merged_fields(action, inputs, slug)
    fields["updated"] = inputs[-1].updated
    fields["observed"] = inputs[-1].observed
    ends = [entry.valid_until for entry in inputs if entry.valid_until]
    fields["valid_until"] = max(ends) if len(ends) == len(inputs) else None
    if targets.base is None:
        fields["created"] = inputs[0].created
    return fields


def _check_faithful(inputs: list[Entry], merged: str) -> None:
    """Raise Refusal if the merged text loses or invents anything. `inputs` comes oldest first."""
    # A file's time says when it was saved or cloned, which is no evidence that it corrects anything.
    if all(is_dated(entry) and not clock.is_future(as_of(entry)) for entry in inputs):
        texts = [DatedText(entry.text, as_of(entry)) for entry in inputs]
        newest = [entry for entry in inputs if as_of(entry) == as_of(inputs[-1])]
    else:
        texts = [DatedText(entry.text, 0) for entry in inputs]
        newest = inputs

    lost = lost_in_merge(texts, merged, [entry.slug for entry in inputs])
    if lost:
        raise Refusal(f"it loses {min(lost)}")

    known = "\n".join(f"{entry.text}\n{entry.observed or entry.updated} {entry.valid_until}" for entry in inputs)
    made_up = invented(known, merged, ("number", "date", "URL"))
    if made_up:
        raise Refusal(f"it invents {min(made_up)}")

    words = set(terms(merged))
    if any(words.isdisjoint(terms(entry.text)) for entry in inputs):
        raise Refusal("its text has nothing in common with an entry that it replaces")

    dropped_names = {name for entry in newest for name in names(entry.body)} - words
    if dropped_names:
        raise Refusal(f"it drops '{min(dropped_names)}', which nothing newer corrects")
