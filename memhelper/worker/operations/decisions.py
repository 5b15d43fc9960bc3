"""Applies the decisions that only a person may make: on trust, old versions and overridden rules."""

from memhelper.model import operations as ops
from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.model.event import Event
from memhelper.store import archive
from memhelper.store.atomic import read_if_there
from memhelper.store.format.splice import splice
from memhelper.store.layout import is_entry_path
from memhelper.worker.operations.context import Context, refuse_if
from memhelper.worker.operations.links import with_link
from memhelper.worker.write.changes import Refusal

_EVENTS = {"approve": "approved", "promote": "promoted", "demote": "demoted", "reopen": "reopened"}
_TRUST = {"promote": "promoted", "reopen": "candidate"}
_ENDLESS = "Its valid_until of {} was removed, or it would expire again."


def expect(context: Context, op: ops.Expect) -> None:
    """Refuse the request if the entry has changed, come or gone since the person saw it."""
    if op.revision:
        context.as_read(op.slug, op.revision)
    elif context.changes.named(context.scope, op.slug):
        raise Refusal(f"There is an entry {op.slug} again. Read that one first.")


def set_trust(context: Context, op: ops.Trust) -> Entry:
    """Approve, reject, promote, demote or reopen the entry."""
    entry = context.as_read(op.slug, op.revision)
    refuse_if(policy.why_not_judge(entry, op.verdict))
    if op.verdict == "reject":
        context.changes.remove(entry, "rejected", "by a person")
        return entry
    if policy.is_candidate(entry):
        entry = _with_conflicts_among_successors(context, entry)
    context.changes.record(entry.scope, entry.slug, _EVENTS[op.verdict], "by a person")
    return context.changes.update(entry, {"trust": _TRUST.get(op.verdict)})


def restore(context: Context, op: ops.Restore) -> Entry:
    """Bring a version back from the archive, over the entry if that still exists."""
    changes = context.changes
    current = changes.named(context.scope, op.slug)
    if current and policy.is_expired(current) and not op.revision:  # its file waits for a change to the folder
        context.notes.append(_ENDLESS.format(current.valid_until))
        return changes.update(current, {"valid_until": None}, reason="restored after it had expired")
    event = _event_to_restore(context, op)
    data = archive.version_data(changes.catalog.files, event) if event else None
    if event is None or data is None:
        raise Refusal(f"The archive has no such version of '{op.slug}'. 'memhelper why' shows its history.")
    data = read_if_there(changes.folder / archive.unredacted_path(event.revision or "")) or data
    version = archive.version(changes.catalog.files, event)
    if version and policy.is_expired(version):
        data = splice(data, {"valid_until": None})
        context.notes.append(_ENDLESS.format(version.valid_until))
    changes.record(context.scope, op.slug, "restored", f"the version that was {event.event} on {event.at[:10]}")

    if current:
        return changes.replace(current, data, "an earlier version was restored", version)
    merged_into = changes.find(context.scope, op.slug)
    restored = changes.create_from(context.scope, op.slug, data, _former_path(event), version)
    if merged_into:
        _undo_merge(context, merged_into, op.slug)
    return restored


def override(context: Context, op: ops.Override) -> Entry:
    """Record in the entry's history why a change went ahead against it."""
    entry = context.entry(op.slug)
    context.changes.record(entry.scope, entry.slug, "overridden", op.reason)
    return entry


def _with_conflicts_among_successors(context: Context, candidate: Entry) -> Entry:
    """Mark a conflict with each entry that has taken the same place while the candidate waited."""
    for name in candidate.linked("supersedes"):
        old = context.changes.find(context.scope, name)
        if old is None:
            continue
        rivals = context.changes.catalog.successors(old)
        if rivals:
            context.notes.append(f"{rivals[0].slug} also took the place of {old.slug}, so the two are in conflict.")
            candidate = with_link(context, candidate, "conflicts", rivals[0].slug)
    return candidate


def _event_to_restore(context: Context, op: ops.Restore) -> Event | None:
    """Find the event with the wanted revision, or else with the last version that was ever current."""
    for event in reversed(archive.history(context.changes.catalog.files, context.scope, op.slug)):
        if op.revision and event.revision == op.revision:
            return event
        if not op.revision and event.revision and event.event != "outdated":
            return event
    return None


def _former_path(event: Event) -> str | None:
    """Return where the entry was, if an entry may be there. An event's file can be edited like any other."""
    if event.path and is_entry_path(event.path) and not event.path.startswith("/"):
        return event.path
    return None


def _undo_merge(context: Context, merged_into: Entry, slug: str) -> None:
    """Give the slug back to the restored entry, and keep compaction from merging the two again."""
    if slug not in merged_into.former_slugs or merged_into.damaged:
        return
    former_slugs = [former for former in merged_into.former_slugs if former != slug]
    updated = context.changes.update(merged_into, {"former_slugs": former_slugs})
    with_link(context, updated, "compatible", slug)
