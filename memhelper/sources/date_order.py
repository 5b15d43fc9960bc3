"""Works out from a whole column whether its dates start with the day or the month, which 03/04/2026 does not show."""

import re
from collections.abc import Iterable
from datetime import date

_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:/])")
_MAX_CHARACTERS = 80
_ORDERS = ("dmy", "mdy", "ymd")
_FIRST_SHORT_YEAR = 69  # means 1969, and 68 means 2068, as in POSIX


class DateColumn:
    """The values of one column. Add them all before you read any."""

    def __init__(self, values: Iterable[object] = ()) -> None:
        # By separator, the orders that fit every date so far. Dates with another separator had another writer.
        self._orders = {separator: set(_ORDERS) for separator in "/.-"}
        self._unclear: dict[tuple[str, ...], re.Match[str]] = {}  # the first date of each kind with several readings
        for value in values:
            self.add(value)

    def add(self, value: object) -> None:
        found = _numeric_date(value)
        if not found:
            return
        readings = _readings(found)
        if readings:  # a typing error, such as 31/31/2026, shows nothing
            self._orders[found[2]].intersection_update(readings)
        if len(set(readings.values())) > 1:
            self._unclear.setdefault((found[2], *readings), found)

    def read(self, value: object) -> object:
        """Return the value with its date spelled as YYYY-MM-DD, or as it is if the column does not settle that."""
        found = _numeric_date(value)
        if not found:
            return value
        days = self._days(found)
        if len(days) != 1:
            return value
        return found.string.replace(found[0], days.pop().isoformat(), 1)

    def problem(self, name: str) -> str | None:
        """Say why some dates of the column with this name cannot be read, if that is so."""
        for found in self._unclear.values():
            if len(self._days(found)) == 1:
                continue
            if self._orders[found[2]]:
                cause = "no other value shows the order of day and month"
            else:
                cause = "the other values are in different orders"
            return f"'{found[0]}' in '{name}' is ambiguous and not used: {cause}. Write the dates as YYYY-MM-DD."
        return None

    def _days(self, found: re.Match[str]) -> set[date]:
        """Return the days that a date may mean in this column."""
        readings = _readings(found)
        fitting = {day for order, day in readings.items() if order in self._orders[found[2]]}
        return fitting or set(readings.values())


def _numeric_date(value: object) -> re.Match[str] | None:
    if isinstance(value, str) and len(value) < _MAX_CHARACTERS:
        return _NUMERIC_DATE.search(value)
    return None


def _readings(found: re.Match[str]) -> dict[str, date]:
    """Return the day that each order makes of a date, where that day exists."""
    first, separator, second, third = found.groups()
    readings = {}
    for order in _ORDERS:
        digits = dict(zip(order, (first, second, third), strict=True))
        day = _day(digits["y"], digits["m"], digits["d"])
        # Hardly anyone starts with a short year, so that reading counts only if it lies in the past.
        if day and (order != "ymd" or day <= date.today()):
            readings[order] = day
    if separator == "." and "dmy" in readings:  # only day-first countries write dates with dots
        return {"dmy": readings["dmy"]}
    return readings


def _day(year: str, month: str, day: str) -> date | None:
    if len(year) == 2:
        century = "19" if int(year) >= _FIRST_SHORT_YEAR else "20"
        year = century + year
    if len(year) != 4 or len(day) > 2:
        return None
    try:
        return date(int(year), int(month), int(day))
    except ValueError:
        return None
