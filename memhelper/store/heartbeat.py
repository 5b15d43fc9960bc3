"""Stores what the worker last said of itself, for `status` and `doctor`."""

import os
from datetime import date, timedelta
from pathlib import Path

import msgspec
from msgspec import Struct

from memhelper.model import dates
from memhelper.model.stage import Stage
from memhelper.store.atomic import read_if_there
from memhelper.store.layout import DATA

STATUS = f"{DATA}/status.json"
EVERY_SECONDS = 10
DAYS_SHOWN = 30


class Usage(Struct):
    """How much the model was used."""

    calls: int = 0
    tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.calls + other.calls, self.tokens + other.tokens)


class Trouble(Struct):
    """What keeps the worker from calling the model. The reasons are among the problems, which a purge cleans."""

    failures: int = 0  # of the last calls, in a row
    until: str | None = None  # when the worker tries again after them
    was_held_up: bool = False  # the last tick had work for the model, and could not call it


class Heartbeat(Struct):
    """The content of `.data/status.json`."""

    pid: int | None = None
    at: str | None = None
    last_tick: str | None = None
    pending: int = 0
    unmended: int = 0
    parked: list[dict[str, str]] = []
    today: Usage = msgspec.field(default_factory=Usage)
    total: Usage = msgspec.field(default_factory=Usage)
    days: dict[str, Usage] = {}  # those of the last `DAYS_SHOWN` with any use, the judge's included
    trouble: Trouble = msgspec.field(default_factory=Trouble)
    inputs: list[dict[str, object]] = []
    problems: list[str] = []
    stage: Stage | None = None  # during a tick


def recent_days() -> list[str]:
    """Return the days whose use the status shows. Today is the last."""
    today = date.today()
    return [(today - timedelta(days=ago)).isoformat() for ago in reversed(range(DAYS_SHOWN))]


def read_heartbeat(folder: Path) -> Heartbeat:
    """Return the last heartbeat, or an empty one. Use on an earlier day does not count as today's."""
    try:
        beat = msgspec.json.decode(read_if_there(folder / STATUS) or b"{}", type=Heartbeat)
    except (OSError, ValueError):
        return Heartbeat()
    if not (beat.at or "").startswith(date.today().isoformat()):
        beat.today = Usage()
    return beat


def write_heartbeat(folder: Path, beat: Heartbeat) -> None:
    """Stamp a heartbeat and write it. That is atomic but not durable, as the next one soon replaces it."""
    beat.pid = os.getpid()
    beat.at = dates.stamp()
    temporary = folder / f"{STATUS}.tmp"
    temporary.write_bytes(msgspec.json.encode(beat))
    temporary.replace(folder / STATUS)
