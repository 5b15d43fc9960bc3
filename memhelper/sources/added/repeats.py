"""Tells a history that is sent again from words that are said again."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memhelper.model.dates import seconds
from memhelper.sources.added.turn_store import Message

_SIGNS_NEEDED = 3
_RETRY_SECONDS = 600
_TURNS_BEYOND_HISTORY = 200  # for retried answers, and for other chats that were given the same name


class RecentTurn(NamedTuple):
    """A stored turn, without its text."""

    number: int
    follows: int | None  # the turn that it was sent after; an answer and its retry follow the same one
    digest: str
    time: str  # when it was said


def turns_to_compare(messages: Sequence[Message]) -> int:
    """Return how many of a conversation's last turns `known_turns` needs."""
    if all(message.id_hash for message in messages):
        return 1
    return 2 * len(messages) + _TURNS_BEYOND_HISTORY


def known_turns(
    messages: Sequence[Message], recent: Sequence[RecentTurn], by_id: Mapping[str, int], now: float
) -> list[int | None]:
    """Return, for each message, the number of the turn that it repeats, or None if it is new.

    `recent` are the conversation's last turns, oldest first, and `by_id` has its turns with these messages' ids.
    """
    history = _history_sent_again(messages, recent, now)
    known: list[int | None] = []
    for position, message in enumerate(messages):
        if message.id_hash:
            known.append(by_id.get(message.id_hash))
        elif position < len(history):
            known.append(history[position])
        else:
            known.append(None)
    return known


def _history_sent_again(messages: Sequence[Message], recent: Sequence[RecentTurn], now: float) -> list[int]:
    """Return the turns that the first messages repeat, if there are signs enough that this is no coincidence.

    Each matching message is a sign. So is a match that ends at the last turn, and one that new messages follow. A
    single "Yes" therefore never counts as sent again. A call with nothing new may be a retry, but only for a while.
    """
    if not messages:
        return []
    following = {(turn.follows, turn.digest): turn.number for turn in recent}
    best: list[int] = []
    for turn in reversed(recent):
        if turn.digest != messages[0].digest:
            continue
        run = [turn.number]
        while len(run) < len(messages) and (run[-1], messages[len(run)].digest) in following:
            run.append(following[run[-1], messages[len(run)].digest])
        signs = len(run)
        has_new_messages = len(run) < len(messages)
        if run[-1] == recent[-1].number and (has_new_messages or _may_be_retry(messages[0], turn, now)):
            signs += 1
        if has_new_messages:
            signs += 1
        if signs >= _SIGNS_NEEDED and len(run) > len(best):
            best = run
        if len(best) == len(messages):
            break
    return best


def _may_be_retry(message: Message, turn: RecentTurn, now: float) -> bool:
    """Someone who says "I took my pill" each morning, and gets the same answer, says something new each time."""
    said = seconds(message.time) or now
    return abs(said - (seconds(turn.time) or 0)) < _RETRY_SECONDS
