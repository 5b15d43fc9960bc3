"""Makes the parts of one row: the turns of a chat, or else a record."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import partial

from memhelper.model.dates import stamp
from memhelper.sources.conversations.chats import fields_beside_chat
from memhelper.sources.conversations.rows import conversation_of, order_within_second, stored_turns, turns_of_row
from memhelper.sources.databases.apple_text import archived_text
from memhelper.sources.databases.layout import PLACE, Layout
from memhelper.sources.databases.pairs import Lines, pair_text
from memhelper.sources.databases.tables import Table
from memhelper.sources.fields import lines_of, text_of
from memhelper.sources.json_fields import decoded, decoded_lines_of, may_be_json
from memhelper.sources.model import Content, Part, Turn
from memhelper.sources.parts import PartMaker

Row = dict[str, object]  # by column
Stored = dict[str, list[Turn]]  # by the column that holds them as JSON

_POSTGRES_PLACE = re.compile(r"\((\d+),(\d+)\)")  # a page, and a row in it
_ROWS_IN_PAGE = 2048  # more than any page holds
_RANDOM_KEY = re.compile(r"[0-9a-f]{8}-?[0-9a-f]{4}-?4[0-9a-f]{3}-?[89ab]", re.IGNORECASE)  # a UUID of version 4


class RowReader:
    """Reads the rows of one table. `has_chosen_columns` says that the config names the content columns."""

    def __init__(self, table: Table, layout: Layout, maker: PartMaker, has_chosen_columns: bool) -> None:
        self._table = table
        self._layout = layout
        self._maker = maker
        self._has_chosen_columns = has_chosen_columns
        hidden = [*table.withheld, *(column for marks in layout.marks for column in marks)]
        self._shown = [column for column in (*table.content, *layout.binaries) if column not in hidden]

    def read(self, source_id: str, cells: Row, scope: str | None) -> Content:
        row = cells | {column: _readable(cells[column]) for column in self._shown}
        moment = self._moment(row, self._layout.times)
        stored = stored_turns(row, self._layout.chat, self._shown)
        if any(turn.id for turns in stored.values() for turn in turns):
            parts = self._chat_parts(source_id, row, stored) + self._other_parts(row, stored, moment)
            content = Content(scope, parts, began=_stamp(moment))
        elif stored:
            content = Content(scope, self._stored_message_parts(row, stored, moment))
        else:
            content = Content(scope, self._row_parts(row, moment))
        if any(cells[column] for column in self._layout.binaries):
            return content  # no earlier release has read those
        return replace(content, first_reading=partial(self._as_first_read, cells))

    def _chat_parts(self, source_id: str, row: Row, stored: Stored) -> tuple[Part, ...]:
        """Read a whole chat. A turn without a time was said by the row's last change, and not when it was created."""
        changed = _stamp(self._moment(row, self._layout.changes))
        parts: list[Part] = []
        for column, turns in stored.items():
            conversation = f"{source_id} {column}"
            for turn in turns:
                parts += self._maker.turn(replace(turn, conversation=conversation, time=turn.time or changed))
        return tuple(parts)

    def _stored_message_parts(self, row: Row, stored: Stored, moment: datetime | None) -> tuple[Part, ...]:
        """Read a message in JSON. In a table of conversations, the other columns are the program's bookkeeping."""
        parts = self._message_parts([turn for turns in stored.values() for turn in turns], row, moment)
        if self._has_chosen_columns or not self._layout.chat.conversations:
            parts += self._other_parts(row, stored, moment)
        return parts

    def _row_parts(self, row: Row, moment: datetime | None) -> tuple[Part, ...]:
        chat = self._layout.chat
        turns = turns_of_row(row, chat, self._shown, self._has_chosen_columns)
        if turns is not None:
            return self._message_parts(turns, row, moment)
        text = self._text({column: row[column] for column in self._shown}, decoded_lines_of)
        if chat.texts and chat.conversations:  # a chat that does not say who speaks
            return self._message_parts([Turn("", text)], row, moment)
        return tuple(self._maker.record(text, time=_stamp(moment)))

    def _message_parts(self, turns: list[Turn], row: Row, moment: datetime | None) -> tuple[Part, ...]:
        conversation = conversation_of(row, self._layout.chat)
        time = _stamp(moment)
        parts: list[Part] = []
        for turn in turns:
            placed = Turn(
                turn.speaker,
                turn.text,
                turn.time or time,
                conversation or turn.conversation,
                order_within_second(moment, self._sequence(row, turns[0])),
            )
            parts += self._maker.turn(placed)
        return tuple(parts)

    def _other_parts(self, row: Row, stored: Stored, moment: datetime | None) -> tuple[Part, ...]:
        """Make a record of what stands beside a chat, such as its title. It costs a call only when it changes."""
        chat = self._layout.chat
        told = (*stored, *chat.grouping, *self._table.key)
        fields = [(column, row[column]) for column in self._shown if column not in told]
        fields += [(column, fields_beside_chat(decoded(row[column]))) for column in stored]
        text = decoded_lines_of(fields)
        return tuple(self._maker.record(text, time=_stamp(moment)))

    def _as_first_read(self, cells: Row) -> tuple[Part, ...]:
        """Spell the row as the first release did: with all its text columns, and its JSON as it is stored."""
        text = self._text({column: cells[column] for column in self._table.content}, lines_of)
        return tuple(self._maker.record(text))

    def _text(self, values: Row, lines: Lines) -> str:
        pair = self._table.pair
        if pair:
            return pair_text(pair, values | {column: None for column in pair if column not in values}, lines)
        if len(values) != 1:
            return lines(values.items())
        [value] = values.values()
        if lines is lines_of or (isinstance(value, str) and not may_be_json(value)):
            return text_of(value)
        return lines([("", value)])

    def _moment(self, row: Row, columns: Iterable[str]) -> datetime | None:
        for column in columns:
            moment = self._layout.times[column].read(row[column])
            if moment:
                return moment
        return None

    def _sequence(self, row: Row, turn: Turn) -> int:
        """Return a number that grows from one row of a conversation to the next."""
        for column in self._layout.sequences:
            number = row[column]
            if isinstance(number, int):
                return number
        place = row.get(PLACE)
        if isinstance(place, int):
            return place
        found = _POSTGRES_PLACE.fullmatch(str(place))
        if found:
            return int(found[1]) * _ROWS_IN_PAGE + int(found[2])
        # Rows are read by their keys. Where those are random and nothing else tells, an answer follows its question.
        has_random_key = any(_RANDOM_KEY.search(text_of(row[column])) for column in self._table.key)
        return int(has_random_key and turn.speaker == "assistant")


def _readable(cell: object) -> object:
    """Turn bytes into text, once for all that look at the cell."""
    if isinstance(cell, bytes):
        return text_of(archived_text(cell) or cell)
    return cell


def _stamp(moment: datetime | None) -> str | None:
    if moment:
        return stamp(moment)
    return None
