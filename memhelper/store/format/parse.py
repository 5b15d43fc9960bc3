"""Turns a file's bytes into an Entry. What is unreadable becomes a warning, and what is private is left out."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import msgspec

from memhelper.model import dates
from memhelper.model.data import is_data
from memhelper.model.entry import Anchor, Assertion, Entry, Evidence, Flaw, Link, Rival, Rule, Trust, revision_of
from memhelper.model.links import body_links, body_tags, links_in, target_of
from memhelper.store.format.fences import split
from memhelper.store.format.header import GUARDED, LINK_TYPES, Header, HeaderProblem, as_list, field_name, typed_links
from memhelper.store.format.private import may_be_private, public_part
from memhelper.store.layout import stem_of
from memhelper.text import SavedText, decode_as_saved, normalize, one_line

MAX_ENTRY_BYTES = 5_000_000

_Record = TypeVar("_Record", Evidence, Anchor, Rule, Assertion, Rival)
_TRUST: dict[str, Trust] = {"": "normal", "candidate": "candidate", "normal": "normal", "promoted": "promoted"}
CREATED = ("created", "createdat", "datecreated", "date")
UPDATED = ("updated", "updatedat", "modified", "datemodified", "lastmodified", "lastmod")
_DENDRON_TIMES = ("created", "updated")
_LOGSEQ_PAGE_PROPERTIES = re.compile(r"(?:(?:- )?[\w-]++:: .*+\n?)++")
_COMMA = re.compile("[,;，、]| (?=#)")
_NOT_LINKING = ("links", "evidence", "rules", "assertion", "tags", "aliases", "validuntil", *CREATED, *UPDATED)
_YES = ("true", "yes", "on", "y", "1", "x", "ja", "oui", "sí", "si")
_NO = ("false", "no", "off", "n", "0", "never", "nein", "non")
_NEVER = ("never", "none", "forever", "false", "-", "n/a")
_EPOCH = "1970-01-01T00:00:00+00:00"


class SavedFile(NamedTuple):
    """The bytes of an entry's file, and what the entry takes from the file's place and status."""

    data: bytes
    path: str
    folder_scope: str | None
    modified: float


def parse_entry(data: bytes, path: str, folder_scope: str | None, modified: float) -> Entry:
    """Read the entry in a file. Its slug is the file's name until the index has settled clashes."""
    return parse_entries([SavedFile(data, path, folder_scope, modified)])[0]


def parse_entries(files: Sequence[SavedFile]) -> list[Entry]:
    """Read the entry in each file. Decoding them all first keeps chardet's tables in the processor's cache."""
    texts = {file.data: decode_as_saved(file.data) for file in files if len(file.data) <= MAX_ENTRY_BYTES}
    return [_entry_of(file, texts.get(file.data)) for file in files]


def _entry_of(file: SavedFile, saved: SavedText | None) -> Entry:
    data, path, folder_scope, modified = file
    if saved is None:
        return unreadable(path, f"it is larger than {MAX_ENTRY_BYTES:,} bytes. Split it, or list it under input_files")
    text = _text_of(saved)
    if text is None:
        return unreadable(path, "it is not a text file, or mixes encodings. Save it as UTF-8")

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
    for name in GUARDED:
        if fields.is_unclear(name):
            return _with_unreadable_field(path, name, header.problem)
    if saved.may_be_misread:
        fields.flaws.append(Flaw("file", "The file is not UTF-8, so some letters may be wrong. Save it as UTF-8."))

    body = body.strip("\n").rstrip()
    is_dendron = fields.are_dendrons()
    links = links_in(body, is_dendron)
    links += fields.links()
    header_may_link = has_private or "[[" in text[: len(text) - len(body)]
    if header_may_link:
        known = {link.target for link in links if not link.type}
        links += [link for link in dict.fromkeys(fields.property_links()) if link.target not in known]
    page = _logseq_properties(body)
    tags = [tag.lower() for tag in (*fields.tags(), *body_tags(body))]
    created = fields.time(*CREATED)
    updated = fields.time(*UPDATED) or created
    return Entry(
        path=path,
        slug=stem_of(path),
        scope=fields.text("scope") or folder_scope,
        revision=revision_of(data),
        body=body,
        updated=updated or _file_time(modified),
        description=fields.text("description", "summary", "title") or "",
        name=fields.text("name", "title"),
        title=fields.text("title") or page.get("title"),
        tags=tuple(dict.fromkeys(tags)),
        aliases=fields.items("aliases") or _logseq_names(page.get("alias", "")),
        sources=fields.items("sources"),
        created=created,
        observed=fields.time("observed") or updated,
        valid_until=fields.last_day(),
        kind=fields.word("kind", "type") or None,
        status=fields.word("status").replace(" ", "_").replace("-", "_") or None,
        trust=_TRUST[fields.word("trust")],
        pinned=fields.word("pinned") in _YES,
        profile=yes_or_no(fields.word("profile")),
        links=tuple(links),
        former_slugs=fields.items("formerslugs"),
        evidence=fields.records("evidence", Evidence),
        digests=fields.items("digests"),
        model_body_hash=fields.text("written"),
        copied_body_hash=fields.text("extracted"),
        anchors=fields.records("anchors", Anchor),
        rules=fields.records("rules", Rule),
        conflicting_texts=fields.records("conflictingtexts", Rival),
        assertion=next(iter(fields.records("assertion", Assertion)), None),
        data_json=fields.data_json(),
        flaws=tuple(fields.flaws),
        is_dendron=is_dendron,
        has_private=has_private,
        damaged=bool(header.problem),
    )


def unreadable(path: str, reason: str, *, key: str | None = None, line: int | None = None) -> Entry:
    """Make the withheld entry that stands for a file which no reader may see. `key` names the field at fault."""
    flaw = Flaw("header" if key else "file", f"The entry is withheld: {reason}.", line, key)
    return Entry(path, stem_of(path), None, "", "", _EPOCH, flaws=(flaw,), damaged=True, withheld=reason)


def yes_or_no(word: str) -> bool | None:
    """Any other word gives None, since notes use such a field for other things too."""
    if word in _YES:
        return True
    if word in _NO:
        return False
    return None


def _text_of(saved: SavedText) -> str | None:
    """A file's text without zero characters. None if it is binary, or so garbled that a scope could be missed."""
    if saved.is_garbled:
        return None
    text = saved.normalized()
    if "\0" not in text:
        return text
    if text.count("\0") * 2 > len(text) or re.search("[\x01-\x08\x0e-\x1a]", text):
        return None
    return normalize(text.replace("\0", ""))  # padding, or a few words that were appended as UTF-16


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
        self._values = header.fields
        self._unclear = header.unclear
        self.flaws: list[Flaw] = []
        if header.problem:
            self.flaws.append(_partly_readable(header.problem))

    def is_unclear(self, name: str) -> bool:
        """Whether a scope or trust is unreadable, has several values, or is no known level of trust."""
        if name in self._unclear or len(_flatten(self._values.get(name))) > 1:
            return True
        return name == "trust" and self.word(name) not in _TRUST

    def are_dendrons(self) -> bool:
        """Whether Dendron wrote these fields. It gives each note an id, a `desc` and times in milliseconds."""
        if "id" not in self._values:
            return False
        return "desc" in self._values or all(re.fullmatch(r"\d{13}", self.word(name)) for name in _DENDRON_TIMES)

    def text(self, *names: str) -> str | None:
        """The first of these fields that has a value, as one text."""
        for name in names:
            value = self._values.get(name)
            if value:
                return ", ".join(_flatten(value)).rstrip("\n")
        return None

    def word(self, *names: str) -> str:
        """Like `text`, but in lower case, and empty if there is no value."""
        return (self.text(*names) or "").lower()

    def items(self, name: str) -> tuple[str, ...]:
        """The distinct items of a list, which may be typed as one text with commas."""
        value = self._values.get(name)
        if not value:
            return ()
        if isinstance(value, str):
            value = value.strip("[]").split(",")
        items = [item.strip() for item in _flatten(value)]
        return tuple(dict.fromkeys(item for item in items if item))

    def tags(self) -> Iterator[str]:
        """The tags, whether they are a list, or one text with commas or spaces."""
        value = self._values.get("tags")
        if isinstance(value, str) and not _COMMA.search(value) and not value.startswith("["):
            items = value.split()
        else:
            items = _flatten(value)
        for item in items:
            for piece in _COMMA.split(item):
                tag = piece.strip(" []\"'").lstrip("#")
                if tag:
                    yield tag

    def time(self, *names: str) -> str | None:
        """The first of these fields that holds a readable time, as a timestamp."""
        for name in names:
            if name not in self._values:
                continue
            text = self.text(name)
            if not text:
                continue
            try:
                return _stamp_of(text)
            except ValueError as error:
                message = f"{name} '{one_line(text, 40)}' {error}. Write it as YYYY-MM-DD."
                self.flaws.append(Flaw("date", message, key=name))
        return None

    def last_day(self) -> str | None:
        """The day of `valid_until`. An entry does not expire by a date that is in doubt."""
        if "validuntil" in self._unclear:
            message = "valid_until has two values, so the entry does not expire. Keep one."
            self.flaws.append(Flaw("date", message, key="valid_until"))
            return None
        text = self.text("validuntil")
        if not text or text.lower() in _NEVER:
            return None
        try:
            return dates.read_time(text).date().isoformat()
        except ValueError as error:
            fix = "so the entry does not expire. Write it as YYYY-MM-DD."
            self.flaws.append(Flaw("date", f"valid_until '{one_line(text, 40)}' {error}, {fix}", key="valid_until"))
            return None

    def data_json(self) -> str:
        """The caller's own mapping, as JSON text."""
        value = self._values.get("datajson")
        if not value:
            return ""
        if is_data(value):
            return str(value)
        message = """data_json is ignored. Write a JSON object in single quotes, such as '{"order": 12}'."""
        self.flaws.append(Flaw("header", message, key="data_json"))
        return ""

    def links(self) -> Iterator[Link]:
        """The typed links, under `links` and in fields of their own such as `supersedes`."""
        by_type = [(name, self._values[name]) for name in LINK_TYPES if name in self._values]
        given = self._values.get("links")
        if isinstance(given, dict):
            by_type += given.items()
        else:
            by_type += typed_links(given).items()
        for link_type, value in by_type:
            for name in _linked_names(value):
                target = target_of(name)
                if target:
                    yield Link(target, link_type.lower())

    def property_links(self) -> Iterator[Link]:
        """The wiki-links in all other fields, which Obsidian follows too."""
        for name, value in self._values.items():
            if name in LINK_TYPES or name in _NOT_LINKING or name == "datajson":
                continue
            for text in _flatten(value):
                if "[[" in text:
                    yield from links_in(text, self.are_dendrons())

    def records(self, name: str, kind: type[_Record]) -> tuple[_Record, ...]:
        """The items of a field such as `anchors` or `evidence`, less those that are unusable."""
        given = self._values.get(name)
        if not given:
            return ()
        records = []
        for item in as_list(given):
            try:
                records.append(msgspec.convert(_tidy_record(item, kind), kind))
            except msgspec.ValidationError as error:
                message = f"An item under '{name}' is ignored: {one_line(str(error))}."
                self.flaws.append(Flaw("header", message, key=name))
        return tuple(records)


def _logseq_properties(body: str) -> dict[str, str]:
    """The `name:: value` lines with which a Logseq page starts."""
    lines = _LOGSEQ_PAGE_PROPERTIES.match(body)
    if not lines:
        return {}
    return {name.lower(): value.strip() for name, value in re.findall(r"(?m)^(?:- )?([\w-]++):: (.*)", lines[0])}


def _logseq_names(value: str) -> tuple[str, ...]:
    names = (name.strip(" []") for name in value.split(","))
    return tuple(filter(None, names))


def _linked_names(value: Any) -> Iterator[str]:
    """The names in the value of a link type: wiki-links, list items, or one text with commas."""
    for text in _flatten(value):
        if "[" in text and body_links(text):
            yield from body_links(text)
        elif isinstance(value, str):
            yield from text.split(",")
        else:
            yield text


@lru_cache(maxsize=256)  # a header tends to give one time twice
def _stamp_of(text: str) -> str:
    return dates.stamp(dates.read_time(text))


def _tidy_record(item: Any, kind: type[_Record]) -> Any:
    """Bring an item as people type it into the shape of its record."""
    if isinstance(item, str) and kind is Anchor:
        path, _, symbol = item.partition("::")
        item = {"path": path, "symbol": symbol or None}
    if not isinstance(item, dict):
        return item
    record = {field_name(key): value for key, value in item.items() if value is not None}
    if "paths" in record:
        record["paths"] = _flatten(record["paths"])
    if isinstance(record.get("op"), str):
        record["op"] = record["op"].lower()
    if isinstance(record.get("path"), str):
        record["path"] = record["path"].replace("\\", "/").removeprefix("./")
    return record


def _flatten(value: Any) -> list[str]:
    """All the texts in a value, keys included, in the order in which they were written."""
    if value is None:
        return []
    if isinstance(value, str):
        return [normalize(value)]
    texts = []
    if isinstance(value, dict):
        for key, item in value.items():
            texts += [normalize(key), *_flatten(item)]
    else:
        for item in value:
            texts += _flatten(item)
    return texts
