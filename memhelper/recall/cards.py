"""Gathers all that a person needs for one decision of a review."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Literal, NamedTuple, TypedDict

from memhelper.code.anchors import spec_of
from memhelper.code.doubt.changes import Change, changes_of, read_live
from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry, Link, united
from memhelper.recall import choices
from memhelper.recall.choices import Choice
from memhelper.recall.show import HistoryItem, Shown, find, show
from memhelper.text import one_line

Sort = Literal["candidates", "conflicts", "stale", "misleading", "unshared", "any"]

_SUGGESTED_SYMBOLS = 6


class CodeChange(TypedDict):
    """What became of the code of one anchor."""

    anchor: str
    now: str | None  # what stands for it today; None if that is gone
    before: str | None  # None if neither git nor the worker has it
    after: str | None
    suggestions: list[str]  # other code in its file, if it is gone


class Side(NamedTuple):
    """One entry on a card."""

    entry: Entry
    shown: Shown
    origin: str  # who wrote it, as a sentence
    code: list[CodeChange]


class Card(NamedTuple):
    """One decision: about an entry, or between the two sides of a conflict."""

    sides: list[Side]
    replaced: list[Side]  # what a candidate would supersede
    disputed: list[Side]  # what a candidate would be in conflict with
    effects: list[str]  # what else the person should know before they approve
    choices: list[Choice]


def card(catalog: Catalog, sort: Sort, slugs: Sequence[str], scope: str | None) -> Card:
    """Make the card for these entries as they are now. Raises NotFoundError if one is gone."""
    entries = [find(catalog, slug, scope) for slug in slugs]
    sides = [_side(catalog, entry) for entry in entries]
    if sort == "candidates":
        return _candidate_card(catalog, sides[0])
    if sort == "conflicts":
        offered = choices.for_conflict(catalog, entries[0], entries[1])
    elif sort == "unshared":
        offered = choices.for_personal(catalog, entries[0])
    elif sort == "any":
        offered = choices.for_any(catalog, entries[0])
    else:
        offered = choices.for_doubted(catalog, entries[0])
    return Card(sides, replaced=[], disputed=[], effects=[], choices=offered)


def _candidate_card(catalog: Catalog, side: Side) -> Card:
    candidate = side.entry
    replaced = _linked(catalog, candidate, "supersedes")
    return Card(
        sides=[side],
        replaced=[_side(catalog, old) for old in replaced],
        disputed=[_side(catalog, other) for other in _linked(catalog, candidate, "conflicts")],
        effects=[effect for old in replaced for effect in _effects_on(catalog, candidate, old)],
        choices=choices.for_candidate(catalog, candidate, replaced),
    )


def _linked(catalog: Catalog, entry: Entry, link_type: str) -> list[Entry]:
    targets = (catalog.follow(entry, Link(name, link_type)) for name in entry.linked(link_type))
    return [target for target in targets if target and target.path != entry.path]


def _effects_on(catalog: Catalog, candidate: Entry, old: Entry) -> list[str]:
    effects = []
    if not policy.may_replace(candidate, old):
        effects.append(f"{old.slug} is promoted. If you approve, agents get both texts. Promote this to replace it.")
    for successor in catalog.successors(old):
        effects.append(
            f"{successor.slug} has taken the place of {old.slug} meanwhile, and would be in conflict with this. "
            f"It says: {one_line(successor.body, 300)}"
        )
    return effects


def _side(catalog: Catalog, entry: Entry) -> Side:
    shown = show(catalog, entry.slug, entry.scope, depth=0)
    code = [_code_change(change) for change in changes_of(catalog.config, entry)]
    return Side(entry, shown, _origin(entry, shown["history"]), code)


def _origin(entry: Entry, history: list[HistoryItem]) -> str:
    """Say who wrote the entry, and who has changed it since. It is empty if nothing tells."""
    # Older events are about an earlier entry that had this slug.
    created = seconds(entry.created or entry.updated) or 0
    events = [event for event in history if (seconds(event["at"]) or 0) >= created]
    proposals = [event["reason"] for event in events if event["event"] == "proposed"]
    sentences = []
    if proposals and proposals[-1].startswith("by "):
        sentences.append(f"Proposed {proposals[-1]}.")
    elif proposals:
        sentences.append(f"Proposed as {proposals[-1].removesuffix('.')}.")
    elif entry.copied_body_hash:
        sentences.append("Copied word for word from a source.")
    elif entry.model_body_hash:
        sentences.append("Written by the model.")
    editors = [event["reason"] for event in events if event["event"] == "updated" and event["reason"].startswith("by ")]
    if editors:
        sentences.append(f"Changed {' and '.join(united(editors))}.")
    return " ".join(sentences)


def _code_change(change: Change) -> CodeChange:
    is_gone = change.after is None
    return CodeChange(
        anchor=spec_of(change.anchor),
        now=None if is_gone else spec_of(change.moved_to or change.anchor),
        before=change.before.text if change.before else None,
        after=change.after.text if change.after else None,
        suggestions=_left_in_file(change) if is_gone else [],
    )


def _left_in_file(change: Change) -> list[str]:
    """Name the symbols whose names are most like that of a lost one, and then their whole file."""
    path = change.anchor.path
    source = read_live(change.root, path)
    if source is None:
        return []
    names = []
    if source.language and not source.broken:
        names = get_close_matches(change.anchor.symbol or "", source.symbols, n=_SUGGESTED_SYMBOLS, cutoff=0)
    return [*(f"{path}::{name}" for name in names), path]
