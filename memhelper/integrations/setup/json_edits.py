"""Changes one value in a JSON text and no other character. `delete` undoes `put` exactly.

`delete` also takes away the objects, lists and file that `put` made. So that it can tell them from those that were
there and merely empty, `put` leaves a blank line in the latter.
"""

import json
from collections.abc import Sequence
from typing import Any

from memhelper.loose_json import JsonNode, Member, parse

Keys = Sequence[str | int]

_USUAL_INDENT = "  "


def get(text: str | None, keys: Keys) -> Any:
    """The value that the keys lead to, or None if there is none."""
    nodes = _walk(text or "", keys)
    if len(nodes) <= len(keys):
        return None
    return nodes[-1].value


def put(text: str | None, keys: Keys, value: Any) -> str:
    """Set the value that the keys lead to, and make the objects and lists that are missing on the way.

    `text` is None for a file that does not exist. A number that is no place in its list appends to it.
    """
    nodes = _walk(text or "", keys)
    for key in reversed(keys[len(nodes) :]):
        if isinstance(key, int):
            value = [value]
        else:
            value = {key: value}
    if text is None:
        return _render(value, "", _USUAL_INDENT) + "\n"
    if not nodes:
        return f"{text}\n{_render(value, '', _USUAL_INDENT)}\n"

    step = _indent_step(text, nodes[0])
    if len(nodes) <= len(keys):
        return _append(text, nodes[-1], keys[len(nodes) - 1], value, step)
    return _replace(text, nodes[-1], value, step)


def delete(text: str, keys: Keys) -> str | None:
    """Take out the value that the keys lead to. Returns None when nothing is left of the file."""
    nodes = _walk(text, keys)
    if len(nodes) <= len(keys):
        return text
    if not keys:
        return _without_root(text, nodes[0])

    parent = nodes[-2]
    member = parent.member(keys[-1])
    assert member
    before = text[parent.start + 1 : member.first_token.start]
    after = text[member.node.end : parent.end - 1]
    if before.strip() or after.strip(" \t\r\n,"):  # other members or comments stay
        return _without_member(text, parent, member)
    blank_line = _blank_line(text, parent)
    if after.startswith(blank_line):
        return text[: parent.start + 1] + text[member.node.end + len(blank_line) :]
    return delete(text, keys[:-1])


def _walk(text: str, keys: Keys) -> list[JsonNode]:
    """List the root and the values along the keys, as far as they exist."""
    root = parse(text)
    if root is None:
        return []
    nodes = [root]
    name = "the whole file"
    for key in keys:
        if isinstance(key, int) and not isinstance(nodes[-1].value, list):
            raise ValueError(f"{name} must be a list")
        if isinstance(key, str) and not isinstance(nodes[-1].value, dict):
            raise ValueError(f"{name} must be an object")
        member = nodes[-1].member(key)
        if member is None:
            break
        nodes.append(member.node)
        name = repr(key)
    return nodes


def _replace(text: str, node: JsonNode, value: Any, step: str) -> str:
    if node.value == value:
        return text
    new = _render_inline(value)
    if _spans_lines(text, node):
        new = _render(value, _indent_at(text, node.start), step)
    return text[: node.start] + new + text[node.end :]


def _append(text: str, parent: JsonNode, key: str | int, value: Any, step: str) -> str:
    """Add a last member to an object or list, laid out like the members that it has."""
    label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
    head = text[: parent.content_end]
    tail = text[parent.content_end :]
    if not parent.members:
        indent = _indent_at(text, parent.start) + step
        new = f"\n{indent}{label}{_render(value, indent, step)}"
        if parent.content_end == parent.start + 1:  # not even a comment is in it
            new += _blank_line(text, parent)
        return head + new + tail

    last = parent.members[-1]
    if _spans_lines(text, parent):
        indent = _indent_at(text, last.first_token.start)
        new = f"\n{indent}{label}{_render(value, indent, step)}"
    else:
        new = f" {label}{_render_inline(value)}"
    if last.comma is not None:
        return f"{head}{new},{tail}"
    return f"{head[: last.node.end]},{head[last.node.end :]}{new}{tail}"


def _without_root(text: str, root: JsonNode) -> str | None:
    before = text[: root.start]
    after = text[root.end :]
    if before.endswith("\n"):  # as `put` leaves a file that had no value
        return before[:-1] + after.removeprefix("\n")
    if (before + after).strip():
        return before + "{}" + after
    return None


def _without_member(text: str, parent: JsonNode, member: Member) -> str:
    """Take out a member, with its own comma or else the comma before it."""
    head = text[: member.first_token.space_start]
    tail = text[member.node.end :]
    if member.comma is not None:
        tail = text[member.node.end : member.comma] + text[member.comma + 1 :]
    elif len(parent.members) > 1:
        comma = parent.members[-2].comma
        assert comma
        head = head[:comma] + head[comma + 1 :]

    # What shared the member's last line must not move up into a comment.
    with_space = head + text[member.first_token.space_start : member.first_token.start] + tail
    may_end_in_comment = "//" in head.rpartition("\n")[2]
    if may_end_in_comment and not _parses_alike(head + tail, with_space):
        return with_space
    return head + tail


def _parses_alike(text: str, other: str) -> bool:
    try:
        return bool(get(text, ()) == get(other, ()))
    except ValueError:
        return False


def _render(value: Any, indent: str, step: str) -> str:
    return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", f"\n{indent}")


def _render_inline(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _spans_lines(text: str, node: JsonNode) -> bool:
    return "\n" in text[node.start : node.end]


def _blank_line(text: str, parent: JsonNode) -> str:
    """The mark that `put` leaves in an object or list that it found empty."""
    return f"\n\n{_indent_at(text, parent.start)}"


def _indent_at(text: str, place: int) -> str:
    line = text[text.rfind("\n", 0, place) + 1 : place]
    return line.removesuffix(line.lstrip(" \t"))


def _indent_step(text: str, root: JsonNode) -> str:
    """One level of indentation, as this file has it."""
    if not root.members:
        return _USUAL_INDENT
    return _indent_at(text, root.members[0].first_token.start) or _USUAL_INDENT
