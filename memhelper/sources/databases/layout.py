"""Works out what a table's columns tell besides its text: who speaks, when, in which order, and what is deleted."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from memhelper.config import InputDatabase
from memhelper.sources.conversations.columns import (
    SOMEONE_ELSE,
    ChatColumns,
    Flag,
    find_chat_columns,
    is_core_data,
    named,
    plain_names,
)
from memhelper.sources.databases import names
from memhelper.sources.databases.connection import Connection
from memhelper.sources.databases.deletion import find_marks, holds_marks
from memhelper.sources.databases.tables import Table, parent_of
from memhelper.sources.epochs import APPLE, UNIX, Epoch
from memhelper.sources.fields import is_time_of_change, time_fields, words_of
from memhelper.sources.json_fields import may_be_json
from memhelper.sources.model import SourceError
from memhelper.sources.times import TimeColumn

_SAMPLE_ROWS = 250  # from each end of the table
_SAMPLE_BYTES = 16
_EPOCHS = {"unix": UNIX, "apple": APPLE}
_SEQUENCE = (
    r"(message|msg|turn)?(seq|sequence|index|idx|position|ordinal)(id|no|num|number)?",
    r"(message|msg|turn)(no|num|number|order)|turn|(sort)?order",
    r"(message|msg)?id",
)
# The first release did not know these names. As details, they leave the signatures of its rows as they were.
_FURTHER_TIMES = (
    r"send(at|time|date)|(time|date)(sent|created)|gmtcreated?|(created?|creation|sent)timestamp|(msg|chat)(time|date)",
)
_ROW_PLACE = {"sqlite": "rowid", "postgres": "ctid"}  # rows are stored in the order of their insertion
_ARCHIVED_TEXT = "attributedBody"
_CLEAR_TIME_NAME = re.compile(r"created|(?<!up)date|stamp|.(at|on|time|ts)$|^ts$")  # `time` or `added` may be an amount

PLACE = " place"  # names of selected values that are no columns, which is what the space ensures
_OF_CONVERSATION = " of the conversation"


@dataclass(slots=True)
class Layout:
    """What was guessed about a table, or configured."""

    chat: ChatColumns = ChatColumns()
    binaries: dict[str, str] = field(default_factory=dict)  # binary columns that hold text, each with its SQL
    details: dict[str, str] = field(default_factory=dict)  # further values to select, each with its SQL
    place: str | None = None  # SQL for where a row is stored, which may change while the row does not
    times: dict[str, TimeColumn] = field(default_factory=dict)  # best first
    dated_by: str | None = None  # the best of them that gives a time in the sample
    changes: tuple[str, ...] = ()  # among the times: when the row was last changed
    sequences: tuple[str, ...] = ()
    marks: list[tuple[str, ...]] = field(default_factory=list)  # of deletion: the row's own, and its conversation's
    problems: list[str] = field(default_factory=list)

    def summary(self) -> str:
        """Say what was worked out, or nothing for a table of plain rows with ordinary times."""
        chat = self.chat
        findings = []
        if chat.exchange:
            findings.append(f"user and assistant in {' and '.join(chat.exchange)}")
        elif chat.texts and chat.speakers:
            findings.append(f"speaker from {' or '.join(chat.speakers)}")
        if chat.conversations and (chat.texts or chat.exchange):
            findings.append(f"conversation from {' or '.join(chat.conversations)}")
        elif chat.partners:
            findings.append(f"conversation from {' and '.join(chat.partners)}")
        if self.dated_by:
            epochs = self.times[self.dated_by].epochs
            if len(epochs) == 1 and epochs != [UNIX]:
                findings.append(f"time from {self.dated_by} as {epochs[0].description}")
            elif findings:
                findings.append(f"time from {self.dated_by}")
        for marks in self.marks:
            findings.append(f"deletion from {' or '.join(marks)}")
        return ", ".join(findings)


def find_layout(connection: Connection, database: InputDatabase, table: Table) -> Layout:
    """Guess from the columns' names and from a sample of their values. A setting takes the place of its guess."""
    times = _time_columns(database, table)
    marks = _own_marks(database, table)
    binaries = _binary_candidates(database, table)
    sample = _sample(connection, table, [*times, *marks], binaries)

    layout = Layout()
    layout.chat = _chat_columns(database, table, [*table.content, *binaries])
    for column in binaries:
        is_message = column in layout.chat.texts and layout.chat.speakers
        if is_message or _holds_json(sample[column]):
            layout.binaries[column] = _binary_sql(connection, table, column)
    layout.chat = _chat_columns(database, table, [*table.content, *layout.binaries])
    if not (table.content or layout.binaries):
        return layout

    preferred = _preferred_epoch(database, table, layout.chat)
    layout.times = {column: TimeColumn(sample[column], preferred) for column in times}
    layout.dated_by = next((column for column in times if any(map(layout.times[column].read, sample[column]))), None)
    if not database.time_column:
        layout.changes = tuple(column for column in times if is_time_of_change(plain_names(table.columns)[column]))
    layout.problems = _time_problems(database, layout.times, sample)

    if not database.deleted_column:
        marks = tuple(column for column in marks if holds_marks(column, sample[column]))
    if marks:
        layout.marks.append(marks)
    if layout.chat.grouping or layout.chat.texts or layout.chat.exchange:
        _add_order(connection, table, layout)
    for column in (*layout.chat.speakers, *layout.chat.grouping, *times, *marks, *layout.sequences):
        if column not in (*table.selected, *layout.binaries):
            layout.details[column] = connection.quote(column)
    if not database.deleted_column:
        _add_marks_of_conversation(connection, table, layout)
    return layout


def _time_columns(database: InputDatabase, table: Table) -> tuple[str, ...]:
    if names.is_off(database.time_column):
        return ()
    if table.times or database.time_column:
        return table.times
    if not is_core_data(table.columns):
        return named(plain_names(table.columns), _FURTHER_TIMES)
    columns = {name: column for column, name in plain_names(table.columns).items()}
    return tuple(columns[name] for name in time_fields(tuple(columns)))


def _own_marks(database: InputDatabase, table: Table) -> tuple[str, ...]:
    if database.deleted_column:
        return table.configured["deleted_column"]
    # Whoever filters by such a column has decided what it means.
    conditions = " ".join(sql for typed, sql in database.where.items() if typed.lower() == table.name.lower())
    marks = find_marks(table.columns)
    if any(names.is_mentioned(column, conditions) for column in marks):
        return ()
    return marks


def _binary_candidates(database: InputDatabase, table: Table) -> list[str]:
    if database.content_columns:
        return []
    return [column for column in table.binaries if names.is_content(column) and not names.is_metadata(column)]


def _binary_sql(connection: Connection, table: Table, column: str) -> str:
    if column == _ARCHIVED_TEXT and "text" in table.content:  # where both are filled, they say the same
        return f"CASE WHEN COALESCE({connection.quote('text')}, '') = '' THEN {connection.quote(column)} END"
    return connection.quote(column)


def _holds_json(starts: Sequence[object]) -> bool:
    texts = [start.decode("latin-1") if isinstance(start, bytes) else str(start) for start in starts]
    return bool(texts) and all(map(may_be_json, texts))


def _sample(
    connection: Connection, table: Table, columns: Sequence[str], binaries: Sequence[str]
) -> dict[str, list[object]]:
    """Return values that are not null from the first and the last rows. Of binary ones, only the start is fetched."""
    selected = {column: table.in_utc(column, connection.quote(column)) for column in columns}
    selected |= {column: f"SUBSTR({connection.quote(column)}, 1, {_SAMPLE_BYTES})" for column in binaries}
    sample: dict[str, list[object]] = {column: [] for column in selected}
    if not selected:
        return sample
    orders = [""]
    if table.indexed:  # any other order would sort the whole table
        orders = [f"ORDER BY {connection.quote(table.indexed)} {direction}" for direction in ("ASC", "DESC")]
    for order in orders:
        sql = f"SELECT {', '.join(selected.values())} FROM {table.relation} {order} LIMIT {_SAMPLE_ROWS}"
        for row in connection.rows(sql):
            for column, value in zip(selected, row, strict=True):
                if value not in (None, b""):
                    sample[column].append(value)
    return sample


def _chat_columns(database: InputDatabase, table: Table, readable: Sequence[str]) -> ChatColumns:
    readable = [column for column in readable if column not in table.withheld]
    chat = find_chat_columns(table.columns, readable, table.name)
    # Names and ids reach the model only from columns that it may see. A role such as "user" gives nothing away.
    chat = replace(chat, names=tuple(column for column in chat.names if column in readable))
    person_ids = [column for column in chat.person_ids if column in readable or not database.content_columns]
    chat = replace(chat, person_ids=tuple(column for column in person_ids if column != table.scope))

    conversations = table.configured["conversation_column"]
    if conversations or names.is_off(database.conversation_column):
        chat = replace(chat, conversations=conversations, partners=())
    speakers = table.configured["speaker_column"]
    if speakers:
        return _with_speaker(chat, speakers[0], readable)
    if names.is_off(database.speaker_column) or not (chat.texts or chat.exchange):
        return ChatColumns(conversations=chat.conversations)
    return chat


def _with_speaker(guessed: ChatColumns, column: str, readable: Sequence[str]) -> ChatColumns:
    """Take the speaker from the column that the config names. It holds ids, or else roles, names or a flag."""
    texts = guessed.texts or tuple(each for each in readable if each not in (column, *guessed.grouping))
    chat = ChatColumns(texts, conversations=guessed.conversations, partners=guessed.partners, subjects=guessed.subjects)
    if guessed.flag and guessed.flag.column == column:
        return replace(chat, flag=guessed.flag)
    if words_of(column)[-1:] == ["id"]:
        return replace(chat, roles=(column,), person_ids=(column,))
    return replace(chat, roles=(column,), flag=Flag(column, "user", "assistant"), names=(column,))


def _preferred_epoch(database: InputDatabase, table: Table, chat: ChatColumns) -> Epoch | None:
    if database.time_epoch:
        return _EPOCHS[database.time_epoch]
    is_from_phone = chat.flag is not None and chat.flag.if_not == SOMEONE_ELSE
    if is_from_phone or is_core_data(table.columns):
        return APPLE
    return None


def _time_problems(database: InputDatabase, times: dict[str, TimeColumn], sample: dict[str, list[object]]) -> list[str]:
    """Say why rows go without their time. That is of no interest once a column dates them."""
    problems = []
    for name, column in times.items():
        problem = column.problem(name)
        example = column.unreadable_example(sample[name])
        if problem and len(column.epochs) > 1:
            problems.append(f"{problem} Set time_epoch to 'unix' or 'apple'.")
        elif problem:
            problems.append(problem)
        elif example and (database.time_column or _CLEAR_TIME_NAME.search("".join(words_of(name)))):
            advice = "Set time_column to another column or to 'none', or convert it in a query."
            problems.append(f"'{example}' in '{name}' is no time that can be read, and is not used. {advice}")
        elif not example and sample[name]:
            break
    return problems[:1]


def _add_order(connection: Connection, table: Table, layout: Layout) -> None:
    """Find what orders the rows of one second: a number of theirs, or else the place where they are stored."""
    numbers = named(plain_names(table.columns), _SEQUENCE)
    layout.sequences = tuple(column for column in numbers if table.integers is None or column in table.integers)
    layout.sequences += table.key[-1:]
    place = _ROW_PLACE.get(connection.driver)
    is_table = table.indexed or table.name in connection.inspector.get_table_names()
    if place and is_table and not table.has_integer_key and _may_select(connection, table, place):
        layout.place = place


def _add_marks_of_conversation(connection: Connection, table: Table, layout: Layout) -> None:
    """An application that deletes a chat often marks only the chat's own row, and not its messages."""
    if not (layout.chat.conversations and table.indexed):
        return
    column = layout.chat.conversations[0]
    with suppress(SourceError), connection.step():  # the user may lack the grant
        parent = parent_of(connection, table.name, column)
        if parent is None:
            return
        link = f"its_chat.{connection.quote(parent.column)} = {table.relation}.{connection.quote(column)}"
        rows = f"{parent.relation} AS its_chat WHERE {link} LIMIT 1"
        marks = find_marks(connection.columns(parent.relation))
        selected = {
            mark + _OF_CONVERSATION: f"(SELECT its_chat.{connection.quote(mark)} FROM {rows})" for mark in marks
        }
        if selected and _may_select(connection, table, ", ".join(selected.values())):
            layout.details |= selected
            layout.marks.append(tuple(selected))


def _may_select(connection: Connection, table: Table, sql: str) -> bool:
    with suppress(SourceError), connection.step():
        connection.value(f"SELECT {sql} FROM {table.relation} LIMIT 0")
        return True
    return False
