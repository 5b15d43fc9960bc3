"""Reads an entry's earlier versions from the archive. The index only helps to find them by their words."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry, united
from memhelper.model.event import EARLIER_TEXTS, ENDINGS, Event
from memhelper.model.state import state_key
from memhelper.model.timeline import NOT_ARCHIVED, STILL, Span, Version, expires_at, said_at, spans_of
from memhelper.store import archive

_MAX_VERSIONS = 300  # of one entry; the latest are read
_BY_COMPACTION = ("merged with ", "reworded by compaction")


class _Life(NamedTuple):
    """What happened to one entry under one slug. A slug is free for another entry once its own has ended."""

    slug: str
    events: list[Event]
    ending: Event | None


class Story(NamedTuple):
    """What happened to one entry, under all the slugs that a person gave it."""

    events: list[Event]
    entry: Entry | None  # while it is in the folder
    ending: Event | None


class Timelines:
    """Tells when the texts of one scope held, for one read."""

    def __init__(self, catalog: Catalog, scope: str | None) -> None:
        self._catalog = catalog
        self._scope = scope
        self._lives: dict[str, list[_Life]] = {}
        self._spans: dict[tuple[str, Event | None], list[Span]] = {}
        self._changes: dict[str, list[Entry]] = {}  # by state key, the earliest first

    def of_entry(self, entry: Entry) -> list[Span]:
        """Return the spans of an entry that is in the folder, and of all that it has taken the place of."""
        return self._spans_up_to(self._lives_of(entry.slug)[-1], entry)

    def of_version(self, slug: str, archived: str) -> list[Span]:
        """Return the spans of the entry that an archived version has become. There are none if that was removed."""
        life = self._life_at(slug, archived)
        seen = set()
        while (life.slug, life.ending) not in seen:
            seen.add((life.slug, life.ending))
            if life.ending and life.ending.heir:
                life = self._life_at(life.ending.heir, life.ending.at)
            elif life.ending:
                return self._spans_up_to(life, None)
            elif entry := self._entry_named(life.slug):
                return self.of_entry(entry)
            elif renamed := self._catalog.archived.renaming(self._scope, life.slug):
                life = self._life_at(renamed.slug, renamed.at)
        return []

    def story(self, slug: str, at: str = NOT_ARCHIVED) -> Story:
        """Return the story of the entry that had this slug at an event's time, or else has it now."""
        life = self._life_at(slug, at)
        seen = {life.slug}
        while life.ending is None and self._entry_named(life.slug) is None:
            renamed = self._catalog.archived.renaming(self._scope, life.slug)
            if renamed is None or renamed.slug in seen:
                break
            seen.add(renamed.slug)
            life = self._life_at(renamed.slug, renamed.at)
        entry = None if life.ending else self._entry_named(life.slug)
        return Story(self._events_with_former(life, {life.slug}), entry, life.ending)

    def _events_with_former(self, life: _Life, seen: set[str]) -> list[Event]:
        events = list(life.events)
        for event in life.events:
            if event.former and event.former not in seen:
                seen.add(event.former)
                events += self._events_with_former(self._life_at(event.former, event.at), seen)
        return sorted(events, key=lambda event: event.at)

    def alternatives(self, entry: Entry) -> list[Entry]:
        """Return the entries in the folder that stand in this one's place at other times."""
        if entry.assertion:
            return self.changes_like(entry)
        found = {entry.path: entry}
        waiting = [entry]
        while waiting and len(found) < _MAX_VERSIONS:
            for neighbour in self._catalog.neighbours(waiting.pop(), ["supersedes"]):
                if neighbour.entry.path not in found:
                    found[neighbour.entry.path] = neighbour.entry
                    waiting.append(neighbour.entry)
        return list(found.values())

    def changes_like(self, entry: Entry) -> list[Entry]:
        """Return the changes to the value that this assertion changes, without those that were mistakes."""
        assert entry.assertion
        key = state_key(entry.assertion.subject, entry.assertion.attribute)
        if key not in self._changes:
            asserted = filter(policy.was_ever_visible, self._catalog.assertions(self._scope, key))
            standing = [each for each in asserted if self.superseded_at(each) > said_at(each)]
            self._changes[key] = sorted(standing, key=said_at)
        return self._changes[key]

    def changes_by(self, entry: Entry, moment: float) -> list[Entry]:
        """Return the changes that this assertion's value was made of at that moment."""
        made = (each for each in self.changes_like(entry) if said_at(each) <= moment < expires_at(each))
        return [each for each in made if moment < self.superseded_at(each)]

    def superseded_at(self, entry: Entry) -> float:
        if not self._catalog.successors(entry):
            return STILL
        newer = [each for each in self._catalog.claimants(entry) if policy.may_supersede(each, entry)]
        return min(map(self._first_said, newer))

    def _first_said(self, entry: Entry) -> float:
        """Return when the first version that superseded anything was said."""
        versions = [each.entry for each in self._versions(self._lives_of(entry.slug)[-1], {}, entry)]
        return min(said_at(each) for each in (entry, *versions) if each.linked("supersedes"))

    def _spans_up_to(self, life: _Life, entry: Entry | None) -> list[Span]:
        """Return the spans that lead up to an entry in the folder, or else to the life's ending."""
        key = (life.slug, life.ending)
        if key not in self._spans:
            self._spans[key] = self._work_out(life, entry)
        return self._spans[key]

    def _work_out(self, life: _Life, entry: Entry | None) -> list[Span]:
        last = entry
        if life.ending and policy.is_past_kept_after(life.ending):
            last = self.archived(life.ending)
        if last is None or not policy.was_ever_visible(last):
            return []
        versions = []
        if policy.may_show_versions(last):
            versions = list(self._versions(life, {}, last))
        elif life.ending:
            versions = [Version(last, life.ending.at, {})]
        if entry:
            versions.append(Version(entry, NOT_ARCHIVED, {}))
        end = self._end_of(life, last)
        return [span.ending_by(end) for span in spans_of(versions)]

    def _end_of(self, life: _Life, last: Entry) -> float:
        if life.ending:
            return seconds(life.ending.as_of or life.ending.at) or 0
        end = self.superseded_at(last)
        if last.assertion:
            changes = self.changes_like(last)
            following = bisect_right(changes, said_at(last), key=said_at)
            if following < len(changes):
                return min(end, said_at(changes[following]))
        return end

    def _versions(self, life: _Life, heirs: dict[str, str], last: Entry) -> Iterator[Version]:
        """Yield the life's archived versions, and those of the entries that went into it."""
        for event in life.events[-_MAX_VERSIONS:]:
            entry = self.archived(event) if event.event in EARLIER_TEXTS else None
            if entry and policy.was_ever_visible(entry):
                was_compacted = self._is_by_compaction(event)
                own_heirs = heirs | {life.slug: event.at}
                yield Version(entry, event.at, own_heirs, event.event == "outdated", was_compacted)
        for former, at in self._forerunners(life, last):
            if former.slug not in heirs and former.slug != life.slug:
                yield from self._versions(former, heirs | {life.slug: at}, last)

    def _is_by_compaction(self, event: Event) -> bool:
        if event.heir is None:
            return event.reason.startswith(_BY_COMPACTION)
        events = self._life_at(event.heir, event.at).events
        rewrites = [each for each in events if each.event == "updated" and each.at <= event.at]
        if rewrites:
            return rewrites[-1].reason.startswith(_BY_COMPACTION)
        # An entry that a source gave is created when that spoke. One made by merging is as old as its oldest part.
        heir = self._entry_named(event.heir)
        return heir is not None and (seconds(heir.created) or 0) < said_at(heir)

    def _forerunners(self, life: _Life, last: Entry) -> Iterator[tuple[_Life, str]]:
        """Yield the lives that were renamed to this one or replaced by it, each with the time of that."""
        for event in life.events:
            if event.former:
                yield self._life_at(event.former, event.at), ""
        for slug in last.former_slugs:
            for former in self._lives_of(slug):
                ending = former.ending
                if ending and ending.heir == life.slug and self._life_at(life.slug, ending.at) is life:
                    yield former, ending.at

    def _life_at(self, slug: str, at: str) -> _Life:
        return next(life for life in self._lives_of(slug) if life.ending is None or at <= life.ending.at)

    def _lives_of(self, slug: str) -> list[_Life]:
        """Divide a slug's history at each ending that was not undone. The last life has none."""
        if slug not in self._lives:
            events = archive.history(self._catalog.files, self._scope, slug)
            lives = []
            start = 0
            for place, event in enumerate(events, 1):
                is_undone = place < len(events) and events[place].event == "restored"
                if event.event in ENDINGS and not is_undone:
                    lives.append(_Life(slug, events[start:place], event))
                    start = place
            self._lives[slug] = [*lives, _Life(slug, events[start:], None)]
        return self._lives[slug]

    def _entry_named(self, slug: str) -> Entry | None:
        entry = self._catalog.find(self._scope, slug)
        if entry and entry.slug == slug:
            return entry
        return None

    def archived(self, event: Event) -> Entry | None:
        """Read a version, without what would be checked against today's code and sources."""
        with suppress(PermissionError):
            entry = archive.version(self._catalog.files, event)
            if entry and entry.scope == self._scope:
                return structs.replace(
                    entry,
                    path=archive.version_path(event.scope, event.slug, event.revision or ""),
                    slug=event.slug,
                    sources=tuple(united(entry.sources, [evidence.source for evidence in entry.evidence])),
                    anchors=(),
                    conflicting_texts=(),
                    flaws=(),
                )
        return None
