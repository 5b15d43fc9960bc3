"""Key-value tables. A value says little without its name, and a secret is recognised only next to it."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from memhelper.sources.databases import names
from memhelper.sources.fields import text_of

Lines = Callable[[Iterable[tuple[str, object]]], str]  # spells named values

_NAME = re.compile(r"(\w*?)_?(key|name)|k|setting|option|property|attribute|param(eter)?|variable|field|path")
_VALUE = re.compile(r"(\w*?)_?value|val|v")
_LIKE_AN_ID = re.compile(r"^[\W\d]*$|[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-|(?=[A-Za-z]{0,15}\d+[A-Za-z]+\d)[A-Za-z\d]{16}")


class Pair(NamedTuple):
    """The name column and the value column of a key-value table."""

    name: str
    value: str


def find_pair(texts: Sequence[str], key: Sequence[str], content: Sequence[str]) -> Pair | None:
    """A name column beside a value column, or else a text key that is no id beside the row's text."""
    usable = [column for column in texts if names.is_content(column) or column.lower() == "key"]
    for value in content:
        valued = _VALUE.fullmatch(names.snake(value))
        if valued:
            for name in sorted(texts, key=lambda column: (column not in key, "key" not in column.lower())):
                named = _NAME.fullmatch(names.snake(name))
                if named and (named[1] == valued[1] if named[1] else name in usable):
                    return Pair(name, value)
    labels = [column for column in key if column in usable]
    values = [column for column in content if column not in labels]
    if labels and values and (len(values) == 1 or labels[-1].lower() == "key"):
        return Pair(labels[-1], values[0])
    return None


def pair_text(pair: Pair, row: dict[str, object], lines_of: Lines) -> str:
    """`name: value`, and a line for each other column."""
    name = text_of(row[pair.name]).strip()
    value = text_of(row[pair.value]).strip()
    if not _LIKE_AN_ID.search(name):
        value = lines_of([(name, value)]) or name
    elif names.is_content(pair.name):
        return lines_of(row.items())
    fields: list[tuple[str, object]] = []
    for column, cell in row.items():
        if column == pair.name:
            continue
        if column == pair.value:
            fields.append(("", value))
        else:
            fields.append((column, cell))
    return lines_of(fields)
