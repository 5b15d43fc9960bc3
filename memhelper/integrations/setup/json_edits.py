"""Changes one value in a JSON text and no other character. `delete` undoes `put` exactly.

`delete` also takes away the objects, lists and file that `put` made. So that it can tell them from those that were
there and merely empty, `put` leaves a blank line in the latter.
"""

import json
from collections.abc import Sequence
from typing import Any

from memhelper.integrations.setup.jsonc import Member, Node, parse

Keys = Sequence[str | int]


def get(text: str | None, keys: Keys) -> Any:
    """None where there is no such value."""
    nodes = _walk(text or "", keys)
    return nodes[-1].value if len(nodes) > len(keys) else None


def put(text: str | None, keys: Keys, value: Any) -> str:
    """`text` is None for a file that does not exist. A number that is no place in its list appends to it."""
    nodes = _walk(text or "", keys)
    for key in reversed(keys[len(nodes) :]):
        value = [value] if isinstance(key, int) else {key: value}
    if text is None or not nodes:
        return ("" if text is None else f"{text}\n") + _render(value, "", "  ") + "\n"
    node, step = nodes[-1], _indent_step(text, nodes[0])
    if len(nodes) <= len(keys):
        return _append(text, node, keys[len(nodes) - 1], value, step)
    if node.value == value:
        return text
    was_one_line = "\n" not in text[node.start : node.end]
    new = _render(value, _indent_at(text, node.start), None if was_one_line else step)
    return text[: node.start] + new + text[node.end :]


def delete(text: str, keys: Keys) -> str | None:
    """None when nothing is left of the file."""
    nodes = _walk(text, keys)
    if len(nodes) <= len(keys):
        return text
    if not keys:
        before, after = text[: nodes[0].start], text[nodes[0].end :]
        if before.endswith("\n"):
            return before[:-1] + after.removeprefix("\n")
        return f"{before}{{}}{after}" if (before + after).strip() else None
    parent = nodes[-2]
    member = next(member for member in parent.members if member.key == keys[-1])
    rest = text[member.node.end : parent.end - 1]
    if text[parent.start + 1 : member.first.start].strip() or rest.strip(" \t\r\n,"):
        return _without(text, parent, member)
    if rest.startswith(mark := f"\n\n{_indent_at(text, parent.start)}"):
        return text[: parent.start + 1] + text[member.node.end + len(mark) :]
    return delete(text, keys[:-1])


def _walk(text: str, keys: Keys) -> list[Node]:
    """The root and the values along the keys, as far as they exist."""
    nodes = [root] if (root := parse(text)) else []
    for depth, key in enumerate(keys if nodes else ()):
        kind, word = (list, "a list") if isinstance(key, int) else (dict, "an object")
        if not isinstance(nodes[-1].value, kind):
            raise ValueError(f"{repr(keys[depth - 1]) if depth else 'the whole file'} must be {word}")
        if not (member := nodes[-1].member(key)):
            break
        nodes.append(member.node)
    return nodes


def _append(text: str, parent: Node, key: str | int, value: Any, step: str) -> str:
    outer, label = _indent_at(text, parent.start), f"{json.dumps(key)}: " if isinstance(key, str) else ""
    head, tail = text[: parent.last], text[parent.last :]
    if not parent.members:
        mark = f"\n\n{outer}" if parent.last == parent.start + 1 else ""
        return f"{head}\n{outer}{step}{label}{_render(value, outer + step, step)}{mark}{tail}"
    last = parent.members[-1]
    if "\n" in text[parent.start : parent.end]:
        indent = _indent_at(text, last.first.start)
        new = f"\n{indent}{label}{_render(value, indent, step)}"
    else:
        new = f" {label}{_render(value, '', None)}"
    if last.comma is not None:
        return f"{head}{new},{tail}"
    return f"{head[: last.node.end]},{head[last.node.end :]}{new}{tail}"


def _without(text: str, parent: Node, member: Member) -> str:
    head, tail = text[: member.first.lead], text[member.node.end :]
    if member.comma is not None:
        tail = text[member.node.end : member.comma] + text[member.comma + 1 :]
    elif len(parent.members) > 1 and (comma := parent.members[-2].comma):
        head = head[:comma] + head[comma + 1 :]
    space = text[member.first.lead : member.first.start]
    # What shared its last line must not move up into a comment.
    is_safe = "//" not in head.rpartition("\n")[2] or _parses_alike(head + tail, head + space + tail)
    return head + tail if is_safe else head + space + tail


def _parses_alike(text: str, other: str) -> bool:
    try:
        return bool(get(text, ()) == get(other, ()))
    except ValueError:
        return False


def _render(value: Any, indent: str, step: str | None) -> str:
    return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", f"\n{indent}")


def _indent_at(text: str, place: int) -> str:
    line = text[text.rfind("\n", 0, place) + 1 : place]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_step(text: str, root: Node) -> str:
    return (_indent_at(text, root.members[0].first.start) if root.members else "") or "  "
