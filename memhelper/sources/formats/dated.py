"""Gives the records of a file their times, once all the dates of each column are known."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memhelper.sources.date_order import DateColumn
from memhelper.sources.fields import first_time
from memhelper.sources.formats import limits
from memhelper.sources.model import Part
from memhelper.sources.parts import PartMaker


class Record(NamedTuple):
    """A row or an object, with the values that may give its time: by their names, best first."""

    text: str
    headings: tuple[str, ...] = ()
    times: tuple[tuple[str, object], ...] = ()


def dated_parts(records: Iterable[Record], maker: PartMaker) -> Iterator[Part]:
    """Make parts of the records, and report each column whose dates stay ambiguous."""
    columns: dict[str, DateColumn] = defaultdict(DateColumn)
    held = []
    size = 0
    for record in records:
        for name, value in record.times:
            columns[name].add(value)
        if record.text.strip():
            held.append(record)
            size += len(record.text)
            limits.check_parts(len(held), size)

    unclear = {name: column.problem(name) for name, column in columns.items()}
    problems: set[str | None] = set()
    for record in held:
        time = first_time(columns[name].read(value) for name, value in record.times)
        if time is None:
            problems.update(unclear[name] for name, _ in record.times)
        yield from maker.record(record.text, record.headings, time)
    for problem in sorted(filter(None, problems)):
        maker.report(problem)
