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
_STRING = r"'(?P<string>(?:[^'\\]|\\.|''){0,4000}+)'"
_ITEM = rf"{_STRING}|\w{{1,40}}\([^()]{{0,200}}\)|[^\s,()']++"  # a string, a call or a number
_ROW = rf"\(((?:{_ITEM}|[\s,]){{1,999}}+)\)"
_INSERT = rf"(?i)\binto \S{{1,200}} ?\((?P<columns>[^()]{{1,4000}}+)\)\s*+values(?P<rows>(?:[\s,]*+{_ROW})++)"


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
            yield from _secrets_in_row(table.headings, cells, bond, start)
        else:
            table = _table_under(line, above)
            bond = Bond.LOOSE
        start += len(line) + 1
        above = line


def inserted_values(text: str) -> Iterator[Secret]:
    """The secrets in the rows of SQL's INSERT, whose list of columns names them."""
    for statement in re.finditer(_INSERT, text):
        headings = [name.strip().strip(_PADDING) for name in statement["columns"].split(",")]
        for row in re.finditer(_ROW, statement["rows"]):
            cells = [_Cell(item["string"] or "", item.start("string")) for item in re.finditer(_ITEM, row[1])]
            if len(cells) == len(headings):
                yield from _secrets_in_row(headings, cells, Bond.LITERAL, statement.start("rows") + row.start(1))


def _secrets_in_row(headings: list[str], cells: list[_Cell], bond: Bond, row_start: int) -> Iterator[Secret]:
    for heading, cell in zip(headings, cells, strict=True):
        type = secret_type(heading, bond, cell.text)
        if type:
            start = row_start + cell.start
            yield Secret(type, start, start + len(cell.text))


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
