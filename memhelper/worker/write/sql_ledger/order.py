"""Decides in which order the waiting parts go to the model."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from memhelper.model import dates
from memhelper.worker.write.ledger import is_turn_key


class Waiting(NamedTuple):
    """A part in the queue, without its text. Only a turn has the last three."""

    id: int
    key: str
    time: str
    has_own_time: bool
    is_due: bool
    conversation: str | None
    position: float | None
    number: int | None


def due_in_order(queue: list[Waiting], horizon: float) -> list[int]:
    """Return the ids of the due parts, as `PartQueue.due` orders them. `queue` must be in the order of its ids."""
    due = [part for part in _first_copies(queue) if part.is_due]
    said = _times_said(due, horizon)

    conversations: dict[str | int, list[Waiting]] = {}
    for part in due:  # a part that is no turn counts as a conversation of its own
        conversations.setdefault(part.conversation or part.id, []).append(part)

    def place_in_conversation(part: Waiting) -> tuple[float, float, int]:
        moment = said[part.id] if part.has_own_time else math.inf
        return moment, part.position or 0, part.number or 0

    ids = []
    for parts in sorted(conversations.values(), key=lambda parts: min(said[part.id] for part in parts)):
        ids += [part.id for part in sorted(parts, key=place_in_conversation)]
    return ids


def _first_copies(queue: list[Waiting]) -> Iterable[Waiting]:
    """Of a turn that waits in two exports of its chat, only the first copy counts."""
    first: dict[str | int, Waiting] = {}
    for part in queue:
        name = part.key if is_turn_key(part.key) else part.id
        first.setdefault(name, part)
    return first.values()


def _times_said(parts: list[Waiting], horizon: float) -> dict[int, float]:
    """Return each part's time. One past the horizon says nothing, so that part goes before those queued after it."""
    seconds = {time: dates.seconds(time) for time in {part.time for part in parts}}
    earliest_later: dict[str | None, float] = {}  # by conversation
    said = {}
    for part in reversed(parts):
        earliest = earliest_later.get(part.conversation, math.inf)
        moment = seconds[part.time]
        if moment is None or moment > horizon:
            moment = earliest
        said[part.id] = moment
        earliest_later[part.conversation] = min(earliest, moment)
    return said
