"""The operations that change what an entry is anchored to. The hashes were taken when the request was made."""

from typing import Any

from memhelper.code.anchors import spec_of
from memhelper.model import operations as ops
from memhelper.model.entry import Entry
from memhelper.worker.operations.context import Context
from memhelper.worker.write.changes import Refusal


def confirm(context: Context, op: ops.Confirm) -> Entry:
    """Say that the entry still holds: its anchors take the code that the caller saw, and lost quotes are let go."""
    changes, entry = context.changes, context.changeable(op.slug, op.revision)
    if not (entry.anchors or entry.evidence or op.anchors):
        raise Refusal(f"{entry.slug} has no anchors or evidence to confirm. Name files to anchor it to.")
    if entry.anchors and not op.anchors:
        raise Refusal(f"{entry.slug} got its anchors after this request was made. Confirm it again.")
    if dropped := set(map(spec_of, entry.anchors)) - set(map(spec_of, op.anchors or ())):
        context.notes.append(f"It is no longer anchored to {', '.join(sorted(dropped))}.")
    fields: dict[str, Any] = {"anchors": op.anchors}
    if all(changes.catalog.quote_state(each) in ("stale", "orphaned") for each in entry.evidence):
        fields["evidence"] = None
    return changes.update(entry, fields, reason=f"confirmed by {context.who}")


def attach(context: Context, op: ops.Attach) -> Entry:
    entry = context.changeable(op.slug)
    anchors = {spec_of(anchor): anchor for anchor in (*entry.anchors, *op.anchors)}
    for spec in op.detach:
        if not anchors.pop(spec, None):
            raise Refusal(f"{entry.slug} is not anchored to {spec}. Its anchors: {', '.join(anchors) or 'none'}.")
    return context.changes.update(entry, {"anchors": list(anchors.values())})
