"""Secrets in a table that stands in text, where the name is a column's heading."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memhelper.redact.names import has_hint, strength_of
from memhelper.redact.policy import Bond, secret_type
from memhelper.redact.values import Secret

_DELIMITERS = (r"\|", r"\t", r",(?! )", r";(?! )", r" {2,}")
_HEADING = r"[\w ()/#.-]{0,40}"
_RULE = r"[\s|:+=-]+"
_PADDING = " \r*`\"'"


class _Table(NamedTuple):
    delimiter: str
    headings: list[str]


class _Cell(NamedTuple):
    text: str
    start: int


def table_cells(text: str) -> Iterator[Secret]:
    table = None
    bond = Bond.LOOSE
    start = 0
    above = ""
    for line in text.split("\n"):
        cells = _cells(line, table.delimiter) if table else []
        if table and re.fullmatch(_RULE, line):
            bond = Bond.LITERAL  # which proves that the line above holds headings
        elif table and len(cells) == len(table.headings):
            for heading, cell in zip(table.headings, cells, strict=True):
                if type := secret_type(heading, bond, cell.text):
                    yield Secret(type, start + cell.start, start + cell.start + len(cell.text))
        else:
            table = _table_under(line, above)
            bond = Bond.LOOSE
        start += len(line) + 1
        above = line


def _table_under(line: str, above: str) -> _Table | None:
    """The table that the line starts, if one of its headings names a secret."""
    if len(line) > 1000 or not has_hint(line):
        return None
    for delimiter in _DELIMITERS:
        if not re.search(delimiter, line.strip()):
            continue
        headings = [cell.text for cell in _cells(line, delimiter)]
        if len(list(filter(None, headings))) < 2:
            continue  # an argument on a line of its own, say
        is_first_row = len(_cells(above, delimiter)) != len(headings)
        if is_first_row and all(re.fullmatch(_HEADING, name) for name in headings) and any(map(strength_of, headings)):
            return _Table(delimiter, headings)
    return None


def _cells(line: str, delimiter: str) -> list[_Cell]:
    cells = []
    start = 0
    for number, piece in enumerate(re.split(f"({delimiter})", line)):
        if number % 2 == 0:
            indent = len(piece) - len(piece.lstrip(_PADDING))
            cells.append(_Cell(piece.strip(_PADDING), start + indent))
        start += len(piece)
    return cells
