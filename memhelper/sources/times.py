"""Reads the times of a column in the way that its values show together, where one value alone would not."""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property

from memhelper.sources.date_order import DateColumn
from memhelper.sources.epochs import Epoch, as_number, fitting_epochs
from memhelper.sources.fields import moment_of, text_of
from memhelper.text import one_line

_MAX_NUMBERS = 2000
_COUNTERS_BELOW = 10_000
_NO_TIME = re.compile(r"|-?infinity|-?[01](\.0*)?|0000-00-00.*|0001-01-01.*|1970-01-01([ T]00:00[:.0Z+]*)?")


def is_no_time(value: object) -> bool:
    """Whether the value is null, or what applications write for "never" where null is not allowed."""
    return bool(_NO_TIME.fullmatch(text_of(value).strip()))


class TimeColumn:
    """The values of one column, or a sample of them. Add them all before you read any.

    `preferred` decides where the numbers fit several epochs.
    """

    def __init__(self, values: Iterable[object] = (), preferred: Epoch | None = None) -> None:
        self._preferred = preferred
        self._dates = DateColumn()
        self._numbers: list[float] = []
        for value in values:
            self.add(value)

    def add(self, value: object) -> None:
        number = as_number(text_of(value))
        if number is None:
            self._dates.add(value)
        elif number >= _COUNTERS_BELOW and len(self._numbers) < _MAX_NUMBERS:
            self._numbers.append(number)

    @cached_property
    def epochs(self) -> list[Epoch]:
        """The epochs that fit the column's numbers. With several, it is ambiguous."""
        return fitting_epochs(self._numbers, self._preferred)

    def read(self, value: object) -> datetime | None:
        text = text_of(value)
        if is_no_time(text):
            return None
        number = as_number(text)
        if number is None:
            return moment_of(self._dates.read(text))
        if len(self.epochs) == 1:
            return self.epochs[0].moment(number) or moment_of(text)
        return moment_of(text)

    def problem(self, name: str) -> str | None:
        """Say why values of the column with this name are ambiguous, if they are."""
        for number in self._numbers:
            readings = [
                f"{moment.year} as {epoch.description}" for epoch in self.epochs if (moment := epoch.moment(number))
            ]
            if len(readings) > 1:
                return f"{number:.0f} in '{name}' is ambiguous and not used: it is in {', and in '.join(readings)}."
        return self._dates.problem(name)

    def unreadable_example(self, values: Iterable[object]) -> str | None:
        """Return one of these values if none of them can be read, though they seem meant as times."""
        example = None
        for text in map(text_of, values):
            if self.read(text):
                return None
            number = as_number(text)
            is_counter = number is not None and number < _COUNTERS_BELOW
            if re.search(r"\d", text) and not is_counter and not is_no_time(text):
                example = one_line(text, 40)
        return example
