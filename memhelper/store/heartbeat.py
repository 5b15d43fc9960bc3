"""What the worker last said of itself, for `status` and `doctor`."""

import os
from datetime import date
from pathlib import Path

import msgspec
from msgspec import Struct

from memhelper.model import dates
from memhelper.store.atomic import read_if_there
from memhelper.store.layout import DATA

STATUS = f"{DATA}/status.json"
EVERY_SECONDS = 10


class Usage(Struct):
    calls: int = 0
    tokens: int = 0


class Heartbeat(Struct):
    pid: int | None = None
    at: str | None = None
    last_tick: str | None = None
    pending: int = 0
    parked: list[dict[str, str]] = []
    today: Usage = msgspec.field(default_factory=Usage)
    total: Usage = msgspec.field(default_factory=Usage)
    inputs: list[dict[str, object]] = []
    problems: list[str] = []


def read_heartbeat(folder: Path) -> Heartbeat:
    try:
        beat = msgspec.json.decode(read_if_there(folder / STATUS) or b"{}", type=Heartbeat)
    except (OSError, ValueError):
        return Heartbeat()
    if not (beat.at or "").startswith(date.today().isoformat()):
        beat.today = Usage()
    return beat


def write_heartbeat(folder: Path, beat: Heartbeat) -> None:
    """Atomic but not durable: it is written often, and the next one replaces it."""
    beat.pid, beat.at = os.getpid(), dates.stamp()
    temporary = folder / f"{STATUS}.tmp"
    temporary.write_bytes(msgspec.json.encode(beat))
    temporary.replace(folder / STATUS)
