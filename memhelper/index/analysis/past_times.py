"""Finds the past time that a question asks about, such as "in March", "last year" or "two months ago"."""

import math
import re
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from memhelper.index.analysis.periods import date_in, may_name_date
from memhelper.model.dates import MONTHS

_MAX_CHARACTERS = 500  # a longer text has dates in it without asking about them
_UNITS = {
    "day": "day days tag tagen día días jour jours",
    "week": "week weeks woche wochen semana semanas semaine semaines",
    "month": "month months monat monaten mes meses mois",
    "year": "year years jahr jahren año años an ans année",
}
_UNIT_OF = {word: unit for unit, words in _UNITS.items() for word in words.split()}
_NUMBERS = (
    "one a an einem einer un una une",
    "two couple zwei dos deux",
    "three few drei tres trois",
    "four vier cuatro quatre",
    "five fünf cinco cinq",
    "six sechs seis",
    "seven sieben siete",
    "eight acht ocho huit",
    "nine neun nueve neuf",
    "ten zehn diez dix",
    "eleven elf once onze",
    "twelve zwölf doce douze",
)
_NUMBER_OF = {word: number for number, words in enumerate(_NUMBERS, 1) for word in words.split()}
_FIRST_MONTHS = {
    "spring": 3,
    "frühling": 3,
    "summer": 6,
    "sommer": 6,
    "autumn": 9,
    "fall": 9,
    "herbst": 9,
    "winter": 12,
}
_LAST = frozenset("last letzte letzten letztes letztem pasado pasada dernier dernière".split())
_AGO = frozenset("ago vor hace y".split())  # the last is from "il y a"
_YESTERDAY = frozenset("yesterday gestern ayer".split())
_FORMERLY = frozenset(
    "previous previously former formerly originally früher anteriormente auparavant autrefois".split()
)
_BEFORE = frozenset("before vor antes avant".split())
_AHEAD = frozenset("next will upcoming coming nächsten nächstes nächste próximo próxima prochain prochaine".split())
_CUES = _LAST | _AGO | _YESTERDAY | _FORMERLY | _BEFORE | {"use", "used", *_FIRST_MONTHS}
_USED_TO = r"\b(?:i|we|you|he|she|they) used to\b|\bdid \w+ (?:\w+ )?used? to\b|\b(?:did|was|were)\b.* before\b"


class _Days(NamedTuple):
    first: date
    after: date


class PastTime(NamedTuple):
    """A period in seconds since 1970, with both of its ends."""

    start: float
    end: float


def past_time_in(text: str) -> PastTime | None:
    """Return the period that the question names, if that has begun. A month without a year is the latest one."""
    if len(text) > _MAX_CHARACTERS:
        return None
    words = re.findall(r"\w+", text.lower())
    if not may_name_date(words) and _CUES.isdisjoint(words):
        return None
    now = datetime.now(UTC)
    today = now.date()
    try:
        days = _named_days(text, words, today) or _counted_back(words, today) or _season(words, today)
    except (ValueError, OverflowError):  # a day that the calendar does not have
        return None
    if days is None:
        if _FORMERLY.isdisjoint(words) and not re.search(_USED_TO, " ".join(words)):
            return None
        return PastTime(-math.inf, now.timestamp())
    if days.first > today or not _AHEAD.isdisjoint(words):
        return None
    if _asks_for_before(words):
        return PastTime(-math.inf, _seconds(days.first) - 1)
    return PastTime(_seconds(days.first), _seconds(days.after) - 1)


def without_time(text: str) -> str:
    """Return what a question that names a past time asks about."""

    def unless_time(found: re.Match[str]) -> str:
        return "" if is_time_word(found[0]) else found[0]

    return re.sub(r"\w+", unless_time, text)


def is_time_word(word: str) -> bool:
    """Whether the word may be a part of the time, in a question that names one."""
    word = word.lower()
    return word.isdecimal() or any(word in words for words in (MONTHS, _CUES, _UNIT_OF, _NUMBER_OF))


def _named_days(text: str, words: list[str], today: date) -> _Days | None:
    # "Last March" names a month as clearly as "in March" does.
    named = date_in(text, ["in" if word in _LAST | _BEFORE else word for word in words])
    if not named.month:
        return _months(named.year, 1, 12) if named.year else None
    year = named.year
    if not year:
        year = today.year
        says_last = not _LAST.isdisjoint(words)
        names_last_year = says_last and any(_UNIT_OF.get(word) == "year" for word in words)
        is_ahead = (named.month, named.day) > (today.month, today.day)
        if is_ahead or names_last_year or (says_last and named.month == today.month):
            year -= 1
    if named.day:
        day = date(year, named.month, named.day)
        return _Days(day, day + timedelta(1))
    return _months(year, named.month, 1)


def _counted_back(words: list[str], today: date) -> _Days | None:
    if not _YESTERDAY.isdisjoint(words):
        return _units_back("day", 1, today)
    words = [word for word in words if word != "of"]
    for place, word in enumerate(words):
        if word not in _UNIT_OF or place == 0:
            continue
        before = words[place - 1]
        after = words[place + 1 : place + 2]
        if before in _LAST or (after and after[0] in _LAST - {"last"}):
            return _units_back(_UNIT_OF[word], 1, today)
        count = int(before) if before.isdecimal() else _NUMBER_OF.get(before)
        if count and not _AGO.isdisjoint(words[max(place - 3, 0) : place + 2]):
            return _units_back(_UNIT_OF[word], count, today)
    return None


def _units_back(unit: str, count: int, today: date) -> _Days:
    """Return the whole day, week, month or year that lies this many before the present one."""
    if unit == "year":
        return _months(today.year - count, 1, 12)
    if unit == "month":
        return _months(today.year, today.month - count, 1)
    if unit == "week":
        monday = today - timedelta(today.weekday(), weeks=count)
        return _Days(monday, monday + timedelta(weeks=1))
    return _Days(today - timedelta(count), today - timedelta(count - 1))


def _season(words: list[str], today: date) -> _Days | None:
    """Return the latest season of that name that is over, as the northern hemisphere has it."""
    for place, word in enumerate(words[1:]):
        if word in _FIRST_MONTHS and words[place] in _LAST:
            seasons = (_months(today.year - back, _FIRST_MONTHS[word], 3) for back in range(3))
            return next(season for season in seasons if season.after <= today)
    return None


def _asks_for_before(words: list[str]) -> bool:
    for word, following in zip(words, words[1:], strict=False):
        is_year = following.isdecimal() and len(following) == 4
        if word in _BEFORE and (following in MONTHS or is_year):
            return True
    return False


def _months(year: int, month: int, count: int) -> _Days:
    """`month` may lie outside the year."""
    first = 12 * year + month - 1
    after = first + count
    return _Days(date(first // 12, first % 12 + 1, 1), date(after // 12, after % 12 + 1, 1))


def _seconds(day: date) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()
