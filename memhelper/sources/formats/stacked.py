"""Tells apart the tables that one sheet or CSV file holds below each other, with blank rows between them."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import NamedTuple

from memhelper.sources.formats.header import SAMPLE_ROWS, is_header, is_unlike, table_start

_MAX_NOTE_ROWS = 12

Row = list[str]


class _NumberedRow(NamedTuple):
    table: int
    cells: Row


def tables_in(rows: Iterable[Row]) -> Iterator[Iterator[Row]]:
    """Yield each table's filled rows. Notes above a table come with it, as rows of one cell."""
    for _, table in groupby(_numbered(rows), key=lambda row: row.table):
        yield (row.cells for row in table)


def _numbered(rows: Iterable[Row]) -> Iterator[_NumberedRow]:
    """Give each filled row the number of its table, which may change after a blank row."""
    table = 0
    above: list[Row] = []  # the first rows of the current table
    held: list[Row] = []  # its rows that are not yielded yet, as they may turn out to be notes
    stripped = ([cell.strip() for cell in row] for row in rows)
    for is_filled, rest in groupby(stripped, any):
        if not is_filled:
            continue
        sample = list(islice(rest, SAMPLE_ROWS))
        if above and held == above and _is_wider_table(sample, above):
            above = []
            held = [[" ".join(filter(None, row))] for row in held]
        elif above and (_is_wider_table(sample, above) or _has_other_header(sample, above)):
            yield from (_NumberedRow(table, row) for row in held)
            table += 1
            above = []
            held = []
        above = (above + sample)[:SAMPLE_ROWS]
        held += sample
        if len(above) > _MAX_NOTE_ROWS:
            yield from (_NumberedRow(table, row) for row in chain(held, rest))  # noqa: B031 (what follows the sample)
            held = []
    yield from (_NumberedRow(table, row) for row in held)


def _is_wider_table(sample: list[Row], above: list[Row]) -> bool:
    """Whether the rows may start with a header that has more columns than any row above."""
    first, *below = sample[table_start(sample) :]
    may_be_header = bool(below) and is_header(first, below) is not False
    return may_be_header and _width(first) > max(map(_width, above))


def _has_other_header(sample: list[Row], above: list[Row]) -> bool:
    """Whether the rows plainly start with a header, which cannot be more data of the table above."""
    first, *below = sample[table_start(sample) :]
    if not below or not is_header(first, below):
        return False
    return is_unlike(first, above[table_start(above) + 1 :])


def _width(row: Row) -> int:
    return sum(map(bool, row))
