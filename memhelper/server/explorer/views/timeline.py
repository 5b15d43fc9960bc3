"""What a scope has learned, corrected and forgotten."""

import re
import sys
from difflib import SequenceMatcher
from typing import Annotated, Any, Literal

from msgspec import Meta

from memhelper.console import Console
from memhelper.model.entry import Entry
from memhelper.recall.chronicle import Change, ChangeSort
from memhelper.server.access import Access
from memhelper.server.explorer.markdown import plain_text
from memhelper.server.explorer.views.shared import ScopeArguments
from memhelper.text import one_line

_PAGE_SIZE = 40
_EXCERPT_CHARACTERS = 280
_COMPARED_WORDS = 400  # from the first difference on; a comparison takes quadratic time
_CONTEXT_WORDS = 12

Piece = tuple[Literal["same", "removed", "added"], str]


class TimelineArguments(ScopeArguments):
    sort: ChangeSort | None = None
    until: float = sys.float_info.max  # in seconds since 1970, as a day ends in the reader's time zone
    after: tuple[float, str, str, str] | None = None  # `next` of the page before
    limit: Annotated[int, Meta(ge=1, le=200)] = _PAGE_SIZE


def timeline(memory: Console, asked: TimelineArguments, _: Access) -> dict[str, Any]:
    start = asked.after or (asked.until, "", "", "")
    page = memory.chronicle(asked.scope, asked.sort, start, asked.limit)
    return {"changes": [_described(change) for change in page["changes"]], "next": page["next"]}


def _described(change: Change) -> dict[str, Any]:
    shown = change.after or change.before
    described: dict[str, Any] = {
        "at": change.at,
        "sort": change.sort,
        "event": change.event,
        "slug": change.slug,
        "now": change.now,
        "reason": one_line(change.reason, _EXCERPT_CHARACTERS),
        "is_private": change.is_private,
        "title": one_line(shown.description, _EXCERPT_CHARACTERS) if shown else "",
        "kind": shown.kind if shown else None,
        "source": _source(shown) if shown and change.sort == "learned" else None,
        "text": [],
    }
    if change.before and change.after:
        described["text"] = _comparison(change.before, change.after)
    elif shown and change.sort != "other":
        start = plain_text(shown.body[: 2 * _EXCERPT_CHARACTERS])
        described["text"] = [("same", one_line(start, _EXCERPT_CHARACTERS))]
    return described


def _source(entry: Entry) -> str | None:
    sources = [*(evidence.source for evidence in entry.evidence), *entry.sources]
    return next(iter(sources), None)


def _comparison(before: Entry, after: Entry) -> list[Piece]:
    """Compare the bodies word by word, or else the descriptions, if only those differ."""
    old = _words(before.body)
    new = _words(after.body)
    if old == new:
        old = _words(before.description)
        new = _words(after.description)
    same = _common_start(old, new)
    start = max(same - _CONTEXT_WORDS, 0)
    is_cut = max(len(old), len(new)) > start + _COMPARED_WORDS
    end = _common_start(old[same:][::-1], new[same:][::-1])
    dropped = max(end - _CONTEXT_WORDS, 0)
    old = old[start : len(old) - dropped][:_COMPARED_WORDS]
    new = new[start : len(new) - dropped][:_COMPARED_WORDS]

    pieces: list[Piece] = [("same", "… ")] if start else []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            pieces.append(("same", _shortened(old[old_start:old_end], _CONTEXT_WORDS)))
            continue
        pieces.append(("removed", _shortened(old[old_start:old_end], 3 * _CONTEXT_WORDS)))
        pieces.append(("added", _shortened(new[new_start:new_end], 3 * _CONTEXT_WORDS)))
    if dropped or is_cut:
        pieces.append(("same", "…"))
    return [(sort, text) for sort, text in pieces if text]


def _words(text: str) -> list[str]:
    """Divide a text into words, each with a space after it. A very long one comes in pieces, for scripts without any."""
    return re.findall(r"\S{1,30} ?", " ".join(text.split()) + " ")


def _common_start(old: list[str], new: list[str]) -> int:
    count = 0
    for first, second in zip(old, new, strict=False):
        if first != second:
            break
        count += 1
    return count


def _shortened(words: list[str], each_end: int) -> str:
    if len(words) <= 2 * each_end + 1:
        return "".join(words)
    return "".join([*words[:each_end], "… ", *words[-each_end:]])
