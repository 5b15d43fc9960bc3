"""Checks the messages that are passed to `add`, and brings them into the form in which they are stored."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from hashlib import blake2b
from itertools import islice
from typing import Any
from uuid import UUID

from memhelper.config import Config
from memhelper.errors import UsageError
from memhelper.model import dates
from memhelper.model.entry import fingerprint
from memhelper.redact import find_secrets, redact
from memhelper.sources.added.turn_store import Message
from memhelper.sources.blobs import without_blobs
from memhelper.sources.conversations.messages import read_message, role_named
from memhelper.sources.model import Turn
from memhelper.store.block import strip_blocks
from memhelper.text import normalize, one_line

MAX_MESSAGES = 10_000
MAX_CHARACTERS = 2_000_000  # of what is said in one call; refused before any time is spent on redacting it
MAX_NAME_CHARACTERS = 1000
_MAX_NESTING = 8
_MAX_HARMLESS = 100_000
_EXAMPLE = '{"role": "user", "content": "…"}'


class MessageReader:
    """Reads the messages of one call. Raises UsageError for a bad one."""

    def __init__(self, config: Config, harmless: set[bytes]) -> None:
        """`harmless` has the hashes of texts without a secret, so that a history is not searched again in each call."""
        self._config = config
        self._harmless = harmless
        self.secret_types: set[str] = set()
        self.skipped = 0  # the messages in which no one says anything

    def read(self, messages: object) -> list[Message]:
        spoken: list[tuple[int, Turn, dict[str, Any]]] = []
        for position, value in enumerate(_as_list(messages)):
            fields = _unwrapped(_plain(value))
            turns = _turns_in(fields, position)
            spoken += [(position, turn, fields) for turn in turns]
            if not turns:
                _check_silent(fields, f"messages[{position}]")
                self.skipped += 1
        if sum(len(turn.text) + len(turn.speaker) for _, turn, _ in spoken) > MAX_CHARACTERS:
            raise UsageError(f"The messages have over {MAX_CHARACTERS:,} characters. Add them in several calls.")

        read = []
        for position, turn, fields in spoken:
            message = self._message(turn, fields, f"messages[{position}]")
            if message.text:
                read.append(message)
            else:
                self.skipped += 1
        return read

    def _message(self, turn: Turn, fields: dict[str, Any], place: str) -> Message:
        speaker = turn.speaker
        if speaker not in ("user", "assistant"):
            speaker = self._cleaned(speaker)
        text = self._cleaned(turn.text)
        time = turn.time
        if fields.get("at") is not None:
            time = _time_of(fields["at"], place)
        id_hash = None
        if fields.get("id") not in (None, ""):
            id_hash = hash_of_name(fields["id"], f"{place}: id")
        return Message(speaker, text, time, id_hash, digest=fingerprint(f"{speaker}: {text}"))

    def _cleaned(self, text: str) -> str:
        text = strip_blocks(normalize(text).replace("\0", ""))
        return without_blobs(self._redacted(text)).strip()

    def _redacted(self, text: str) -> str:
        digest = blake2b(text.encode(), digest_size=16).digest()
        if digest in self._harmless:
            return text
        secrets = find_secrets(text, self._config.redact)
        if secrets:
            self.secret_types.update(secret.type for secret in secrets)
            return redact(text, self._config.redact)
        if len(self._harmless) >= _MAX_HARMLESS:
            self._harmless.clear()
        self._harmless.add(digest)
        return text


def for_sending(messages: object) -> list[Any]:
    """Return the messages as a list of plain data, less the bytes of pictures and files, which no one reads."""
    return [_without_bytes(_plain(message)) for message in _as_list(messages)]


def _without_bytes(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_bytes(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_bytes(item) for item in value]
    if isinstance(value, str):
        return without_blobs(value)
    if isinstance(value, int | float | date | UUID):
        return value
    return None


def hash_of_name(name: object, what: str) -> str:
    """Hash the caller's name for a message or a conversation, which may be a secret such as a session's id."""
    if isinstance(name, bool) or not isinstance(name, str | int | UUID) or len(str(name)) > MAX_NAME_CHARACTERS:
        raise UsageError(f"{what} must be a number, or a text of at most {MAX_NAME_CHARACTERS:,} characters.")
    return fingerprint(ascii(str(name)).replace(" ", r"\x20"))  # so that white space tells two names apart too


def _as_list(messages: object) -> list[object]:
    """Take a list of messages, a single one, or a text, which is the user's."""
    if isinstance(messages, str):
        return [{"role": "user", "content": messages}]
    if isinstance(messages, Mapping) or hasattr(messages, "model_dump"):
        return [messages]
    if isinstance(messages, bytes) or not isinstance(messages, Iterable):
        raise UsageError(f"messages must be a list like [{_EXAMPLE}], not {type(messages).__name__}.")
    values = list(islice(messages, MAX_MESSAGES + 1))
    if len(values) > MAX_MESSAGES:
        raise UsageError(f"There are over {MAX_MESSAGES:,} messages. Add them in several calls.")
    return values


def _plain(value: Any, depth: int = 0) -> Any:
    """Turn the SDKs' objects, which may also stand inside a mapping, into mappings and lists."""
    if depth > _MAX_NESTING:  # only a tool's arguments and results go so deep
        return None
    if hasattr(value, "model_dump"):
        value = value.model_dump(warnings=False)
    if isinstance(value, Mapping):
        return {str(key): _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, depth + 1) for item in value]
    return value


def _unwrapped(fields: Any) -> Any:
    """Take the message out of a whole reply of OpenAI's chat API."""
    with suppress(TypeError, LookupError):
        return fields["choices"][0]["message"]
    return fields


def _turns_in(fields: Any, position: int) -> list[Turn]:
    place = f"messages[{position}]"
    if not isinstance(fields, dict):
        raise UsageError(f"{place} must be a message like {_EXAMPLE}, not {type(fields).__name__}.")
    role = fields.get("role")
    if isinstance(role, str) and role_named(role) == "":
        return []
    if not isinstance(fields.get("content"), str | list | dict | None):
        raise UsageError(f"{place}: content must be text or a list of blocks, not {type(fields['content']).__name__}.")
    turns = read_message(fields)
    if turns is not None:
        return turns
    if role is None:
        raise UsageError(f"{place} has no role. A message looks like {_EXAMPLE}.")
    if role_named(str(role)) is None:
        shown = one_line(redact(str(role)[:200]), 40)
        raise UsageError(f"{place} has the role '{shown}'. Use 'user' or 'assistant', and put a name under 'name'.")
    if "function_call" in fields or "refusal" in fields or "audio" in fields:
        return []
    raise UsageError(f"{place} has no content. A message looks like {_EXAMPLE}.")


def _check_silent(fields: dict[str, Any], place: str) -> None:
    """Refuse a bad time or id in an empty message too, so that the caller's fault does not show only now and then."""
    if fields.get("role") not in ("user", "assistant"):
        return
    if fields.get("at") is not None:
        _time_of(fields["at"], place)
    if fields.get("id") is not None:
        hash_of_name(fields["id"], f"{place}: id")


def _time_of(at: object, place: str) -> str:
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(at, date):
            return dates.stamp(dates.read_time(at.isoformat()))
        if isinstance(at, str):
            return dates.stamp(dates.read_time(at))
        if isinstance(at, int | float) and not isinstance(at, bool):
            return dates.stamp(datetime.fromtimestamp(at, UTC))
    raise UsageError(f"{place}: at must be a datetime, Unix seconds, or a text like 2026-03-01T10:00:00Z.")
