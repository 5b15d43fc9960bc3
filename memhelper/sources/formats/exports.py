"""Reads the exports of ChatGPT, Claude.ai and Slack, zipped or not, and tells their chats from their other files."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from memhelper.disk.stamps import state_of
from memhelper.loose_json import as_strict_json
from memhelper.sources.conversations import slack
from memhelper.sources.conversations.chats import turns_in, with_own_name
from memhelper.sources.formats import limits
from memhelper.sources.formats.json_stream import JsonList
from memhelper.sources.model import Part, SourceError, Turn
from memhelper.sources.parts import PartMaker
from memhelper.text import decode, one_line

_CHATS = re.compile(r"conversations(-\d+)?\.json")  # a large export has several
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_STARTS_WITH_CHAT = re.compile(rb'(?s)\W*\[\s*(?:\]|\{.*?"(?:mapping|chat_messages|currentId|childrenIds)"\s*:)')
_SLACK_TIMESTAMP = re.compile(r'"ts"\s*:\s*"?\d{9}')
_HEAD_BYTES = 256_000
_STREAMED_FROM_BYTES = 2 * limits.MEGABYTE

_SLACK_USERS = ("users.json", "org_users.json")
_SLACK_CHANNELS = ("channels.json", "groups.json", "mpims.json")
_OF_SLACK = frozenset(
    (
        *_SLACK_USERS,
        *_SLACK_CHANNELS,
        *("dms.json", "integration_logs.json", "canvases.json", "file_conversations.json", "lists.json"),
        *("huddle_transcripts.json", "content_flags.json"),
    )
)
_OF_CHATGPT = frozenset(
    (
        *("user.json", "user_settings.json", "chat.html", "message_feedback.json", "model_comparisons.json"),
        *("shared_conversations.json", "export_manifest.json", "library_files.json", "shopping.json", "sora.json"),
        "conversation_asset_file_names.json",
    )
)
_OF_CLAUDE = frozenset(("users.json", "login_history.json", "projects.json", "memories.json"))


# Which files belong to an export.


def account_files(folder: Path, names: Set[str]) -> set[str]:
    """Return those of a folder's names that an unpacked export has beside its chats."""
    of_assistants = names & (_OF_CHATGPT | _OF_CLAUDE)
    if of_assistants and any(_has_chats(folder / name) for name in filter(_CHATS.fullmatch, names)):
        return set(of_assistants)
    of_slack = names & _OF_SLACK
    if of_slack and any(_is_slack_channel(folder / name) for name in names):
        return set(of_slack)
    return set()


def is_zipped_export(file: Path) -> bool:
    """Whether a file is an archive with chats in it. Raises OSError."""
    return file.suffix.lower() == ".zip" and _lists_chats(file, state_of(file.stat()))


def is_large_export(file: Path) -> bool:
    """Whether a JSON file is better read a chat at a time. Only UTF-8 can be."""
    return file.stat().st_size >= _STREAMED_FROM_BYTES and bool(_STARTS_WITH_CHAT.match(_head(file)))


@lru_cache(maxsize=1000)
def _lists_chats(file: Path, _state: object) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return bool(_chat_members(archive) or _slack_days(archive))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        # A download that broke off has no list of its members. Reading it reports that.
        return bool(re.search(rb"(users?|channels|conversations(-\d+)?)\.json|chat\.html", _head(file)))


def _has_chats(file: Path) -> bool:
    return bool(_STARTS_WITH_CHAT.match(_head(file).replace(b"\0", b"")))


def _is_slack_channel(folder: Path) -> bool:
    try:
        days = list(filter(_DAY.fullmatch, os.listdir(folder)))
    except OSError:
        return False
    return bool(days) and bool(_SLACK_TIMESTAMP.search(decode(_head(folder / max(days)))))


def _head(file: Path) -> bytes:
    """Return the start of a file. If it cannot be read, reading it as a source reports the cause."""
    if file.is_file():
        with suppress(OSError), file.open("rb") as stream:
            return stream.read(_HEAD_BYTES)
    return b""


# Unpacked exports.


def read_large_export(file: Path, maker: PartMaker) -> Iterator[Part]:
    limits.check_size(file.stat().st_size, limits.EXPORT_BYTES)
    with file.open("rb") as stream:
        yield from _parts(_chats(stream, "the file"), maker)


def read_slack_day(file: Path, text: str, maker: PartMaker) -> Iterator[Part] | None:
    """Read a file of Slack's messages. Return None if it holds anything else."""
    if not _SLACK_TIMESTAMP.search(text):
        return None
    try:
        messages = list(JsonList(io.StringIO(as_strict_json(text)), "the file").items())
    except SourceError:  # the reader of other JSON says what is wrong
        return None
    if not messages or not all(map(slack.is_message, messages)):
        return None
    folder = file.parent.parent
    lists = [folder / name for name in (*_SLACK_USERS, *_SLACK_CHANNELS)]
    directory = _directory_in(folder, tuple(state_of(each.stat()) for each in lists if each.is_file()))
    return _parts(slack.read_day(messages, file.parent.name, directory), maker)


@lru_cache(maxsize=4)
def _directory_in(folder: Path, _states: object) -> slack.Directory:
    return _directory(partial(_items_of_file, folder))


def _items_of_file(folder: Path, name: str) -> Iterable[Any]:
    file = folder / name
    if not file.is_file():
        return []
    limits.check_size(file.stat().st_size, limits.CHAT_BYTES, name)
    return JsonList(io.StringIO(decode(file.read_bytes())), name).items()


def _directory(items_of: Callable[[str], Iterable[Any]]) -> slack.Directory:
    users = [user for name in _SLACK_USERS for user in _counted(items_of(name))]
    channels = [channel for name in _SLACK_CHANNELS for channel in _counted(items_of(name))]
    return slack.Directory.of(users, channels)


# Zipped exports.


def read_zipped_export(file: Path, maker: PartMaker) -> Iterator[Part]:
    """Read the chats in an archive. Nothing is unpacked to disk, and pictures and attachments are not touched."""
    try:
        with zipfile.ZipFile(file) as archive:
            yield from _parts(_zipped_turns(archive), maker)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise SourceError("the archive is damaged or cut short. Download it again.") from None


def _zipped_turns(archive: zipfile.ZipFile) -> Iterator[Turn]:
    chats = _chat_members(archive)
    days = _slack_days(archive)
    if not chats and not days:
        raise SourceError("the archive is no export of ChatGPT, Claude.ai or Slack. Unpack it, and name its folder.")
    _check_members([*chats, *days])
    for member in chats:
        with archive.open(member) as stream:
            yield from _chats(stream, one_line(member.filename))
    members = {_path_of(member): member for member in archive.infolist()}
    directories: dict[PurePosixPath, slack.Directory] = {}
    for day in days:
        channel = _path_of(day).parent
        root = channel.parent
        if root not in directories:
            directories[root] = _directory(partial(_items_of_member, archive, members, root))
        messages = list(_counted(_items_of_member(archive, members, channel, _path_of(day).name)))
        yield from slack.read_day(messages, channel.name, directories[root])


def _items_of_member(
    archive: zipfile.ZipFile, members: dict[PurePosixPath, zipfile.ZipInfo], folder: PurePosixPath, name: str
) -> Iterator[Any]:
    member = members.get(folder / name)
    if member:
        _check_members([member])
        limits.check_size(member.file_size, limits.CHAT_BYTES, one_line(member.filename))
        with archive.open(member) as stream:
            yield from _items(stream, one_line(member.filename))


def _check_members(members: list[zipfile.ZipInfo]) -> None:
    """Refuse what expands too far, before any of it is read. zipfile never gives more than a declared size."""
    size = sum(member.file_size for member in members)
    limits.check_size(size, limits.EXPORT_BYTES, "the expanded size of its chats")
    packed = sum(member.compress_size for member in members)
    if size > limits.TEXT_BYTES and size > limits.EXPANSION * packed:
        raise SourceError(f"its chats expand more than {limits.EXPANSION} times, as no export does. Add it to exclude.")
    if any(member.flag_bits & 1 for member in members):
        raise SourceError("the archive needs a password. Unpack it, and name its folder.")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise SourceError("the archive is packed in an unusual way. Unpack it, and name its folder.")


def _chat_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = [member for member in archive.infolist() if _CHATS.fullmatch(_path_of(member).name)]
    return sorted(members, key=_path_of)


def _slack_days(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    paths = {_path_of(member): member for member in archive.infolist()}
    roots = {path.parent for path in paths if path.name in _OF_SLACK}
    return [paths[path] for path in sorted(paths) if _DAY.fullmatch(path.name) and path.parent.parent in roots]


def _path_of(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


# Both kinds.


def _chats(stream: IO[bytes], name: str) -> Iterator[Turn]:
    for number, chat in enumerate(_counted(_items(stream, name)), start=1):
        turns = turns_in(chat)
        if turns is None:
            raise SourceError(f"item {number} of {name} is no chat. Export it again, or add it to exclude.")
        yield from with_own_name(turns, f"{name} {number}")


def _items(stream: IO[bytes], name: str) -> Iterator[Any]:
    with io.TextIOWrapper(stream, encoding="utf-8-sig") as text:
        yield from JsonList(text, name).items()


def _counted(items: Iterable[Any]) -> Iterator[Any]:
    for number, item in enumerate(items):
        if number >= limits.PARTS:
            raise limits.too_much(f"the file is over the limit of {limits.PARTS:,} chats or messages")
        yield item


def _parts(turns: Iterable[Turn], maker: PartMaker) -> Iterator[Part]:
    for turn in turns:
        yield from maker.turn(turn)
