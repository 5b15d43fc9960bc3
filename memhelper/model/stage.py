"""Says how far the worker has come with a stage of a tick."""

from msgspec import Struct

from memhelper.text import counted


class Stage(Struct, frozen=True):
    """The step that the worker is at, such as "Distilling", with the items that it has done and has to do."""

    name: str
    done: int
    total: int | None = None  # None while it is not known
    seconds_left: int | None = None  # at the pace so far

    def __str__(self) -> str:
        if not self.total:
            return f"{self.name}: {self.done:,} done"
        line = f"{self.name}: {self.done:,} of {self.total:,} ({100 * self.done // self.total}%)"
        if self.seconds_left:
            line += f", about {_duration(self.seconds_left)} left"
        return line


def _duration(seconds: int) -> str:
    if seconds < 90:
        return counted(seconds, "second")
    if seconds < 90 * 60:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")
