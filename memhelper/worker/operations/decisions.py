"""The operations that only a person may ask for."""

from datetime import date

from memhelper.index.neighbourhood import opponents
from memhelper.model import operations as ops
from memhelper.model.entry import Entry
from memhelper.store import archive
from memhelper.store.atomic import read_if_there
from memhelper.store.format.splice import splice
from memhelper.store.layout import is_entry_path
from memhelper.worker.operations.context import Context
from memhelper.worker.operations.links import with_link, without_link
from memhelper.worker.write.changes import Refusal

# What each verdict applies to, and the trust that it gives.
_VERDICTS = {
    "approve": (("candidate",), None),
    "reject": (("candidate",), None),
    "promote": (("candidate", "normal", "promoted"), "promoted"),
    "demote": (("promoted",), None),
}


def set_trust(context: Context, op: ops.Trust) -> Entry:
    entry, (applies_to, trust) = context.as_read(op.slug, op.revision), _VERDICTS[op.verdict]
    if entry.trust not in applies_to:
        raise Refusal(f"{entry.slug} is {entry.trust}, and '{op.verdict}' is for a {applies_to[0]} entry.")
    if op.verdict == "reject":
        context.changes.remove(entry, "rejected", "by a person")
        return entry
    for name in entry.linked("supersedes") if entry.trust == "candidate" else ():
        old = context.changes.find(context.scope, name)
        if old and (rivals := context.changes.catalog.successors(old)):
            context.notes.append(f"{rivals[0].slug} also took the place of {old.slug}, so the two are in conflict.")
            entry = with_link(context, entry, "conflicts", rivals[0].slug)
    context.changes.record(entry.scope, entry.slug, op.verdict + "d", "by a person")
    return context.changes.update(entry, {"trust": trust})


def resolve(context: Context, op: ops.Resolve) -> Entry:
    """Keep this entry, which then supersedes the other side, or keep both."""
    entry = context.as_read(op.slug, op.revision)
    others = opponents(context.changes.catalog, entry)
    if op.other:
        others = [other for other in others if other.slug == context.entry(op.other).slug]
    if not others:
        raise Refusal(f"{entry.slug} has no such open conflict. 'memhelper conflicts' lists them.")
    for other in others:
        if not op.both and other.trust == "promoted" and entry.trust != "promoted":
            raise Refusal(f"{other.slug} is promoted. Demote it first, or promote {entry.slug}.")
        without_link(context, other, "conflicts", entry.slug)
        entry = without_link(context, entry, "conflicts", other.slug)
        entry = with_link(context, entry, "compatible" if op.both else "supersedes", other.slug)
    return entry


def restore(context: Context, op: ops.Restore) -> Entry:
    changes, scope = context.changes, context.scope
    events = [event for event in archive.history(changes.folder, scope, op.slug) if event.revision]
    wanted = [e for e in events if e.revision == op.revision or (not op.revision and e.event != "outdated")]
    data = archive.version_data(changes.folder, wanted[-1]) if wanted else None
    if data is None:
        raise Refusal(f"The archive has no such version of '{op.slug}'. 'memhelper why' shows its history.")
    event, old = wanted[-1], archive.version(changes.folder, wanted[-1])
    data = read_if_there(changes.folder / archive.unredacted_path(event.revision or "")) or data
    if old and old.valid_until and old.valid_until < date.today().isoformat():
        data = splice(data, {"valid_until": None})
        context.notes.append(f"Its valid_until of {old.valid_until} was removed, or it would expire again.")
    changes.record(scope, op.slug, "restored", f"the version that was {event.event} on {event.at[:10]}")
    if current := changes.named(scope, op.slug):
        return changes.replace(current, data, "an earlier version was restored", old)
    path = event.path if event.path and is_entry_path(event.path) and not event.path.startswith("/") else None
    absorber = changes.find(scope, op.slug)
    restored = changes.create_from(scope, op.slug, data, path, old)
    if absorber and op.slug in absorber.former_slugs and not absorber.damaged:  # or compaction would merge them again
        absorber = changes.update(absorber, {"former_slugs": [s for s in absorber.former_slugs if s != op.slug]})
        with_link(context, absorber, "compatible", op.slug)
    return restored


def override(context: Context, op: ops.Override) -> Entry:
    entry = context.entry(op.slug)
    context.changes.record(entry.scope, entry.slug, "overridden", op.reason)
    return entry
