"""Times that are stored as numbers. Each system counts from a day of its own, and the number's size tells which."""

import re
import time
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

_NUMBER = re.compile(r"\d{1,19}(\.\d*)?([eE]\+?\d\d?)?")
_DAY = 86_400
_YEAR = 365 * _DAY
_YEAR_1979 = 3e8
_YEAR_1990 = 20 * _YEAR
_YEAR_2008 = 38 * _YEAR
_YEAR_2128 = 5e9
_SECONDS_TO_NANOSECONDS = (1, 1e3, 1e6, 1e9)
_NANOSECONDS_FROM = 1e17
_NEARLY_ALL = 0.9  # one stray value does not decide for a whole column


class Epoch(NamedTuple):
    """A way to count time. All its limits are in Unix seconds."""

    description: str
    origin: float
    units: tuple[float, ...]  # how many steps make a second
    earliest: float
    latest: float | None = None  # None is a year from now

    def moment(self, number: float) -> datetime | None:
        """Return the moment that the number names, if it is a credible one in any unit."""
        latest = self.latest or time.time() + _YEAR
        for unit in self.units:
            seconds = self.origin + number / unit
            if self.earliest < seconds < latest:
                return datetime.fromtimestamp(seconds, UTC)
        return None


UNIX = Epoch("Unix time", 0, _SECONDS_TO_NANOSECONDS, _YEAR_1979, _YEAR_2128)
APPLE = Epoch("Apple time", 978_307_200, _SECONDS_TO_NANOSECONDS, _YEAR_2008)  # from 2001
WINDOWS = Epoch("WebKit or Windows time", -11_644_473_600, (1e6, 1e7), _YEAR_1990)  # from 1601
DOTNET = Epoch(".NET ticks", -62_135_596_800, (1e7,), _YEAR_1990)  # from the year 1
JULIAN = Epoch("Julian days", -2_440_587.5 * _DAY, (1 / _DAY,), _YEAR_1979)
EPOCHS = (UNIX, APPLE, WINDOWS, DOTNET, JULIAN)
# Numbers this small may count anything, so this epoch is tried only where it is preferred.
SPREADSHEET = Epoch("a spreadsheet's days", -25_569 * _DAY, (1 / _DAY,), _YEAR_1990)  # from 30 December 1899


def as_number(text: str) -> float | None:
    """Return the number that the text spells, if it may count time."""
    if _NUMBER.fullmatch(text):
        return float(text)
    return None


def fitting_epochs(numbers: Collection[float], preferred: Epoch | None = None) -> list[Epoch]:
    """Return the epochs in which most of a column's numbers are credible. With several, the column is ambiguous."""
    candidates = (*EPOCHS, preferred) if preferred else EPOCHS
    fits = {epoch: sum(1 for number in numbers if epoch.moment(number)) for epoch in candidates}
    enough = max(max(fits.values()) * _NEARLY_ALL, len(numbers) / 2)
    fitting = [epoch for epoch, count in fits.items() if count and count >= enough]
    if len(fitting) < 2:
        return fitting
    if preferred in fitting:
        return [preferred]
    if DOTNET in fitting:  # all its ticks since 1990 lie within five months of Apple's nanoseconds
        return [DOTNET]
    if APPLE in fitting and max(numbers) > _NANOSECONDS_FROM:
        return [APPLE]  # as Unix time it would be in the 1990s, when nobody kept nanoseconds
    return fitting
