"""The operations that add, change and remove an entry."""

from typing import Any

from memhelper.index.analysis.likeness import likeness
from memhelper.model import dates
from memhelper.model import operations as ops
from memhelper.model.entry import Entry, united
from memhelper.model.policy import is_expired, is_visible
from memhelper.model.work import CLOSED, NEXT_STATUS, WORK_KINDS
from memhelper.store.layout import safe_slug, slugify
from memhelper.text import one_line
from memhelper.worker.operations import fields
from memhelper.worker.operations.context import Context
from memhelper.worker.operations.links import link_target, with_link
from memhelper.worker.write.changes import Refusal

_SLUG_WORDS = 6
_SIMILAR_SHOWN, _SIMILAR_FROM = 3, 0.5
_HIDDEN = "It is a candidate, hidden until a person approves it."
_INHERITED = ("kind", "status", "tags", "aliases", "sources", "pinned", "valid_until", "anchors", "rules")


def remember(context: Context, op: ops.Remember) -> Entry:
    body, kind = fields.content(op.content), op.kind and op.kind.lower()
    links = {type: [link_target(context, type, name).slug for name in names] for type, names in op.links.items()}
    status = fields.status(op.status) if op.status else "open" if kind in WORK_KINDS else None
    metadata: dict[str, Any] = {"kind": kind, "status": status, "tags": fields.tags(op.tags), "aliases": op.aliases}
    metadata |= {"pinned": op.pinned, "valid_until": fields.last_day(op.valid_until), "links": links}
    metadata |= {"anchors": op.anchors, "rules": fields.rules(op.rules)}
    if same := _same_text(context, body):
        return _repeat(context, same, op, metadata)
    entry = create(context, op.slug, one_line(op.description, 1000), body, metadata)
    related = context.changes.catalog.related(context.scope, body, 2 * _SIMILAR_SHOWN)
    alike = [other.slug for other in related if is_visible(other) and likeness(entry, other) >= _SIMILAR_FROM]
    context.similar += alike[:_SIMILAR_SHOWN]
    return entry


def update(context: Context, op: ops.Update) -> Entry:
    entry = _current(context, op.slug, op.revision)
    if entry.assertion:
        raise Refusal(f"{entry.slug} is an assertion, which never changes. Assert anew, with supersedes to correct it.")
    if op.valid_until:
        context.check_removable(entry)
    body = fields.content(op.content) if op.content is not None else entry.body
    tidied: dict[str, Any] = {"description": op.description, "kind": op.kind, "aliases": op.aliases}
    tidied |= {"anchors": op.anchors, "tags": fields.tags(op.tags or ()), "rules": fields.rules(op.rules or ())}
    tidied["valid_until"] = fields.last_day(op.valid_until)
    changed = {name: value for name, value in tidied.items() if getattr(op, name) is not None}
    if not changed and op.content is None:
        raise Refusal("update needs something to change, such as content, description or tags.")
    if context.needs_review and entry.trust != "candidate":
        return _successor(context, entry, changed, body)
    if body != entry.body:
        changed |= {"evidence": None, "written": None}  # the quotes go to the archive with the text that they were for
    return context.changes.update(
        entry, changed | {"updated": dates.stamp(), "observed": None}, body, f"by {context.who}"
    )


def forget(context: Context, op: ops.Forget) -> Entry:
    changes, entry = context.changes, context.changeable(op.slug, op.revision)
    context.check_removable(entry)
    # Or what it superseded would be today's belief again.
    for successor in changes.catalog.successors(entry) if entry.linked("supersedes") else ():
        if heir := changes.latest(successor):
            context.check_changeable(heir)
            with_link(context, heir, "supersedes", *entry.linked("supersedes"))
    changes.remove(entry, "forgotten", f"by {context.who}{': ' * bool(op.reason)}{op.reason}")
    return entry


def set_status(context: Context, op: ops.Status) -> Entry:
    entry, status = _current(context, op.slug), fields.status(op.status)
    if entry.kind not in WORK_KINDS and not entry.status:
        raise Refusal(f"{entry.slug} has no status. These kinds have one: {', '.join(WORK_KINDS)}.")
    if status == entry.status:
        return entry
    if status not in (allowed := NEXT_STATUS.get(entry.status or "", tuple(NEXT_STATUS))):
        raise Refusal(f"{entry.slug} is {entry.status}, and can only become {' or '.join(allowed)}.")
    reason = f"{entry.status or 'no status'} to {status}, by {context.who}"
    return context.changes.update(entry, {"status": status, "updated": dates.stamp()}, reason=reason)


def create(context: Context, slug: str | None, description: str, body: str, metadata: dict[str, Any]) -> Entry:
    opening = " ".join((description or body).split()[:_SLUG_WORDS])
    free = context.changes.free_slug(context.scope, slug or slugify(opening), body)
    if slug and free != safe_slug(slug):
        raise Refusal(f"The slug '{safe_slug(slug)}' is taken. Update that entry, or choose another slug.")
    if context.needs_review:
        metadata = metadata | {"trust": "candidate"}
        context.notes.append(_HIDDEN)
    context.called[slug or free] = free
    return context.changes.create(context.scope, free, description, body, **metadata)


def _current(context: Context, slug: str, revision: str | None = None) -> Entry:
    entry = context.changeable(slug, revision)
    if successors := context.changes.catalog.successors(entry):
        context.notes.append(f"{entry.slug} is superseded, so readers get {successors[0].slug} in its place.")
    return entry


def _successor(context: Context, entry: Entry, changed: dict[str, Any], body: str) -> Entry:
    """Under review an agent's new text must not reach readers unseen, so it waits beside the approved one."""
    links = {link.type: entry.linked(link.type) for link in entry.links if link.type} | {"supersedes": [entry.slug]}
    metadata: dict[str, Any] = {name: getattr(entry, name) for name in _INHERITED} | changed | {"links": links}
    slug = context.changes.free_slug(context.scope, entry.slug)
    return create(context, slug, metadata.pop("description", entry.description), body, metadata)


def _same_text(context: Context, body: str) -> Entry | None:
    """A task that is done may come up again, and is then a new one."""
    successors = context.changes.catalog.successors
    for entry in context.changes.with_body(context.scope, body):
        if not (entry.assertion or entry.status in CLOSED or is_expired(entry) or successors(entry)):
            return entry
    return None


def _repeat(context: Context, entry: Entry, op: ops.Remember, metadata: dict[str, Any]) -> Entry:
    """The same text again adds what is new about it, where the caller may change the entry."""
    context.notes += ["This was already remembered.", *[_HIDDEN] * (entry.trust == "candidate")]
    context.called[op.slug or entry.slug] = entry.slug
    anchors = {(anchor.path, anchor.symbol): anchor for anchor in (*entry.anchors, *op.anchors)}
    wanted = {name: tuple(united(getattr(entry, name), metadata[name])) for name in ("tags", "aliases", "rules")}
    single = {name: metadata[name] for name in ("kind", "pinned", "valid_until")} | {"description": op.description}
    single["status"] = entry.status or metadata["status"]
    offered = (*wanted.items(), ("anchors", tuple(anchors.values())), *single.items())
    changed = {name: value for name, value in offered if value and value != getattr(entry, name)}
    for link_type, slugs in metadata["links"].items():
        if set(slugs) - {entry.slug, *entry.linked(link_type)}:
            changed[f"links.{link_type}"] = united(entry.linked(link_type), slugs)
    is_protected = context.is_agent and (entry.trust == "promoted" or entry.pinned)
    if changed and (is_protected or (context.needs_review and is_visible(entry))):
        context.notes.append(f"A person must change its {', '.join(changed)}.")
    elif changed:
        context.check_lease(entry)
        return context.changes.update(entry, changed)
    return entry
