"""Reads a YAML header, and what is unambiguous in a broken one."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from memhelper import plain_yaml
from memhelper.store.format.frontmatter import load_frontmatter

MAX_HEADER_CHARACTERS = 200_000
GUARDED = ("scope", "trust")  # misreading these would show an entry to the wrong reader
PROSE = ("description", "title", "name", "summary")
LINK_TYPES = ("supersedes", "conflicts", "implements", "reviews", "informs", "related")  # read outside `links` too
USUAL = (*GUARDED, *PROSE, "tags", "aliases", "metadata", "kind", "type", "created", "updated", "validuntil", "sources")

_SYNONYMS = {"tag": "tags", "alias": "aliases"}
_ADDING_UP = ("tags", "aliases", "sources", "links")
_MAX_SALVAGED = 200
# What YAML accepts, but reads otherwise than it was meant.
_DECEPTIVE = re.compile(r"[\n:](?:(?<=\n) *+[\w-]++:\S|(?<=:)(?<=ion:|tle:|ame:|ary:) +[\[{])")
_ODD_MARKS = "[\xa0\u2002-\u200b\u2018-\u201e\u202f\u2060\u3000\ufeff：]"
_TAG_LINES = r"(?im)^[ \t]*+tags?:.*(?:\n[ \t]*+- .*)*+"
_NO_GUESSING = r"(?i)\b(?:scope|trust|metadata)\s*+:(?!\s*+@)|^ *+tags?:.*: "
_BEFORE_TOP_KEY = r"(?<=\n)(?=[^\s#\]}-])"
_LEADING_COMMENTS = r"\A(?:[ \t]*+(?:#.*)?\n)++"
_KEY_LINE = r"[\"']?(?P<key>[^\W\d][\w -]{0,99}?)[\"']?[ \t]*+:(?!//)[ \t]*+(?P<value>.*)"
_KEY_AT_START = r"""(?im)^[^\w\n#]{0,99}+%s["']?[ \t]*+(?:[:=：;]|(?<=[ \t])\S+$)"""
_KEY_IN_FLOW = r"""(?i)[{,:\]"'][ \t]*+["']?%s["']?[ \t]*+:"""
_BLOCK_TEXT = r"(?m)^( *+)[^\s#][^\n:]*+: ++[|>][-+\d]*+ *+(?:\n(?:\1 .*| *+$))++"


class HeaderProblem(Struct, frozen=True):
    """Why a header is only partly read."""

    reason: str
    line: int | None = None
    is_conflict: bool = False  # git left its conflict markers in the file

    def __str__(self) -> str:
        if self.line is None:
            return self.reason
        return f"line {self.line}: {self.reason}"


class Header(Struct):
    """The fields of an entry's header, and what could not be read of them."""

    fields: dict[str, Any] = {}  # by `field_name`, with those under `metadata` lifted to the top
    problem: HeaderProblem | None = None
    unclear: list[str] = []  # fields that are there, but unreadable or given two values


@lru_cache(maxsize=1024)
def field_name(key: str) -> str:
    """The one name for every spelling of a key, such as `Valid-Until`, `validUntil` and `valid_until`."""
    name = "".join(filter(str.isalnum, key.lower())) or key
    return _SYNONYMS.get(name, name)


def read_header(text: str) -> Header:
    """Read the fields in the text between the fences, which starts on line 2."""
    if len(text) > MAX_HEADER_CHARACTERS:
        named = [name for name in GUARDED if name in text.lower()]
        problem = HeaderProblem(f"the header is longer than {MAX_HEADER_CHARACTERS:,} characters", line=1)
        return Header(problem=problem, unclear=named)
    if _may_deceive(text):
        text = mended(text)
    try:
        header = _read_valid(text)
    except plain_yaml.YamlError:
        text = mended(text)
        header = _read_mended(text)
    lower = text.lower()
    if "scope" in lower or "trust" in lower:
        header.unclear += [name for name in GUARDED if _is_misread(header, name, text)]
    return header


def _read_valid(text: str) -> Header:
    """Read a well-formed header. Raises YamlError for any other."""
    document = load_frontmatter(text)
    if document.value is None:
        return Header()
    if not isinstance(document.value, dict):
        return _salvaged(text, HeaderProblem("the header is not a list of 'key: value' lines", line=2))
    if not document.repeated_keys:
        return _header_of(document.value.items())

    # YAML kept only the last value of each repeated key, so those are read again one by one.
    repeated = [field_name(key) for key in document.repeated_keys]
    again = {*repeated, "metadata"}
    pairs = [(key, value) for key, value in document.value.items() if field_name(key) not in again]
    pairs += [(key, value) for key, value in _key_by_key(text) if field_name(key) in again or key not in document.value]
    header = _header_of(pairs)
    header.unclear += [name for name in repeated if name in (*GUARDED, "validuntil")]
    return header


def _read_mended(text: str) -> Header:
    try:
        return _read_valid(text)
    except plain_yaml.YamlError as error:
        return _salvaged(text, HeaderProblem(error.problem, line=error.line + 1))


def _salvaged(text: str, problem: HeaderProblem) -> Header:
    header = _header_of(_key_by_key(text))
    header.problem = problem
    return header


def _header_of(pairs: Iterable[tuple[str, Any]]) -> Header:
    header = Header()
    for key, value in pairs:
        _add(header, field_name(key), value)
    return header


def mended(text: str) -> str:
    """The header as valid YAML where it has only one meaning, line for line."""
    if "#" in text:  # Obsidian's `tags: #a #b` is a comment to YAML
        text = re.sub(_TAG_LINES, _without_hashes, text)
    return plain_yaml.mend(text, prose=PROSE, leave=re.compile(_NO_GUESSING).search)


def mentions(text: str, name: str) -> int:
    """How many lines look as if they set the field."""
    return len(re.findall(_KEY_AT_START % name, text))


def as_list(value: Any) -> list[Any]:
    """A list as it is, and any other value as a list of one."""
    if isinstance(value, list):
        return value
    return [value]


def typed_links(value: Any) -> dict[str, list[Any]]:
    """The `links` field by type, whether it is a mapping, a list of names or a list of mappings."""
    if not value:
        return {}
    if isinstance(value, dict):
        return {link_type: as_list(targets) for link_type, targets in value.items() if targets}
    if not isinstance(value, list):
        return {"related": [value]}
    by_type: dict[str, list[Any]] = {}
    for item in value:
        for link_type, targets in typed_links(item).items():
            by_type.setdefault(link_type, []).extend(targets)
    return by_type


def _may_deceive(text: str) -> bool:
    """Whether YAML might accept the text, but read it otherwise than it was meant."""
    if "#" in text or "[[" in text or "\t" in text or _DECEPTIVE.search("\n" + text):
        return True
    if "!" in text and re.search("[:-] *+!", text):
        return True
    return not text.isascii() and re.search(_ODD_MARKS, text) is not None


def _without_hashes(tag_lines: re.Match[str]) -> str:
    """The lines of a `tags` field without the # before each tag, up to a line's first quote or closing bracket."""

    def strip_hashes(unquoted: re.Match[str]) -> str:
        return re.sub(r"(?<=[\s\[,:])#(?=[^\s#])", "", unquoted[0])

    return re.sub(r"(?m)^[^'\"\]\n]+", strip_hashes, tag_lines[0])


def _add(header: Header, name: str, value: Any) -> None:
    """Add a field. Lists that are given twice add up, and any other field with two values is unclear."""
    earlier = header.fields.get(name)
    if name == "metadata" and (value is None or isinstance(value, dict)):
        for key, inner in (value or {}).items():
            _add(header, field_name(key), inner)
    elif earlier is None:
        header.fields[name] = value
    elif name in _ADDING_UP:
        header.fields[name] = [*as_list(earlier), value]
    elif value is not None and value != earlier:
        header.fields[name] = value
        header.unclear.append(name)


def _is_misread(header: Header, name: str, text: str) -> bool:
    """Whether the text sets the field in some place or way that did not reach the header."""
    value = header.fields.get(name)
    if value is not None and not all(isinstance(item, str) for item in as_list(value)):
        return True
    if isinstance(value, str) and value.startswith("{{"):
        return True  # a template that was never filled in
    if value is None and re.search(rf"(?im)\b{name}[\"']? *+: *+(?:#\S|[!&]\S++ *+$)", text):
        return True  # YAML took the value for a comment or a label
    is_irregular = header.problem or "metadata" in header.fields
    if value is not None and not is_irregular:
        return False
    if any(_holds(name, inner) for key, inner in header.fields.items() if key != "links"):
        return True

    times_set = mentions(re.sub(_BLOCK_TEXT, "", text), name)
    if is_irregular:
        times_set += len(re.findall(_KEY_IN_FLOW % name, text))
    places_read = (header.fields, typed_links(header.fields.get("links")))
    times_read = sum(name in place for place in places_read)
    return times_set > times_read


def _holds(name: str, value: Any) -> bool:
    """Whether the field occurs at any depth in the value."""
    if isinstance(value, dict):
        return any(field_name(key) == name or _holds(name, inner) for key, inner in value.items())
    return isinstance(value, list) and any(_holds(name, item) for item in value)


def _key_by_key(text: str, nested: bool = False) -> Iterator[tuple[str, Any]]:
    """Read each key with the lines under it on its own, so that one broken or repeated value spoils no other."""
    for block in re.split(_BEFORE_TOP_KEY, textwrap.dedent(text), maxsplit=_MAX_SALVAGED):
        first_line, _, rest = re.sub(_LEADING_COMMENTS, "", block).partition("\n")
        try:
            document = plain_yaml.load_document(block)
        except plain_yaml.YamlError:
            document = plain_yaml.YamlDocument(None, [])
        line = re.match(_KEY_LINE, first_line)
        is_metadata = line and field_name(line["key"]) == "metadata" and not nested and rest.strip()
        if isinstance(document.value, dict) and not (is_metadata and document.repeated_keys):
            yield from document.value.items()
        elif is_metadata:
            yield from _key_by_key(rest, nested=True)
        elif line and field_name(line["key"]) not in GUARDED:
            yield line["key"], _raw_value(line["value"], rest)


def _raw_value(after_colon: str, lines_below: str) -> str | list[str] | None:
    """A value that is no valid YAML: the rest of its line, or else the list items below it."""
    text = after_colon.strip().strip("\"'")
    if text:
        return text
    return re.findall(r"(?m)^ *+- ++(.+)", lines_below) or None
