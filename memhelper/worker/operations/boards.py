"""Applies the operations by which several agents share work: leases, and copying from a board."""

import re
from datetime import timedelta
from typing import Any

import msgspec

from memhelper.index.neighbourhood import neighbourhood
from memhelper.model import dates, policy
from memhelper.model import operations as ops
from memhelper.model.entry import Entry, is_board
from memhelper.model.links import wiki_link, with_target
from memhelper.store.format.splice import splice
from memhelper.store.layout import safe_slug
from memhelper.store.leases import LEASES, Lease
from memhelper.worker.operations.context import Context, refuse_if
from memhelper.worker.write.changes import Refusal

MAX_ABSORBED = 100
_MAX_NAMESAKES = 10_000


def reserve(context: Context, op: ops.Reserve) -> Entry:
    """Take a lease on the entry and those around it. Reserving again extends the lease."""
    entry = context.entry(op.slug)
    holder = _holder(context)
    covered = [near.entry for near in neighbourhood(context.changes.catalog, entry, op.depth).entries]
    for each in covered:
        context.check_lease(each)
    until = (dates.now() + timedelta(seconds=op.seconds)).isoformat(timespec="milliseconds")
    lease = Lease(context.scope, entry.slug, holder, until, tuple(each.slug for each in covered), dates.stamp())
    _save_leases(context, [*_other_leases(context, entry.slug), lease])
    context.notes.append(f"Reserved for {holder} until {until}.")
    context.slugs += lease.slugs
    return entry


def release(context: Context, op: ops.Release) -> Entry | None:
    """End the lease that was taken on a slug, whose entry may be gone by now."""
    entry = context.changes.named(context.scope, op.slug)
    others = _other_leases(context, entry.slug if entry else op.slug)
    ending = [lease for lease in context.changes.leases if lease not in others]
    if not ending:
        raise Refusal(f"No lease was taken on '{op.slug}', or it has run out.")
    if context.requester.is_agent:
        _holder(context)  # an agent that forgot its name is told so
    for lease in ending:
        refuse_if(policy.why_not_release(context.requester, lease))
    _save_leases(context, others)
    return entry


def absorb(context: Context, op: ops.Absorb) -> Entry | None:
    """Copy a board, or the slice of it around one entry, into the request's scope."""
    changes = context.changes
    if not is_board(op.board) or op.board == context.scope:
        raise Refusal("board must name a board, as board:NAME, and scope where its entries go.")
    entries = _slice(context, op)
    slugs: dict[str, str] = {}  # by the path on the board: the slug at the destination
    to_copy = []
    for entry in entries:
        existing = _counterpart(context, op, entry)
        if existing:
            slugs[entry.path] = existing.slug
        else:
            taken = {*slugs.values(), *(other.slug for other in entries if other is not entry)}
            slugs[entry.path] = _numbered_slug(context, safe_slug(entry.slug), taken)
            to_copy.append(entry)
    for entry in to_copy:
        changes.create_from(context.scope, slugs[entry.path], _copy(context, entry, slugs), origin=entry)
        if policy.absorbed_needs_review(context.scope):
            changes.record(context.scope, slugs[entry.path], "proposed", f"by {context.proposer}, from a board")
    if to_copy and policy.absorbed_needs_review(context.scope):
        context.notes.append("They are candidates, hidden until a person approves them.")
    context.slugs += slugs.values()
    return changes.named(context.scope, slugs[entries[0].path])


def _slice(context: Context, op: ops.Absorb) -> list[Entry]:
    """Return the board's entries that are to be absorbed, the middle or the oldest first."""
    entries = _visible_on_board(context, op)
    if not entries and op.slug:
        raise Refusal(f"{op.board} has no entry {op.slug!r}.")
    if not entries:
        raise Refusal(f"{op.board} has no entries.")
    if len(entries) > MAX_ABSORBED:
        raise Refusal(f"{op.board} has more than {MAX_ABSORBED} entries. Name a slug, to take the slice around it.")
    # Without its successor, a superseded entry would be current at the destination.
    for entry in list(entries):
        successors = context.changes.catalog.successors(entry)
        if successors and successors[0] not in entries:
            if entry is entries[0]:
                raise Refusal(f"{entry.slug} is superseded by {successors[0].slug}. Absorb that one.")
            entries.remove(entry)
    for entry in entries:
        if entry.damaged:
            raise Refusal(f"{entry.slug} cannot be copied. {entry.warnings[0]}")
    return entries


def _visible_on_board(context: Context, op: ops.Absorb) -> list[Entry]:
    catalog = context.changes.catalog
    if not op.slug:
        newest_first = [entry for entry in catalog.newest(op.board) if policy.is_visible(entry)]
        return newest_first[::-1]
    middle = catalog.find(op.board, op.slug)
    if middle is None or not policy.is_visible(middle):
        return []
    return [near.entry for near in neighbourhood(catalog, middle, op.depth).entries]


def _counterpart(context: Context, op: ops.Absorb, entry: Entry) -> Entry | None:
    """Return the entry at the destination that stands for this one, or None if a copy is needed."""
    changes = context.changes
    same_text = changes.with_body(context.scope, entry.body)
    if same_text and not entry.assertion:
        return same_text[0]
    slug = safe_slug(entry.slug)
    namesake = changes.find(context.scope, slug)
    if namesake is None or changes.free_slug(context.scope, slug) == slug:
        return None
    if op.on_clash == "keep" or (namesake.assertion and namesake.assertion == entry.assertion):
        return namesake
    if op.on_clash == "reject":
        raise Refusal(f"'{entry.slug}' exists there already. Set on_clash to keep or rename.")
    return None


def _numbered_slug(context: Context, wanted: str, taken: set[str]) -> str:
    """Return the wanted slug, with the lowest number after it that makes it free."""
    slug = wanted
    for number in range(2, _MAX_NAMESAKES):
        if slug not in taken and context.changes.free_slug(context.scope, slug) == slug:
            return slug
        slug = f"{wanted}-{number}"
    raise Refusal(f"No free slug like '{wanted}' is left there. Rename the entry on the board.")


def _copy(context: Context, entry: Entry, slugs: dict[str, str]) -> bytes:
    """Return the entry's file for the destination, with links that lead to the copies."""

    def new_slug(name: str) -> str | None:
        target = context.changes.catalog.find(entry.scope, name, entry.path)
        return slugs.get(target.path) if target else None

    def relink(found: re.Match[str]) -> str:
        link = wiki_link(found[1], entry.is_dendron)
        if link is None or link.target not in entry.linked(""):  # it stands in code
            return found[0]
        target = context.changes.catalog.follow(entry, link)
        if target is None or target.path not in slugs:
            return found[0]
        return with_target(found[0], next(filter(new_slug, link.names)), slugs[target.path], entry.is_dendron)

    fields: dict[str, Any] = {"name": slugs[entry.path], "scope": None, "pinned": None, "former_slugs": None}
    # A typed link that leaves the slice would hit whatever has that name at the destination.
    dropped = []
    for link_type, names in entry.typed_links.items():
        fields[f"links.{link_type}"] = [new_slug(name) for name in names if new_slug(name)]
        dropped += [name for name in names if not new_slug(name)]
    if dropped:
        context.notes.append(f"The links from {entry.slug} to {', '.join(dropped)} leave the slice, and were dropped.")
    fields["trust"] = "candidate" if policy.absorbed_needs_review(context.scope) else None
    body = re.sub(r"\[\[([^\[\]\n]+)\]\]", relink, entry.body)
    return splice(context.changes.read(entry), fields, body)


def _holder(context: Context) -> str:
    if not context.request.holder:
        raise Refusal("A lease needs a holder: pass holder, a name that you also give with your writes.")
    return context.request.holder


def _other_leases(context: Context, slug: str) -> list[Lease]:
    return [lease for lease in context.changes.leases if (lease.scope, lease.slug) != (context.scope, slug)]


def _save_leases(context: Context, leases: list[Lease]) -> None:
    context.changes.leases = leases
    context.changes.put(LEASES, msgspec.json.encode(leases))
