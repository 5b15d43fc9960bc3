"""Typed links between entries."""

from memhelper.model import operations as ops
from memhelper.model.entry import Entry, united
from memhelper.worker.operations.context import Context
from memhelper.worker.write.changes import Refusal


def link(context: Context, op: ops.Link) -> Entry:
    entry = context.changeable(op.slug)
    if op.remove:
        if context.is_agent and op.type == "conflicts":
            raise Refusal("Only a person resolves a conflict, with 'memhelper resolve'.")
        other = context.changes.find(context.scope, op.target)
        return without_link(context, entry, op.type, other.slug if other else op.target)
    target = link_target(context, op.type, op.target)
    if target.path == entry.path:
        raise Refusal("An entry cannot link to itself.")
    if op.type == "supersedes" and entry.path in _superseded_by(context, target):
        raise Refusal(f"{target.slug} supersedes {entry.slug}, so this would close a circle. Remove that link first.")
    return with_link(context, entry, op.type, target.slug)


def link_target(context: Context, link_type: str, name: str) -> Entry:
    target = context.changes.find(context.scope, context.called.get(name, name)) or context.entry(name)
    context.check_lease(target)
    if link_type == "supersedes":
        context.check_removable(target)
        if target.trust == "promoted":
            context.notes.append(f"{target.slug} is promoted, so only a promoted entry takes its place.")
    return target


def with_link(context: Context, entry: Entry, link_type: str, *targets: str) -> Entry:
    return context.changes.update(entry, {f"links.{link_type}": united(entry.linked(link_type), targets)})


def without_link(context: Context, entry: Entry, link_type: str, target: str) -> Entry:
    def leads_there(name: str) -> bool:
        found = context.changes.find(context.scope, name)
        return (found.slug if found else name) == target

    kept = [name for name in entry.linked(link_type) if not leads_there(name)]
    return entry if kept == entry.linked(link_type) else context.changes.update(entry, {f"links.{link_type}": kept})


def _superseded_by(context: Context, entry: Entry) -> set[str]:
    """The paths of all that the entry supersedes, directly or not."""
    found, queue = set[str](), [entry]
    while queue:
        for name in queue.pop().linked("supersedes"):
            if (older := context.changes.find(context.scope, name)) and older.path not in found:
                found.add(older.path)
                queue.append(older)
    return found
