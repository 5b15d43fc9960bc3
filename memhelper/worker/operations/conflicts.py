"""Applies a person's decision on a conflict."""

from memhelper.index.neighbourhood import find_rival, opponents
from memhelper.model import dates, policy
from memhelper.model import operations as ops
from memhelper.model.entry import Entry
from memhelper.model.rivals import holder_path, holder_slug, rivals_in
from memhelper.worker.operations.context import Context, refuse_if
from memhelper.worker.operations.links import with_link, without_link
from memhelper.worker.write.changes import Refusal


def resolve(context: Context, op: ops.Resolve) -> Entry:
    """Keep this entry, which then supersedes the other side, or keep both."""
    catalog = context.changes.catalog
    rival = find_rival(catalog, context.scope, op.slug)
    slug = holder_slug(op.slug) if rival else None
    entry = context.as_read(slug or op.slug, op.revision)
    others = opponents(catalog, rival or entry)
    if op.other:
        wanted = find_rival(catalog, context.scope, op.other) or context.entry(op.other)
        others = [other for other in others if other.path == wanted.path]
    if not others:
        raise Refusal(f"{op.slug} has no such open conflict. 'memhelper conflicts' lists them.")
    in_its_file = [other for other in others if entry.path in (other.path, holder_path(other))]
    if in_its_file:
        entry = _resolve_in_file(context, entry, rival or entry, in_its_file, op.both)
    for other in others:
        if other not in in_its_file:
            entry = _resolve_by_link(context, entry, other, op.both)
    return entry


def _resolve_by_link(context: Context, entry: Entry, other: Entry, keeps_both: bool) -> Entry:
    if not keeps_both:
        refuse_if(policy.why_not_prefer(entry, other))
    without_link(context, other, "conflicts", entry.slug)
    entry = without_link(context, entry, "conflicts", other.slug)
    return with_link(context, entry, "compatible" if keeps_both else "supersedes", other.slug)


def _resolve_in_file(context: Context, entry: Entry, kept: Entry, others: list[Entry], keeps_both: bool) -> Entry:
    """Settle a conflict among the texts of one file. The version with all of them goes to the archive."""
    takes_the_body = entry in others and not keeps_both
    settled = [side for side in (kept, *others) if side != entry]
    if kept != entry and entry not in others and not keeps_both:
        settled = others  # the kept text still conflicts with the body
    open_texts = {rival.body for rival in rivals_in(entry) if rival not in settled}
    still_open = [each for each in entry.conflicting_texts if each.text in open_texts]
    fields: dict[str, object] = {"conflicting_texts": still_open}
    body = None
    if takes_the_body:
        body = kept.body
        fields |= {"description": kept.description, "updated": dates.stamp(), "observed": None, "written": None}
    entry = context.changes.update(entry, fields, body, reason="a person resolved its conflict")
    if keeps_both:
        for side in settled:
            _add_beside(context, entry, side)
    return entry


def _add_beside(context: Context, entry: Entry, rival: Entry) -> None:
    """Give a conflicting text a file of its own."""
    changes = context.changes
    slug = changes.free_slug(entry.scope, entry.slug, rival.body)
    fields = {name: getattr(entry, name) for name in ("kind", "tags", "sources", "evidence", "anchors", "valid_until")}
    changes.create(entry.scope, slug, rival.description, rival.body, **fields, links={"compatible": [entry.slug]})
