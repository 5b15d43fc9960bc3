"""Decides what becomes of the two bodies."""

from typing import NamedTuple

from memhelper.disk.line_merge import merged_lines
from memhelper.exchange.merging.version import Version
from memhelper.index.analysis.claims import MAX_BODY, claim_of, contradict
from memhelper.index.analysis.likeness import likeness
from memhelper.model.entry import Rival, fingerprint
from memhelper.model.policy import is_promoted, rank_of_trust
from memhelper.worker.curation.details import details, disagree, is_negative, names

_SAME_FACT = 0.7  # the likeness from which a model's two texts are taken for two wordings


class Body(NamedTuple):
    """The merged body. The two texts differ where people disagree, and are then each side's view of it."""

    ours: str
    theirs: str
    leader: Version | None = None  # where the sides wrote independently, the one whose description and kind stay
    rival: Rival | None = None  # the other side's text, as an open conflict
    other_wording: str | None = None  # the other side's text, which says nothing more


def merge_bodies(base: Version, ours: Version, theirs: Version) -> Body:
    first, second = sorted((ours, theirs), key=_precedence)
    are_by_model = ours.is_by_model and theirs.is_by_model
    if fingerprint(ours.body) == fingerprint(theirs.body):
        body = theirs.body if ours.body == base.body else ours.body
        return Body(body, body, leader=first if are_by_model or not base.data else None)

    our_view, their_view = _merged_by_lines(base.body, ours.body, theirs.body)
    if our_view == their_view:
        return Body(our_view, their_view)
    if ours.is_copy and theirs.is_copy and ours.entry.sources == theirs.entry.sources:
        # The source has both sides' words, and the copy follows whatever the merge makes of it.
        return Body(second.body, second.body, leader=second)
    if any(is_promoted(side.entry) or side.entry.has_private or side.entry.assertion for side in (ours, theirs)):
        return Body(our_view, their_view)
    if _contradict(first, second):
        return _as_conflict(first, second)
    if are_by_model:
        return _from_model(base, first, second)
    return Body(our_view, their_view)


def _precedence(side: Version) -> tuple[int, str, bytes]:
    """Order the sides alike whichever of them merges, so that two clones that merge each other agree afterwards."""
    return -rank_of_trust(side.entry), side.entry.updated, side.data


def _merged_by_lines(base: str, ours: str, theirs: str) -> tuple[str, str]:
    texts = [f"{text}\n".encode() if text else b"" for text in (base, ours, theirs)]
    base_data, our_data, their_data = texts
    our_view = merged_lines(base_data, our_data, their_data, prefer="ours")
    their_view = merged_lines(base_data, our_data, their_data, prefer="theirs")
    return our_view.decode().rstrip(), their_view.decode().rstrip()


def _from_model(base: Version, first: Version, second: Version) -> Body:
    """Join two texts of which no person wrote either, so that nobody has to choose between a model's wordings."""
    for fuller, other in ((first, second), (second, first)):
        if _says_all_of(fuller, other):
            return Body(fuller.body, fuller.body, leader=fuller, other_wording=other.body)
    shared_passages = set(first.entry.digests) & set(second.entry.digests) - set(base.entry.digests)
    if shared_passages:
        both = f"{first.body}\n\n{second.body}"
        return Body(both, both, leader=first)
    return _as_conflict(first, second)  # two sources, of which each had the last word on one branch


def _says_all_of(fuller: Version, other: Version) -> bool:
    if len(fuller.body) < len(other.body) or is_negative(fuller.body) != is_negative(other.body):
        return False
    has_all_values = details(other.body) <= details(fuller.body)
    has_all_names = names(other.body) <= names(f"As {fuller.body}")  # which makes its first word count too
    return has_all_values and has_all_names and likeness(fuller.entry, other.entry) >= _SAME_FACT


def _contradict(first: Version, second: Version) -> bool:
    """Whether two short texts differ in one value or in a negation. One slug shows that they have one subject."""
    if max(len(first.body), len(second.body)) > MAX_BODY:
        return False
    first_claim = claim_of(first.entry)
    second_claim = claim_of(second.entry)
    if first_claim and second_claim and contradict(first.entry, first_claim, second.entry, second_claim):
        return True
    return disagree(first.body, second.body)


def _as_conflict(first: Version, second: Version) -> Body:
    return Body(first.body, first.body, leader=first, rival=Rival(second.body, second.entry.description))
