"""Lists a whole scope for people: its entries, open conflicts, values and what needs review."""

from collections.abc import Iterator
from typing import TypedDict

from memhelper.index.catalog import Catalog, View
from memhelper.index.neighbourhood import opponents
from memhelper.model.dates import seconds
from memhelper.model.entry import Assertion, Entry
from memhelper.model.links import loose_key
from memhelper.model.policy import is_current, is_listed
from memhelper.model.state import state_key
from memhelper.recall.facts import Fact, State, current_state, fact_of, has_changed, is_suspect, standing, state_of
from memhelper.recall.show import ShownEntry, shown_entry
from memhelper.store.ratings import Complaint


class Asserted(TypedDict):
    """One entry's statement about a value."""

    slug: str
    op: str
    value: str | int | float
    unit: str | None
    at: str
    warnings: list[str]


class StateHistory(TypedDict):
    """The present value of a subject's attribute, and the statements that led to it, oldest first."""

    subject: str
    attribute: str
    state: State | None
    reason: str | None  # why there is no state
    history: list[Asserted]


class ReviewQueue(TypedDict):
    """What waits for a person's decision. Each conflict is a pair of entries."""

    candidates: list[ShownEntry]
    conflicts: list[list[ShownEntry]]
    stale: list[ShownEntry]  # only those that are suspect
    misleading: list[ShownEntry]  # their last warnings say who was misled, and how


def entries(
    catalog: Catalog, view: View, status: str | None = None, trust: str | None = None, stale: bool = False
) -> Iterator[ShownEntry]:
    """List the entries that pass every filter, newest first. Candidates come only when `trust` asks for them."""
    for entry in catalog.newest(view.scope, view.kind):
        if status is not None and entry.status != status:
            continue
        if not view.fits_tags(entry) or not is_listed(entry, trust):
            continue
        if stale and not _is_stale(catalog, entry):
            continue
        yield shown_entry(catalog, entry)


def page(
    catalog: Catalog, view: View, status: str | None, trust: str | None, suspect: bool, limit: int, after: str
) -> list[Fact]:
    """List the current entries that pass every filter and follow a slug, in the order of their slugs."""
    facts: list[Fact] = []
    for entry in catalog.in_slug_order(view, status, trust, after):
        # The next page starts after the last slug, so this one must have all the files that go by it.
        has_last_slug = bool(facts) and facts[-1]["slug"] == entry.slug
        if len(facts) >= limit and not has_last_slug:
            break
        if not view.fits_tags(entry) or not is_listed(entry, trust) or catalog.successors(entry):
            continue
        if suspect and not is_suspect(catalog, entry):
            continue
        facts.append(_listed_fact(catalog, entry))
    return facts


def _listed_fact(catalog: Catalog, entry: Entry) -> Fact:
    fact = fact_of(catalog, entry)
    fact["warnings"] += standing(catalog, entry)
    state = state_of(catalog, entry)
    if not isinstance(state, str):
        fact["state"] = state
    return fact


def conflicts(catalog: Catalog, scope: str | None) -> list[list[ShownEntry]]:
    """List the open conflicts as pairs. Two entries that name each other make one pair."""
    pairs = {}
    for entry in catalog.in_conflict(scope):
        for other in opponents(catalog, entry):
            both_paths = frozenset((entry.path, other.path))
            pairs[both_paths] = (entry, other)
    return [[shown_entry(catalog, entry), shown_entry(catalog, other)] for entry, other in pairs.values()]


def review_queue(catalog: Catalog, scope: str | None) -> ReviewQueue:
    """Gather the candidates, oldest first, the open conflicts, and the suspect and the misleading entries."""
    candidates = list(entries(catalog, View(scope), trust="candidate"))
    candidates.reverse()
    stale = [entry for entry in entries(catalog, View(scope), stale=True) if entry["suspect"]]
    misleading = _misleading(catalog, scope)
    return ReviewQueue(candidates=candidates, conflicts=conflicts(catalog, scope), stale=stale, misleading=misleading)


def _misleading(catalog: Catalog, scope: str | None) -> list[ShownEntry]:
    """List the current entries with an open complaint. Only this list has the reasons, which nobody has reviewed."""
    ratings = catalog.ratings.of_scope(scope)
    if ratings is None or not any(rated.complaints for rated in ratings.entries):
        return []
    found = []
    for entry in catalog.newest(scope):
        rated = ratings.of(entry)
        complaints = rated.open_complaints(entry) if rated else []
        if complaints and is_current(catalog, entry):
            shown = shown_entry(catalog, entry)
            shown["warnings"] = [*shown["warnings"], *map(_complaint_line, complaints)]
            found.append(shown)
    return found


def _complaint_line(complaint: Complaint) -> str:
    line = f"It misled {complaint.by} on {complaint.at[:10]}"
    if complaint.reason:
        return f"{line}: {complaint.reason}"
    return f"{line}."


def states(catalog: Catalog, scope: str | None, subject: str | None, attribute: str | None) -> list[StateHistory]:
    """List the asserted values with their histories. A subject or attribute of None stands for any."""
    found: dict[str, StateHistory] = {}
    for entry in catalog.assertions(scope):
        assertion = entry.assertion
        if assertion is None:
            continue
        if not _is_named(assertion.subject, subject) or not _is_named(assertion.attribute, attribute):
            continue
        key = state_key(assertion.subject, assertion.attribute)
        if key not in found:
            found[key] = _present_state(catalog, scope, assertion.subject, assertion.attribute)
        found[key]["history"].append(_asserted(catalog, entry, assertion))
    for each in found.values():
        each["history"].sort(key=lambda change: seconds(change["at"]) or 0)
    return [found[key] for key in sorted(found)]


def _present_state(catalog: Catalog, scope: str | None, subject: str, attribute: str) -> StateHistory:
    """Start a history with the present value, or with the reason why there is none."""
    state = current_state(catalog, subject, attribute, scope)
    if isinstance(state, str):
        return StateHistory(subject=subject, attribute=attribute, state=None, reason=state, history=[])
    return StateHistory(subject=subject, attribute=attribute, state=state, reason=None, history=[])


def _asserted(catalog: Catalog, entry: Entry, assertion: Assertion) -> Asserted:
    return Asserted(
        slug=entry.slug,
        op=assertion.op,
        value=assertion.value,
        unit=assertion.unit,
        at=assertion.at or entry.observed or entry.updated,
        warnings=shown_entry(catalog, entry)["warnings"],
    )


def _is_named(name: str, wanted: str | None) -> bool:
    return wanted is None or loose_key(name) == loose_key(wanted)


def _is_stale(catalog: Catalog, entry: Entry) -> bool:
    """Whether the entry's evidence or code has changed, and no other entry has taken its place."""
    return has_changed(catalog, entry) and not catalog.successors(entry)
