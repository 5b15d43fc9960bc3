"""One entry with its evidence, its history and the links around it."""

from typing import Any, TypedDict

import msgspec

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
    source: str
    quote: str
    freshness: Freshness


class CheckedAnchor(TypedDict):
    path: str
    symbol: str | None
    freshness: Freshness


class HistoryItem(TypedDict):
    slug: str
    at: str
    event: str
    reason: str
    revision: str | None


class Nearby(TypedDict):
    slug: str
    description: str
    kind: str | None
    status: str | None
    distance: int


class NearbyLink(TypedDict):
    source: str
    type: str
    target: str


class LinkMap(TypedDict):
    entries: list[Nearby]
    links: list[NearbyLink]
    truncated: bool


class Reservation(TypedDict):
    holder: str
    until: str


class ShownEntry(Fact):
    path: str
    status: str | None
    pinned: bool
    valid_until: str | None


class Shown(TypedDict):
    entry: ShownEntry
    evidence: list[CheckedEvidence]
    anchors: list[CheckedAnchor]
    rules: list[dict[str, Any]]
    history: list[HistoryItem]
    neighbourhood: LinkMap
    lease: Reservation | None


def show(catalog: Catalog, slug: str, scope: str | None, depth: int) -> Shown:
    entry = find(catalog, slug, scope)
    lease = next((lease for lease in current_leases(catalog.config.folder) if lease.covers(entry)), None)
    return Shown(
        entry=shown_entry(catalog, entry),
        evidence=[
            CheckedEvidence(source=each.source, quote=each.quote, freshness=catalog.quote_state(each))
            for each in entry.evidence
        ],
        anchors=[
            CheckedAnchor(path=anchor.path, symbol=anchor.symbol, freshness=state)
            for anchor, state, _ in check_anchors(catalog, entry)
        ],
        rules=[msgspec.structs.asdict(rule) | {"paths": list(rule.paths)} for rule in entry.rules],
        history=history(catalog, scope, entry.slug, *entry.former_slugs),
        neighbourhood=_link_map(catalog, entry, depth),
        lease=Reservation(holder=lease.holder, until=lease.until) if lease else None,
    )


def find(catalog: Catalog, slug: str, scope: str | None) -> Entry:
    if entry := catalog.find(scope, slug):
        return entry
    where = f"No entry '{one_line(slug, 100)}' in " + (f"scope '{scope}'" if scope else "the global store")
    if events := [event for event in history(catalog, scope, slug) if event["revision"]]:
        last = events[-1]
        raise NotFoundError(
            f"{where}: it was {last['event']} on {last['at'][:10]}. 'memhelper restore' brings it back."
        )
    raise NotFoundError(f"{where}. Find its slug with grab, or name its scope.")


def shown_entry(catalog: Catalog, entry: Entry) -> ShownEntry:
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
    """The latest events of these slugs, oldest first."""
    events = [event for slug in slugs for event in archive.history(catalog.config.folder, scope, slug)]
    return [
        HistoryItem(slug=event.slug, at=event.at, event=event.event, reason=event.reason, revision=event.revision)
        for event in sorted(events, key=lambda event: event.at)[-_MAX_HISTORY:]
    ]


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
        links=[NearbyLink(source=source, type=kind, target=target) for source, kind, target in around.links],
        truncated=around.truncated,
    )
