"""Reads a row of a chat table, CSV file or log as turns."""

import re
from collections.abc import Collection, Mapping
from datetime import datetime

from memhelper.sources.conversations.chats import turns_in
from memhelper.sources.conversations.columns import SOMEONE_ELSE, ChatColumns
from memhelper.sources.conversations.messages import is_bookkeeping, read_message, role_named, texts_in
from memhelper.sources.fields import text_of, truth_of
from memhelper.sources.json_fields import decoded, decoded_lines_of
from memhelper.sources.model import Turn

Row = Mapping[str, object]

_NAME_CHARACTERS = 60
_ID_CHARACTERS = 24
_SEQUENCE_LIMIT = 2**32  # times a million microseconds, it still fits a float exactly
_WORDLESS_BLOCK = re.compile(r"(?<![a-z])(tool|function|image|audio|file|reasoning|think|step)")
_ATTACHMENT_MARK = "\ufffc"  # where Apple's Messages shows a picture


def stored_turns(row: Row, columns: ChatColumns, readable: Collection[str]) -> dict[str, list[Turn]]:
    """Return the turns of each cell that holds a message or a whole chat as JSON.

    A row with a role has none, for JSON that a user pastes into a message is still that user's.
    """
    stored = {}
    for column in readable:
        value = decoded(row[column])
        if isinstance(value, dict | list):
            turns = turns_in(value)
            if turns is not None:
                stored[column] = turns
    if stored and columns.texts and _role(row, columns) is not None:
        return {}
    return stored


def turns_of_row(
    row: Row, columns: ChatColumns, others: Collection[str] = (), keeps_others: bool = False
) -> list[Turn] | None:
    """Return what is said in a row, without its time and conversation. None means that the row is no message.

    `others` are the further columns with content, which follow the text as lines. Beside a role, the program's
    bookkeeping is left out unless `keeps_others`.
    """
    if columns.exchange:
        return _exchange(row, columns, others if keeps_others or not columns.conversations else ())
    if not columns.texts:
        return None

    role = _role(row, columns)
    name_column = _name_column(row, columns)
    if role == "":
        return []
    if role is None and name_column is None and not _person(row, columns):
        return None
    speaker = _speaker(row, columns, role, name_column)
    text = "\n\n".join(dict.fromkeys(filter(None, (_said(row[column]) for column in columns.texts))))
    told = [column for column in columns.speakers if role and role_named(text_of(row[column]))]
    kept = [column for column in others if column not in (*columns.texts, name_column, *told)]
    if role and not keeps_others:
        kept = [column for column in kept if is_read_beside_role(column, columns)]
    return _spoken(speaker, _with_lines(text, row, kept))


def is_read_beside_role(column: str, columns: ChatColumns) -> bool:
    """Whether a further column is content. In what is certainly a chat, all but a subject are bookkeeping."""
    if column in columns.subjects:
        return True
    return not columns.is_certain and (column.lower() == "name" or not is_bookkeeping(column))


def conversation_of(row: Row, columns: ChatColumns) -> str:
    """Name the row's conversation within its table."""
    for column in columns.conversations:
        if row[column] not in (None, ""):
            return f"#{column} {row[column]}"
    if columns.partners:
        return "#" + " ".join(sorted(text_of(row[column]) for column in columns.partners))
    return ""


def order_within_second(moment: datetime | None, sequence: int) -> float:
    """Return a turn's `order`: by the fraction of its second, and then by its number in the table."""
    if moment is None or sequence >= _SEQUENCE_LIMIT:
        return sequence
    return moment.microsecond * _SEQUENCE_LIMIT + sequence


def _exchange(row: Row, columns: ChatColumns, others: Collection[str]) -> list[Turn]:
    question, answer = columns.exchange
    name_column = _name_column(row, columns)
    kept = [column for column in others if column not in (question, answer, name_column)]
    asked = _spoken(_speaker(row, columns, "user", name_column), _with_lines(_said(row[question]), row, kept))
    return asked + _spoken("assistant", _said(row[answer]))


def _role(row: Row, columns: ChatColumns) -> str | None:
    """Return the role that a column or a flag gives, which is empty for system text and tools."""
    for column in columns.roles:
        name = text_of(row[column])
        role = role_named(name)
        if role or (role == "" and _is_system_text(row, columns, name)):
            return role
    if columns.flag:
        is_set = truth_of(row[columns.flag.column])
        if is_set is not None:
            return columns.flag.if_set if is_set else columns.flag.if_not
    return None


def _is_system_text(row: Row, columns: ChatColumns, role: str) -> bool:
    if role.strip().lower() == "developer":  # which is also a job
        return columns.is_certain and _name_column(row, columns) is None
    return columns.has_system_text


def _name_column(row: Row, columns: ChatColumns) -> str | None:
    for column in columns.names:
        name = text_of(row[column]).strip()
        if 0 < len(name) <= _NAME_CHARACTERS and role_named(name) is None and truth_of(name) is None:
            return column
    return None


def _speaker(row: Row, columns: ChatColumns, role: str | None, name_column: str | None) -> str:
    """Call a person by their name. An assistant keeps its role, by which the model knows a mere suggestion."""
    if role == "assistant":
        return role
    if role == "user" and columns.flag and columns.flag.if_not == SOMEONE_ELSE:
        return role  # on a phone, the name is that of the other side
    if name_column:
        return text_of(row[name_column]).strip()
    if role is None or role == SOMEONE_ELSE:
        return _person(row, columns) or SOMEONE_ELSE
    return role


def _person(row: Row, columns: ChatColumns) -> str:
    """Tell people apart of whom the table has only ids."""
    for column in columns.person_ids:
        person_id = text_of(row[column]).strip()
        if len(person_id) > _ID_CHARACTERS:
            person_id = person_id[-8:]  # ids that sort by time have the same start
        if person_id not in ("", "0"):
            return f"person {person_id}"
    return ""


def _spoken(speaker: str, text: str) -> list[Turn]:
    if speaker == "assistant":
        return read_message({"role": speaker, "content": text}) or []  # which leaves out its thinking
    if text.strip():
        return [Turn(speaker, text)]
    return []


def _with_lines(text: str, row: Row, columns: Collection[str]) -> str:
    if not columns:
        return text
    lines = decoded_lines_of((column, row[column]) for column in columns)
    return f"{text}\n{lines}".strip()


def _said(cell: object) -> str:
    """Return the words of a message, which its cell holds as text or in JSON."""
    content = decoded(cell)
    if isinstance(content, dict | list):
        return _said_in_json(content)
    text = text_of(content).replace(_ATTACHMENT_MARK, "")
    if text == "null":  # a JSON column without a value
        return ""
    return text.strip()


def _said_in_json(content: dict[str, object] | list[object]) -> str:
    message = read_message(content)
    if message is not None:
        return "".join(turn.text for turn in message)
    blocks: object = content
    if isinstance(content, dict):
        blocks = content.get("parts") or content.get("content") or content.get("text") or content
    text = "\n\n".join(texts_in(blocks))
    if text or _is_wordless(blocks):
        return text
    return decoded_lines_of([("", content)])  # such as data that the user pasted


def _is_wordless(blocks: object) -> bool:
    """Whether the content is only tool calls, thinking and attachments."""
    if not isinstance(blocks, list):
        blocks = [blocks]
    return all(isinstance(block, dict) and _WORDLESS_BLOCK.search(str(block.get("type"))) for block in blocks)
