"""Reads the messages in exports of Telegram, Discord, and Meta's Messenger and Instagram."""

from collections.abc import Callable
from contextlib import suppress

from memhelper.sources.conversations.messages import Fields, object_at
from memhelper.sources.fields import first_time, text_of
from memhelper.sources.model import Turn

_DISCORD_SPEECH = ("Default", "Reply")  # any other type is a notice


def messenger_turns(chat: Fields) -> list[Turn] | None:
    """Return the turns in the order of the file, or None if the chat is no messenger's."""
    listed = chat.get("messages")
    if not isinstance(listed, list):
        return None
    messages = [message for message in listed if isinstance(message, dict)]
    read = _reader_for(chat, messages)
    if read is None:
        return None
    return [turn for turn in map(read, messages) if turn and turn.text.strip()]


def _reader_for(chat: Fields, messages: list[Fields]) -> Callable[[Fields], Turn | None] | None:
    if any(message.keys() >= {"from_id", "date", "type", "text"} for message in messages):
        return _from_telegram
    if object_at(chat, "guild") and any(object_at(message, "author") for message in messages):
        return _from_discord
    if "participants" in chat and any(message.keys() >= {"sender_name", "timestamp_ms"} for message in messages):
        return _from_meta
    return None


def _from_telegram(message: Fields) -> Turn | None:
    if message.get("type") == "service":
        return None
    speaker = text_of(message.get("from") or message.get("from_id"))
    if message.get("forwarded_from"):
        speaker += f" (forwarding {message['forwarded_from']})"
    pieces = message.get("text")
    if not isinstance(pieces, list):
        pieces = [pieces]
    time = first_time([message.get("date_unixtime"), message.get("date")])  # `date` has no time zone
    return Turn(speaker, "".join(map(_telegram_text, pieces)), time)


def _telegram_text(piece: object) -> str:
    if not isinstance(piece, dict):
        return text_of(piece)
    text = text_of(piece.get("text"))
    if piece.get("href"):
        return f"{text} ({piece['href']})"
    return text


def _from_discord(message: Fields) -> Turn | None:
    """Read a message as DiscordChatExporter writes it."""
    if message.get("type", "Default") not in _DISCORD_SPEECH:
        return None
    author = object_at(message, "author")
    speaker = text_of(author.get("nickname") or author.get("name"))
    if author.get("isBot"):
        speaker += " (bot)"
    return Turn(speaker, text_of(message.get("content")), first_time([message.get("timestamp")]))


def _from_meta(message: Fields) -> Turn:
    time = first_time([message.get("timestamp_ms")])
    return Turn(_meta_text(message.get("sender_name")), _meta_text(message.get("content")), time)


def _meta_text(value: object) -> str:
    """Meta escapes each byte of UTF-8 as if it were a character, so that "ö" arrives as "Ã¶"."""
    text = text_of(value)
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text
