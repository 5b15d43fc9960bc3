"""Where a table starts, and whether its first row names its columns."""

import re
from collections import Counter

from memhelper.sources.fields import time_fields, words_of

SAMPLE_ROWS = 50

_FIGURE = re.compile(r"[-+$€£]?\d[\d.,:/T -]*%?")
_YEAR = re.compile(r"(19|20)\d\d(-\d\d)?")
_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+\.\w+|https?://\S+")
_SENTENCE = re.compile(r"(\S+ ){2,}\S+[.!]")
_COLUMN_WORD = re.compile(
    r"(id|(first|last|sur|user)?name|title|description|note|comment|text|content|message|summary|question|answer"
    r"|key|value|type|category|status|tag|label|role|user|author|owner|company|email|phone|address|city|country|url"
    r"|term|definition|item|task|topic|subject|password|pass|pwd|pin|secret|token)s?"
)


def table_start(sample: list[list[str]]) -> int:
    """The first row that is about as full as the table's rows are. Titles and notes above it are emptier."""
    # A header may leave the corner above a column of row names empty.
    counts = [sum(map(bool, row)) + (len(row) == 2 and not row[0]) for row in sample]
    repeated = [count for count, rows in Counter(counts).items() if rows > 1 and count > 1]
    usual = max(repeated, default=max(counts))
    needed = usual if usual < 3 else max(usual * 0.6, 2)
    return next(number for number, count in enumerate(counts) if count >= needed)


def is_header(first: list[str], rest: list[list[str]]) -> bool | None:
    """None when nothing shows which it is."""
    rows = [row for row in rest if row != first]
    columns = [(top, [row[n] for row in rows if n < len(row) and row[n]]) for n, top in enumerate(first) if top]
    tops = [top for top, _ in columns]
    if any(_ADDRESS.fullmatch(top) or _kind(top) == "figure" for top in tops):
        return False
    if time_fields(tuple(tops)) or any(map(_is_column_name, tops)):
        return True
    differing = [below for top, below in columns if below and _kind(top) not in map(_kind, below)]
    if any(_FIGURE.fullmatch(cell) for below in differing for cell in below):
        return True
    if any(top in below or _SENTENCE.fullmatch(top) for top, below in columns):
        return False
    if len(set(map(_kind, tops))) > 1:  # names are written in one style
        if differing:
            return None
        return False
    if differing and tops[0].islower():
        return True
    return None


def is_unlike(row: list[str], data: list[list[str]]) -> bool:
    """Whether a row that may name columns cannot be more of this data: it has words where that has figures."""
    tops = list(filter(None, row))
    if not data or len(set(map(_kind, tops))) > 1:
        return False
    columns = ([each[n] for each in data if n < len(each) and each[n]] for n, top in enumerate(row) if top)
    has_figures = any(column and all(map(_FIGURE.fullmatch, column)) for column in columns)
    return has_figures or (len(tops) > 1 and all(map(_is_column_name, tops)))


def _is_column_name(cell: str) -> bool:
    words = words_of(cell)
    return 0 < len(words) <= 3 and bool(_COLUMN_WORD.fullmatch(words[-1]))


def _kind(cell: str) -> str:
    if _FIGURE.fullmatch(cell):
        if _YEAR.fullmatch(cell):
            return "year"
        return "figure"
    if cell[0].islower():
        return "lower case"
    return "other text"
