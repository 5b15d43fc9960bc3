"""Applies the operations that add, change and remove an entry: remember, update, forget and status."""

import re
from datetime import datetime
from typing import Any

from memhelper.index.analysis.likeness import likeness
from memhelper.model import clock, dates, policy
from memhelper.model import operations as ops
from memhelper.model.data import joined_data
from memhelper.model.entry import Entry, Rule, latest_anchors, profile_field, united
from memhelper.model.timeline import said_at
from memhelper.model.work import CLOSED, NEXT_STATUS, WORK_KINDS
from memhelper.store.block import strip_blocks
from memhelper.store.format.render import render_entry
from memhelper.store.layout import safe_slug, slugify
from memhelper.text import did_you_mean, one_line
from memhelper.worker.maintain.expiry import stage_expiry
from memhelper.worker.operations.context import Context, refuse_if
from memhelper.worker.operations.links import link_target, with_link
from memhelper.worker.write.changes import Refusal
from memhelper.worker.write.ratings import dismiss_complaints

_SLUG_WORDS = 6
_SIMILAR_SHOWN = 3
_SIMILAR_FROM = 0.5
_HIDDEN = "It is a candidate, hidden until a person approves it."
_INHERITED = ("kind", "status", "tags", "aliases", "sources", "pinned", "valid_until", "anchors", "rules")


def remember(context: Context, op: ops.Remember) -> Entry:
    """Add an entry, unless one with the same text is there."""
    body = checked_content(op.content)
    fields = _new_fields(context, op)
    same = _entry_with_text(context, body)
    if same:
        return _remember_again(context, same, op, fields)
    entry = create(context, op.slug, one_line(op.description, 1000), body, fields)
    context.similar += _similar_slugs(context, entry, body)
    return entry


def update(context: Context, op: ops.Update) -> Entry:
    """Change the fields that the operation gives. The version before goes to the archive."""
    entry = _entry_to_edit(context, op.slug, op.revision)
    refuse_if(policy.why_not_rewrite(entry))
    if op.valid_until:
        context.check_removable(entry)
    body = entry.body
    if op.content is not None:
        body = checked_content(op.content)
    fields = _changed_fields(op)
    if not fields and op.content is None:
        raise Refusal("update needs something to change, such as content, description or tags.")
    if context.needs_review and not policy.is_candidate(entry):
        return _successor_for_review(context, entry, fields, body)
    if _arrives_late(entry, body, fields.get("observed")):
        return _archive_as_outdated(context, entry, body, fields)
    if not context.requester.is_agent:
        dismiss_complaints(context.changes, entry)
    if body != entry.body:
        # The quotes go to the archive with the text that they were for.
        fields |= {"evidence": None, "written": None}
        fields.setdefault("observed", None)
    elif entry.observed:  # the same text is no newer for having other tags
        fields.setdefault("observed", entry.observed)
    fields["updated"] = dates.stamp()
    return context.changes.update(entry, fields, body, f"by {context.who}")


def _arrives_late(entry: Entry, body: str, observed: str | None) -> bool:
    """Whether another text is from before the entry's own. An entry that was only dated by its writing yields."""
    has_source_time = bool(entry.evidence) or entry.observed != entry.updated
    moment = dates.seconds(observed)
    return moment is not None and body != entry.body and has_source_time and moment < said_at(entry)


def _archive_as_outdated(context: Context, entry: Entry, body: str, fields: dict[str, Any]) -> Entry:
    observed = fields["observed"]
    description = fields.get("description") or entry.description
    header = {"kind": entry.kind, "updated": observed, "valid_until": fields.get("valid_until")}
    reason = f"by {context.who}: it held on {observed[:10]}, before the entry's own text"
    context.changes.archive(entry, render_entry(entry.slug, description, body, header), "outdated", reason)
    context.notes.append(f"{entry.slug} says something newer, so this text went to its history.")
    return entry


def forget(context: Context, op: ops.Forget) -> Entry:
    """Move the entry to the archive."""
    entry = context.changeable(op.slug, op.revision)
    context.check_removable(entry)
    _hand_on_superseded(context, entry)
    reason = f"by {context.who}"
    if op.reason:
        reason += f": {op.reason}"
    context.changes.remove(entry, "forgotten", reason)
    return entry


def set_status(context: Context, op: ops.Status) -> Entry:
    """Move a piece of work to one of the statuses that may follow its own."""
    entry = _entry_to_edit(context, op.slug)
    status = _checked_status(op.status)
    if entry.kind not in WORK_KINDS and not entry.status:
        raise Refusal(f"{entry.slug} has no status. These kinds have one: {', '.join(WORK_KINDS)}.")
    if status == entry.status:
        return entry
    allowed = NEXT_STATUS.get(entry.status or "", tuple(NEXT_STATUS))
    if status not in allowed:
        raise Refusal(f"{entry.slug} is {entry.status}, and can only become {' or '.join(allowed)}.")
    reason = f"{entry.status or 'no status'} to {status}, by {context.who}"
    return context.changes.update(entry, {"status": status, "updated": dates.stamp()}, reason=reason)


def create(context: Context, slug: str | None, description: str, body: str, fields: dict[str, Any]) -> Entry:
    """Stage a new entry. Without a slug, it is named after its first words."""
    opening = " ".join((description or body).split()[:_SLUG_WORDS])
    wanted = slug or slugify(opening)
    holder = context.changes.named(context.scope, wanted)
    if holder and policy.is_expired(holder) and not holder.damaged:  # it waited for a change to the folder
        stage_expiry(context.changes, holder)
    free_slug = context.changes.free_slug(context.scope, wanted, body)
    if slug and free_slug != safe_slug(slug):
        raise Refusal(f"The slug '{safe_slug(slug)}' is taken. Update that entry, or choose another slug.")
    if context.needs_review:
        fields = fields | {"trust": "candidate"}
        context.notes.append(_HIDDEN)
        context.changes.record(context.scope, free_slug, "proposed", f"by {context.proposer}")
    context.given_slugs[slug or free_slug] = free_slug
    return context.changes.create(context.scope, free_slug, description, body, **fields)


def _entry_with_text(context: Context, body: str) -> Entry | None:
    """Find the entry that says this already. A task that is done may come up again, and is then a new one."""
    for entry in context.changes.with_body(context.scope, body):
        if not entry.assertion and entry.status not in CLOSED and policy.still_holds(context.changes.catalog, entry):
            return entry
    return None


def _similar_slugs(context: Context, entry: Entry, body: str) -> list[str]:
    """Name the entries that resemble a new one, the closest first."""
    indexed = context.changes.catalog.related(context.scope, body, 2 * _SIMILAR_SHOWN)
    scores = {other.slug: likeness(entry, other) for other in (*indexed, *context.earlier) if policy.is_visible(other)}
    similar = [slug for slug, score in scores.items() if score >= _SIMILAR_FROM]
    similar.sort(key=lambda slug: scores[slug], reverse=True)
    return similar[:_SIMILAR_SHOWN]


def _remember_again(context: Context, entry: Entry, op: ops.Remember, fields: dict[str, Any]) -> Entry:
    """Add what is new about a repeated text to its entry, where the requester may."""
    context.notes.append("This was already remembered.")
    if policy.is_candidate(entry):
        context.notes.append(_HIDDEN)
    context.given_slugs[op.slug or entry.slug] = entry.slug
    additions = _additions(entry, op, fields)
    if not additions:
        return entry
    if not policy.may_amend(context.requester, entry, context.changes.config.review):
        context.notes.append(f"A person must change its {', '.join(additions)}.")
        return entry
    context.check_lease(entry)
    return context.changes.update(entry, additions)


def _additions(entry: Entry, op: ops.Remember, fields: dict[str, Any]) -> dict[str, Any]:
    """Return the fields in which a repeat tells more than the entry. It takes nothing away."""
    offered = {
        "tags": tuple(united(entry.tags, fields["tags"])),
        "aliases": tuple(united(entry.aliases, fields["aliases"])),
        "rules": tuple(united(entry.rules, fields["rules"])),
        "anchors": tuple(latest_anchors([*entry.anchors, *op.anchors])),
        "kind": fields["kind"],
        "pinned": fields["pinned"],
        "valid_until": fields["valid_until"],
        "description": op.description,
        "status": entry.status or fields["status"],
        "data_json": joined_data([entry.data_json, op.data]),
    }
    additions = {name: value for name, value in offered.items() if value and value != getattr(entry, name)}
    if op.profile and entry.profile is None:
        additions["profile"] = fields["profile"]
    if fields["observed"] and (dates.seconds(fields["observed"]) or 0) < said_at(entry):
        additions["observed"] = fields["observed"]
    for link_type, slugs in fields["links"].items():
        if set(slugs) - {entry.slug, *entry.linked(link_type)}:
            additions[f"links.{link_type}"] = united(entry.linked(link_type), slugs)
    return additions


def _entry_to_edit(context: Context, slug: str, revision: str | None = None) -> Entry:
    """Return the entry if it may be changed, and warn if readers would not see the change."""
    entry = context.changeable(slug, revision)
    successors = context.changes.catalog.successors(entry)
    if successors:
        context.notes.append(f"{entry.slug} is superseded, so readers get {successors[0].slug} in its place.")
    return entry


def _successor_for_review(context: Context, entry: Entry, changed: dict[str, Any], body: str) -> Entry:
    """Put an agent's new text beside the approved entry, so that it reaches no reader unreviewed."""
    fields = {name: getattr(entry, name) for name in _INHERITED}
    fields["profile"] = profile_field(entry.profile)
    fields["data_json"] = entry.data_json
    fields |= changed
    fields["links"] = entry.typed_links | {"supersedes": [entry.slug]}
    description = fields.pop("description", entry.description)
    slug = context.changes.free_slug(context.scope, entry.slug)
    return create(context, slug, description, body, fields)


def _hand_on_superseded(context: Context, entry: Entry) -> None:
    """Let the entry's successors supersede what it did, or that would be today's belief again once it is gone."""
    superseded = entry.linked("supersedes")
    if not superseded:
        return
    for successor in context.changes.catalog.successors(entry):
        latest = context.changes.latest(successor)
        if latest:
            context.check_changeable(latest)
            with_link(context, latest, "supersedes", *superseded)


# The values in a request, checked and brought into the form in which they are stored.


def _new_fields(context: Context, op: ops.Remember) -> dict[str, Any]:
    links = {}
    for link_type, names in op.links.items():
        links[link_type] = [link_target(context, link_type, name).slug for name in names]
    kind = op.kind.lower() if op.kind else None
    status = None
    if op.status:
        status = _checked_status(op.status)
    elif kind in WORK_KINDS:
        status = "open"
    return {
        "kind": kind,
        "status": status,
        "tags": _tidy_tags(op.tags),
        "aliases": op.aliases,
        "pinned": op.pinned,
        "profile": op.profile or None,
        "observed": _observed(op.observed),
        "valid_until": _last_day(op.valid_until),
        "links": links,
        "anchors": op.anchors,
        "rules": _checked_rules(op.rules),
        "data_json": op.data,
    }


def _changed_fields(op: ops.Update) -> dict[str, Any]:
    fields = {
        "description": op.description,
        "kind": op.kind,
        "aliases": op.aliases,
        "anchors": op.anchors,
        "tags": _tidy_tags(op.tags or ()),
        "rules": _checked_rules(op.rules or ()),
        "valid_until": _last_day(op.valid_until),
        "profile": profile_field(op.profile),
        "observed": _observed(op.observed),
    }
    changed = {name: value for name, value in fields.items() if getattr(op, name) is not None}
    if op.data is not None:
        changed["data_json"] = op.data
    return changed


def checked_content(text: str) -> str:
    """Return the text without any memory that was injected into it."""
    own = strip_blocks(text).strip()
    if not own:
        raise Refusal("content is empty, or holds only injected memory.")
    return own


def checked_time(field: str, text: str) -> datetime:
    try:
        return dates.read_time(text)
    except ValueError as error:
        raise Refusal(f"{field} '{one_line(text, 40)}' {error}. Write it as YYYY-MM-DD.") from None


def _observed(text: str | None) -> str | None:
    if text is None:
        return None
    moment = checked_time("observed", text)
    if clock.is_far_future(moment.timestamp()):
        raise Refusal(f"observed '{one_line(text, 40)}' lies in the future. Give the time at which it was said.")
    return dates.stamp(moment)


def _last_day(text: str | None) -> str | None:
    if not text:
        return None
    return checked_time("valid_until", text).date().isoformat()


def _checked_rules(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    if any(bool(rule.forbid) == bool(rule.require) for rule in rules):
        raise Refusal("Each rule needs either forbid or require, with the text to look for.")
    if any("[REDACTED:" in (rule.forbid or rule.require or "") for rule in rules):
        raise Refusal("A rule's text looks like a secret, and could never match once redacted. Use a part of it.")
    return rules


def _checked_status(word: str) -> str:
    status = word.lower().replace("-", "_").replace(" ", "_")
    if status not in NEXT_STATUS:
        raise Refusal(f"There is no status '{word}'. {did_you_mean(status, list(NEXT_STATUS))}")
    return status


def _tidy_tags(given: tuple[str, ...]) -> list[str]:
    """Return the tags in lower case and without `#`. One item may hold several, with commas or semicolons between."""
    tags = []
    for text in given:
        tags += [tag.strip().lstrip("#").lower() for tag in re.split("[,;]", text)]
    return [tag for tag in united(tags) if tag]
