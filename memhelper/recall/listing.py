"""Views over a whole scope, for people: lists, open conflicts, values and what needs review."""

from collections.abc import Iterator
from typing import TypedDict

from memhelper.index.catalog import Catalog, View
from memhelper.index.neighbourhood import opponents
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry
from memhelper.model.links import loose_key
from memhelper.model.policy import is_listed
from memhelper.model.state import state_key
from memhelper.recall.facts import State, check_freshness, current_state
from memhelper.recall.show import ShownEntry, shown_entry


class Asserted(TypedDict):
    slug: str
    op: str
    value: str | int | float
    unit: str | None
    at: str
    warnings: list[str]


class StateHistory(TypedDict):
    subject: str
    attribute: str
    state: State | None
    reason: str | None  # why there is no state
    history: list[Asserted]


class ReviewQueue(TypedDict):
    candidates: list[ShownEntry]
    conflicts: list[list[ShownEntry]]
    stale: list[ShownEntry]


def entries(
    catalog: Catalog, view: View, status: str | None = None, trust: str | None = None, stale: bool = False
) -> Iterator[ShownEntry]:
    """Newest first. Candidates are listed only when asked for by `trust`."""
    for entry in catalog.newest(view.scope, view.kind):
        wanted = status in (None, entry.status) and view.fits_tags(entry)
        if wanted and is_listed(entry, trust) and (not stale or _is_stale(catalog, entry)):
            yield shown_entry(catalog, entry)


def conflicts(catalog: Catalog, scope: str | None) -> list[list[ShownEntry]]:
    pairs = {
        frozenset((entry.path, other.path)): (entry, other)
        for entry in catalog.in_conflict(scope)
        for other in opponents(catalog, entry)
    }
    return [[shown_entry(catalog, side) for side in pair] for pair in pairs.values()]


def review_queue(catalog: Catalog, scope: str | None) -> ReviewQueue:
    return ReviewQueue(
        candidates=list(entries(catalog, View(scope), trust="candidate"))[::-1],
        conflicts=conflicts(catalog, scope),
        stale=list(entries(catalog, View(scope), stale=True)),
    )


def states(catalog: Catalog, scope: str | None, subject: str | None, attribute: str | None) -> list[StateHistory]:
    found: dict[str, StateHistory] = {}
    for entry in catalog.assertions(scope):
        said = entry.assertion
        if not (said and _is_named(said.subject, subject) and _is_named(said.attribute, attribute)):
            continue
        if (key := state_key(said.subject, said.attribute)) not in found:
            state = current_state(catalog, said.subject, said.attribute, scope)
            value, reason = (None, state) if isinstance(state, str) else (state, None)
            found[key] = StateHistory(
                subject=said.subject, attribute=said.attribute, state=value, reason=reason, history=[]
            )
        at, warnings = said.at or entry.observed or entry.updated, shown_entry(catalog, entry)["warnings"]
        found[key]["history"].append(
            Asserted(slug=entry.slug, op=said.op, value=said.value, unit=said.unit, at=at, warnings=warnings)
        )
    for each in found.values():
        each["history"].sort(key=lambda change: seconds(change["at"]) or 0)
    return [found[key] for key in sorted(found)]


def _is_named(name: str, wanted: str | None) -> bool:
    return wanted is None or loose_key(name) == loose_key(wanted)


def _is_stale(catalog: Catalog, entry: Entry) -> bool:
    return check_freshness(catalog, entry)[0] in ("stale", "orphaned") and not catalog.successors(entry)
