"""Turns a file's bytes into an Entry. What is unreadable becomes a warning, and what is private is left out."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeVar

import msgspec

from memhelper.model import dates
from memhelper.model.entry import Anchor, Assertion, Entry, Evidence, Flaw, Link, Rule, Trust, revision_of
from memhelper.model.links import body_links, body_tags, target_of
from memhelper.store.format.fences import split
from memhelper.store.format.header import GUARDED, LINK_TYPES, Header, HeaderProblem, field_name, typed_links
from memhelper.store.format.private import may_be_private, public_part
from memhelper.store.layout import stem_of
from memhelper.text import decode_as_saved, normalize, one_line

MAX_ENTRY_BYTES = 5_000_000

_Record = TypeVar("_Record", Evidence, Anchor, Rule, Assertion)
_TRUST: dict[str, Trust] = {"candidate": "candidate", "normal": "normal", "promoted": "promoted"}
_CREATED = ("created", "createdat", "datecreated", "date")
_UPDATED = ("updated", "updatedat", "modified", "datemodified", "lastmodified", "lastmod")
_COMMA = re.compile("[,;，、]| (?=#)")
_NOT_LINKING = ("links", "evidence", "rules", "assertion", "tags", "aliases", "validuntil", *_CREATED, *_UPDATED)
_YES = ("true", "yes", "on", "y", "1", "x", "ja", "oui", "sí", "si")
_EPOCH = "1970-01-01T00:00:00+00:00"


def parse_entry(data: bytes, path: str, folder_scope: str | None, modified: float) -> Entry:
    """The entry in a file. Its slug is the file's name until the index has settled clashes."""
    if len(data) > MAX_ENTRY_BYTES:
        return unreadable(path, f"it is larger than {MAX_ENTRY_BYTES:,} bytes. Split it, or list it under input_files")
    saved = decode_as_saved(data)
    text = saved.normalized()
    if saved.is_garbled:  # so its scope cannot be seen
        return unreadable(path, "it is not a text file, or mixes encodings. Save it as UTF-8")
    if "\0" in text:
        if text.count("\0") * 2 > len(text) or re.search("[\x01-\x08\x0e-\x1a]", text):
            return unreadable(path, "it is not a text file, or mixes encodings. Save it as UTF-8")
        text = normalize(text.replace("\0", ""))  # padding, or Western text that was appended as UTF-16
    header, body = split(text)
    has_private = False
    if may_be_private(text):
        public = public_part(text, header, body)
        if public is None:
            return unreadable(path, "a private tag in its header stands outside any value. Put it inside one")
        header.fields = public.fields
        body = public.body
        has_private = public.has_spans
        if public.overruns:
            header.problem = HeaderProblem("a private span in the header does not end in the value where it starts")
    fields = _Fields(header)
    if saved.may_be_misread:
        fields.flaws.append(Flaw("file", "The file is not UTF-8, so some letters may be wrong. Save it as UTF-8."))
    scope, trust = fields.text("scope"), _TRUST.get((fields.text("trust") or "normal").lower())
    for name in GUARDED:
        if name in header.unclear or len(_flatten(header.fields.get(name))) > 1 or (name == "trust" and not trust):
            return _with_unreadable_field(path, name, header.problem)
    body = body.strip("\n").rstrip()
    links = [*map(Link, body_links(body)), *fields.links()]
    if has_private or text.find("[[", 0, len(text) - len(body)) >= 0:
        links = list(dict.fromkeys((*links, *fields.property_links())))
    created = fields.time(*_CREATED)
    updated = fields.time(*_UPDATED) or created
    return Entry(
        path=path,
        slug=stem_of(path),
        scope=scope or folder_scope,
        revision=revision_of(data),
        body=body,
        updated=updated or _file_time(modified),
        description=fields.text("description", "summary", "title") or "",
        name=fields.text("name", "title"),
        title=fields.text("title"),
        tags=tuple(dict.fromkeys(tag.lower() for tag in (*fields.tags(), *body_tags(body)))),
        aliases=fields.items("aliases"),
        sources=fields.items("sources"),
        created=created,
        observed=fields.time("observed") or updated,
        valid_until=fields.last_day(),
        kind=(fields.text("kind", "type") or "").lower() or None,
        status=(fields.text("status") or "").lower().replace(" ", "_").replace("-", "_") or None,
        trust=trust or "normal",
        pinned=(fields.text("pinned") or "").lower() in _YES,
        links=tuple(links),
        former_slugs=fields.items("formerslugs"),
        evidence=fields.records("evidence", Evidence),
        digests=fields.items("digests"),
        written=fields.text("written"),
        extracted=fields.text("extracted"),
        anchors=fields.records("anchors", Anchor),
        rules=fields.records("rules", Rule),
        assertion=next(iter(fields.records("assertion", Assertion)), None),
        flaws=tuple(fields.flaws),
        has_private=has_private,
        damaged=bool(header.problem),
    )


def unreadable(path: str, reason: str, *, key: str | None = None, line: int | None = None) -> Entry:
    """Make the withheld entry that stands for a file which no reader may see. `key` names the field at fault."""
    flaw = Flaw("header" if key else "file", f"The entry is withheld: {reason}.", line, key)
    return Entry(path, stem_of(path), None, "", "", _EPOCH, flaws=(flaw,), damaged=True, withheld=reason)


def _with_unreadable_field(path: str, name: str, problem: HeaderProblem | None) -> Entry:
    """Withhold an entry whose scope or trust is unclear."""
    fix = "Give it one value, at the top level or under metadata"
    if name == "trust":
        fix += ": candidate, normal or promoted"
    if problem is None:
        return unreadable(path, f"its {name} cannot be read. {fix}", key=name)
    return unreadable(path, f"its {name} cannot be read ({problem}). {fix}", key=name, line=problem.line)


def _partly_readable(problem: HeaderProblem) -> Flaw:
    message = f"The file is only partly readable ({problem}). Fix it."
    if problem.is_conflict:
        return Flaw("conflict", message, problem.line)
    if problem.line is None:
        return Flaw("file", message)
    return Flaw("header", message, problem.line)


def _file_time(modified: float) -> str:
    try:
        return dates.stamp(datetime.fromtimestamp(modified).astimezone())
    except (ValueError, OverflowError, OSError):
        return _EPOCH


class _Fields:
    """A header's values in whatever shape they were typed, with a warning for each that is unusable."""

    def __init__(self, header: Header) -> None:
        self._values, self._unclear = header.fields, header.unclear
        self.flaws: list[Flaw] = []
        if header.problem:
            self.flaws.append(_partly_readable(header.problem))

    def text(self, *names: str) -> str | None:
        for name in names:
            if value := self._values.get(name):
                return normalize(value if isinstance(value, str) else ", ".join(_flatten(value))).rstrip("\n")
        return None

    def items(self, name: str) -> tuple[str, ...]:
        if not (value := self._values.get(name)):
            return ()
        found = _flatten(value.strip("[]").split(",") if isinstance(value, str) else value)
        return tuple(dict.fromkeys(filter(None, map(str.strip, found))))

    def tags(self) -> Iterator[str]:
        if value := self._values.get("tags"):
            spaced = isinstance(value, str) and not _COMMA.search(value) and not value.startswith("[")
            for item in value.split() if spaced else _flatten(value):
                yield from filter(None, (tag.strip(" []\"'").lstrip("#") for tag in _COMMA.split(item)))

    def time(self, *names: str) -> str | None:
        for name in names:
            if name in self._values and (text := self.text(name)):
                try:
                    return _stamp_of(text)
                except ValueError as error:
                    message = f"{name} '{one_line(text, 40)}' {error}. Write it as YYYY-MM-DD."
                    self.flaws.append(Flaw("date", message, key=name))
        return None

    def last_day(self) -> str | None:
        if "validuntil" in self._unclear:
            message = "valid_until has two values, so the entry does not expire. Keep one."
            self.flaws.append(Flaw("date", message, key="valid_until"))
        elif (text := self.text("validuntil")) and text.lower() not in (
            "never",
            "none",
            "forever",
            "false",
            "-",
            "n/a",
        ):
            try:
                return dates.read_time(text).date().isoformat()
            except ValueError as error:
                fix = "so the entry does not expire. Write it as YYYY-MM-DD."
                message = f"valid_until '{one_line(text, 40)}' {error}, {fix}"
                self.flaws.append(Flaw("date", message, key="valid_until"))
        return None

    def links(self) -> Iterator[Link]:
        values = self._values
        typed = [(name, values[name]) for name in LINK_TYPES if name in values]
        if given := values.get("links"):
            typed += given.items() if isinstance(given, dict) else typed_links(given).items()
        for link_type, value in typed:
            for text in _flatten(value):
                names = (body_links(text) if "[" in text else ()) or (text.split(",") if text == value else [text])
                yield from (Link(target, link_type.lower()) for name in names if (target := target_of(name)))

    def property_links(self) -> Iterator[Link]:
        """Obsidian follows a wiki-link in any field."""
        for name, value in self._values.items():
            if name not in (*LINK_TYPES, *_NOT_LINKING):
                yield from (Link(target) for text in _flatten(value) if "[[" in text for target in body_links(text))

    def records(self, name: str, kind: type[_Record]) -> tuple[_Record, ...]:
        if not (given := self._values.get(name)):
            return ()
        found = []
        for item in given if isinstance(given, list) else [given]:
            try:
                found.append(msgspec.convert(_tidy_record(item, kind), kind))
            except msgspec.ValidationError as error:
                message = f"An item under '{name}' is ignored: {one_line(str(error))}."
                self.flaws.append(Flaw("header", message, key=name))
        return tuple(found)


@lru_cache(maxsize=256)  # a header tends to give one time twice
def _stamp_of(text: str) -> str:
    return dates.stamp(dates.read_time(text))


def _tidy_record(item: Any, kind: type[_Record]) -> Any:
    if isinstance(item, str) and kind is Anchor:
        path, _, symbol = item.partition("::")
        item = {"path": path, "symbol": symbol or None}
    if not isinstance(item, dict):
        return item
    record = {field_name(key): value for key, value in item.items() if value is not None}
    if "paths" in record:
        record["paths"] = _flatten(record["paths"])
    for name, tidy in (("op", str.lower), ("path", lambda path: path.replace("\\", "/").removeprefix("./"))):
        if isinstance(record.get(name), str):
            record[name] = tidy(record[name])
    return record


def _flatten(value: Any) -> list[str]:
    if isinstance(value, list):
        return [text for item in value for text in _flatten(item)]
    if isinstance(value, dict):
        return [text for key, item in value.items() for text in (key, *_flatten(item))]
    return [] if value is None else [normalize(value)]
