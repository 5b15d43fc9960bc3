"""Stores what the worker last said of itself, for `status` and `doctor`."""

import os
import platform
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Literal, Protocol

import msgspec
from msgspec import Struct

from memhelper.config import Config
from memhelper.database.connection import Connection
from memhelper.model import dates
from memhelper.model.stage import Stage
from memhelper.store.atomic import read_if_there, write_file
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


class WorkerSettings(Struct, frozen=True):
    """The part of the worker's config that a host with only the database's URL needs to know."""

    provider: str | None = None
    model: str | None = None
    daily_calls: int | None = None
    daily_tokens: int | None = None
    passages: bool = False
    semantic: bool | str = False
    redact: tuple[Literal["email", "phone"], ...] = ()

    @classmethod
    def of(cls, config: Config) -> "WorkerSettings":
        ai = config.ai
        if ai is None:
            return cls(None, None, None, None, config.passages, config.semantic, config.redact)
        return cls(
            ai.provider, ai.model, ai.daily_calls, ai.daily_tokens, config.passages, config.semantic, config.redact
        )


class Heartbeat(Struct):
    """The content of `.data/status.json`, or of the row that stands for it."""

    pid: int | None = None
    host: str | None = None
    at: str | None = None
    last_tick: str | None = None
    pending: int = 0
    unmended: int = 0
    parked: list[dict[str, str]] = []  # the first few
    parked_count: int = 0
    today: Usage = msgspec.field(default_factory=Usage)
    total: Usage = msgspec.field(default_factory=Usage)
    days: dict[str, Usage] = {}  # those of the last `DAYS_SHOWN` with any use, the judge's included
    trouble: Trouble = msgspec.field(default_factory=Trouble)
    inputs: list[dict[str, object]] = []
    problems: list[str] = []
    stage: Stage | None = None  # during a tick
    settings: WorkerSettings | None = None


def recent_days() -> list[str]:
    """Return the days whose use the status shows. Today is the last."""
    today = date.today()
    return [(today - timedelta(days=ago)).isoformat() for ago in reversed(range(DAYS_SHOWN))]


class HeartbeatStore(Protocol):
    """Keeps the last heartbeat, as JSON."""

    def read(self) -> bytes | None: ...

    def write(self, data: bytes, *, flush: bool = True) -> None:
        """Replace it whole. Without `flush`, a power cut may undo that."""

    def last_beat(self) -> Heartbeat:
        """Return the last heartbeat, or an empty one. Use on an earlier day does not count as today's."""
        try:
            beat = msgspec.json.decode(self.read() or b"{}", type=Heartbeat)
            if not (beat.at and _is_today(beat.at)):
                beat.today = Usage()
        except (OSError, ValueError):
            return Heartbeat()
        return beat

    def beat(self, beat: Heartbeat) -> None:
        """Stamp a heartbeat and write it. That need not be durable, as the next one soon replaces it."""
        beat.pid = os.getpid()
        beat.host = platform.node()
        beat.at = dates.stamp()
        self.write(msgspec.json.encode(beat), flush=False)


def open_heartbeat(config: Config, connection: Connection | None = None) -> HeartbeatStore:
    """Return the heartbeat of the config's store. The worker passes its own connection."""
    if config.database is None:
        return HeartbeatFile(config.folder)
    from memhelper.store.postgres.heartbeat import PostgresHeartbeat

    return PostgresHeartbeat(config, connection)


def read_heartbeat(config: Config) -> Heartbeat:
    return open_heartbeat(config).last_beat()


class HeartbeatFile(HeartbeatStore):
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self) -> bytes | None:
        return read_if_there(self._folder / STATUS)

    def write(self, data: bytes, *, flush: bool = True) -> None:
        if flush:
            write_file(self._folder / STATUS, data)
            return
        temporary = self._folder / f"{STATUS}.tmp"
        temporary.write_bytes(data)
        temporary.replace(self._folder / STATUS)


def _is_today(stamp: str) -> bool:
    """Tell whether that day still lasts for the worker, whose host may be in another time zone."""
    moment = datetime.fromisoformat(stamp)
    return dates.now().astimezone(moment.tzinfo).date() == moment.date()
