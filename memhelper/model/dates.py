"""Dates as people spell them."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone

MONTHS = {
    name: number
    for number, names in enumerate(
        (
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
        ),
        start=1,
    )
    for name in names.split()
}
_CLOCK = (
    r"(?:(?<=\d)t|\b)(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.?m\b))\s*(?:([ap])\.?m\b\.?)?"
    r"\s*(?:uhr|z\b|utc|gmt)?"
)
_OFFSET = r"(?<![\d.])[+-]\d\d:?\d\d\b|^\s*[+-]\d\d?\b"
_ZONES = {"cet": 1, "mez": 1, "cest": 2, "mesz": 2, "est": -5, "edt": -4, "pst": -8, "pdt": -7, "jst": 9}
# Any other word may change the meaning: "not before 1 May 2020" is no day on which to expire.
_FILLER = (
    r"st|nd|rd|th|er|[ºo]|of|the|at|on|um|am|de[ln]?|le|à|z|utc|gmt|г|года|[年月日년월일火水木金土]|曜日|feira"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|mo|di|mi|do|fr|sa|so|mittwoch|\w+tag"
    r"|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|sábado|domingo"
)
_ISO = re.compile(r"\d{4}-?\d\d-?\d\d(?:$|[Tt ])")
_MAX_CHARACTERS = 100


def now() -> datetime:
    return datetime.now().astimezone()


def stamp(moment: datetime | None = None) -> str:
    return (moment or now()).isoformat(timespec="seconds")


def utc_stamp() -> str:
    """Now, spelled so finely and evenly that such stamps sort as text."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def read_time(text: str) -> datetime:
    """The moment that the text names, in UTC where it names no zone.

    Raises ValueError, with words that follow the text in a message, when that is unreadable or ambiguous.
    """
    text = text.strip()
    try:
        # Python would take a week for its Monday, and any character between day and hour for a T.
        if not _ISO.match(text):
            raise ValueError
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _read_loosely(text.strip("[]").lower())
    if not 1 < moment.year < 9999:  # the ends of the calendar overflow when they change zone
        moment = moment.replace(year=min(max(moment.year, 2), 9998))
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def seconds(text: str | None) -> float | None:
    """Seconds since 1970, or None when the text names no clear moment."""
    try:
        return read_time(text).timestamp() if text else None
    except ValueError:
        return None


def _read_loosely(text: str) -> datetime:
    if len(text) > _MAX_CHARACTERS:
        raise ValueError("is too long for a date")
    if packed := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?", text):  # as in a Zettelkasten
        text = "{}-{}-{} {}:{}:{}".format(*packed.groups("00"))
    elif re.fullmatch(r"1\d{9}(\.\d+)?|1\d{12}", text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    clock, offset = re.search(_CLOCK, text), ""
    if clock:
        after = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", text[clock.end() :])  # a zone's name beside its offset
        if found := re.search(_OFFSET + "|\\b(?:" + "|".join(_ZONES) + ")\\b", after):
            offset, after = found[0].strip(), after.replace(found[0], " ", 1)
        text = f"{text[: clock.start()]} {after}"
    year, month, day = _read_day(text)
    try:
        return datetime.combine(date(year, month, day), _read_clock(clock, offset) if clock else time())
    except (ValueError, OverflowError):
        raise ValueError("is not a date that exists") from None


def _read_day(text: str) -> tuple[int, int, int]:
    digits = re.findall(r"\d{1,9}", text)
    numbers, full_years = [int(part) for part in digits], [len(part) == 4 for part in digits]
    words = re.findall(r"[^\W\d_]+", text)
    months = [MONTHS[word] for word in words if word in MONTHS]
    if "?" in text or not all(word in MONTHS or re.fullmatch(_FILLER, word) for word in words):
        raise ValueError("is not a plain date")
    if months and full_years in ([True, False], [False, True]):
        year, day = numbers if full_years[0] else reversed(numbers)
        return year, months[-1], day
    if not months and full_years == [True, False, False]:
        return numbers[0], numbers[1], numbers[2]
    if not months and full_years == [False, False, True]:
        first, second, year = numbers
        if second > 12:
            return year, first, second
        # Only day-first countries write dates with dots.
        if first > 12 or first == second or re.search(r"\d\.\s?\d+\.", text):
            return year, second, first
        raise ValueError("is ambiguous: the day or the month could come first")
    raise ValueError("is not a date with a day, a month and a four-digit year")


def _read_clock(clock: re.Match[str], offset: str) -> time:
    hour, minute, second, half = clock.groups()
    shift = timedelta(hours=_ZONES.get(offset, 0))
    if offset and offset not in _ZONES:
        digits = offset[1:].replace(":", "")
        shift = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0)) * (-1 if offset[0] == "-" else 1)
    hours = int(hour) % 12 + (12 if half == "p" else 0) if half else int(hour)
    return time(hours, int(minute or 0), int(second or 0), tzinfo=timezone(shift))
