"""An entry as readers get it: with its freshness, its folded state and its warnings."""

from functools import cache
from typing import TYPE_CHECKING, Literal, NotRequired, TypedDict

from memhelper.index.catalog import Catalog
from memhelper.index.neighbourhood import opponents
from memhelper.model.entry import Anchor, Entry, Freshness, Trust
from memhelper.model.policy import is_current, is_expired
from memhelper.model.work import CLOSED

if TYPE_CHECKING:
    from memhelper.code.freshness import AnchorChecker

_WORST_FIRST: tuple[Freshness, ...] = ("orphaned", "stale", "unknown", "fresh")


class State(TypedDict):
    subject: str
    attribute: str
    value: str | int | float
    unit: str | None
    slugs: list[str]


class Fact(TypedDict):
    slug: str
    scope: str | None
    revision: str
    tags: list[str]
    description: str
    body: str
    sources: list[str]
    score: float
    via: Literal["link", "file"] | None
    kind: str | None
    trust: Trust
    updated: str
    freshness: Freshness | None
    state: State | None
    warnings: list[str]
    signals: NotRequired[dict[str, float]]  # only from `grab --explain` and the explorer


def fact_of(catalog: Catalog, entry: Entry, score: float = 1.0, via: Literal["link", "file"] | None = None) -> Fact:
    """The fact without the warnings that depend on other entries; `standing` gives those."""
    freshness, warnings = check_freshness(catalog, entry) if entry.evidence or entry.anchors else (None, [])
    sources = [*entry.sources, *[evidence.source for evidence in entry.evidence]] if entry.evidence else entry.sources
    if entry.status in CLOSED:
        warnings.append(f"Its status is {entry.status}.")
    return {
        "slug": entry.slug,
        "scope": entry.scope,
        "revision": entry.revision,
        "tags": list(entry.tags),
        "description": entry.description,
        "body": entry.body,
        "sources": list(dict.fromkeys(sources)),
        "score": score,
        "via": via,
        "kind": entry.kind,
        "trust": entry.trust,
        "updated": entry.updated,
        "freshness": freshness,
        "state": None,
        "warnings": [*warnings, *entry.warnings],
    }


def standing(catalog: Catalog, entry: Entry) -> list[str]:
    """Why the entry may not be today's belief."""
    warnings = [conflict_warning(other) for other in opponents(catalog, entry)]
    if successors := catalog.successors(entry):
        warnings.append(f"Superseded by {', '.join(other.slug for other in successors)}.")
    if entry.trust == "candidate":
        warnings.append("A candidate: no person has approved it yet.")
    if is_expired(entry):
        warnings.append(f"Expired: it was valid until {entry.valid_until}.")
    return warnings


def conflict_warning(other: Entry) -> str:
    return f"Conflicts with {other.slug}, and no person has resolved it."


def current_state(catalog: Catalog, subject: str, attribute: str, scope: str | None) -> State | str:
    """The folded value, or the reason why there is none."""
    from memhelper.model.state import Abstention, fold, state_key

    asserted = catalog.assertions(scope, state_key(subject, attribute))
    current = [entry for entry in asserted if is_current(catalog, entry)]
    folded = fold(current) if current else Abstention("no assertion about it stands")
    if isinstance(folded, Abstention):
        return folded.reason
    return State(subject=subject, attribute=attribute, value=folded.value, unit=folded.unit, slugs=folded.slugs)


def check_freshness(catalog: Catalog, entry: Entry) -> tuple[Freshness | None, list[str]]:
    """Every anchor must hold, while one quote that remains is enough."""
    findings = [(state, warning) for _, state, warning in check_anchors(catalog, entry)]
    if entry.evidence:
        findings.append(_check_evidence(catalog, entry))
    worst = min((state for state, _ in findings), key=_WORST_FIRST.index, default=None)
    return worst, list(dict.fromkeys(warning for _, warning in findings if warning))


def check_anchors(catalog: Catalog, entry: Entry) -> list[tuple[Anchor, Freshness, str | None]]:
    if not entry.anchors:
        return []
    from memhelper.disk.projects import live_roots

    roots = live_roots(catalog.config, entry.scope)
    return [(anchor, *_anchor_checker().check(roots, anchor)) for anchor in entry.anchors]


def _check_evidence(catalog: Catalog, entry: Entry) -> tuple[Freshness, str | None]:
    states = {catalog.quote_state(evidence): evidence.source for evidence in entry.evidence}
    best = max(states, key=_WORST_FIRST.index)
    warnings = {
        "stale": f"Stale: {states[best]} no longer has the words that this rests on.",
        "orphaned": f"Orphaned: its source {states[best]} is gone.",
    }
    return best, warnings.get(best)


@cache
def _anchor_checker() -> "AnchorChecker":
    from memhelper.code.freshness import AnchorChecker

    return AnchorChecker()
