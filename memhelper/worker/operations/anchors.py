"""Applies the operations that change an entry's anchors. Their hashes were taken when the request was made."""

from typing import Any

from memhelper.code.anchors import spec_of
from memhelper.model import operations as ops
from memhelper.model.entry import Entry
from memhelper.model.quotes import supporting
from memhelper.worker.operations.context import Context
from memhelper.worker.write.changes import Refusal
from memhelper.worker.write.ratings import dismiss_complaints


def confirm(context: Context, op: ops.Confirm) -> Entry:
    """Say that the entry still holds: its anchors take the code that the caller saw, and lost quotes are let go."""
    changes = context.changes
    entry = context.changeable(op.slug, op.revision)
    is_cleared = not context.requester.is_agent and dismiss_complaints(changes, entry)
    if is_cleared:
        context.notes.append("It no longer counts as misleading.")
    if not (entry.anchors or entry.evidence or op.anchors):
        if is_cleared:
            return entry
        raise Refusal(f"{entry.slug} has no anchors or evidence to confirm. Name files to anchor it to.")
    if entry.anchors and not op.anchors:
        raise Refusal(f"{entry.slug} got its anchors after this request was made. Confirm it again.")
    old_places = {spec_of(anchor) for anchor in entry.anchors}
    new_places = {spec_of(anchor) for anchor in op.anchors or ()}
    dropped = ", ".join(sorted(old_places - new_places))
    gained = ", ".join(sorted(new_places - old_places))
    if dropped and gained:
        context.notes.append(f"It is now anchored to {gained} in place of {dropped}.")
    elif dropped:
        context.notes.append(f"It is no longer anchored to {dropped}.")
    fields: dict[str, Any] = {"anchors": op.anchors}
    if all(changes.catalog.quote_state(evidence) in ("stale", "orphaned") for evidence in supporting(entry.evidence)):
        fields["evidence"] = None
    # New hashes are not worth a version in the archive. Quotes and anchors that are let go are.
    loses_something = len(op.anchors or ()) < len(entry.anchors) or (entry.evidence and "evidence" in fields)
    confirmed = changes.update(entry, fields, reason=f"confirmed by {context.who}" if loses_something else None)
    if confirmed != entry and not loses_something:
        changes.counts["updated"] += 1
    return confirmed


def attach(context: Context, op: ops.Attach) -> Entry:
    """Add anchors to the entry, and take off those that are named in `detach`."""
    entry = context.changeable(op.slug)
    anchors = {spec_of(anchor): anchor for anchor in (*entry.anchors, *op.anchors)}
    for spec in op.detach:
        if spec not in anchors:
            raise Refusal(f"{entry.slug} is not anchored to {spec}. Its anchors: {', '.join(anchors) or 'none'}.")
        del anchors[spec]
    return context.changes.update(entry, {"anchors": list(anchors.values())})
