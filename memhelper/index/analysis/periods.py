"""Finds a date in a question, and turns it into the filter terms that date each entry."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from memhelper.model.dates import MONTHS

# People mostly write a thing down after it happened.
_DAYS_BEFORE = 1
_DAYS_AFTER = 7
_DAYS_AGO = {"today": 0, "heute": 0, "hoy": 0, "yesterday": 1, "gestern": 1, "ayer": 1}
_ALSO_WORDS = frozenset(("may", "march", "mars", "mayo"))
_MAY_AS_VERB = r"(?<![Oo]n )\b\d+ may [a-z]"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NUMERIC_DATES = (
    rf"\b{_YEAR}[-/](?P<month>0[1-9]|1[0-2])(?:[-/](?P<day>\d\d))?(?!\d)",
    rf"\b(?P<day>\d\d?)\.(?P<month>0?[1-9]|1[0-2])\.{_YEAR}\b",
)
_DAY = r"(\d\d?)(?:st|nd|rd|th|er)?"
_LEAP_YEAR = 2000


class Period(NamedTuple):
    """The starts of filter terms. One without a year stands for that month or day of every year."""

    months: list[str]
    days: list[str]  # those near the day that is named, which comes first
    is_exact: bool  # more than a bare month, a year or "today", so it is worth a match of its own


class _PartialDate(NamedTuple):
    """A date with 0 for what is not said."""

    year: int = 0
    month: int = 0
    day: int = 0


def date_terms(stamp: str | None) -> list[str]:
    """Return the filter terms for the month and the day of an ISO time."""
    if not stamp:
        return []
    year = stamp[:4]
    return [f"@m{stamp[5:7]}-{year}", f"@d{stamp[5:10]}-{year}"]


def period_in(text: str, words: list[str]) -> Period | None:
    """Return the first date that a question names."""
    words = [word.lower() for word in words]
    if not may_name_date(words) and _DAYS_AGO.keys().isdisjoint(words):
        return None
    named = date_in(text, words)
    if named.month:
        days = _days_near(named)
        return Period([_month_term(named)], days, is_exact=bool(named.year or days))
    if named.year:
        return Period([_month_term(_PartialDate(named.year, month)) for month in range(1, 13)], [], is_exact=False)
    for word in words:
        if word in _DAYS_AGO:
            day = date.today() - timedelta(_DAYS_AGO[word])
            named = _PartialDate(day.year, day.month, day.day)
            return Period([_month_term(named)], _days_near(named), is_exact=False)
    return None


def _month_term(named: _PartialDate) -> str:
    return f"@m{named.month:02}-{named.year or ''}"


def _days_near(named: _PartialDate) -> list[str]:
    try:
        middle = date(named.year or _LEAP_YEAR, named.month, named.day)
    except ValueError:  # no day is named, or one that the month does not have
        return []
    terms = []
    for offset in sorted(range(-_DAYS_BEFORE, _DAYS_AFTER + 1), key=abs):
        day = middle + timedelta(offset)
        year = day.year if named.year else ""
        terms.append(f"@d{day.month:02}-{day.day:02}-{year}")
    return terms


def may_name_date(words: list[str]) -> bool:
    """A quick test that most questions fail. The words are in lower case."""
    return not MONTHS.keys().isdisjoint(words) or any(map(str.isdecimal, words))


def date_in(text: str, words: list[str]) -> _PartialDate:
    year = next((int(word) for word in words if re.fullmatch(_YEAR, word)), 0)
    for pattern in _NUMERIC_DATES:
        found = re.search(pattern, text)
        if year and found:
            return _PartialDate(int(found["year"]), int(found["month"]), int(found["day"] or 0))

    ignored = {"of", "de", "the"}
    if re.search(_MAY_AS_VERB, text):
        ignored.add("may")
    words = [word for word in words if word not in ignored]
    for place, word in enumerate(words):
        around = words[max(place - 1, 0) : place + 2]
        if word in MONTHS and _is_meant_as_month(word, around):
            return _PartialDate(year, MONTHS[word], _day_among(around))
    return _PartialDate(year)


def _is_meant_as_month(word: str, around: list[str]) -> bool:
    """A short name, or one that is also another word, needs "in" or a number beside it."""
    if len(word) > 3 and word not in _ALSO_WORDS:
        return True
    return around[0] in ("in", "im", "en") or any(each[0].isdecimal() for each in around)


def _day_among(words: list[str]) -> int:
    for word in words:
        found = re.fullmatch(_DAY, word)
        if found:
            return int(found[1])
    return 0
