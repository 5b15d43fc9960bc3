"""Adds and removes typed links between entries."""

from memhelper.model import operations as ops
from memhelper.model import policy
from memhelper.model.entry import Entry, united
from memhelper.worker.operations.context import Context, refuse_if
from memhelper.worker.write.changes import Refusal


def link(context: Context, op: ops.Link) -> Entry:
    """Add a link to the entry, or remove one."""
    entry = context.changeable(op.slug)
    if op.remove:
        refuse_if(policy.why_not_unlink(context.requester, op.type))
        return without_link(context, entry, op.type, _slug_behind(context, op.target))
    target = link_target(context, op.type, op.target)
    if target.path == entry.path:
        raise Refusal("An entry cannot link to itself.")
    if op.type == "supersedes" and entry.path in _superseded_by(context, target):
        raise Refusal(f"{target.slug} supersedes {entry.slug}, so this would close a circle. Remove that link first.")
    return with_link(context, entry, op.type, target.slug)


def link_target(context: Context, link_type: str, name: str) -> Entry:
    """Return the entry that a new link would lead to, if the requester may link to it in this way."""
    target = context.changes.find(context.scope, context.given_slugs.get(name, name)) or context.entry(name)
    context.check_lease(target)
    if link_type == "supersedes":
        context.check_removable(target)
        if policy.is_promoted(target):
            context.notes.append(f"{target.slug} is promoted, so only a promoted entry takes its place.")
    return target


def with_link(context: Context, entry: Entry, link_type: str, *targets: str) -> Entry:
    """Stage the entry with links to these slugs."""
    return context.changes.update(entry, {f"links.{link_type}": united(entry.linked(link_type), targets)})


def without_link(context: Context, entry: Entry, link_type: str, target: str) -> Entry:
    """Stage the entry without its links to this slug, by whichever name they lead there."""
    kept = [name for name in entry.linked(link_type) if _slug_behind(context, name) != target]
    if kept == entry.linked(link_type):
        return entry
    return context.changes.update(entry, {f"links.{link_type}": kept})


def _slug_behind(context: Context, name: str) -> str:
    """Return the slug that a name leads to, or the name itself if it leads nowhere."""
    found = context.changes.find(context.scope, name)
    return found.slug if found else name


def _superseded_by(context: Context, entry: Entry) -> set[str]:
    """Return the paths of all that the entry supersedes, directly or not."""
    paths = set()
    waiting = [entry]
    while waiting:
        for name in waiting.pop().linked("supersedes"):
            older = context.changes.find(context.scope, name)
            if older and older.path not in paths:
                paths.add(older.path)
                waiting.append(older)
    return paths
