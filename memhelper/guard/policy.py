"""Decides what may block a change. Rules and the judge only report."""

from memhelper.model.entry import Entry
from memhelper.model.policy import is_promoted

MIN_CONFIDENCE = 0.90


def why_only_advice(entry: Entry, was_suspect: bool, confidence: float | None) -> str | None:
    """Say why a violation of the entry is only advice, or return None if it blocks.

    `was_suspect` is about its code before the edit. `confidence` is the judge's, or None for a rule.
    """
    if not is_promoted(entry):
        return "the entry is not promoted"
    if was_suspect:
        return "the entry was suspect before this change"
    if not entry.anchors and not entry.rules:
        return "the entry has neither anchors nor rules"
    if confidence is not None and not confidence >= MIN_CONFIDENCE:
        return f"the judge's confidence is below {MIN_CONFIDENCE:.2f}"
    return None
