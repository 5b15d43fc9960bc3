"""The few figures of a store that are cheap enough to ask for every few seconds, however large it is."""

import time
from typing import NamedTuple

from memhelper.config import Config
from memhelper.model import dates
from memhelper.store.heartbeat import Usage, read_heartbeat
from memhelper.store.inbox import open_inbox
from memhelper.store.judge_usage import open_judge_usage
from memhelper.store.lock import open_worker_lock


class Vitals(NamedTuple):
    """None stands for a figure that is not known."""

    is_worker_active: bool | None
    seconds_since_heartbeat: float | None
    seconds_since_tick: float | None
    problems: int
    inbox: int
    pending: int
    parked: int
    model_failures: int  # of the last calls, in a row
    today: Usage
    total: Usage


def vitals(config: Config) -> Vitals:
    """Ask the lock, the inbox and the last heartbeat. The index is not read."""
    beat = read_heartbeat(config)
    judge_usage = open_judge_usage(config)
    return Vitals(
        is_worker_active=open_worker_lock(config).is_taken(),
        seconds_since_heartbeat=_seconds_since(beat.at),
        seconds_since_tick=_seconds_since(beat.last_tick),
        problems=len(beat.problems),
        inbox=len(open_inbox(config).waiting()),
        pending=beat.pending,
        parked=beat.parked_count,
        model_failures=beat.trouble.failures,
        today=beat.today + judge_usage.used_today(),
        total=beat.total + judge_usage.used_in_all(),
    )


def _seconds_since(stamp: str | None) -> float | None:
    moment = dates.seconds(stamp)
    if moment is None:
        return None
    return max(0.0, time.time() - moment)  # the worker's clock may be ahead of this host's
