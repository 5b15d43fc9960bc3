"""Tells what a scope has learned, corrected and forgotten, a page at a time and the latest first.

The index says when something happened. The texts come from the entries and the archive, so that what a purge or an
erase has destroyed cannot be told.
"""

from typing import Literal, NamedTuple, TypedDict

from memhelper.index.archived import ENTRY_START, SUCCESSOR_START, VERSION_START, Mark
from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.event import Event
from memhelper.model.timeline import as_stamp
from memhelper.recall.versions import Story, Timelines
from memhelper.store.layout import ARCHIVE

ChangeSort = Literal["learned", "corrected", "forgotten", "other"]

_STARTS = (ENTRY_START, SUCCESSOR_START, VERSION_START)
_CORRECTIONS = ("updated", "replaced")
_LOSSES = ("forgotten", "deleted", "rejected", "retired", "expired", "purged")
_DECISIONS = ("approved", "reopened", "promoted", "demoted", "restored", "overridden", "renamed", "outdated")
_MARKS: dict[ChangeSort | None, tuple[str, ...]] = {
    None: (*_STARTS, *_CORRECTIONS, *_LOSSES, *_DECISIONS),
    "learned": _STARTS,
    "corrected": (*_CORRECTIONS, SUCCESSOR_START, VERSION_START),
    "forgotten": (*_LOSSES, "replaced"),
    "other": (*_DECISIONS, "updated"),
}
_MAX_MARKS = 600  # for one page, which then is shorter; the reader's lock is held meanwhile


class Change(NamedTuple):
    """One thing that happened. A text is None where there was none, or where it may not be shown."""

    at: str
    sort: ChangeSort
    event: str  # "learned", "proposed", "superseded", or the archive's name for it
    slug: str
    reason: str = ""
    before: Entry | None = None
    after: Entry | None = None
    opens: str | None = None  # the slug that leads to what it has become, in the folder or the archive
    is_private: bool = False  # its archived texts are kept back


class ChangePage(TypedDict):
    changes: list[Change]
    next: Mark | None  # where the following page starts


def page(catalog: Catalog, scope: str | None, sort: ChangeSort | None, before: Mark, limit: int) -> ChangePage:
    """Return up to `limit` changes of one sort, or of all, that come before a mark."""
    chronicle = _Chronicle(catalog, scope)
    marks = catalog.archived.marks(scope, _MARKS[sort], before, _MAX_MARKS)
    changes: list[Change] = []
    for mark in marks:
        change = chronicle.change_at(mark)
        if change and sort in (None, change.sort):
            if len(changes) == limit:
                return ChangePage(changes=changes, next=before)
            changes.append(change)
        before = mark
    return ChangePage(changes=changes, next=before if len(marks) == _MAX_MARKS else None)


class _Chronicle:
    """Describes the marks of one scope, for one read."""

    def __init__(self, catalog: Catalog, scope: str | None) -> None:
        self._catalog = catalog
        self._scope = scope
        self._timelines = Timelines(catalog, scope)

    def change_at(self, mark: Mark) -> Change | None:
        """Describe a mark. Of all the starts that an entry's versions have, only the first one's counts."""
        at = as_stamp(mark.moment)
        if mark.sort in (ENTRY_START, SUCCESSOR_START):
            story = self._timelines.story(mark.slug)
            if story.entry is None or _versions(story):
                return None
            return self._start(at, story, story.entry)

        story = self._timelines.story(mark.slug, mark.key)
        if mark.sort == VERSION_START:
            versions = _versions(story)
            first = self._timelines.archived(versions[0]) if versions and versions[0].at == mark.key else None
            return self._start(at, story, first) if first else None
        for event in story.events:
            if (event.at, event.event) == (mark.key, mark.sort):
                return self._of_event(at, story, event)
        return None

    def _start(self, at: str, story: Story, first: Entry) -> Change | None:
        change = Change(at, "learned", "learned", first.slug, after=first)
        is_approved = any(event.event in ("approved", "promoted") for event in story.events)
        if policy.is_candidate(first) and not is_approved:
            return self._as_shown(change._replace(event="proposed"), story)
        for name in first.linked("supersedes"):
            older = self._catalog.find(self._scope, name)
            if older and policy.may_replace(first, older):
                reason = f"in place of {older.slug}"
                change = change._replace(sort="corrected", event="superseded", reason=reason, before=older)
                break
        return self._as_shown(change, story)

    def _of_event(self, at: str, story: Story, event: Event) -> Change | None:
        if event.event == "purged":
            return Change(at, "forgotten", "purged", "")
        change = Change(at, "other", event.event, event.slug, event.reason)
        kept = self._timelines.archived(event)
        if event.event == "updated" or event.heir:
            after = self._text_after(story, event)
            is_same = kept and after and fingerprint(kept.text) == fingerprint(after.text)
            if is_same and not event.heir:  # only its header changed
                change = change._replace(after=after)
            else:
                change = change._replace(sort="corrected", before=kept, after=after)
        elif event.event in (*_LOSSES, "replaced"):
            change = change._replace(sort="forgotten", before=kept)
        else:
            change = change._replace(after=kept or self._text_after(story, event))
        return self._as_shown(change, story)

    def _text_after(self, story: Story, event: Event) -> Entry | None:
        """Return the text that stood once the event was over: the next one to be archived, or else today's."""
        if event.heir:
            story = self._timelines.story(event.heir, event.at)
        for later in _versions(story):
            if later.at > event.at:
                return self._timelines.archived(later)
        return story.entry

    def _as_shown(self, change: Change, story: Story) -> Change | None:
        """Say what has become of the entry, and take out the texts that may hold what is private there now."""
        entry, last = self._outcome(story)
        if last is None:  # its file is withheld, has just vanished, or has moved to another scope
            return None
        namesake = self._catalog.find(self._scope, change.slug)
        if entry or self._catalog.find(self._scope, last.slug) is None:
            change = change._replace(opens=last.slug)
        texts = filter(None, (last, namesake, change.after))
        if all(map(policy.may_review_versions, texts)):
            return change
        before = _unless_archived(change.before)
        after = _unless_archived(change.after)
        if before is change.before and after is change.after:
            return change
        return change._replace(before=before, after=after, reason="", is_private=True)

    def _outcome(self, story: Story) -> tuple[Entry | None, Entry | None]:
        """Follow an entry into those that replaced it. Returns the one in the folder, if any, and the last text."""
        seen = set()
        while story.ending and story.ending.heir and story.ending not in seen:
            seen.add(story.ending)
            story = self._timelines.story(story.ending.heir, story.ending.at)
        if story.ending:
            return None, self._timelines.archived(story.ending)
        return story.entry, story.entry


def _unless_archived(entry: Entry | None) -> Entry | None:
    """Keep only a text of today, which any reader gets, and which has its private spans taken out."""
    if entry is None or entry.path.startswith(f"{ARCHIVE}/"):
        return None
    return entry


def _versions(story: Story) -> list[Event]:
    """Return the events that keep a text which the entry really had. One that arrived late never stood in its file."""
    return [event for event in story.events if event.revision and event.event != "outdated"]
