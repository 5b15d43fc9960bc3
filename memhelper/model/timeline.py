"""Works out in which time each version of an entry held, by when its source said it."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from memhelper.model import clock
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.wording import wording

STILL = math.inf  # the end of what still holds
NOT_ARCHIVED = "~"  # sorts after every time at which a version was archived


class Version(NamedTuple):
    """One text that an entry has had."""

    entry: Entry
    archived: str  # when it went to the archive, which gives the order of writing
    heirs: Mapping[str, str]  # the slugs whose versions come after it, if they were archived after this time
    is_late: bool = False  # it arrived after a newer text, and went straight to the archive
    was_compacted: bool = False  # compaction reworded or merged it

    def is_followed_by(self, other: "Version") -> bool:
        return other.archived > self.heirs.get(other.entry.slug, NOT_ARCHIVED)


class Span(NamedTuple):
    """A text with the time in which it held. That is empty for a text that was corrected from its start."""

    entry: Entry
    since: float
    until: float
    is_archived: bool = False
    lives_on: bool = False  # it ends only because a merged text says the same from then on

    def overlaps(self, start: float, end: float) -> bool:
        return self.since <= end and max(start, self.since) < self.until

    def ending_by(self, moment: float) -> "Span":
        if moment >= self.until:
            return self
        return self._replace(until=max(moment, self.since), lives_on=False)


def said_at(entry: Entry) -> float:
    """Return when the entry's text was first said. `observed` moves on whenever a source says it again."""
    if entry.assertion and entry.assertion.at:
        return seconds(entry.assertion.at) or 0
    return min(seconds(stamp) or 0 for stamp in (entry.observed or entry.updated, entry.updated))


def created_at(entry: Entry) -> float:
    """Return when the entry began. A file that does not say so counts from its last change."""
    return seconds(entry.created or entry.updated) or 0


def expires_at(entry: Entry) -> float:
    last_day = seconds(entry.valid_until)
    if last_day is None:
        return STILL
    return last_day + clock.DAY


def as_stamp(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def spans_of(versions: Sequence[Version]) -> list[Span]:
    """Return the spans of an entry's versions and of those that it replaced, the earliest first."""
    statements = [(version, said_at(version.entry)) for version in versions]
    if any(version.is_late for version in versions):
        # A text that was said again holds again, even if a late arrival stands between the two times.
        statements += [(version, seconds(version.entry.observed) or start) for version, start in statements]
    spans = [(version, _span(version, start, statements)) for version, start in statements]
    spans.sort(key=lambda each: (each[1].since, each[0].archived))
    return [span.ending_by(expires_at(span.entry)) for span in _joined(spans)]


def _span(version: Version, start: float, statements: list[tuple[Version, float]]) -> Span:
    until = STILL
    lives_on = False
    for other, other_start in statements:
        if version.is_late or other.is_late:
            ends_it = other_start > start
        else:
            ends_it = version.is_followed_by(other)
        if ends_it and other_start < until:
            until = other_start
            lives_on = version.was_compacted and _keeps_names_and_numbers(version.entry, other.entry)
    return Span(version.entry, start, max(until, start), version.archived != NOT_ARCHIVED, lives_on)


def _keeps_names_and_numbers(old: Entry, merged: Entry) -> bool:
    """Compaction may drop a name or a number only where a newer entry corrects it."""
    kept = set(wording(merged.text).split())
    telling = [word for word in old.body.split()[1:] if not word.islower()]
    return kept.issuperset(wording(" ".join(telling)).split())


def _joined(spans: list[tuple[Version, Span]]) -> list[Span]:
    """Make one span of those that meet and have one text, as after an edit of the tags. The last header counts."""
    joined: list[Span] = []
    latest: dict[str, tuple[int, str]] = {}  # for each text: the place of its last span, and when that was archived
    for version, span in spans:
        text = fingerprint(span.entry.body)
        place, archived = latest.get(text, (None, ""))
        if place is None or joined[place].until < span.since:
            latest[text] = (len(joined), version.archived)
            joined.append(span)
            continue
        before = joined[place]
        kept = span if version.archived >= archived else before
        joined[place] = kept._replace(since=before.since, until=max(before.until, span.until))
        latest[text] = (place, max(archived, version.archived))
    return joined
