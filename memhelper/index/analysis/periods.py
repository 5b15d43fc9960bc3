"""Dates in a question, as ranges of the marks that date each entry."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from memhelper.model.dates import MONTHS

_DAYS_BEFORE, _DAYS_AFTER = 1, 7  # people mostly write a thing down after it happened
_DAYS_AGO = {"today": 0, "heute": 0, "hoy": 0, "yesterday": 1, "gestern": 1, "ayer": 1}
_ALSO_WORDS = frozenset(("may", "march", "mars", "mayo"))
_MAY_AS_VERB = r"(?<![Oo]n )\b\d+ may [a-z]"
_YEAR = r"(?:19|20)\d\d"


class Period(NamedTuple):
    """Each mark is a prefix: without a year it stands for that month or day of every year."""

    months: list[str]
    days: list[str]  # those near the day that is named, which comes first
    is_exact: bool  # more than a bare month, a year or "today", so it is worth a match of its own


def day_marks(stamp: str | None) -> list[str]:
    return [f"@m{stamp[5:7]}-{stamp[:4]}", f"@d{stamp[5:10]}-{stamp[:4]}"] if stamp else []


def period_in(text: str, words: list[str]) -> Period | None:
    """The first date that a question names."""
    words = [word.lower() for word in words]
    if MONTHS.keys().isdisjoint(words) and _DAYS_AGO.keys().isdisjoint(words) and not any(map(str.isdecimal, words)):
        return None
    year, month, day = _date_in(text, words)
    is_spelled_out = bool(month)
    if not year and not month and (ago := [_DAYS_AGO[word] for word in words if word in _DAYS_AGO]):
        year, month, day = (date.today() - timedelta(ago[0])).timetuple()[:3]
    if not month:
        return Period([f"@m{each:02}-{year}" for each in range(1, 13)], [], False) if year else None
    try:
        named = date(year or 2000, month, day)
        near = [named + timedelta(offset) for offset in sorted(range(-_DAYS_BEFORE, _DAYS_AFTER + 1), key=abs)]
    except ValueError:
        near = []
    days = [f"@d{each.month:02}-{each.day:02}-{each.year if year else ''}" for each in near]
    return Period([f"@m{month:02}-{year or ''}"], days, is_spelled_out and bool(year or days))


def _date_in(text: str, words: list[str]) -> tuple[int, int, int]:
    """Year, month and day, with 0 for what is not said."""
    years = [int(word) for word in words if len(word) == 4 and word.isdecimal() and word[:2] in ("19", "20")]
    if years and (iso := re.search(rf"\b({_YEAR})[-/](0[1-9]|1[0-2])(?:[-/](\d\d))?(?!\d)", text)):
        return int(iso[1]), int(iso[2]), int(iso[3] or 0)
    if years and (dotted := re.search(rf"\b(\d\d?)\.(0?[1-9]|1[0-2])\.({_YEAR})\b", text)):
        return int(dotted[3]), int(dotted[2]), int(dotted[1])
    verb = ["may"] if "may" in words and re.search(_MAY_AS_VERB, text) else []
    words = [word for word in words if word not in ("of", "de", "the", *verb)]
    for place, word in enumerate(words):
        if word in MONTHS:
            beside = words[max(place - 1, 0) : place + 2]
            days = [int(day[1]) for each in beside if (day := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th|er)?", each))]
            is_plain = (len(word) > 3 and word not in _ALSO_WORDS) or beside[0] in ("in", "im", "en")
            if is_plain or any(each[0].isdecimal() for each in beside):
                return years[0] if years else 0, MONTHS[word], days[0] if days else 0
    return years[0] if years else 0, 0, 0
