"""Writes new entries and header values as YAML that reads back unchanged."""

import re
import sys
from typing import Any

import frontmatter
import msgspec
import yaml


class _Dumper(yaml.SafeDumper):
    """Writes YAML as a person would: no aliases, indented lists, and short lists on one line."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_text(self, text: str) -> yaml.Node:
        # One line for each value keeps diffs small. Quotes keep our own reader from mending what is meant.
        style = None
        if not text.isprintable():
            style = '"'
        elif re.search("[#“„‘‚]", text):
            style = "'"
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def represent_items(self, items: list[Any]) -> yaml.Node:
        short = all(isinstance(item, str) for item in items) and sum(map(len, items)) < 70
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=short or self.default_flow_style)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(list, _Dumper.represent_items)
_STYLE: dict[str, Any] = {"Dumper": _Dumper, "allow_unicode": True, "sort_keys": False, "width": sys.maxsize}


def render_entry(slug: str, description: str, body: str, metadata: dict[str, Any]) -> bytes:
    """The bytes of a new entry's file."""
    post = frontmatter.Post(body)
    post.metadata = {"name": slug} | without_empty({"description": description, "metadata": plain(metadata)})
    return f"{frontmatter.dumps(post, **_STYLE)}\n".encode()


def block(value: Any) -> str:
    """Write a mapping or list over several lines."""
    return str(yaml.dump(plain(value), **_STYLE)).rstrip("\n")


def flow(value: Any) -> str:
    """Write any value on one line."""
    return str(yaml.dump([plain(value)], default_flow_style=True, **_STYLE)).strip()[1:-1]


def plain(value: Any) -> Any:
    """Records and tuples as dicts and lists, without their empty fields."""
    value = msgspec.to_builtins(value)
    if isinstance(value, dict):
        return without_empty({key: plain(item) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def without_empty(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if not is_empty(value)}


def is_empty(value: Any) -> bool:
    """Whether a value is left out of a header. Zero is not."""
    return value is None or value is False or value in ("", [], (), {})
