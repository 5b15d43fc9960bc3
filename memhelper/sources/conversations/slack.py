"""Reads the messages of a Slack export, which has a folder for each channel and in it a file for each day."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any

from memhelper.sources.conversations.messages import Fields, object_at
from memhelper.sources.fields import first_time
from memhelper.sources.identity import digest
from memhelper.sources.model import Turn

# Any other subtype is a notice, such as that someone has joined, or the record of an edit or a deletion.
_SPOKEN_SUBTYPES = (
    *(None, "me_message", "bot_message"),
    *("thread_broadcast", "reply_broadcast", "file_share", "file_comment"),
)
_TIMESTAMP = re.compile(r"\d{9,11}(\.\d+)?")
_MARKUP = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")


@dataclass(frozen=True, slots=True)
class Directory:
    """The names of a workspace's people and channels, by their ids."""

    people: dict[str, str]
    channels: dict[str, str]

    @classmethod
    def of(cls, users: list[Any], channels: list[Any]) -> "Directory":
        """Take the names from the items of users.json and channels.json."""
        return cls(
            {str(user.get("id")): _name_of(user) for user in users if isinstance(user, dict)},
            {str(each.get("id")): str(each.get("name") or "") for each in channels if isinstance(each, dict)},
        )

    def id_of(self, channel: str) -> str:
        """Return the id of the channel with this name, which outlasts a renaming and differs between workspaces."""
        return next((key for key, name in self.channels.items() if name == channel), channel)


def is_message(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    return value.get("type") == "message" and bool(_TIMESTAMP.fullmatch(str(value.get("ts"))))


def read_day(messages: list[Any], channel: str, directory: Directory) -> list[Turn]:
    """Return what was said in a channel. Each thread is a conversation of its own, with the message that began it."""
    spoken = [each for each in messages if is_message(each) and each.get("subtype") in _SPOKEN_SUBTYPES]
    by_moment = {float(message["ts"]): message for message in spoken}  # a reply may also be sent to the channel
    people = {str(each.get("user")): _name_of(object_at(each, "user_profile")) for each in spoken}
    people |= {key: name for key, name in directory.people.items() if name}
    known = Directory(people, directory.channels)
    channel_id = directory.id_of(channel)
    turns = []
    for moment, message in sorted(by_moment.items()):
        text = message.get("text")
        if isinstance(text, str) and text.strip():
            turn = Turn(
                speaker=_speaker_of(message, known),
                text=_as_shown(text, known),
                time=first_time([message["ts"]]),
                conversation=digest((channel_id, str(message.get("thread_ts") or ""))),
                order=moment,
                id=digest((channel_id, moment)),
            )
            turns.append(turn)
    return turns


def _name_of(user: Fields) -> str:
    profile = object_at(user, "profile")
    names = (user.get("real_name"), profile.get("real_name"), profile.get("display_name"), user.get("display_name"))
    return str(next(filter(None, names), None) or user.get("name") or "")


def _speaker_of(message: Fields, directory: Directory) -> str:
    user = str(message.get("user") or object_at(message, "comment").get("user") or "")
    name = directory.people.get(user)
    if message.get("subtype") == "bot_message" or "bot_profile" in message:
        name = message.get("username") or name or object_at(message, "bot_profile").get("name")
        return f"{name or 'an app'} (bot)"
    return name or user or "someone"


def _as_shown(text: str, directory: Directory) -> str:
    """Spell mentions and links as Slack shows them. It escapes only three characters."""
    text = _MARKUP.sub(partial(_spelled_out, directory), text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _spelled_out(directory: Directory, markup: re.Match[str]) -> str:
    target: str = markup[1]
    label: str = markup[2] or ""
    key = target[1:]
    if target.startswith("@"):
        return "@" + (directory.people.get(key) or label or key)
    if target.startswith("#"):
        return "#" + (label or directory.channels.get(key) or key)
    if target.startswith("!"):  # everyone, a group of users, or a date
        return label or f"@{key}"
    if not label or target.endswith(label):
        return target.removeprefix("mailto:").removeprefix("tel:")
    return f"{label} ({target})"
