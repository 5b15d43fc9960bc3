"""Writes the merged header, with each field as its author typed it and with the comments of both sides."""

import re
from typing import Any

from memhelper import plain_yaml
from memhelper.disk.line_merge import merged_lines
from memhelper.exchange.merging.version import Version
from memhelper.store.format.editing import with_field, with_field_from
from memhelper.store.format.frontmatter import load_frontmatter
from memhelper.store.format.header import read_header

_SPELLINGS = {"conflictingtexts": "conflicting_texts", "datajson": "data_json"}  # for a field that no side has yet


def merged_header(base: Version, ours: Version, theirs: Version, fields: dict[str, Any], notes: list[str]) -> str:
    """Return the lines of a header with these fields. Each of the notes becomes a comment."""
    text = _merged_by_lines(base, ours, theirs)
    for name, value in fields.items():
        text = _with_value(text, name, value, [ours, theirs])

    old_comments = _comments(base.header)
    our_comments = _comments(ours.header)
    their_comments = _comments(theirs.header)
    kept = _comments(text)
    for comment in dict.fromkeys([*our_comments, *their_comments, *(f"# {note}" for note in notes)]):
        was_removed = comment in old_comments and not (comment in our_comments and comment in their_comments)
        if comment not in kept and not was_removed:
            text += f"{comment}\n"
    return text


def _merged_by_lines(base: Version, ours: Version, theirs: Version) -> str:
    """Start from git's own merge, which brings the other side's layout along, if that is a well-formed header."""
    text = merged_lines(base.header.encode(), ours.header.encode(), theirs.header.encode(), prefer="ours").decode()
    header = read_header(text)
    if header.problem or header.unclear or load_frontmatter(text).repeated_keys:
        return ours.header
    if header.fields.keys() - ours.fields.keys() - theirs.fields.keys():  # lines ended up under another key
        return ours.header
    return text


def _with_value(text: str, name: str, value: Any, sides: list[Version]) -> str:
    present = read_header(text).fields.get(name)
    if present == value:
        return text
    if not value:
        return with_field(text, [name], None)
    for side in sides:
        if side.fields.get(name) == value:
            return with_field_from(text, name, side.header)
    if present is None:
        owner = next((side for side in sides if side.fields.get(name)), None)
        if owner:  # for the spelling and the place of its key
            text = with_field_from(text, name, owner.header)
    return with_field(text, [_SPELLINGS.get(name, name)], value)


def _comments(text: str) -> list[str]:
    """List a header's comments. A # starts one if the header reads the same without the rest of that line."""
    if "#" not in text:
        return []
    fields = read_header(text).fields
    comments = []
    done = 0
    for found in re.finditer(r"(?<!\S)(?=(#.*))", text):
        start, end = found.span(1)
        if start >= done and _fields_if_valid(text[:start] + text[end:]) == fields:
            comments.append(found[1].rstrip())
            done = end
    return comments


def _fields_if_valid(text: str) -> dict[str, Any] | None:
    try:
        plain_yaml.load(text)
    except plain_yaml.YamlError:
        return None
    return read_header(text).fields
