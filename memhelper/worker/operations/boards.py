"""The operations by which several agents share work: leases, and copying from a board."""

import re
from datetime import timedelta

import msgspec

from memhelper.index.neighbourhood import neighbourhood
from memhelper.model import dates
from memhelper.model import operations as ops
from memhelper.model.entry import Entry, is_board
from memhelper.model.links import target_of
from memhelper.model.policy import is_visible
from memhelper.store.format.splice import splice
from memhelper.store.layout import safe_slug
from memhelper.store.leases import LEASES, Lease
from memhelper.worker.operations.context import Context
from memhelper.worker.write.changes import Refusal

MAX_ABSORBED = 100


def reserve(context: Context, op: ops.Reserve) -> Entry:
    """Reserving again extends the lease."""
    entry, holder = context.entry(op.slug), _holder(context)
    covered = [each for each, _ in neighbourhood(context.changes.catalog, entry, op.depth).entries]
    for each in covered:
        context.check_lease(each)
    until = (dates.now() + timedelta(seconds=op.seconds)).isoformat(timespec="milliseconds")
    lease = Lease(context.scope, entry.slug, holder, until, tuple(each.slug for each in covered), dates.stamp())
    _save(context, [*_other_leases(context, entry.slug), lease])
    context.notes.append(f"Reserved for {holder} until {until}.")
    context.slugs += lease.slugs
    return entry


def release(context: Context, op: ops.Release) -> Entry | None:
    entry = context.changes.named(context.scope, op.slug)
    rest = _other_leases(context, entry.slug if entry else op.slug)
    for lease in context.changes.leases:
        # A person may break any lease.
        if lease not in rest and context.is_agent and lease.holder != _holder(context):
            raise Refusal(f"{lease.slug} is reserved by {lease.holder} until {lease.until}. Only they can release it.")
    if rest == context.changes.leases:
        raise Refusal(f"No lease was taken on '{op.slug}', or it has run out.")
    _save(context, rest)
    return entry


def absorb(context: Context, op: ops.Absorb) -> Entry | None:
    changes, scope = context.changes, context.scope
    if not is_board(op.board) or op.board == scope:
        raise Refusal("board must name a board, as board:NAME, and scope where its entries go.")
    entries = _slice(context, op)
    slugs, copies = dict[str, str](), list[Entry]()
    for entry in entries:
        slug = safe_slug(entry.slug)
        there = changes.find(scope, slug) if changes.free_slug(scope, slug) != slug else None
        if same := next(iter(changes.with_body(scope, entry.body)), None) if not entry.assertion else None:
            slugs[entry.path] = same.slug
            continue
        if there and (op.on_clash == "keep" or (there.assertion and there.assertion == entry.assertion)):
            slugs[entry.path] = there.slug
            continue
        if there and op.on_clash == "reject":
            raise Refusal(f"'{entry.slug}' exists there already. Set on_clash to keep or rename.")
        taken = {*slugs.values(), *(other.slug for other in entries if other is not entry)}
        choices = (f"{slug}-{n}" if n > 1 else slug for n in range(1, 10_000))
        slugs[entry.path] = next(c for c in choices if c not in taken and changes.free_slug(scope, c) == c)
        copies.append(entry)
    for entry in copies:
        changes.create_from(scope, slugs[entry.path], _copy(context, entry, slugs), origin=entry)
    if copies and not is_board(scope):
        context.notes.append("They are candidates, hidden until a person approves them.")
    context.slugs += slugs.values()
    return changes.named(scope, slugs[entries[0].path])


def _slice(context: Context, op: ops.Absorb) -> list[Entry]:
    catalog = context.changes.catalog
    if op.slug:
        middle = catalog.find(op.board, op.slug)
        around = neighbourhood(catalog, middle, op.depth).entries if middle and is_visible(middle) else []
        entries = [entry for entry, _ in around]
    else:
        entries = list(filter(is_visible, catalog.newest(op.board)))[::-1]
    if not entries:
        raise Refusal(f"{op.board} has no {f'entry {op.slug!r}' if op.slug else 'entries'}.")
    if len(entries) > MAX_ABSORBED:
        raise Refusal(f"{op.board} has more than {MAX_ABSORBED} entries. Name a slug, to take the slice around it.")
    for entry in entries:
        if (successors := catalog.successors(entry)) and successors[0] not in entries:
            if entry is entries[0]:
                raise Refusal(f"{entry.slug} is superseded by {successors[0].slug}. Absorb that one.")
            entries = [other for other in entries if other is not entry]
    if damaged := next((entry for entry in entries if entry.damaged), None):
        raise Refusal(f"{damaged.slug} cannot be copied. {damaged.warnings[0]}")
    return entries


def _copy(context: Context, entry: Entry, slugs: dict[str, str]) -> bytes:
    """The entry's file, with links that lead to the copies."""

    def new_name(name: str) -> str:
        target = context.changes.catalog.find(entry.scope, name, entry.path)
        return slugs.get(target.path, name) if target else name

    def relink(link: re.Match[str]) -> str:
        name = target_of(link[1])
        return link[0].replace(name, new_name(name), 1) if name in entry.linked("") else link[0]

    def is_copied(name: str) -> bool:
        target = context.changes.catalog.find(entry.scope, name, entry.path)
        return target is not None and target.path in slugs

    # A typed link that leaves the slice would hit whatever has that name at the destination.
    typed = {link.type: entry.linked(link.type) for link in entry.links if link.type}
    links = {f"links.{kind}": [new_name(name) for name in names if is_copied(name)] for kind, names in typed.items()}
    if left := [name for names in typed.values() for name in names if not is_copied(name)]:
        context.notes.append(f"The links from {entry.slug} to {', '.join(left)} leave the slice, and were dropped.")
    fields = {"name": slugs[entry.path], "scope": None, "pinned": None, "former_slugs": None, **links}
    fields["trust"] = None if is_board(context.scope) else "candidate"
    return splice(context.changes.read(entry), fields, re.sub(r"\[\[([^\[\]\n]+)\]\]", relink, entry.body))


def _holder(context: Context) -> str:
    if not context.request.holder:
        raise Refusal("A lease needs a holder: pass holder, a name that you also give with your writes.")
    return context.request.holder


def _other_leases(context: Context, slug: str) -> list[Lease]:
    return [lease for lease in context.changes.leases if (lease.scope, lease.slug) != (context.scope, slug)]


def _save(context: Context, leases: list[Lease]) -> None:
    context.changes.leases = leases
    context.changes.put(LEASES, msgspec.json.encode(leases))
