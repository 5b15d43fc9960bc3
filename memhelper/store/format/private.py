"""Keeps `<private>` spans out of every Entry, and in the file.

`parse_entry` hides them, so no reader, index or prompt ever holds one. `splice` puts them back into what it writes.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from memhelper.store.format.header import GUARDED, PROSE, Header, field_name, typed_links

PLACEHOLDER = "[REDACTED:private]"

# In any other field, such as a list of names, a span leaves nothing.
_WITH_PLACEHOLDER = (*PROSE, "evidence", "rules", "anchors", "assertion", "conflictingtexts")
_BOUNDARY = "\n\n\0\n\n"  # between two values, while a file's values are searched as one text
_MARK = "\0\1"  # where a span was. No entry's text has a zero character
_COMMENTED_SPAN = r"(?im)(?:^|[ \t])#[ \t][^\n]{0,2000}</private\s*>"


class PublicPart(NamedTuple):
    fields: dict[str, Any]
    body: str
    has_spans: bool
    overruns: bool  # a span starts in one value of the header, and does not end there


def may_be_private(text: str) -> bool:
    return "<" in text and "<private" in text.lower()


def public_part(text: str, header: Header, body: str) -> PublicPart | None:
    """A file's fields and body without their spans. None if a tag stands where its reach cannot be told."""
    values: list[str] = []

    def collect(value: str) -> str:
        values.append(value.replace("\0", ""))
        return value

    for value in header.fields.values():
        _map_texts(value, collect)
    whole = _BOUNDARY.join([*values, body])
    head = re.sub(_COMMENTED_SPAN, "", text[: len(text) - len(body)])
    if head.lower().count("<private") > "".join(values).lower().count("<private"):
        return None

    spans = _spans(whole)
    pieces = iter(_replace_spans(whole, _marks_for).split(_BOUNDARY))
    fields = {}
    for name, value in header.fields.items():
        public = _refilled(value, pieces, PLACEHOLDER if name in _WITH_PLACEHOLDER else "")
        fields[name] = value if name in GUARDED else public
    overruns = any(_BOUNDARY in span for span in spans)
    return PublicPart(fields, next(pieces).replace(_MARK, PLACEHOLDER), bool(spans), overruns)


def text_with_spans(old: str, new: str, separator: str = "\n\n") -> str:
    """The new text with the old one's spans: each in place of a placeholder, or else at the end."""
    spans = _spans(old)
    if not spans:
        return new
    if new.strip() == _replace_spans(old, lambda _: PLACEHOLDER).strip():
        return old
    waiting = [_closed(span) for span in spans if span not in new]
    first, *rest = new.split(PLACEHOLDER, len(waiting))
    filled = first + "".join(span + after for span, after in zip(waiting, rest, strict=False))
    return separator.join(filter(None, [filled, *waiting[len(rest) :]]))


def value_with_spans(header: Header, name: str, new: Any) -> Any:
    """The new value of a field, such as `tags` or `links.related`, with the spans of the value that it replaces."""
    outer, _, link_type = name.partition(".")
    old = header.fields.get(field_name(outer))
    if link_type:
        old = typed_links(old).get(link_type) or header.fields.get(field_name(link_type))
    if not may_be_private(str(old)) or field_name(outer) in GUARDED:
        return new
    if isinstance(old, str) and not isinstance(new, list):
        return text_with_spans(old, str(new or ""), separator=" ")
    kept: list[Any]
    if isinstance(old, str):
        kept = [_closed(span) for span in _spans(old)]
    else:
        kept = [item for item in (old if isinstance(old, list) else [old]) if _holds_span(item)]
    if not kept:
        return new
    items = new if isinstance(new, list) else [new]
    return [item for item in items if item and item not in kept and PLACEHOLDER not in str(item)] + kept


def _spans(text: str) -> list[str]:
    if not may_be_private(text):
        return []
    from memhelper.redact.private import private_spans

    return [text[span.start : span.end] for span in private_spans(text)]


def _replace_spans(text: str, replacement: Callable[[str], str]) -> str:
    from memhelper.redact.private import private_spans

    parts = []
    done = 0
    for span in private_spans(text):
        parts += [text[done : span.start], replacement(text[span.start : span.end])]
        done = span.end
    return "".join(parts) + text[done:]


def _marks_for(span: str) -> str:
    """One mark for each value that the span touches."""
    return _BOUNDARY.join(_MARK for _ in span.split(_BOUNDARY))


def _refilled(value: Any, pieces: Iterator[str], placeholder: str) -> Any:
    """The value with the next pieces in place of its texts."""
    return _map_texts(value, lambda _: next(pieces).replace(_MARK, placeholder))


def _closed(span: str) -> str:
    """The span with the closing tags that it lacks, so that it hides no new text after it."""
    if _spans(f"{span}.") == [span]:
        return span
    lower = span.lower()
    return span + "</private>" * max(1, lower.count("<private") - lower.count("</private"))


def _holds_span(value: Any) -> bool:
    return bool(_map_texts(value, lambda text: "" if _spans(text) else text) != value)


def _map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A header's value with each of its texts changed, in the order in which they were written."""
    if isinstance(value, dict):
        return {_map_texts(key, change): _map_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_map_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
