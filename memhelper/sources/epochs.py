"""Times that are stored as numbers. Each system counts from a day of its own, and the number's size tells which."""

import re
import time
from collections.abc import Sequence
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
_NEARLY_ALL = 0.9  # one stray value does not decide for a whole column


class Epoch(NamedTuple):
    """A way to count time. All its limits are in Unix seconds."""

    name: str  # as `time_epoch` spells it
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


UNIX = Epoch("unix", "Unix time", 0, _SECONDS_TO_NANOSECONDS, _YEAR_1979, _YEAR_2128)
APPLE = Epoch("apple", "Apple time, counted from 2001", 978_307_200, _SECONDS_TO_NANOSECONDS, _YEAR_2008)
WINDOWS = Epoch("windows", "WebKit or Windows time, counted from 1601", -11_644_473_600, (1e6, 1e7), _YEAR_1990)
DOTNET = Epoch("dotnet", ".NET ticks", -62_135_596_800, (1e7,), _YEAR_1990)
JULIAN = Epoch("julian", "Julian days", -2_440_587.5 * _DAY, (1 / _DAY,), _YEAR_1979)
EPOCHS = {epoch.name: epoch for epoch in (UNIX, APPLE, WINDOWS, DOTNET, JULIAN)}


def as_number(text: str) -> float | None:
    """Return the number that the text spells, if it may count time."""
    if _NUMBER.fullmatch(text):
        return float(text)
    return None


def fitting_epochs(numbers: Sequence[float]) -> list[Epoch]:
    """Return the epochs in which most of a column's numbers are credible. With several, the column is ambiguous."""
    fits = {epoch: sum(1 for number in numbers if epoch.moment(number)) for epoch in EPOCHS.values()}
    most = max(fits.values())
    fitting = [epoch for epoch, count in fits.items() if count and count >= most * _NEARLY_ALL]
    if len(fitting) > 1 and DOTNET in fitting:
        # All the ticks of our decades lie within two years of Apple's nanoseconds, so that is no coincidence.
        return [DOTNET]
    if fitting == [UNIX, APPLE] and max(numbers) > 1e17:
        return [APPLE]  # as Unix time it would be before 1997, when nobody kept nanoseconds
    return fitting
