"""Claude Code and Codex transcripts, streamed a line at a time. One that has grown is read on from a checkpoint."""

import codecs
import io
import json
import os
from collections.abc import Iterator
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from msgspec import Struct, structs

from memhelper.sources.conversations import coding
from memhelper.sources.conversations.messages import object_at
from memhelper.sources.conversations.own_calls import is_own_call
from memhelper.sources.fields import first_time
from memhelper.sources.formats import limits
from memhelper.sources.identity import digest
from memhelper.sources.model import Part, Turn, Workplace
from memhelper.sources.parts import PartMaker

_SNIFFED_LINES = 50
_SESSION_ID_LENGTH = 36
_SAMPLES = 16
_SAMPLE_BYTES = 4096


class Checkpoint(Struct):
    """How far a transcript was read, and all that the next lines depend on. It holds none of what was said."""

    offset: int = 0  # after the last line that was complete
    samples: str = ""  # a hash by which the bytes before the offset are known again
    working_folder: str = ""
    started: str | None = None
    has_events: bool = False
    last_turn: str | None = None  # its digest


class _Said(NamedTuple):
    turn: Turn
    is_model_input: bool


def open_bytes(file: Path) -> IO[bytes]:
    if file.suffix.lower() != ".zst":
        return file.open("rb")
    from zstandard import ZstdDecompressor

    return io.BufferedReader(ZstdDecompressor().stream_reader(file.open("rb"), read_across_frames=True))


def is_transcript(file: Path) -> bool:
    """A session in which nothing was said has only bookkeeping lines, which name their file."""
    session = file.name.partition(".")[0]
    lines = islice(_lines(file, Checkpoint()), _SNIFFED_LINES)
    is_id = len(session) == _SESSION_ID_LENGTH
    return any(coding.is_transcript_line(line) or (is_id and line.get("sessionId") == session) for line in lines)


def workplace_of(file: Path) -> Workplace | None:
    """Read a transcript only as far as it takes to learn where it was held. Return None if the file is none."""
    is_known = False
    for number, line in enumerate(_lines(file, Checkpoint())):
        is_known = is_known or coding.is_transcript_line(line)
        folder = coding.working_folder(line)
        if is_known and folder:
            git = object_at(object_at(line, "payload"), "git")
            return Workplace(folder, str(git.get("repository_url") or ""))
        if not is_known and number >= _SNIFFED_LINES:
            break
    if is_known:
        return Workplace("")
    return None


class Transcript:
    """One reading of a transcript: the whole of it, or what follows a checkpoint."""

    def __init__(self, file: Path, start: Checkpoint | None = None) -> None:
        self._file = file
        self._start = start or Checkpoint()
        self._end = structs.replace(self._start)
        self._can_go_on = file.suffix.lower() != ".zst"

    @property
    def working_folder(self) -> str:
        """Known once the parts are read."""
        return self._end.working_folder

    def has_only_grown(self) -> bool:
        """Whether the file is longer than at the checkpoint and, judging by samples, the same up to there."""
        offset = self._start.offset
        return self._file.stat().st_size > offset and _samples(self._file, offset) == self._start.samples

    def parts(self, maker: PartMaker) -> Iterator[Part]:
        turns = list(self._without_echoes(list(self._turns())))
        if self._start.last_turn is None and is_own_call(turns):
            self._can_go_on = False
            return
        for turn in turns:
            yield from maker.turn(turn)

    def revises_earlier_parts(self) -> bool:
        """Whether the lines just read hold the file's first event, so that its earlier turns no longer count."""
        return self._end.has_events and not self._start.has_events and self._start.last_turn is not None

    def checkpoint(self) -> Checkpoint | None:
        """Where the reading ended, if a later one can go on from there."""
        if not self._can_go_on:
            return None
        return structs.replace(self._end, samples=_samples(self._file, self._end.offset))

    def _turns(self) -> Iterator[_Said]:
        end = self._end
        for line in _lines(self._file, end):
            if coding.is_subagent_session(line):
                self._can_go_on = False
                return
            end.working_folder = end.working_folder or coding.working_folder(line)
            end.started = end.started or first_time([line.get("timestamp")])
            turn = coding.turn_of(line, end.started)
            if turn:
                yield _Said(turn, coding.is_model_input(line))

    def _without_echoes(self, said: list[_Said]) -> Iterator[Turn]:
        """Keep each turn once. Model input also holds injected text, so it counts only in a file without events."""
        end = self._end
        end.has_events = end.has_events or any(not each.is_model_input for each in said)
        for turn, is_model_input in said:
            if is_model_input and end.has_events:
                continue
            this_turn = digest((turn.speaker, turn.text))
            if this_turn != end.last_turn:
                yield turn
            end.last_turn = this_turn


def _lines(file: Path, position: Checkpoint) -> Iterator[dict[str, Any]]:
    """The objects from the position's offset on, which moves along with them.

    A line that is damaged or far too long for a turn is passed over, and one that is half written is left for later.
    """
    limits.check_size(file.stat().st_size, limits.TRANSCRIPT_BYTES)
    size = position.offset
    with open_bytes(file) as stream:
        if size:
            stream.seek(size)
        while line := stream.readline(limits.TRANSCRIPT_LINE_BYTES):
            size += len(line)
            limits.check_size(size, limits.TRANSCRIPT_BYTES, "its expanded size")
            try:
                value = json.loads(line.removeprefix(codecs.BOM_UTF8).decode(errors="replace"), strict=False)
            except (ValueError, RecursionError):
                value = None
            if isinstance(value, dict) or line.endswith(b"\n"):
                position.offset = size
            if isinstance(value, dict):
                yield value


def _samples(file: Path, size: int) -> str:
    """A hash of the file's identity and of evenly spread stretches of its first `size` bytes, both ends among them."""
    length = min(size, _SAMPLE_BYTES)
    with file.open("rb") as stream:
        hasher = blake2b(str(os.fstat(stream.fileno()).st_ino).encode(), digest_size=16)
        for number in range(_SAMPLES):
            stream.seek((size - length) * number // (_SAMPLES - 1))
            hasher.update(stream.read(length))
    return hasher.hexdigest()
