"""Gives the records of a file their times, once all the dates of each column are known."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from memhelper.model.dates import stamp
from memhelper.sources.conversations.logs import logged_turns, may_be_logged_message
from memhelper.sources.conversations.rows import order_within_second
from memhelper.sources.epochs import SPREADSHEET
from memhelper.sources.formats import limits
from memhelper.sources.model import Part
from memhelper.sources.parts import PartMaker
from memhelper.sources.times import TimeColumn


class Record(NamedTuple):
    """A row or an object, with the values that may give its time: by their names, best first."""

    text: str
    headings: tuple[str, ...] = ()
    times: tuple[tuple[str, object], ...] = ()
    fields: Mapping[str, object] | None = None  # if their names are those of a chat log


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
        if record.text.strip():
            held.append(record)
            size += len(record.text)
            limits.check_parts(len(held), size)

    unclear = {name: column.problem(name) for name, column in columns.items()}
    problems: set[str | None] = set()
    moments = [_moment(record, columns) for record in held]
    is_newest_first = _is_newest_first(moments)
    for number, (record, moment) in enumerate(zip(held, moments, strict=True)):
        if moment is None:
            problems.update(unclear[name] for name, _ in record.times)
        if is_newest_first:
            number = len(held) - number
        yield from _parts(record, moment, number, maker)
    for problem in sorted(filter(None, problems)):
        maker.report(problem)


def _new_column(name: str) -> TimeColumn:
    """A date that has lost its format in a spreadsheet is a count of days. Under "time", that may be a duration."""
    if name.lower() == "time":
        return TimeColumn()
    return TimeColumn(preferred=SPREADSHEET)


def _moment(record: Record, columns: dict[str, TimeColumn]) -> datetime | None:
    return next(filter(None, (columns[name].read(value) for name, value in record.times)), None)


def _is_newest_first(moments: list[datetime | None]) -> bool:
    known = list(filter(None, moments))
    return bool(known) and known[0] > known[-1]


def _parts(record: Record, moment: datetime | None, number: int, maker: PartMaker) -> Iterator[Part]:
    """Make parts of a message of a chat log, or else of a record. `number` grows with time."""
    time = stamp(moment) if moment else None
    turns = None
    if record.fields:
        turns = logged_turns(record.fields, is_dated=moment is not None)
    if turns is None:
        yield from maker.record(record.text, record.headings, time)
        return
    for turn in turns:
        conversation = " ".join((turn.conversation or "#", *record.headings))
        order = order_within_second(moment, number)
        yield from maker.turn(replace(turn, time=turn.time or time, conversation=conversation, order=order))
