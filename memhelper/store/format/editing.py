"""Sets one field in the text of a valid YAML header, and touches no more of it than it must."""

import re
import textwrap
from typing import Any, NamedTuple

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from memhelper import plain_yaml
from memhelper.store.format.header import LINK_TYPES, field_name, read_header, typed_links
from memhelper.store.format.render import block, flow, is_empty, without_empty

_TOP_LEVEL = ("name", "description")
_COMMA = re.compile(r"\s*,[ \t]*")


def with_field(text: str, path: list[str], value: Any) -> str:
    """Set a field such as ["tags"] or ["links", "supersedes"]. An empty value removes it.

    A field stays where it stands, at the top level or under `metadata`.
    """
    name = path[0]
    header = _HeaderText(text)
    if len(path) == 2:
        link_type = path[1]
        if field_name(link_type) in LINK_TYPES and header.places(link_type):
            # These links stand outside `links`. They are set there, and removed from inside it.
            header = _HeaderText(with_field(text, [link_type], value))
            value = None
        if _is_irregular(header.places(name)):
            return _with_links_rewritten(header.text, name, link_type, value)

    # Two places would contradict each other afterwards.
    places = header.places(name)
    while len(places) > 1:
        header = _HeaderText(header.remove(places[0]))
        places = header.places(name)

    if places:
        return header.set(places[0], path[1:], value)
    if is_empty(value):
        return header.text
    if name in _TOP_LEVEL:
        return header.add(path, value)
    return header.add(["metadata", *path], value)


def with_field_from(text: str, name: str, other: str) -> str:
    """Set a field to what another header has, in the very lines that it has there if both have a line for each key."""
    header = _HeaderText(text)
    source = _HeaderText(other)
    places = header.places(name)
    theirs = source.places(name)
    key = str(theirs[0].key.value)
    if len(theirs) > 1 or len(places) > 1 or any(place.mapping.flow_style for place in (*places, *theirs)):
        return with_field(text, [key], read_header(other).fields[field_name(name)])
    if not places:
        path = ["metadata", key] if theirs[0].parent else [key]
        return with_field_from(header.add(path, "a place for the lines"), name, other)
    return header.set_lines(places[0], source.lines(theirs[0]))


def with_key(text: str, name: str, value: Any) -> str:
    """Set a key at the top level of any YAML mapping, such as a config. An empty value removes it."""
    mapping = _HeaderText(text)
    places = mapping.places(name)
    if places:
        return mapping.set(places[0], [], value)
    if is_empty(value):
        return text
    return mapping.add([name], value)


class _Place(NamedTuple):
    """Where a key and its value stand in a header."""

    mapping: MappingNode
    key: Node
    node: Node
    parent: "_Place | None" = None


def _is_irregular(places: list[_Place]) -> bool:
    """Whether `links` stands twice, or holds something other than a mapping by type."""
    if len(places) > 1:
        return True
    return any(place.node.value and not isinstance(place.node, MappingNode) for place in places)


def _with_links_rewritten(text: str, name: str, link_type: str, targets: Any) -> str:
    """Write the whole field again as one mapping by type, unless nothing changes."""
    old = typed_links(read_header(text).fields.get(field_name(name)))
    others = {key: value for key, value in old.items() if field_name(key) != field_name(link_type)}
    new = without_empty(others | {link_type: targets})
    if new == old:
        return text
    return with_field(text, [name], new)


class _Composer(yaml.BaseLoader):
    """Gives an alias a node of its own, so that its place in the text is known."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = self.get_event()  # type: ignore[no-untyped-call]
        return ScalarNode("", f"*{alias.anchor}", alias.start_mark, alias.end_mark)


class _HeaderText:
    """The text of a header with its YAML nodes. Each edit returns a new text."""

    def __init__(self, text: str) -> None:
        self.text = text
        without_stray_bytes = re.sub("[\udc80-\udcff]", "x", text)
        self._root = yaml.compose(without_stray_bytes, _Composer)

    def places(self, name: str) -> list[_Place]:
        """Where a field stands, at the top level and under `metadata`."""
        places = _find(self._root, name)
        for metadata in _find(self._root, "metadata"):
            places += _find(metadata.node, name, metadata)
        return places

    def add(self, path: list[str], value: Any) -> str:
        """Add a field that the header does not have."""
        if not isinstance(self._root, MappingNode):
            return self.text + _indented(block(_nest(path, value)), 0)
        found = _find(self._root, path[0])
        if found:
            return self.set(found[-1], path[1:], value)
        return self._append(self._root, _nest(path, value))

    def set(self, place: _Place, below: list[str], value: Any) -> str:
        """Set the value at a place, or at the path of keys below it."""
        node = place.node
        if below and isinstance(node, MappingNode):
            found = _find(node, below[0], place)
            if found:
                return self.set(found[-1], below[1:], value)
            if is_empty(value):
                return self.text
            return self._append(node, _nest(below, value))
        if not is_empty(value):
            return self._set_value(place, _nest(below, value))
        if below or not node.value:
            return self.text
        return self.remove(place)

    def remove(self, place: _Place) -> str:
        """Remove a key and its value. A mapping that this leaves empty goes too, unless it has comments."""
        mapping = place.mapping
        is_only_key = len(mapping.value) == 1
        if place.parent and is_only_key and (mapping.flow_style or "#" not in self._source(place.parent)):
            return self.remove(place.parent)
        start = place.key.start_mark.index
        end = self._end(place.node)
        if not mapping.flow_style:
            return self._replace(self._line_start(start), self._next_line(end), "")

        # In {a: 1, b: 2}, one comma goes with the key.
        comma_after = _COMMA.match(self.text, end)
        before = self.text[:start].rstrip(" ")
        if comma_after:
            end = comma_after.end()
        elif before.endswith(","):
            start = len(before) - 1
        return self._replace(start, end, "")

    def lines(self, place: _Place) -> str:
        """The lines of a key and its value, without their indentation."""
        return textwrap.dedent(" " * place.key.start_mark.column + self._source(place)).removesuffix("\n")

    def set_lines(self, place: _Place, lines: str) -> str:
        start = self._line_start(place.key.start_mark.index)
        end = self._next_line(self._end(place.node))
        return self._replace(start, end, _indented(lines, place.key.start_mark.column))

    def _set_value(self, place: _Place, value: Any) -> str:
        """Replace a value, in the style that it has."""
        key = place.key
        node = place.node
        if _loaded(node) == plain_yaml.load(flow(value)):
            return self.text
        if isinstance(node, SequenceNode) and not node.flow_style and isinstance(value, list):
            return self._set_items(node, value)
        if node.start_mark.line == key.start_mark.line and node.start_mark.index < node.end_mark.index:
            return self._replace(node.start_mark.index, self._end(node), flow(value))

        # The old value is empty, or stands on the lines below its key.
        after_colon = self.text.find(":", key.end_mark.index) + 1
        value_end = max(after_colon, self._end(node))
        if place.mapping.flow_style:
            return self._replace(key.end_mark.index, value_end, f": {flow(value)}")
        below_key = self._next_line(after_colon)
        below_value = self._next_line(value_end)
        if isinstance(value, dict) or (isinstance(value, list) and isinstance(value[0], dict)):
            return self._replace(below_key, below_value, _indented(block(value), key.start_mark.column + 2))
        comment = self.text[after_colon:below_key]
        return self._replace(after_colon, below_value, f" {flow(value)}{comment}")

    def _set_items(self, sequence: SequenceNode, items: list[Any]) -> str:
        """Replace the items of a list, and keep the lines of those that stay, comments included."""
        start = self._line_start(sequence.start_mark.index)
        end = start
        old_lines: dict[str, str] = {}
        for node in sequence.value:
            item_end = self._next_line(self._end(node))
            old_lines.setdefault(repr(_loaded(node)), self.text[end:item_end])
            end = item_end

        indent = len(self.text[start:]) - len(self.text[start:].lstrip(" "))
        new_lines = []
        for item in items:
            as_read = repr(plain_yaml.load(flow(item)))
            if as_read in old_lines:
                new_lines.append(old_lines.pop(as_read))
            elif isinstance(item, dict):
                new_lines.append(_indented(block([item]), indent))
            else:
                new_lines.append(_indented(f"- {flow(item)}", indent))
        return self._replace(start, end, "".join(new_lines))

    def _append(self, mapping: MappingNode, fields: dict[str, Any]) -> str:
        if mapping.flow_style:
            start = self.text.index("{", mapping.start_mark.index) + 1
            pairs = flow(fields)[1:-1]
            if mapping.value:
                pairs += ", "
            return self._replace(start, start, pairs)
        first_key, _ = mapping.value[0]
        end = self._next_line(self._end(mapping))
        return self._replace(end, end, _indented(block(fields), first_key.start_mark.column))

    def _source(self, place: _Place) -> str:
        return self.text[place.key.start_mark.index : self._next_line(self._end(place.node))]

    def _end(self, node: Node) -> int:
        """Where a value's text ends. A block's own end mark lies beyond the comments that follow it."""
        if isinstance(node, ScalarNode) and self.text.startswith(("|+", ">+"), node.start_mark.index):
            return node.end_mark.index - 1  # its blank lines are part of it
        if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
            return len(self.text[: node.end_mark.index].rstrip())
        if isinstance(node, MappingNode):
            _, last_value = node.value[-1]
            return self._end(last_value)
        return self._end(node.value[-1])

    def _line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def _next_line(self, index: int) -> int:
        return self.text.index("\n", index) + 1

    def _replace(self, start: int, end: int, text: str) -> str:
        return self.text[:start] + text + self.text[end:]


def _find(mapping: Node | None, name: str, parent: _Place | None = None) -> list[_Place]:
    """The places in a mapping whose key is some spelling of the name."""
    if not isinstance(mapping, MappingNode):
        return []
    wanted = field_name(name)
    return [_Place(mapping, key, node, parent) for key, node in mapping.value if field_name(str(key.value)) == wanted]


def _loaded(node: Node) -> Any:
    """A node's value as dicts, lists, strings and None."""
    if isinstance(node, MappingNode):
        return {str(key.value): _loaded(item) for key, item in node.value}
    if isinstance(node, SequenceNode):
        return [_loaded(item) for item in node.value]
    if not getattr(node, "style", None) and node.value in ("null", "~"):
        return None
    return node.value


def _indented(text: str, indent: int) -> str:
    return textwrap.indent(text, " " * indent) + "\n"


def _nest(path: list[str], value: Any) -> Any:
    """The value inside one mapping for each key of the path."""
    for key in reversed(path):
        value = {key: value}
    return value
