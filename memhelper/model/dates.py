"""Reads dates as people spell them, and refuses those that could mean two things."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import NamedTuple

_MONTH_NAMES = (
    "january jan januar jänner janvier janv enero ene gennaio januari janeiro января",
    "february feb februar février févr fevrier febrero febbraio februari fevereiro февраля",
    "march mar märz mär mrz maerz mars marzo maart março марта",
    "april apr avril avr abril abr aprile апреля",
    "may mai mayo maggio mei maio мая",
    "june jun juni juin junio giugno junho июня",
    "july jul juli juillet juil julio luglio julho июля",
    "august aug août aout agosto augustus августа",
    "september sep sept septembre septiembre settembre setembro сентября",
    "october oct oktober okt octobre octubre ottobre outubro октября",
    "november nov novembre noviembre novembro ноября",
    "december dec dezember dez décembre déc decembre diciembre dic dicembre dezembro декабря",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, start=1) for name in names.split()}
_CLOCK = (
    r"(?:(?<=\d)t|\b)(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.?m\b))"
    r"\s*(?:(?P<half>[ap])\.?m\b\.?)?"
    r"\s*(?:uhr|z\b|utc|gmt)?"
)
_OFFSET = r"(?<![\d.])[+-]\d\d:?\d\d\b|^\s*[+-]\d\d?\b"
_ZONES = {"cet": 1, "mez": 1, "cest": 2, "mesz": 2, "est": -5, "edt": -4, "pst": -8, "pdt": -7, "jst": 9}
_ZONE = rf"{_OFFSET}|\b(?:{'|'.join(_ZONES)})\b"
_BRACKETED = r"\([^()]*\)|\[[^\[\]]*\]"
_PACKED = r"((?:19|20)\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?"  # 202703011530, as in a Zettelkasten
# Any other word may change the meaning: "not before 1 May 2020" is no day on which to expire.
_FILLER = (
    r"st|nd|rd|th|er|[ºo]|of|the|at|on|um|am|de[ln]?|le|à|z|utc|gmt|г|года|[年月日년월일火水木金土]|曜日|feira"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|mo|di|mi|do|fr|sa|so|mittwoch|\w+tag"
    r"|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|sábado|domingo"
)
_ISO = re.compile(r"\d{4}-?\d\d-?\d\d(?:$|[Tt ])")
_MAX_CHARACTERS = 100


class _Day(NamedTuple):
    """A day as it was written, which need not exist."""

    year: int
    month: int
    day: int


def now() -> datetime:
    return datetime.now().astimezone()


def stamp(moment: datetime | None = None) -> str:
    """Spell a moment, by default the present one, as headers do."""
    return (moment or now()).isoformat(timespec="seconds")


def utc_stamp() -> str:
    """Spell the present moment so finely and evenly that such stamps sort as text."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def read_time(text: str) -> datetime:
    """Return the moment that the text names, in UTC where it names no zone.

    Raises ValueError, with words that follow the text in a message, when that is unreadable or ambiguous.
    """
    text = text.strip()
    moment = _read_iso(text) or _read_loosely(text.strip("[]").lower())
    if not 1 < moment.year < 9999:  # the ends of the calendar overflow when they change zone
        moment = moment.replace(year=min(max(moment.year, 2), 9998))
    if moment.tzinfo is None:
        return moment.replace(tzinfo=UTC)
    return moment


def seconds(text: str | None) -> float | None:
    """Return the seconds since 1970, or None when the text names no clear moment."""
    if not text:
        return None
    try:
        return read_time(text).timestamp()
    except ValueError:
        return None


def _read_iso(text: str) -> datetime | None:
    # Python would take a week for its Monday, and any character between day and hour for a T.
    if not _ISO.match(text):
        return None
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def _read_loosely(text: str) -> datetime:
    """Read a Unix time, or a day in words or numbers with an optional time of day and zone."""
    if len(text) > _MAX_CHARACTERS:
        raise ValueError("is too long for a date")
    packed = re.fullmatch(_PACKED, text)
    if packed:
        text = "{}-{}-{} {}:{}:{}".format(*packed.groups("00"))
    elif re.fullmatch(r"1\d{9}(\.\d+)?", text):
        return datetime.fromtimestamp(float(text), UTC)
    elif re.fullmatch(r"1\d{12}", text):
        return datetime.fromtimestamp(float(text) / 1000, UTC)

    zone = ""
    clock = re.search(_CLOCK, text)
    if clock:
        after = re.sub(_BRACKETED, "", text[clock.end() :])  # a zone's name beside its offset
        found = re.search(_ZONE, after)
        if found:
            zone = found[0].strip()
            after = after.replace(found[0], " ", 1)
        text = f"{text[: clock.start()]} {after}"
    day = _read_day(text)
    try:
        time_of_day = _read_clock(clock, zone) if clock else time()
        return datetime.combine(date(day.year, day.month, day.day), time_of_day)
    except (ValueError, OverflowError):
        raise ValueError("is not a date that exists") from None


def _read_day(text: str) -> _Day:
    """Read a day. Where the four-digit year stands tells the order of the rest."""
    words = re.findall(r"[^\W\d_]+", text)
    if "?" in text or not all(word in MONTHS or re.fullmatch(_FILLER, word) for word in words):
        raise ValueError("is not a plain date")
    months = [MONTHS[word] for word in words if word in MONTHS]
    digits = re.findall(r"\d{1,9}", text)
    numbers = [int(number) for number in digits]
    is_year = [len(number) == 4 for number in digits]
    if months and is_year == [True, False]:
        return _Day(year=numbers[0], month=months[-1], day=numbers[1])
    if months and is_year == [False, True]:
        return _Day(year=numbers[1], month=months[-1], day=numbers[0])
    if not months and is_year == [True, False, False]:
        return _Day(*numbers)
    if not months and is_year == [False, False, True]:
        first, second, year = numbers
        if second > 12:
            return _Day(year, month=first, day=second)
        # Only day-first countries write dates with dots.
        if first > 12 or first == second or re.search(r"\d\.\s?\d+\.", text):
            return _Day(year, month=second, day=first)
        raise ValueError("is ambiguous: the day or the month could come first")
    raise ValueError("is not a date with a day, a month and a four-digit year")


def _read_clock(clock: re.Match[str], zone: str) -> time:
    hour = int(clock["hour"])
    if clock["half"] == "a":
        hour = hour % 12
    elif clock["half"] == "p":
        hour = hour % 12 + 12
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), tzinfo=timezone(_read_zone(zone)))


def _read_zone(zone: str) -> timedelta:
    """Read a zone's name, or an offset such as -05:30. With neither, the zone is UTC."""
    if not zone:
        return timedelta()
    if zone in _ZONES:
        return timedelta(hours=_ZONES[zone])
    digits = zone[1:].replace(":", "")
    offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0))
    if zone.startswith("-"):
        return -offset
    return offset
