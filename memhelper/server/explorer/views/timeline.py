"""What a scope has learned, corrected and forgotten."""

import sys
from typing import Annotated, Any

from msgspec import Meta

from memhelper.console import Console
from memhelper.model import source_id
from memhelper.model.entry import Entry
from memhelper.recall.chronicle import Change, ChangeSort
from memhelper.server.access import Access
from memhelper.server.explorer.comparison import compare_briefly
from memhelper.server.explorer.markdown import plain_text
from memhelper.server.explorer.views.shared import ScopeArguments
from memhelper.text import one_line

_PAGE_SIZE = 40
_EXCERPT_CHARACTERS = 280
_TITLE_CHARACTERS = 120


class TimelineArguments(ScopeArguments):
    sort: ChangeSort | None = None
    until: float = sys.float_info.max  # in seconds since 1970, as a day ends in the reader's time zone
    after: tuple[float, str, str, str] | None = None  # `next` of the page before
    limit: Annotated[int, Meta(ge=1, le=200)] = _PAGE_SIZE


def timeline(memory: Console, asked: TimelineArguments, access: Access) -> dict[str, Any]:
    start = asked.after or (asked.until, "", "", "")
    page = memory.chronicle(asked.scope, asked.sort, start, asked.limit, access.is_person)
    return {"changes": [_described(change) for change in page["changes"]], "next": page["next"]}


def _described(change: Change) -> dict[str, Any]:
    shown = change.after or change.before
    return {
        "at": change.at,
        "sort": change.sort,
        "event": change.event,
        "slug": change.slug,
        "opens": change.opens,
        "reason": one_line(change.reason, _EXCERPT_CHARACTERS),
        "kept_back": change.kept_back,
        "title": _title(shown) if shown else "",
        "kind": shown.kind if shown else None,
        "source": _source(shown) if shown and change.sort == "learned" else None,
        "text": _text(change),
    }


def _title(entry: Entry) -> str:
    return one_line(entry.description, _EXCERPT_CHARACTERS) or _start_of(entry, _TITLE_CHARACTERS)


def _source(entry: Entry) -> str | None:
    sources = [*(evidence.source for evidence in entry.evidence), *entry.sources]
    if not sources:
        return None
    return source_id.described(sources[0])


def _text(change: Change) -> list[tuple[str, str]]:
    """Compare the bodies, or the descriptions if only those differ. A single text is given by its start."""
    before = change.before
    after = change.after
    if before and after and before.body != after.body:
        return compare_briefly(before.body, after.body)
    if before and after and before.description != after.description:
        return compare_briefly(before.description, after.description)
    shown = after or before
    if shown is None or change.sort == "other":
        return []
    return [("same", _start_of(shown, _EXCERPT_CHARACTERS))]


def _start_of(entry: Entry, characters: int) -> str:
    return one_line(plain_text(entry.body[: 2 * characters]), characters)
