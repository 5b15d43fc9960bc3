"""Shows one entry with its evidence, its history and the links around it."""

from typing import Any, TypedDict

from memhelper.errors import NotFoundError
from memhelper.index.catalog import Catalog
from memhelper.index.neighbourhood import neighbourhood
from memhelper.model.entry import Entry, Freshness
from memhelper.recall.facts import Fact, check_anchors, current_state, fact_of, standing
from memhelper.store import archive
from memhelper.store.leases import current_leases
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
    valid_until: str | None


class Shown(TypedDict):
    """All that `show` tells about one entry."""

    entry: ShownEntry
    evidence: list[CheckedEvidence]
    anchors: list[CheckedAnchor]
    rules: list[dict[str, Any]]
    history: list[HistoryItem]
    neighbourhood: LinkMap
    lease: Reservation | None


def show(catalog: Catalog, slug: str, scope: str | None, depth: int) -> Shown:
    """Gather all that is known about an entry, with the entries up to `depth` links away."""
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
        neighbourhood=_link_map(catalog, entry, depth),
        lease=_reservation(catalog, entry),
    )


def find(catalog: Catalog, slug: str, scope: str | None) -> Entry:
    """Find an entry by any of its names, or raise a NotFoundError that says what became of it."""
    entry = catalog.find(scope, slug)
    if entry:
        return entry
    place = f"scope '{scope}'" if scope else "the global store"
    missing = f"No entry '{one_line(slug, 100)}' in {place}"
    archived = [event for event in history(catalog, scope, slug) if event["revision"]]
    if not archived:
        raise NotFoundError(f"{missing}. Find its slug with grab, or name its scope.")
    last = archived[-1]
    day = last["at"][:10]
    raise NotFoundError(f"{missing}: it was {last['event']} on {day}. 'memhelper restore' brings it back.")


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
        "valid_until": entry.valid_until,
    }


def history(catalog: Catalog, scope: str | None, *slugs: str) -> list[HistoryItem]:
    """Return the latest events of these slugs, oldest first."""
    events = []
    for slug in slugs:
        events += archive.history(catalog.config.folder, scope, slug)
    events.sort(key=lambda event: event.at)
    return [
        HistoryItem(slug=event.slug, at=event.at, event=event.event, reason=event.reason, revision=event.revision)
        for event in events[-_MAX_HISTORY:]
    ]


def _reservation(catalog: Catalog, entry: Entry) -> Reservation | None:
    for lease in current_leases(catalog.config.folder):
        if lease.covers(entry):
            return Reservation(holder=lease.holder, until=lease.until)
    return None


def _link_map(catalog: Catalog, middle: Entry, depth: int) -> LinkMap:
    around = neighbourhood(catalog, middle, depth)
    return LinkMap(
        entries=[
            Nearby(
                slug=entry.slug,
                description=one_line(entry.description or entry.body),
                kind=entry.kind,
                status=entry.status,
                distance=distance,
            )
            for entry, distance in around.entries[1:]
        ],
        links=[NearbyLink(source=link.source, type=link.type, target=link.target) for link in around.links],
        truncated=around.truncated,
    )
