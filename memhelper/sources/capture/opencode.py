"""Reads OpenCode's conversations, which it keeps in one SQLite database as sessions, messages and parts."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from memhelper.config import Config, InputFolder
from memhelper.errors import ConfigError, MemhelperError
from memhelper.model.dates import stamp
from memhelper.sources.capture.owners import Owners
from memhelper.sources.capture.transcript_files import OTHER_PROJECTS
from memhelper.sources.conversations.own_calls import is_own_call
from memhelper.sources.conversations.spoken import spoken
from memhelper.sources.databases.sqlite_file import SQLiteFile
from memhelper.sources.files.place import Place, label_of
from memhelper.sources.identity import digest, unique_name
from memhelper.sources.model import Content, InputAwayError, Part, Scan, Source, SourceError, Turn, Workplace
from memhelper.sources.parts import PartMaker

# A session with a parent is a subagent's, whose "user" is another model.
_SESSIONS = "SELECT id, directory, time_updated FROM session WHERE parent_id IS NULL ORDER BY time_updated DESC"
_STATE = "SELECT count(*), max(time_updated) FROM part WHERE session_id = ?"
_PARTS = """
SELECT message.id, message.time_created, message.data, part.data FROM message JOIN part ON part.message_id = message.id
WHERE message.session_id = ? ORDER BY message.time_created, message.id, part.id
"""
_REFUSAL = "The user rejected permission to use this specific tool call with the following feedback: "
_BUSY_SECONDS = 5


def is_opencode_database(folder: InputFolder) -> bool:
    """A release channel other than the usual one puts its name after a hyphen."""
    return bool(re.fullmatch(r"opencode(-[\w.-]+)?\.db", Path(folder.path).name))


class OpenCodeInput:
    """Makes a source of each session, whose id is that of the database with the session's after a slash."""

    def __init__(self, config: Config, folder: InputFolder, maker: PartMaker, taken_names: Collection[str]) -> None:
        self.name = unique_name(f"files:{label_of(folder)}", taken_names)
        self.has_passages = config.has_passages(folder)
        self.captures = folder.capture
        self._config = config
        self._folder = folder
        self._maker = maker
        self._listed: set[str] = set()

    def is_coding_conversation(self, source_id: str) -> bool:
        return self.file_of(source_id) is not None

    def file_of(self, source_id: str) -> Path | None:
        with suppress(ConfigError):
            place = Place.of(self._config, self._folder)
            if source_id.startswith(f"{place.id_of(place.root)}/"):
                return place.root
        return None

    def owns(self, source_id: str) -> bool:
        if self.captures:  # clearing old conversations away takes back no fact
            return source_id in self._listed
        return self.file_of(source_id) is not None

    def pauses_compaction(self) -> bool:
        return False

    def endings(self, source_id: str) -> Iterator[tuple[Part, ...]]:
        file = self.file_of(source_id)
        if file:
            yield self._read(file, source_id.rpartition("/")[2], None).parts

    def sources(self, scan: Scan) -> Iterator[Source]:
        try:
            place = Place.of(self._config, self._folder)
            if self.captures and not place.root.exists():
                return
            with _opened(place.root, InputAwayError) as db:
                yield from self._sources(db, place, scan)
        except ConfigError as error:
            raise InputAwayError(str(error)) from None

    def _sources(self, db: sqlite3.Connection, place: Place, scan: Scan) -> Iterator[Source]:
        owners = Owners(self._config)
        scan.checkouts = owners.seen_checkouts
        listed = set()
        for session, directory, updated in db.execute(_SESSIONS).fetchall():
            if self.captures and updated / 1000 < scan.since:
                scan.complete = False
                break
            workplace = Workplace(directory)
            is_withheld = owners.withholds(workplace, self._folder)
            if is_withheld and self.captures:
                scan.skipped[OTHER_PROJECTS] += 1
                continue
            scope = owners.scope_of(workplace, self._folder)
            state = updated if is_withheld else db.execute(_STATE, (session,)).fetchall()
            source = Source(
                f"{place.id_of(place.root)}/{session}",
                digest((state, scope, self._config.max_source_bytes, self._config.redact)),
                partial(self._read, place.root, session, scope),
                modified_at=updated / 1000,
                workplace=workplace,
                is_withheld=is_withheld,
            )
            listed.add(source.id)
            if is_withheld:
                scan.withheld.append(source)
            else:
                yield source
        self._listed = listed

    def _read(self, file: Path, session: str, scope: str | None) -> Content:
        turns = []
        with _opened(file, SourceError) as db:
            rows = db.execute(_PARTS, (session,))
            for (_, created, message), pieces in groupby(rows, key=lambda row: row[:3]):
                time = stamp(datetime.fromtimestamp(created / 1000, UTC))
                for role, text in _turns(_object(message), [_object(piece[3]) for piece in pieces]):
                    turns.append(Turn(role, text, time))
        if is_own_call(turns):
            return Content(scope, ())
        return Content(scope, tuple(part for turn in turns for part in self._maker.turn(turn)))


@contextmanager
def _opened(file: Path, failure: type[MemhelperError]) -> Iterator[sqlite3.Connection]:
    try:
        with closing(SQLiteFile(file).open(_BUSY_SECONDS)) as db:
            yield db
    except (sqlite3.Error, OSError) as error:
        advice = "Check the path in input_files. If OpenCode has changed its tables, upgrade memhelper."
        raise failure(f"{file} cannot be read as OpenCode's database ({error}). {advice}") from None


def _turns(message: dict[str, Any], pieces: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """Yield who says what in one message. Within the agent's, the user may answer a question or refuse a tool."""
    role = message.get("role")
    if role not in ("user", "assistant") or message.get("summary") is True:  # which a compaction wrote
        return
    for piece in pieces:
        if piece.get("type") == "text" and _was_said(piece):
            yield role, spoken(str(piece.get("text") or ""))
        elif piece.get("type") == "tool":
            yield "user", _users_reply(piece)


def _was_said(text: dict[str, Any]) -> bool:
    """OpenCode marks what it or a plugin has added, and gives a text that still streams in a start but no end."""
    time = _object(text.get("time"))
    is_streaming = "start" in time and "end" not in time
    return not (text.get("synthetic") or text.get("ignored") or is_streaming)


def _users_reply(tool: dict[str, Any]) -> str:
    state = _object(tool.get("state"))
    error = str(state.get("error") or "")
    if _REFUSAL in error:
        return error.partition(_REFUSAL)[2]
    if tool.get("tool") != "question":
        return ""
    questions = _object(state.get("input")).get("questions") or []
    answers = _object(state.get("metadata")).get("answers") or []
    pairs = zip(questions, answers, strict=False)
    return "\n\n".join(f"Q: {_object(asked).get('question')}\nA: {'; '.join(said)}" for asked, said in pairs if said)


def _object(value: object) -> dict[str, Any]:
    """Return a JSON object, given as such or as text. Anything else counts as an empty one."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value)
    if isinstance(value, dict):
        return value
    return {}
