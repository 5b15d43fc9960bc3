"""Reads a YAML header, and what is unambiguous in a broken one."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from memhelper import plain_yaml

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
_KEY_LINE = r"[\"']?([^\W\d][\w -]{0,99}?)[\"']?[ \t]*+:(?!//)[ \t]*+(.*)"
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
    fields: dict[str, Any] = {}  # by `field_name`, with those under `metadata` lifted to the top
    problem: HeaderProblem | None = None
    unclear: list[str] = []  # fields that are there, but unreadable or given two values


@lru_cache(maxsize=1024)
def field_name(key: str) -> str:
    """`Valid-Until`, `validUntil` and `valid_until` are one field."""
    name = "".join(filter(str.isalnum, key.lower())) or key
    return _SYNONYMS.get(name, name)


def read_header(text: str) -> Header:
    """The fields in the text between the fences, which starts on line 2."""
    if len(text) > MAX_HEADER_CHARACTERS:
        named = [name for name in GUARDED if name in text.lower()]
        problem = HeaderProblem(f"the header is longer than {MAX_HEADER_CHARACTERS:,} characters", line=1)
        return Header({}, problem, named)
    header, repeated = Header(), list[str]()
    if _may_deceive(text):
        text = mended(text)
    try:
        try:
            values = plain_yaml.load(text, repeated)
        except plain_yaml.YamlError:
            values = plain_yaml.load(text := mended(text), repeated := [])
        if not isinstance(values := {} if values is None else values, dict):
            raise plain_yaml.YamlError("the header is not a list of 'key: value' lines", 1)
        pairs = list(values.items())
        if repeated:  # YAML kept only the last of each
            again = {*map(field_name, repeated), "metadata"}
            pairs = [pair for pair in pairs if field_name(pair[0]) not in again]
            pairs += [pair for pair in _key_by_key(text) if field_name(pair[0]) in again or pair[0] not in values]
    except plain_yaml.YamlError as error:
        header.problem = HeaderProblem(error.problem, line=error.line + 1)
        pairs = list(_key_by_key(text))
    for key, value in pairs:
        _add(header, field_name(key), value)
    if repeated:
        header.unclear += [name for name in map(field_name, repeated) if name in (*GUARDED, "validuntil")]
    lower = text.lower()
    if "scope" in lower or "trust" in lower:
        header.unclear += [name for name in GUARDED if _is_misread(header, name, text)]
    return header


def mended(text: str) -> str:
    """The header as valid YAML where it has only one meaning, line for line."""
    if "#" in text:  # Obsidian's `tags: #a #b` is a comment to YAML
        text = re.sub(_TAG_LINES, lambda lines: re.sub(r"(?m)^[^'\"\]\n]+", _without_hashes, lines[0]), text)
    return plain_yaml.mend(text, prose=PROSE, leave=re.compile(_NO_GUESSING).search)


def mentions(text: str, name: str) -> int:
    """How many lines look as if they set the field."""
    return len(re.findall(_KEY_AT_START % name, text))


def typed_links(value: Any) -> dict[str, list[Any]]:
    """The `links` field by type, whether it is a mapping, a list of names or a list of mappings."""
    if isinstance(value, dict):
        return {key: targets if isinstance(targets, list) else [targets] for key, targets in value.items() if targets}
    if not isinstance(value, list):
        return {"related": [value]} if value else {}
    typed: dict[str, list[Any]] = {}
    for item in value:
        for key, targets in typed_links(item).items():
            typed.setdefault(key, []).extend(targets)
    return typed


def _may_deceive(text: str) -> bool:
    if "#" in text or "[[" in text or "\t" in text or _DECEPTIVE.search("\n" + text):
        return True
    if "!" in text and re.search("[:-] *+!", text):
        return True
    return not text.isascii() and re.search(_ODD_MARKS, text) is not None


def _without_hashes(line: re.Match[str]) -> str:
    return re.sub(r"(?<=[\s\[,:])#(?=[^\s#])", "", line[0])


def _add(header: Header, name: str, value: Any) -> None:
    if name == "metadata" and (value is None or isinstance(value, dict)):
        for key, inner in (value or {}).items():
            _add(header, field_name(key), inner)
    elif (earlier := header.fields.get(name)) is None:
        header.fields[name] = value
    elif name in _ADDING_UP:
        header.fields[name] = [*(earlier if isinstance(earlier, list) else [earlier]), value]
    elif value is not None and value != earlier:
        header.fields[name] = value
        header.unclear.append(name)


def _is_misread(header: Header, name: str, text: str) -> bool:
    """Whether the text sets the field in some place or way that did not reach the header."""
    value = header.fields.get(name)
    if isinstance(value, dict) or (isinstance(value, list) and not all(isinstance(item, str) for item in value)):
        return True
    if isinstance(value, str) and value.startswith("{{"):
        return True  # a template that was never filled in
    if value is None and re.search(rf"(?im)\b{name}[\"']? *+: *+(?:#\S|[!&]\S++ *+$)", text):
        return True  # YAML took the value for a comment or a label
    own_lines = mentions(re.sub(_BLOCK_TEXT, "", text), name) - (name in typed_links(header.fields.get("links")))
    if header.problem or "metadata" in header.fields:
        own_lines += len(re.findall(_KEY_IN_FLOW % name, text))
    elif value is not None:
        return False
    is_nested = any(_holds(name, inner) for key, inner in header.fields.items() if key != "links")
    return is_nested or own_lines > (name in header.fields)


def _holds(name: str, value: Any) -> bool:
    if isinstance(value, dict):
        return any(field_name(key) == name or _holds(name, inner) for key, inner in value.items())
    return isinstance(value, list) and any(_holds(name, item) for item in value)


def _key_by_key(text: str, nested: bool = False) -> Iterator[tuple[str, Any]]:
    """Read each key with the lines under it on its own, so that one broken or repeated value spoils no other."""
    for block in re.split(r"(?<=\n)(?=[^\s#\]}-])", textwrap.dedent(text), maxsplit=_MAX_SALVAGED):
        first, _, rest = re.sub(r"\A(?:[ \t]*+(?:#.*)?\n)++", "", block).partition("\n")
        repeated = list[str]()
        try:
            values = plain_yaml.load(block, repeated)
        except plain_yaml.YamlError:
            values = None
        line = re.match(_KEY_LINE, first)
        is_metadata = line and field_name(line[1]) == "metadata" and not nested and rest.strip()
        if isinstance(values, dict) and not (repeated and is_metadata):
            yield from values.items()
        elif is_metadata:
            yield from _key_by_key(rest, nested=True)
        elif line and field_name(line[1]) not in GUARDED:
            yield line[1], line[2].strip().strip("\"'") or re.findall(r"(?m)^ *+- ++(.+)", rest) or None
