"""Presents an entry as readers get it: with its freshness, its folded state and its warnings."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, NotRequired, TypedDict

from memhelper.code.doubt import allowance
from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.index.neighbourhood import opponents
from memhelper.index.retriever import Passage
from memhelper.model.data import decode_data
from memhelper.model.entry import Anchor, Entry, Freshness, Trust, united
from memhelper.model.policy import is_candidate, is_current, is_expired
from memhelper.model.quotes import supporting
from memhelper.model.state import Abstention, fold, state_key
from memhelper.model.timeline import STILL, Span, as_stamp, said_at
from memhelper.model.work import CLOSED
from memhelper.recall.question import Hit, Question, Via
from memhelper.store.objections import has_objection, objection_path
from memhelper.text import one_line

_CHANGED = ("stale", "orphaned")
_WORST_FIRST: tuple[Freshness, ...] = ("orphaned", "stale", "unknown", "fresh")


class State(TypedDict):
    """The value that all the changes to one attribute add up to."""

    subject: str
    attribute: str
    value: str | int | float
    unit: str | None
    slugs: list[str]


class Held(TypedDict):
    """The time in which a text held, by when its sources spoke."""

    since: str
    until: str | None  # None while it has no end


class Fact(TypedDict):
    """An entry in the answer to a question."""

    slug: str
    scope: str | None
    revision: str
    tags: list[str]
    description: str
    body: str
    sources: list[str]
    score: float
    via: Via | None
    kind: str | None
    trust: Trust
    updated: str
    freshness: Freshness | None
    suspect: bool  # a change to its code or source probably made it wrong
    state: State | None
    warnings: list[str]
    data: dict[str, Any]  # the caller's own, from `remember` or `update`
    held: NotRequired[Held]  # only on an earlier text, and on each entry that `as_of` gives
    personal: NotRequired[bool]  # only on a fact from the personal store, which the team does not see
    signals: NotRequired[dict[str, float]]  # only from `grab --explain` and the explorer
    passages: NotRequired[tuple[Passage, ...]]  # only until the answer is fitted: those of a long body that match


Groups = list[list[Fact]]  # the facts of a group are the sides of a conflict, and are shown together or not at all


class Draft(NamedTuple):
    """A fact whose anchors have yet to be checked against the code."""

    entry: Entry
    fact: Fact
    has_objection: bool = False  # which counts only if it turns out to have changed


class AnchorState(NamedTuple):
    anchor: Anchor
    freshness: Freshness
    warning: str | None


def present(catalog: Catalog, hits: Iterable[Hit], question: Question) -> list[list[Draft]]:
    """Turn each hit into a fact, once, and group it with the other sides of its conflicts."""
    hits = list(hits)
    by_path = {hit.entry.path: hit for hit in hits}
    has_conflicts = any(catalog.has_conflicts(view.scope) for view in question.views)
    given: set[str] = set()
    groups = []
    for hit in hits:
        group: list[Draft] = []
        sides = [hit]  # it grows as opponents are found
        for side in sides:
            if side.entry.path in given or len(group) > question.limit + 1:
                continue
            given.add(side.entry.path)
            others = opponents(catalog, side.entry) if has_conflicts else []
            if question.as_of is not None:
                others = [other for other in others if said_at(other) <= question.as_of]
            group.append(_draft(catalog, side, others, question.view.history))
            for other in others:
                sides.append(by_path.get(other.path, Hit(other, side.score, "link")))
        if group:
            groups.append(group)
    return _with_objections(catalog, groups)


def _with_objections(catalog: Catalog, groups: list[list[Draft]]) -> list[list[Draft]]:
    """Look the objections up while the snapshot lasts, all in one go."""
    checked = [draft.entry for group in groups for draft in group if _may_have_changed(draft.entry, draft.fact)]
    if not checked:
        return groups
    catalog.files.expect(map(objection_path, checked))
    objected = {entry.path for entry in checked if has_objection(catalog.files, entry)}
    return [[draft._replace(has_objection=draft.entry.path in objected) for draft in group] for group in groups]


def _may_have_changed(entry: Entry, fact: Fact) -> bool:
    return bool(entry.anchors) or fact["freshness"] in _CHANGED


def check_groups(config: Config, groups: list[list[Draft]]) -> Groups:
    """Finish the facts by checking their anchors. This reads the project's files, so it comes after the snapshot."""
    with allowance.limited():  # the best matches come first, and so get most of it
        for group in groups:
            for entry, fact, is_objected_to in group:
                if _may_have_changed(entry, fact):
                    _add_anchor_states(config, entry, fact, partial(bool, is_objected_to))
                if config.projects:
                    _add_gone_paths(config, entry, fact)
    return [[draft.fact for draft in group] for group in groups]


def fact_of(catalog: Catalog, entry: Entry, score: float = 1.0, via: Via | None = None) -> Fact:
    """Return the fact without the warnings that depend on other entries; `standing` gives those."""
    fact = _unchecked_fact(catalog, entry, score, via)
    _add_anchor_states(catalog.config, entry, fact, partial(has_objection, catalog.files, entry))
    _add_gone_paths(catalog.config, entry, fact)
    return fact


def owner_label(fact: Fact) -> str | None:
    """Return the label that sets a personal fact apart from those of the team."""
    if not fact.get("personal"):
        return None
    if fact["scope"] is None:
        return "personal, all projects"
    return "personal"


def without_passages(fact: Fact) -> Fact:
    """Return the fact as callers get it."""
    if "passages" not in fact:
        return fact
    plain = fact.copy()
    del plain["passages"]
    return plain


def standing(catalog: Catalog, entry: Entry) -> list[str]:
    """Say why the entry may not be today's belief."""
    warnings = [_conflict_warning(other) for other in opponents(catalog, entry)]
    successors = catalog.successors(entry)
    if successors:
        warnings.append(f"Superseded by {', '.join(other.slug for other in successors)}.")
    if is_candidate(entry):
        warnings.append("A candidate: no person has approved it yet.")
    if is_expired(entry):
        warnings.append(f"Expired: it was valid until {entry.valid_until}.")
    return warnings


def current_state(catalog: Catalog, subject: str, attribute: str, scope: str | None) -> State | str:
    """Return the folded value, or the reason why there is none."""
    asserted = catalog.assertions(scope, state_key(subject, attribute))
    return _folded([entry for entry in asserted if is_current(catalog, entry)], subject, attribute)


def _folded(current: list[Entry], subject: str, attribute: str) -> State | str:
    if not current:
        return "no assertion about it stands"
    folded = fold(current)
    if isinstance(folded, Abstention):
        return folded.reason
    return State(subject=subject, attribute=attribute, value=folded.value, unit=folded.unit, slugs=folded.slugs)


def state_of(catalog: Catalog, entry: Entry) -> State | str | None:
    """Return the `current_state` of the value that the entry changes, or None if it changes none."""
    if entry.assertion is None:
        return None
    return current_state(catalog, entry.assertion.subject, entry.assertion.attribute, entry.scope)


def held_of(span: Span) -> Held:
    has_end = span.until != STILL and not span.lives_on
    return Held(since=as_stamp(span.since), until=as_stamp(span.until) if has_end else None)


def has_changed(catalog: Catalog, entry: Entry) -> bool:
    """Whether the entry is stale or orphaned. Every anchor must hold, while one quote is enough."""
    freshness, _ = _check_evidence(catalog, entry)
    if freshness in _CHANGED or gone_paths_of(catalog.config, entry):
        return True
    return any(state.freshness in _CHANGED for state in check_anchors(catalog.config, entry))


def is_suspect(catalog: Catalog, entry: Entry) -> bool:
    """Whether a change to the entry's code or source probably made it wrong."""
    _, warnings = _check_evidence(catalog, entry)
    if warnings or gone_paths_of(catalog.config, entry):
        return True
    if has_objection(catalog.files, entry) and has_changed(catalog, entry):
        return True
    if not any(state.freshness in _CHANGED for state in check_anchors(catalog.config, entry)):
        return False
    from memhelper.code.doubt.changes import changes_of

    return any(change.suspect for change in changes_of(catalog.config, entry))


def check_anchors(config: Config, entry: Entry) -> list[AnchorState]:
    """Compare each of the entry's anchors with the code as it is now."""
    if not entry.anchors:
        return []
    from memhelper.code.freshness import CHECKER
    from memhelper.disk.projects import live_roots

    roots = live_roots(config, entry.scope)
    return [AnchorState(anchor, *CHECKER.check(roots, anchor)) for anchor in entry.anchors]


def _draft(catalog: Catalog, hit: Hit, others: list[Entry], history: bool) -> Draft:
    entry = hit.entry
    fact = _unchecked_fact(catalog, entry, hit.score, hit.via)
    if hit.via == "source":
        fact["warnings"] += hit.warnings
    elif history:
        fact["warnings"] += standing(catalog, entry)
    elif others:
        fact["warnings"] += [_conflict_warning(other) for other in others]
    state = state_of(catalog, entry)
    if hit.span:
        _add_time(fact, hit.span)
        if entry.assertion and (hit.changes or hit.span.is_archived) and not history:
            state = _folded(list(hit.changes) or [entry], entry.assertion.subject, entry.assertion.attribute)
    if isinstance(state, str):
        fact["warnings"].append(f"No current value: {state}.")
    else:
        fact["state"] = state
    if hit.signals is not None:
        fact["signals"] = hit.signals
    if hit.passages:
        fact["passages"] = hit.passages
    return Draft(entry, fact)


def _add_time(fact: Fact, span: Span) -> None:
    """Say when the text held, and warn if it no longer does."""
    held = held_of(span)
    fact["held"] = held
    if span.is_archived:  # its quotes are not looked for any more
        fact["freshness"] = None
    if held["until"] and (span.is_archived or span.until <= time.time()):
        fact["warnings"].append(f"No longer current: this held from {held['since'][:10]} until {held['until'][:10]}.")


def _unchecked_fact(catalog: Catalog, entry: Entry, score: float, via: Via | None) -> Fact:
    """Return the fact as far as the index knows it."""
    freshness, warnings = _check_evidence(catalog, entry)
    suspect = bool(warnings)
    if entry.status in CLOSED:
        warnings.append(f"Its status is {entry.status}.")
    if entry.flaws:
        warnings += entry.warnings
    sources = list(entry.sources)
    for evidence in entry.evidence:
        sources.append(evidence.source)
    if len(sources) > 1:
        sources = united(sources)
    return {
        "slug": entry.slug,
        "scope": entry.scope,
        "revision": entry.revision,
        "tags": list(entry.tags),
        "description": entry.description,
        "body": entry.body,
        "sources": sources,
        "score": score,
        "via": via,
        "kind": entry.kind,
        "trust": entry.trust,
        "updated": entry.updated,
        "freshness": freshness,
        "suspect": suspect,
        "state": None,
        "warnings": warnings,
        "data": decode_data(entry.data_json),
    }


def _conflict_warning(other: Entry) -> str:
    return f"Conflicts with {other.slug}, and no person has resolved it."


def _check_evidence(catalog: Catalog, entry: Entry) -> tuple[Freshness | None, list[str]]:
    """Return the state of the entry's best quote, and a warning if even that one is in doubt."""
    if not entry.evidence:
        return None, []
    sources = {catalog.quote_state(evidence): evidence.source for evidence in supporting(entry.evidence)}
    best = max(sources, key=_WORST_FIRST.index)
    if best == "stale":
        return best, _stale_quote_warnings(catalog, entry, sources[best])
    if best == "orphaned":
        return best, [f"Orphaned: its source {sources[best]} is gone."]
    return best, []


def _stale_quote_warnings(catalog: Catalog, entry: Entry, source: str) -> list[str]:
    """Say what a source has in place of its quote. There is no warning if one quote was only reworded."""
    from memhelper.index.analysis.rewording import is_rewording

    warning = f"Stale: {source} no longer has the words that this rests on."
    for evidence in entry.evidence:
        now = catalog.nearest_words(evidence)
        if now is None:
            continue
        if is_rewording(evidence.quote, now, entry.text):
            return []
        lines = f"- {one_line(evidence.quote)}\n+ {one_line(now)}"
        warning = f"Stale: {evidence.source} no longer has the words that this rests on.\n{lines}"
    return [warning]


def _add_anchor_states(config: Config, entry: Entry, fact: Fact, is_objected_to: Callable[[], bool]) -> None:
    """Give the fact the worst of all its states, and put the anchors' warnings first."""
    states = check_anchors(config, entry)
    warnings = []
    for state in states:
        warning = state.warning
        if state.freshness in _CHANGED:
            warning = _doubt_warning(config, entry, state)
            fact["suspect"] |= warning is not None
        if warning:
            warnings.append(warning)
    all_states = [state.freshness for state in states]
    if fact["freshness"]:
        all_states.append(fact["freshness"])
    fact["freshness"] = min(all_states, key=_WORST_FIRST.index, default=None)
    if fact["freshness"] in _CHANGED and is_objected_to():
        fact["suspect"] = True
        warnings.append("A model found that the change to its code or source makes this wrong.")
    fact["warnings"] = [*dict.fromkeys(warnings), *fact["warnings"]]


def _add_gone_paths(config: Config, entry: Entry, fact: Fact) -> None:
    gone = gone_paths_of(config, entry, is_passage=fact["via"] == "source")
    if not gone:
        return
    names = one_line(", ".join(gone))
    verb = "is" if len(gone) == 1 else "are"
    fact["warnings"].append(f"It names {names}, which {verb} gone from the project.")
    fact["suspect"] = True
    if fact["freshness"] != "orphaned":
        fact["freshness"] = "stale"


def gone_paths_of(config: Config, entry: Entry, is_passage: bool = False) -> list[str]:
    """List the vanished paths in a source's own words. Any other entry is tied to code by its anchors."""
    if not (is_passage or entry.copied_body_hash) or not config.projects or "/" not in entry.body:
        return []
    from memhelper.code.graph.gone import gone_paths

    return gone_paths(config, entry.scope, entry.body)


def _doubt_warning(config: Config, entry: Entry, state: AnchorState) -> str | None:
    """Return the warning about a changed anchor, or None if the change raises no doubt."""
    from memhelper.code.doubt.warning import doubt_warning  # it is slow to import, and most anchors are fresh

    return doubt_warning(config, entry, state.anchor, state.warning or "")
