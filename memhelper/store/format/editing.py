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


def with_field(text: str, path: list[str], value: Any) -> str:
    """A field stays where it stands, at the top level or under `metadata`. An empty value removes it."""
    name, header = path[0], _Header(text)
    if len(path) == 2:
        if field_name(path[1]) in LINK_TYPES and header.places(path[1]):
            header, value = _Header(with_field(text, path[1:], value)), None
        places = header.places(name)
        if len(places) > 1 or (places and places[0].node.value and not isinstance(places[0].node, MappingNode)):
            old = typed_links(read_header(header.text).fields.get(field_name(name)))
            new = without_empty(
                {key: old[key] for key in old if field_name(key) != field_name(path[1])} | {path[1]: value}
            )
            return header.text if new == old else with_field(header.text, [name], new)
    # Two places would contradict each other afterwards.
    while len(places := header.places(name)) > 1:
        header = _Header(header.remove(places[0]))
    if places:
        return header.set(places[0], path[1:], value)
    return header.text if is_empty(value) else header.add(path if name in _TOP_LEVEL else ["metadata", *path], value)


class _Place(NamedTuple):
    mapping: MappingNode
    key: Node
    node: Node
    parent: "_Place | None" = None


class _Composer(yaml.BaseLoader):
    def compose_node(self, parent: Any, index: Any) -> Any:
        """An alias has a place in the text of its own."""
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = self.get_event()  # type: ignore[no-untyped-call]
        return ScalarNode("", f"*{alias.anchor}", alias.start_mark, alias.end_mark)


class _Header:
    def __init__(self, text: str) -> None:
        self.text = text
        self._root = yaml.compose(re.sub("[\udc80-\udcff]", "x", text), _Composer)

    def places(self, name: str) -> list[_Place]:
        nested = [place for outer in _find(self._root, "metadata") for place in _find(outer.node, name, outer)]
        return [*_find(self._root, name), *nested]

    def add(self, path: list[str], value: Any) -> str:
        if not isinstance(self._root, MappingNode):
            return self.text + _lines(block(_nest(path, value)), 0)
        if found := _find(self._root, path[0]):
            return self.set(found[-1], path[1:], value)
        return self._append(self._root, _nest(path, value))

    def set(self, place: _Place, below: list[str], value: Any) -> str:
        mapping, key, node, _ = place
        if below and isinstance(node, MappingNode):
            if found := _find(node, below[0], place):
                return self.set(found[-1], below[1:], value)
            return self.text if is_empty(value) else self._append(node, _nest(below, value))
        if is_empty(value):
            return self.text if below or not node.value else self.remove(place)
        value = _nest(below, value)
        if _loaded(node) == plain_yaml.load(flow(value)):
            return self.text
        if isinstance(node, SequenceNode) and not node.flow_style and isinstance(value, list):
            return self._set_items(node, value)
        if node.start_mark.line == key.start_mark.line and node.start_mark.index < node.end_mark.index:
            return self._replace(node.start_mark.index, self._end(node), flow(value))
        colon = self.text.find(":", key.end_mark.index) + 1
        if mapping.flow_style:
            return self._replace(key.end_mark.index, max(colon, self._end(node)), f": {flow(value)}")
        start, end = self._next_line(colon), self._next_line(max(colon, self._end(node)))
        if isinstance(value, dict) or (isinstance(value, list) and isinstance(value[0], dict)):
            return self._replace(start, end, _lines(block(value), key.start_mark.column + 2))
        return self._replace(colon, end, f" {flow(value)}{self.text[colon:start]}")  # with the key's comment

    def remove(self, place: _Place) -> str:
        """A mapping that it leaves empty goes too, but not its comments."""
        mapping, key, node, parent = place
        is_last = parent is not None and len(mapping.value) == 1
        if parent and is_last and (mapping.flow_style or "#" not in self._source(parent)):
            return self.remove(parent)
        if not mapping.flow_style:
            return self._replace(self._line_start(key.start_mark.index), self._next_line(self._end(node)), "")
        comma = re.compile(r"(?:\s*,[ \t]*)?").match(self.text, self._end(node))
        start, end = key.start_mark.index, comma.end() if comma else self._end(node)
        if end == self._end(node) and self.text[:start].rstrip(" ").endswith(","):
            start = len(self.text[:start].rstrip(" ")) - 1
        return self._replace(start, end, "")

    def _set_items(self, sequence: SequenceNode, items: list[Any]) -> str:
        """Keep the lines of the items that stay, comments included."""
        start = position = self._line_start(sequence.start_mark.index)
        old: dict[str, str] = {}
        for node in sequence.value:
            end = self._next_line(self._end(node))
            old.setdefault(repr(_loaded(node)), self.text[position:end])
            position = end
        indent = len(self.text[start:]) - len(self.text[start:].lstrip(" "))
        lines = (
            old.pop(repr(plain_yaml.load(flow(item))), "")
            or _lines(block([item]) if isinstance(item, dict) else f"- {flow(item)}", indent)
            for item in items
        )
        return self._replace(start, position, "".join(lines))

    def _append(self, mapping: MappingNode, fields: dict[str, Any]) -> str:
        if mapping.flow_style:
            start = self.text.index("{", mapping.start_mark.index) + 1
            return self._replace(start, start, flow(fields)[1:-1] + ", " * bool(mapping.value))
        end = self._next_line(self._end(mapping))
        return self._replace(end, end, _lines(block(fields), mapping.value[0][0].start_mark.column))

    def _source(self, place: _Place) -> str:
        return self.text[place.key.start_mark.index : self._next_line(self._end(place.node))]

    def _end(self, node: Node) -> int:
        """Where a value's text ends. A block's own end mark lies beyond the comments that follow it."""
        if isinstance(node, ScalarNode) and self.text.startswith(("|+", ">+"), node.start_mark.index):
            return node.end_mark.index - 1  # its blank lines are part of it
        if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
            return len(self.text[: node.end_mark.index].rstrip())
        return self._end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])

    def _line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def _next_line(self, index: int) -> int:
        return self.text.index("\n", index) + 1

    def _replace(self, start: int, end: int, text: str) -> str:
        return self.text[:start] + text + self.text[end:]


def _find(mapping: Node | None, name: str, parent: _Place | None = None) -> list[_Place]:
    if not isinstance(mapping, MappingNode):
        return []
    wanted = field_name(name)
    return [_Place(mapping, key, node, parent) for key, node in mapping.value if field_name(str(key.value)) == wanted]


def _loaded(node: Node) -> Any:
    if isinstance(node, MappingNode):
        return {str(key.value): _loaded(item) for key, item in node.value}
    if isinstance(node, SequenceNode):
        return [_loaded(item) for item in node.value]
    return None if not getattr(node, "style", None) and node.value in ("null", "~") else node.value


def _lines(text: str, indent: int) -> str:
    return textwrap.indent(text, " " * indent) + "\n"


def _nest(path: list[str], value: Any) -> Any:
    return {path[0]: _nest(path[1:], value)} if path else value
