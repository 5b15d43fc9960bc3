"""Rows of a CSV file or a sheet, each under its column names."""

import importlib.util
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, islice, zip_longest
from types import ModuleType

from memhelper.sources.fields import lines_of, time_fields
from memhelper.sources.formats import limits
from memhelper.sources.formats.dated import Record, chat_row, dated_parts
from memhelper.sources.formats.header import SAMPLE_ROWS, is_header, table_start
from memhelper.sources.formats.stacked import tables_in
from memhelper.sources.model import Part
from memhelper.sources.parts import PartMaker

_DELIMITERS = "\t;,|"


def read_csv(text: str, maker: PartMaker) -> Iterator[Part]:
    declared = re.match(r'(?i)"?sep=(.)"?\n', text)
    if declared:  # Excel's hint
        delimiter = declared[1]
        text = text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(text[:200_000], candidate))
        if _is_one_column(text[:200_000], delimiter):
            delimiter = "\0"
    return table_parts(_rows(text, delimiter, _quotes_pair_up(text, delimiter)), maker)


def table_parts(rows: Iterable[list[str]], maker: PartMaker, headings: tuple[str, ...] = ()) -> Iterator[Part]:
    """A part for each row below a header, and one for any title and notes above it."""
    for table in tables_in(rows):
        yield from dated_parts(_records_of(table, headings), maker)


def _records_of(filled: Iterator[list[str]], headings: tuple[str, ...]) -> Iterator[Record]:
    sample = list(islice(filled, SAMPLE_ROWS))
    start = table_start(sample)
    yield Record("\n".join(" ".join(filter(None, row)) for row in sample[:start]), headings)
    verdict = len(sample) > start + 1 and is_header(sample[start], sample[start + 1 :])
    header: list[str] = []
    if verdict is not False:
        header = sample[start]
    if verdict is None:  # it serves as names, and is kept in case it is a row
        yield Record(" | ".join(filter(None, header)), headings)
    names = [" ".join(name.split()) for name in header]
    dated = [names.index(name) for name in time_fields(tuple(names))]
    for row in chain(sample[start + bool(header) :], filled):
        if row == header:  # exports that were joined repeat it
            continue
        if header:
            text = lines_of(zip_longest(names, row, fillvalue=""))
        else:
            text = " | ".join(filter(None, row))
        times = tuple((names[column], row[column]) for column in dated if column < len(row))
        fields = dict(zip_longest(names, row, fillvalue=""))
        if len(fields) == len(names) >= len(row):  # or a cell would be lost for want of a name of its own
            yield Record(text, headings, times, chat_row(fields))
        else:
            yield Record(text, headings, times)


def _rows(text: str, delimiter: str, quoted: bool = True) -> Iterator[list[str]]:
    quote = '"' if quoted else "\x01"  # a character that no text holds
    rows: Iterator[list[str]] = _own_csv().reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t", quotechar=quote
    )
    return rows


@cache
def _own_csv() -> ModuleType:
    """Load a second instance of Python's CSV parser. Its limit on a field's size is not the host program's."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(limits.TEXT_BYTES)
    return module


def _quotes_pair_up(text: str, delimiter: str) -> bool:
    """Whether every quote closes. One that does not would swallow all later rows, and a line added at the end."""
    return '"' not in text or deque(_rows(f"{text}\nend", delimiter), maxlen=1)[0] == ["end"]


def _is_one_column(text: str, delimiter: str) -> bool:
    widths = [len(row) for row in islice(filter(None, _rows(text, delimiter)), SAMPLE_ROWS)]
    return widths[:1] == widths[-1:] == [1] and widths.count(1) > len(widths) / 2


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows agree on a width of several columns, and that width."""
    widths = Counter[int]()
    with suppress(_own_csv().Error):
        rows = islice(filter(None, _rows(text, delimiter)), SAMPLE_ROWS)
        widths.update(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, 0
    width, agreeing = widths.most_common(1)[0]
    return agreeing, width
