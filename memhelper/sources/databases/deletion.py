"""Finds the column in which an application marks a row as deleted, instead of deleting it."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

from memhelper.sources.conversations.columns import named, plain_names
from memhelper.sources.epochs import as_number
from memhelper.sources.fields import moment_of, text_of, truth_of, words_of
from memhelper.sources.times import is_no_time

# For names in lower case without separators. `deleted_by`, `can_delete` and `delete_after` mean something else.
_DELETED = r"((soft)?deleted|removed|trashed|discarded)"
_FLAG = rf"is({_DELETED}|del|delete)|(del|delete|deleted)flag|(soft|marked)deleted"
_BARE = _DELETED
_TIME = (
    rf"({_DELETED}|delete|deletion)(at|on|time|date|timestamp|ts)(ms|utc)?"
    r"|(date|time)(deleted|removed|trashed|retracted)"
)
_COUNTED = re.compile(r"(lines|rows|files)?(added|inserted|insertions|additions)")
_NUMERIC_DATE = re.compile(r"\d\d?/\d\d?/\d\d")
_TIMES_FROM = 100_000  # a smaller number is a count
_AHEAD = timedelta(hours=14)  # of UTC, as a local time without its zone may be
# What stands for "never" as a number: the highest integers, and the end of the year 9999.
_NEVER = {float(number) for number in (2**31 - 1, 2**32 - 1, 2**53 - 1, 2**63 - 1, 253402300799, 253402300799999)}


def find_marks(columns: Sequence[str]) -> tuple[str, ...]:
    """Return the columns that may mark a deletion by their names, flags before times."""
    names = plain_names(columns)
    patterns = [_FLAG, _BARE, _TIME]
    if any(map(_COUNTED.fullmatch, names.values())):  # `deleted` beside `added` is a count
        patterns.remove(_BARE)
    return tuple(dict.fromkeys(named(names, patterns)))


def holds_marks(column: str, sample: Sequence[object]) -> bool:
    """Whether the values suit a mark. A bare name such as `removed` is also given to counts and to texts."""
    if not re.fullmatch(_BARE, plain_names([column])[column]):
        return True
    return all(truth_of(value) is not None or is_no_time(value) or _is_time(value) for value in sample)


def is_deleted(marks: Iterable[tuple[str, object]]) -> bool:
    """Whether a mark is set. The first with a value decides, since restoring a row may leave its time behind."""
    for column, value in marks:
        if value == -1:  # "true" in Access and its kin, but "never" as a time
            return "is" in words_of(column) or "flag" in words_of(column)
        if value is not None:
            return _is_set(value)
    return False


def _is_set(value: object) -> bool:
    truth = truth_of(value)
    if truth is not None:
        return truth
    if is_no_time(value):
        return False
    moment = moment_of(value)
    if moment:  # a later time is a plan, or stands for "never", as 9999-12-31 does
        return datetime(1971, 1, 1, tzinfo=UTC) < moment <= datetime.now(UTC) + _AHEAD
    # Some write the row's id as the mark, and some a time whose epoch is unclear.
    text = text_of(value)
    if as_number(text):
        return as_number(text) not in _NEVER
    return bool(_NUMERIC_DATE.match(text))


def _is_time(value: object) -> bool:
    return bool(moment_of(value)) or (as_number(text_of(value)) or 0) >= _TIMES_FROM
