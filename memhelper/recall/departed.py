"""Lists and shows the entries that have left the folder, each as the archive last saw it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.model.event import ENDINGS, Event
from memhelper.recall.browsing import Filters, Row
from memhelper.recall.facts import fact_of
from memhelper.recall.question import Question
from memhelper.recall.show import CheckedEvidence, LinkMap, Shown, ShownEntry, history
from memhelper.store import archive

_KEPT_BACK = "Only a token that may review reads the text of an entry that was taken back."


class Departed(NamedTuple):
    """An entry as it was when it left, and the event with which it did."""

    entry: Entry
    ending: Event


class _MarkedEntry(ShownEntry):
    marks: list[str]


def browse_departed(catalog: Catalog, question: Question, filters: Filters, is_person: bool) -> list[Row]:
    """List those that have all the question's words, starting with the one that left last."""
    return list(islice(_matching(catalog, question, filters, is_person), question.limit))


def find_departed(catalog: Catalog, slug: str, scope: str | None, is_person: bool) -> Departed | None:
    """Find the entry that left under this slug, or return None if none did."""
    ending = _ending(catalog, archive.history(catalog.files, scope, slug))
    if ending is None:
        return None
    return Departed(_last_version(catalog, ending, is_person), ending)


def show_departed(catalog: Catalog, departed: Departed) -> Shown:
    entry, ending = departed
    shown: _MarkedEntry = {
        **_row(catalog, ending, entry),
        "path": ending.path or entry.path,
        "status": entry.status,
        "pinned": False,
        "profile": False,
        "valid_until": entry.valid_until,
    }
    return Shown(
        entry=shown,
        evidence=[
            CheckedEvidence(source=each.source, quote=each.quote, freshness="unknown") for each in entry.evidence
        ],
        anchors=[],
        rules=[],
        history=history(catalog, ending.scope, ending.slug),
        versions=[],
        neighbourhood=LinkMap(entries=[], links=[], truncated=False),
        lease=None,
    )


def has_departed(catalog: Catalog, scope: str | None) -> bool:
    return bool(_endings(catalog, scope))


def _matching(catalog: Catalog, question: Question, filters: Filters, is_person: bool) -> Iterator[Row]:
    words = question.query.casefold().split()
    for ending in _endings(catalog, question.view.scope):
        entry = _last_version(catalog, ending, is_person)
        text = f"{entry.slug} {entry.text}".casefold()
        if question.view.fits(entry) and filters.trust in (None, entry.trust) and all(word in text for word in words):
            yield _row(catalog, ending, entry)


def _endings(catalog: Catalog, scope: str | None) -> list[Event]:
    by_slug: dict[str, list[Event]] = {}
    for event in archive.scope_history(catalog.files, scope):
        by_slug.setdefault(event.slug, []).append(event)
    endings = filter(None, (_ending(catalog, events) for events in by_slug.values()))
    return sorted(endings, key=lambda ending: ending.at, reverse=True)


def _ending(catalog: Catalog, events: list[Event]) -> Event | None:
    """Find the event with which a slug's entry left, unless the slug is in use again. A purge leaves none."""
    last = next((event for event in reversed(events) if event.event in (*ENDINGS, "restored")), None)
    if last is None or last.event == "restored" or not last.revision:
        return None
    present = catalog.find(last.scope, last.slug)
    if present and present.slug == last.slug:
        return None
    return last


def _last_version(catalog: Catalog, ending: Event, is_person: bool) -> Entry:
    """Read the version that was archived. If that cannot or may not be read, the entry has only its name."""
    entry = None
    with suppress(PermissionError):
        entry = archive.version(catalog.files, ending)
    if entry and entry.scope == ending.scope and policy.may_read_departed(entry, ending, is_person):
        # A redacted copy has another hash than the one by which it is restored.
        return structs.replace(entry, slug=ending.slug, revision=ending.revision or "", anchors=())
    note = _KEPT_BACK if entry else "The archive's file of this entry cannot be read."
    return Entry(
        path=ending.slug, slug=ending.slug, scope=ending.scope, revision=ending.revision or "", body=note, updated=""
    )


def _row(catalog: Catalog, ending: Event, entry: Entry) -> Row:
    fate = f"In the archive: it was {ending.event} on {ending.at[:10]}"
    if ending.reason:
        fate += f" ({ending.reason})"
    # Its quotes are not looked for any more, so it has no freshness.
    return {
        **fact_of(catalog, entry),
        "updated": ending.at,
        "freshness": None,
        "suspect": False,
        "warnings": [f"{fate}."],
        "marks": ["archived", ending.event],
    }
