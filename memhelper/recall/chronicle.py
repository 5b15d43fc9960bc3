"""Tells what a scope has learned, corrected and forgotten, a page at a time and the latest first.

The index says when something happened. The texts come from the entries and the archive, so that what a purge or an
erase has destroyed cannot be told.
"""

from typing import Literal, NamedTuple, TypedDict

from memhelper.index.archived import ENTRY_START, SUCCESSOR_START, VERSION_START, Mark
from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.event import REMOVALS, Event
from memhelper.model.timeline import as_stamp
from memhelper.recall.versions import Story, Timelines
from memhelper.store.archive import version_path
from memhelper.store.layout import ARCHIVE

ChangeSort = Literal["learned", "corrected", "forgotten", "other"]
KeptBack = Literal["private", "taken back"]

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
    kept_back: KeptBack | None = None  # why its archived texts are not shown


class ChangePage(TypedDict):
    changes: list[Change]
    next: Mark | None  # where the following page starts


def page(
    catalog: Catalog, scope: str | None, sort: ChangeSort | None, before: Mark, limit: int, is_person: bool
) -> ChangePage:
    """Return up to `limit` changes of one sort, or of all, that come before a mark."""
    chronicle = _Chronicle(catalog, scope, is_person)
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

    def __init__(self, catalog: Catalog, scope: str | None, is_person: bool) -> None:
        self._catalog = catalog
        self._scope = scope
        self._is_person = is_person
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
        """Say what has become of the entry, and take out the texts that this reader may not get."""
        outcome = self._outcome(story)
        last = self._timelines.archived(outcome.ending) if outcome.ending else outcome.entry
        if last is None:  # its file is withheld, has just vanished, or has moved to another scope
            return None
        namesake = self._catalog.find(self._scope, change.slug)
        if outcome.entry or self._catalog.find(self._scope, last.slug) is None:
            change = change._replace(opens=last.slug)
        texts = filter(None, (last, namesake, change.after))
        if not all(map(policy.may_review_versions, texts)):
            return _without_archived_texts(change, "private")
        if outcome.ending and not policy.may_read_departed(last, outcome.ending, self._is_person):
            return _without_archived_texts(change, "taken back")
        if not self._is_person and _has_text_taken_back(change, [*story.events, *outcome.events], last):
            return _without_archived_texts(change, "taken back")
        return change

    def _outcome(self, story: Story) -> Story:
        """Follow an entry into those that replaced it, and return the story of the last."""
        seen = set()
        while story.ending and story.ending.heir and story.ending not in seen:
            seen.add(story.ending)
            story = self._timelines.story(story.ending.heir, story.ending.at)
        return story


def _has_text_taken_back(change: Change, events: list[Event], last: Entry) -> bool:
    """Whether it has an archived text that was never approved, or that was removed and is not the one restored."""
    removed = {version_path(each.scope, each.slug, each.revision or "") for each in events if each.event in REMOVALS}
    archived = [text for text in (change.before, change.after) if text and _is_archived(text)]
    unlike_last = [text for text in archived if text.text != last.text]
    return any(text.path in removed or not policy.was_ever_visible(text) for text in unlike_last)


def _without_archived_texts(change: Change, why: KeptBack) -> Change:
    """Keep only the texts of today, which any reader gets, and which have their private spans taken out."""
    if change.before and _is_archived(change.before):
        change = change._replace(before=None, reason="", kept_back=why)
    if change.after and _is_archived(change.after):
        change = change._replace(after=None, reason="", kept_back=why)
    return change


def _is_archived(entry: Entry) -> bool:
    return entry.path.startswith(f"{ARCHIVE}/")


def _versions(story: Story) -> list[Event]:
    """Return the events that keep a text which the entry really had. One that arrived late never stood in its file."""
    return [event for event in story.events if event.revision and event.event != "outdated"]
