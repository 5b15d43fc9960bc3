"""Reads a row of a CSV file, or a record in JSON, that has the columns of a chat table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from memhelper.sources.conversations.columns import ChatColumns, find_chat_columns, plain_names
from memhelper.sources.conversations.messages import Fields, is_bookkeeping, read_message, role_named
from memhelper.sources.conversations.rows import conversation_of, stored_turns, turns_of_row
from memhelper.sources.fields import text_of, time_fields
from memhelper.sources.json_fields import decoded_lines_of
from memhelper.sources.model import Turn

_OWN_ID = re.compile(r"(message|msg|parent)?(id|uuid|guid)")  # that of an order or a ticket may be worth knowing


class _Log(NamedTuple):
    """What the columns of a log tell."""

    chat: ChatColumns
    content: tuple[str, ...]
    times: tuple[str, ...]


def may_be_logged_message(columns: tuple[str, ...]) -> bool:
    chat = _log_of(columns).chat
    return bool(chat.exchange or (chat.texts and (chat.speakers or chat.conversations)))


def only_resemble_messages(items: Sequence[object]) -> bool:
    """Whether some records of a list look like messages by chance, as an assistant does in a list of staff.

    That is so if others of the same form have a role that no chat has, and no two parties speak.
    """
    speakers: set[str] = set()
    has_messages = False
    has_other_roles = False
    for item in items:
        turns = read_message(item)
        if turns is not None:
            has_messages = True
            speakers.update(turn.speaker for turn in turns)
        elif isinstance(item, dict) and item.get("role"):
            has_other_roles = has_other_roles or role_named(text_of(item["role"])) is None
        if len(speakers) > 1:
            return False
    return has_messages and has_other_roles


def logged_message(value: Fields) -> list[Turn] | None:
    """Read a message in a provider's form. What an application has noted beside it follows the text."""
    turns = read_message(value)
    if not turns:
        return turns
    notes = [(name, note) for name, note in value.items() if isinstance(note, str) and not is_bookkeeping(name)]
    lines = decoded_lines_of(notes)
    if lines:
        return [replace(turn, text=f"{turn.text}\n{lines}") for turn in turns]
    return turns


def logged_turns(row: Mapping[str, object], is_dated: bool) -> list[Turn] | None:
    """Return what is said in the row, or None if it is no message.

    No setting names a file's columns, so all the others follow the text. So does a time that could not be read.
    """
    log = _log_of(tuple(row))
    others = log.content if is_dated else log.content + log.times
    stored = stored_turns(row, log.chat, log.chat.texts)
    if stored and set(log.content) <= set(stored):
        turns: list[Turn] | None = [turn for turns in stored.values() for turn in turns]
    else:
        turns = turns_of_row(row, log.chat, others, keeps_others=True)
    if turns is None:
        return None
    conversation = conversation_of(row, log.chat)
    return [replace(turn, conversation=conversation, id="") for turn in turns]


@lru_cache(maxsize=256)
def _log_of(columns: tuple[str, ...]) -> _Log:
    times = time_fields(columns)
    names = plain_names(columns)
    readable = [column for column in columns if column not in times and not _OWN_ID.fullmatch(names[column])]
    chat = find_chat_columns(columns, readable)
    ids = [column for column in (*chat.grouping, *chat.person_ids) if names[column].endswith("id")]
    flags = [chat.flag.column] if chat.flag else []
    return _Log(chat, tuple(column for column in readable if column not in ids + flags), times)
