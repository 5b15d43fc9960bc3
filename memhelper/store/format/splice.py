"""Changes fields of an entry in place, so that comments, key order, unknown keys, encoding and line ends survive."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import yaml

from memhelper import plain_yaml
from memhelper.errors import StoreError
from memhelper.model import dates
from memhelper.store.format.editing import with_field
from memhelper.store.format.fences import split
from memhelper.store.format.frontmatter import find_frontmatter
from memhelper.store.format.header import LINK_TYPES, Header, field_name, mended, typed_links
from memhelper.store.format.private import text_with_spans, value_with_spans
from memhelper.store.format.render import flow, is_empty, plain
from memhelper.text import SavedText, decode_as_saved, normalize

_LINE = re.compile(r"([^\r\n]*+)(\r*+\n|\r++|\Z)")
_BYTE_ORDER_MARK = "\ufeff"


class _Line(NamedTuple):
    text: str
    end: str  # empty for a last line that has none


class _Sections(NamedTuple):
    """A file's lines. The first three lists are empty if it has no header."""

    opening: list[_Line]
    header: list[_Line]
    closing: list[_Line]
    body: list[_Line]


def splice(data: bytes, fields: dict[str, Any], body: str | None = None) -> bytes:
    """Set header fields (`links.supersedes` names a nested one; an empty value removes) and, if given, the body.

    The file keeps its private spans, which the caller has never seen.
    Raises StoreError rather than return a file that would not read back as asked.
    """
    saved = decode_as_saved(data)
    if saved.is_garbled:
        raise StoreError("It mixes encodings. Save it as UTF-8.")
    header, old_body = split(saved.normalized())
    if header.problem:
        raise StoreError(f"Its header cannot be edited safely ({header.problem}). Fix it by hand.")

    fields = {name: value_with_spans(header, name, plain(value)) for name, value in fields.items()}
    if fields.get("updated"):
        fields["updated"] = _in_own_unit(header.fields.get("updated"), str(fields["updated"]))
    wanted_body = _trimmed(old_body)
    if body is not None:
        wanted_body = _trimmed(text_with_spans(old_body, normalize(body)))
    changed_body = None if wanted_body == _trimmed(old_body) else wanted_body

    for text, encode in _readings(saved):
        with suppress(UnicodeError, yaml.YAMLError, plain_yaml.YamlError, RecursionError):
            result = decode_as_saved(encode(_edited(text, partial(_with_fields, fields), changed_body)))
            new_header, new_body = split(result.normalized())
            is_as_legible = saved.may_be_misread or not result.may_be_misread
            if is_as_legible and _trimmed(new_body) == wanted_body and _reads_back(header, new_header, fields):
                return result.data
    raise StoreError("It cannot be edited without changing more than was asked. Edit it by hand, and save it as UTF-8.")


def rewrite(data: bytes, header: str, body: str) -> bytes:
    """Give a file another header and body, spans included. The lines that stay keep their spelling and their ends."""
    saved = decode_as_saved(data)
    _, old_body = split(saved.normalized())
    changed_body = None if _trimmed(body) == _trimmed(old_body) else _trimmed(body)
    for text, encode in _readings(saved):
        with suppress(UnicodeError):
            return encode(_edited(text, lambda _: header, changed_body))
    raise StoreError("Its encoding cannot hold the new text. Save it as UTF-8.")


def _in_own_unit(old_time: object, stamp: str) -> str | int:
    """Spell a time in milliseconds where the file does. Dendron reads no other form."""
    moment = dates.seconds(stamp)
    if moment is not None and re.fullmatch(r"\d{13}", str(old_time)):
        return round(moment * 1000)
    return stamp


def _with_fields(fields: dict[str, Any], header: str) -> str:
    for name, value in fields.items():
        header = with_field(header, name.split(".", 1), value)
    return header


def _readings(saved: SavedText) -> Iterator[tuple[str, Callable[[str], bytes]]]:
    """The text to edit and how to encode it: as the file is, and then as UTF-8, which has a place for any new text."""
    with suppress(UnicodeError):
        exact = decode_as_saved(saved.data, errors="surrogateescape")
        if exact.encode(exact.text) == saved.data:
            yield exact.text, exact.encode
    if not saved.may_be_misread:  # or the wrong letters would stay for good
        yield saved.text, str.encode


def _edited(text: str, edit_header: Callable[[str], str], body: str | None) -> str:
    """The text with a new header and body. Lines that do not change keep their spelling and their ends."""
    if text.startswith(_BYTE_ORDER_MARK):
        return _BYTE_ORDER_MARK + _edited(text[1:], edit_header, body)
    lines = _lines(text)
    newline = _usual_end(lines)
    opening, header_lines, closing, body_lines = _sections(lines)

    old_header = mended(_with_plain_ends(header_lines))
    new_header = edit_header(old_header)
    header_lines = _respelled(header_lines, old_header.split("\n")[:-1], new_header.split("\n")[:-1], newline)

    # Without an empty header above it, a body that starts like a header would be taken for one.
    if not opening and (new_header or (body and _has_header(body))):
        opening = [_Line("---", newline)]
        closing = [_Line("---", newline), _Line("", newline)]
    if body is not None:
        body_lines = _with_body(body_lines, body, newline)
    return _joined([*opening, *header_lines, *closing, *body_lines], newline)


def _lines(text: str) -> list[_Line]:
    lines = []
    for content, end in _LINE.findall(text)[:-1]:
        if end.endswith("\r"):  # each \r ends a line, as on the old Mac OS
            lines.append(_Line(content, "\r"))
            lines += [_Line("", "\r") for _ in end[1:]]
        else:
            lines.append(_Line(content, end))
    return lines


def _usual_end(lines: list[_Line]) -> str:
    counts = Counter(line.end for line in lines if line.end)
    return max(counts, key=counts.__getitem__, default="\n")


def _sections(lines: list[_Line]) -> _Sections:
    text = _with_plain_ends(lines)
    found = find_frontmatter(text)
    if not found or not _has_header(text):
        return _Sections([], [], [], lines)
    start = text.count("\n", 0, found.header_start)
    end = start + found.header.count("\n")
    return _Sections(lines[:start], lines[start:end], lines[end : end + 1], lines[end + 1 :])


def _has_header(text: str) -> bool:
    _, body = split(text)
    return body != text


def _with_body(lines: list[_Line], body: str, newline: str) -> list[_Line]:
    """The lines of a new body, below the blank lines that stood above the old one."""
    start = next((number for number, line in enumerate(lines) if line.text), 0)
    old_body = [normalize(line.text) for line in lines[start:]]
    return lines[:start] + _respelled(lines[start:], old_body, body.split("\n"), newline)


def _respelled(typed: list[_Line], before: list[str], after: list[str], newline: str) -> list[_Line]:
    """The lines of `after`. Each that `before` has too is spelled as it was typed."""
    spellings: dict[str, list[_Line]] = {}
    for text, line in zip(reversed(before), reversed(typed), strict=True):
        spellings.setdefault(text, []).append(line)
    lines = []
    for text in after:
        if spellings.get(text):
            lines.append(spellings[text].pop())
        else:
            lines.append(_Line(text, newline))
    return lines


def _with_plain_ends(lines: list[_Line]) -> str:
    return "".join(f"{line.text}\n" for line in lines)


def _joined(lines: list[_Line], newline: str) -> str:
    """The lines as one text, in which only the last may lack an end."""
    ended = [line.text + (line.end or newline) for line in lines[:-1]]
    last = [line.text + line.end for line in lines[-1:]]
    return "".join(ended + last)


def _reads_back(old: Header, new: Header, fields: dict[str, Any]) -> bool:
    """Whether the new header is the old one with just these fields changed."""
    wanted = _values_by_path(old)
    for name, value in fields.items():
        wanted = _with_value(wanted, name, value)
    found = _values_by_path(new)
    for name in LINK_TYPES:  # such links may have been set where they already stood, outside `links`
        if ("links", name) in wanted and (name,) not in wanted and (name,) in found:
            found["links", name] = found.pop((name,))
    return not new.problem and set(new.unclear) <= set(old.unclear) and found == wanted


def _with_value(values: dict[tuple[str, ...], Any], name: str, value: Any) -> dict[tuple[str, ...], Any]:
    """The values of a header as they should read once a field is set."""
    outer, _, inner = name.partition(".")
    outer = field_name(outer)
    if inner:
        replaced: list[tuple[str, ...]] = [(outer, field_name(inner))]
        if field_name(inner) in LINK_TYPES:
            replaced.append((field_name(inner),))
    else:
        replaced = [path for path in values if path[0] == outer]
    kept = {path: each for path, each in values.items() if path not in replaced}
    if is_empty(value):
        return kept
    as_read = plain_yaml.load(normalize(flow(value)))
    if inner:
        as_read = {inner: as_read}
    return kept | _values_by_path(Header({outer: as_read}))


def _values_by_path(header: Header) -> dict[tuple[str, ...], Any]:
    """The values that are not empty, under paths such as ("tags",) and ("links", "supersedes")."""
    values: dict[tuple[str, ...], Any] = {(name,): value for name, value in header.fields.items() if value}
    links = typed_links(values.pop(("links",), None))
    return values | {("links", field_name(name)): targets for name, targets in links.items()}


def _trimmed(body: str) -> str:
    return body.strip("\n").rstrip()
