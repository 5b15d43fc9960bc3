"""Changes fields of an entry in place, so that comments, key order, unknown keys, encoding and line ends survive."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import yaml

from memhelper import plain_yaml
from memhelper.errors import StoreError
from memhelper.store.format.editing import with_field
from memhelper.store.format.fences import FENCED, split
from memhelper.store.format.header import LINK_TYPES, Header, field_name, mended, typed_links
from memhelper.store.format.private import text_with_spans, value_with_spans
from memhelper.store.format.render import flow, is_empty, plain
from memhelper.text import SavedText, decode_as_saved, normalize

_LINE = re.compile(r"([^\r\n]*+)(\r*+\n|\r++|\Z)")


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
    wanted_body = _trimmed(old_body if body is None else text_with_spans(old_body, normalize(body)))
    new_body = None if wanted_body == _trimmed(old_body) else wanted_body
    for text, encode in _readings(saved):
        with suppress(UnicodeError, yaml.YAMLError, plain_yaml.YamlError, RecursionError):
            result = encode(_edited(text, fields, new_body))
            reread = decode_as_saved(result)
            new_header, read_body = split(reread.normalized())
            is_legible = saved.may_be_misread or not reread.may_be_misread
            if is_legible and _trimmed(read_body) == wanted_body and _reads_back(header, new_header, fields):
                return result
    raise StoreError("It cannot be edited without changing more than was asked. Edit it by hand, and save it as UTF-8.")


def _readings(saved: SavedText) -> Iterator[tuple[str, Callable[[str], bytes]]]:
    """The file in its own encoding, and then in UTF-8, for when that has no place for the new text."""
    with suppress(UnicodeError):
        exact = decode_as_saved(saved.data, errors="surrogateescape")
        if exact.encode(exact.text) == saved.data:
            yield exact.text, exact.encode
    if not saved.may_be_misread:  # or the wrong letters would stay for good
        yield saved.text, str.encode


def _edited(text: str, fields: dict[str, Any], body: str | None) -> str:
    mark = "\ufeff" * text.startswith("\ufeff")
    lines = _lines(text.removeprefix(mark))
    ends = [end for _, end in lines if end]
    newline = max(dict.fromkeys(ends), key=ends.count) if ends else "\n"
    even = "".join(f"{line}\n" for line, _ in lines)
    if (fenced := FENCED.match(even)) and split(even)[1] != even:
        first, last = (even.count("\n", 0, place) for place in fenced.span("header"))
        opening, typed, closing, rest = lines[:first], lines[first:last], lines[last : last + 1], lines[last + 1 :]
    else:
        opening, typed, closing, rest = [], [], [], lines
    before = after = mended("".join(f"{line}\n" for line, _ in typed))
    for name, value in fields.items():
        after = with_field(after, name.split(".", 1), value)
    if not opening and (after or (body and split(body)[1] != body)):
        opening, closing = [("---", newline)], [("---", newline), ("", newline)]
    if body is not None:
        gap = next((number for number, (line, _) in enumerate(rest) if line), 0)
        rest = rest[:gap] + _kept(rest[gap:], [normalize(line) for line, _ in rest[gap:]], body.split("\n"), newline)
    whole = [*opening, *_kept(typed, before.split("\n")[:-1], after.split("\n")[:-1], newline), *closing, *rest]
    return mark + "".join(line + (end or newline * (n < len(whole))) for n, (line, end) in enumerate(whole, 1))


def _lines(text: str) -> list[tuple[str, str]]:
    """Each line with its end."""
    lines: list[tuple[str, str]] = []
    for line, end in _LINE.findall(text)[:-1]:
        lines += [(line, end)] if end[-1:] != "\r" else [(line, "\r"), *[("", "\r")] * (len(end) - 1)]
    return lines


def _kept(typed: list[tuple[str, str]], before: list[str], after: list[str], newline: str) -> list[tuple[str, str]]:
    """The lines of `after`. Each that `before` has too is spelled as it was typed."""
    spellings: dict[str, list[tuple[str, str]]] = {}
    for line, spelled in zip(reversed(before), reversed(typed), strict=True):
        spellings.setdefault(line, []).append(spelled)
    return [spellings[line].pop() if spellings.get(line) else (line, newline) for line in after]


def _reads_back(old: Header, new: Header, fields: dict[str, Any]) -> bool:
    wanted = _facts(old)
    for name, value in fields.items():
        outer, _, inner = name.partition(".")
        if not inner:
            wanted = {key: each for key, each in wanted.items() if key[0] != field_name(outer)}
        elif field_name(inner) in LINK_TYPES:
            wanted.pop((field_name(inner),), None)
        read = None if is_empty(value) else plain_yaml.load(normalize(flow(value)))
        wanted |= _facts(Header({field_name(outer): {inner: read} if inner else read}))
        if inner and read is None:
            wanted.pop((field_name(outer), field_name(inner)), None)
    found = _facts(new)
    for name in LINK_TYPES:  # such links may have been set where they already stood, outside `links`
        if ("links", name) in wanted and (name,) not in wanted and (name,) in found:
            found["links", name] = found.pop((name,))
    return not new.problem and set(new.unclear) <= set(old.unclear) and found == wanted


def _facts(header: Header) -> dict[tuple[str, ...], Any]:
    facts: dict[tuple[str, ...], Any] = {(name,): value for name, value in header.fields.items() if value}
    links = typed_links(facts.pop(("links",), None))
    return facts | {("links", field_name(name)): targets for name, targets in links.items()}


def _trimmed(body: str) -> str:
    return body.strip("\n").rstrip()
