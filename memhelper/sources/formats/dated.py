"""Gives the records of a file their times, once all the dates of each column are known."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import count
from typing import NamedTuple

from memhelper.model.dates import stamp
from memhelper.sources.conversations.chats import by_time
from memhelper.sources.conversations.logs import logged_turns, may_be_logged_message
from memhelper.sources.epochs import SPREADSHEET
from memhelper.sources.fields import words_of
from memhelper.sources.formats import limits
from memhelper.sources.model import Part, Turn
from memhelper.sources.parts import PartMaker
from memhelper.sources.times import TimeColumn

_DATE_NAME = re.compile(r"(?<!up)date|datum|.(at|on|am)$")


class Chat(NamedTuple):
    """The chat in whose list of messages a record stands."""

    name: str = "#"
    began: str | None = None
    holds_messages: bool = True  # or else some of its records only look like them


class Record(NamedTuple):
    """A row or an object, with the values that may give its time: by their names, best first."""

    text: str
    headings: tuple[str, ...] = ()
    times: tuple[tuple[str, object], ...] = ()
    fields: Mapping[str, object] | None = None  # if their names are those of a chat log
    turns: list[Turn] | None = None  # if it is a message in a provider's form, or an exported chat
    chat: Chat | None = Chat()  # None for an exported chat, whose turns are in order already


class _Message(NamedTuple):
    """A turn that has yet to find its place in its list."""

    chat: Chat
    turn: Turn


def chat_row(fields: Mapping[str, object]) -> Mapping[str, object] | None:
    """Return the fields for a `Record` if it may be a message. Those of any other need not be held in memory."""
    if may_be_logged_message(tuple(fields)):
        return fields
    return None


def dated_parts(records: Iterable[Record], maker: PartMaker) -> Iterator[Part]:
    """Make parts of the records, and report each column whose dates stay ambiguous."""
    columns: dict[str, TimeColumn] = {}
    held = []
    size = 0
    for record in records:
        for name, value in record.times:
            if name not in columns:
                columns[name] = _new_column(name)
            columns[name].add(value)
        if record.text.strip() or record.turns:
            held.append(record)
            size += len(record.text)
            limits.check_parts(len(held), size)

    unclear = {name: column.problem(name) for name, column in columns.items()}
    problems: set[str | None] = set()
    items: list[Part | _Message] = []
    for record in held:
        moment = _moment(record, columns)
        if moment is None:
            problems.update(unclear[name] for name, _ in record.times)
        items += _items(record, moment, maker)
    yield from _in_order(items, maker)
    for problem in sorted(filter(None, problems)):
        maker.report(problem)


def _new_column(name: str) -> TimeColumn:
    """A date that has lost its format in a spreadsheet is a count of days. Under "sent" or "time", it is none."""
    if _DATE_NAME.search("".join(words_of(name))):
        return TimeColumn(preferred=SPREADSHEET)
    return TimeColumn()


def _moment(record: Record, columns: dict[str, TimeColumn]) -> datetime | None:
    return next(filter(None, (columns[name].read(value) for name, value in record.times)), None)


def _items(record: Record, moment: datetime | None, maker: PartMaker) -> Iterator[Part | _Message]:
    """Yield the turns of a message, or else the parts of a record or of an exported chat."""
    time = stamp(moment) if moment else None
    turns = record.turns
    if turns is None and record.fields and maker.finds_turns:
        turns = logged_turns(record.fields, is_dated=moment is not None)
    if turns is None:
        yield from maker.record(record.text, record.headings, time)
        return
    for turn in turns:
        if record.chat is None:
            yield from maker.turn(turn)
            continue
        conversation = " ".join((record.chat.name, turn.conversation, *record.headings))
        order = moment.microsecond if moment else 0
        said_at = time or turn.time or record.chat.began
        yield _Message(record.chat, replace(turn, time=said_at, conversation=conversation, order=order))


def _in_order(items: list[Part | _Message], maker: PartMaker) -> Iterator[Part]:
    """Give each message its order within its list. The parts stay in the order of the file."""
    lists: dict[Chat, list[Turn]] = defaultdict(list)
    for item in items:
        if isinstance(item, _Message):
            lists[item.chat].append(item.turn)
    ordered = {chat: by_time(turns) for chat, turns in lists.items()}
    places = {chat: count() for chat in lists}
    for item in items:
        if isinstance(item, _Message):
            yield from maker.turn(ordered[item.chat][next(places[item.chat])])
        else:
            yield item
