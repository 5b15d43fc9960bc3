"""Shows one entry with its evidence, its history and the links around it."""

from itertools import pairwise
from typing import Any, TypedDict

from memhelper.errors import NotFoundError
from memhelper.index.catalog import Catalog
from memhelper.index.neighbourhood import find_rival, neighbourhood
from memhelper.model.entry import Entry, Freshness
from memhelper.model.source_passage import SLUG_PREFIX
from memhelper.recall.facts import Fact, check_anchors, current_state, fact_of, held_of, standing
from memhelper.recall.passage_standing import PassageFilter
from memhelper.recall.versions import Timelines
from memhelper.store import archive
from memhelper.store.leases import Lease, current_leases
from memhelper.text import one_line

_MAX_HISTORY = 50


class CheckedEvidence(TypedDict):
    """A quote, and whether it is still in its source."""

    source: str
    quote: str
    freshness: Freshness


class CheckedAnchor(TypedDict):
    """A place in the code, and whether it is still as the entry knew it."""

    path: str
    symbol: str | None
    freshness: Freshness


class HistoryItem(TypedDict):
    """An event from the archive. `revision` names the version that it kept, if it kept one."""

    slug: str
    at: str
    event: str
    reason: str
    revision: str | None


class EarlierText(TypedDict):
    """A text that the entry has had or has replaced, and the time in which it held."""

    slug: str
    revision: str
    description: str
    body: str
    since: str
    until: str | None


class Nearby(TypedDict):
    """An entry that is `distance` links away from the one shown."""

    slug: str
    description: str
    kind: str | None
    status: str | None
    distance: int


class NearbyLink(TypedDict):
    """A link between two entries, which are given by their slugs."""

    source: str
    type: str
    target: str


class LinkMap(TypedDict):
    """The entries and links around the one shown. `truncated` says that there are more."""

    entries: list[Nearby]
    links: list[NearbyLink]
    truncated: bool


class Reservation(TypedDict):
    """Who has reserved the entry, and until when."""

    holder: str
    until: str


class ShownEntry(Fact):
    """A fact with the further fields that a person needs in order to look after it."""

    path: str
    status: str | None
    pinned: bool
    profile: bool
    valid_until: str | None


class Shown(TypedDict):
    """All that `show` tells about one entry."""

    entry: ShownEntry
    evidence: list[CheckedEvidence]
    anchors: list[CheckedAnchor]
    rules: list[dict[str, Any]]
    history: list[HistoryItem]
    versions: list[EarlierText]
    neighbourhood: LinkMap
    lease: Reservation | None


def show(catalog: Catalog, slug: str, scope: str | None, depth: int) -> Shown:
    """Gather all that is known about an entry, with the entries up to `depth` links away."""
    if slug.startswith(SLUG_PREFIX) and not catalog.find(scope, slug):
        shown = _show_passage(catalog, slug, scope, depth)
        if shown:
            return shown
    entry = find(catalog, slug, scope)
    evidence = [
        CheckedEvidence(source=each.source, quote=each.quote, freshness=catalog.quote_state(each))
        for each in entry.evidence
    ]
    anchors = [
        CheckedAnchor(path=anchor.path, symbol=anchor.symbol, freshness=state)
        for anchor, state, _ in check_anchors(catalog.config, entry)
    ]
    rules = [{"forbid": rule.forbid, "require": rule.require, "paths": list(rule.paths)} for rule in entry.rules]
    return Shown(
        entry=shown_entry(catalog, entry),
        evidence=evidence,
        anchors=anchors,
        rules=rules,
        history=history(catalog, scope, entry.slug, *entry.former_slugs),
        versions=_earlier_texts(catalog, entry),
        neighbourhood=_link_map(catalog, entry, depth),
        lease=_reservation(catalog, entry),
    )


def find(catalog: Catalog, slug: str, scope: str | None) -> Entry:
    """Find an entry by any of its names, or raise a NotFoundError that says what became of it."""
    entry = catalog.find(scope, slug) or find_rival(catalog, scope, slug)
    if entry:
        return entry
    if slug.startswith(SLUG_PREFIX):
        raise NotFoundError(
            f"No entry '{one_line(slug, 100)}'. Such a slug names a passage, which changes and goes with its source."
        )
    place = f"scope '{scope}'" if scope else "the global store"
    missing = f"No entry '{one_line(slug, 100)}' in {place}"
    archived = [event for event in history(catalog, scope, slug) if event["revision"]]
    if not archived:
        raise NotFoundError(f"{missing}. Find its slug with grab, or name its scope.")
    last = archived[-1]
    day = last["at"][:10]
    fate = f"it was {last['event']} on {day}"
    if last["reason"]:
        fate += f" ({one_line(last['reason'], 200)})"
    raise NotFoundError(f"{missing}: {fate}. 'memhelper restore' brings it back.")


def shown_entry(catalog: Catalog, entry: Entry) -> ShownEntry:
    """Present an entry with all its warnings and, if it asserts a value, the present state of that."""
    fact = fact_of(catalog, entry)
    fact["warnings"] += standing(catalog, entry)
    if entry.assertion:
        state = current_state(catalog, entry.assertion.subject, entry.assertion.attribute, entry.scope)
        fact["state"] = None if isinstance(state, str) else state
    return {
        **fact,
        "path": entry.path,
        "status": entry.status,
        "pinned": entry.pinned,
        "profile": bool(entry.profile),
        "valid_until": entry.valid_until,
    }


def history(catalog: Catalog, scope: str | None, *slugs: str) -> list[HistoryItem]:
    """Return the latest events of these slugs, oldest first."""
    events = []
    for slug in slugs:
        events += archive.history(catalog.files, scope, slug)
    events.sort(key=lambda event: event.at)
    return [
        HistoryItem(slug=event.slug, at=event.at, event=event.event, reason=event.reason, revision=event.revision)
        for event in events[-_MAX_HISTORY:]
    ]


def earlier_line(text: EarlierText) -> str:
    return f"{text['since'][:10]} until {(text['until'] or '')[:10]}: {one_line(text['body'], 300)}"


def _earlier_texts(catalog: Catalog, entry: Entry) -> list[EarlierText]:
    """Return the latest of the texts that this one has taken the place of, oldest first."""
    timelines = Timelines(catalog, entry.scope)
    superseded = [each.entry for each in catalog.neighbours(entry, ["supersedes"]) if each.outgoing]
    spans = [span for each in (*superseded, entry) for span in timelines.of_entry(each)]
    texts = []
    for span in sorted(spans, key=lambda span: span.since):
        old = span.entry
        held = held_of(span)
        if old.path != entry.path and held["until"]:
            texts.append(
                EarlierText(slug=old.slug, revision=old.revision, description=old.description, body=old.body, **held)
            )
    return texts[-_MAX_HISTORY:]


def _show_passage(catalog: Catalog, slug: str, scope: str | None, depth: int) -> Shown | None:
    """Show a passage of a source, with the entries that quote it and the passages up to `depth` places away."""
    row = catalog.passages.id_of(scope, slug)
    if row is None or not catalog.config.has_any_passages:
        return None
    in_order = _rows_around(catalog, row, depth)
    visible = PassageFilter(catalog, scope).shown(in_order)
    if row not in visible:
        return None
    passage, facts, warnings = visible[row]
    around = LinkMap(entries=[], links=[], truncated=False)
    for place, other in enumerate(in_order):
        if other in visible and other != row:
            near = visible[other].passage
            said = ": ".join(filter(None, (near.speaker, near.text)))
            distance = abs(place - in_order.index(row))
            around["entries"].append(
                Nearby(slug=near.slug, description=said, kind=None, status=None, distance=distance)
            )
    for before, after in pairwise(visible[each].passage.slug for each in in_order if each in visible):
        around["links"].append(NearbyLink(source=after, type="follows", target=before))
    for entry in facts if depth else ():
        around["entries"].append(_nearby(entry, distance=1))
        around["links"].append(NearbyLink(source=entry.slug, type="quotes", target=slug))

    fact = fact_of(catalog, passage.as_entry(), via="source")
    fact["warnings"] += warnings
    shown: ShownEntry = {
        **fact,
        "path": passage.source,
        "status": None,
        "pinned": False,
        "profile": False,
        "valid_until": None,
    }
    return Shown(
        entry=shown, evidence=[], anchors=[], rules=[], history=[], versions=[], neighbourhood=around, lease=None
    )


def _rows_around(catalog: Catalog, row: int, depth: int) -> list[int]:
    """Return a passage's row between those of its neighbours, in the order of the source."""
    rows = [row]
    for _ in range(depth):
        adjacent = catalog.passages.adjacent({rows[0], rows[-1]})
        widened = (adjacent[rows[0]].before, *rows, adjacent[rows[-1]].after)
        rows = [each for each in widened if each is not None]
    return rows


def _nearby(entry: Entry, distance: int) -> Nearby:
    description = one_line(entry.description or entry.body)
    return Nearby(slug=entry.slug, description=description, kind=entry.kind, status=entry.status, distance=distance)


def leases_on(catalog: Catalog, entry: Entry) -> list[Lease]:
    return [lease for lease in current_leases(catalog.files) if lease.covers(entry)]


def _reservation(catalog: Catalog, entry: Entry) -> Reservation | None:
    for lease in leases_on(catalog, entry):
        return Reservation(holder=lease.holder, until=lease.until)
    return None


def _link_map(catalog: Catalog, middle: Entry, depth: int) -> LinkMap:
    around = neighbourhood(catalog, middle, depth)
    return LinkMap(
        entries=[_nearby(entry, distance) for entry, distance in around.entries[1:]],
        links=[NearbyLink(source=link.source, type=link.type, target=link.target) for link in around.links],
        truncated=around.truncated,
    )
