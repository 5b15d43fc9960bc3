"""Lists and reads one item of `input_files`: a folder or a single file."""

import hashlib
import json
import os
import re
import stat
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from memhelper.config import Config, InputFolder, expand
from memhelper.disk.ignore import Patterns
from memhelper.disk.projects import locate
from memhelper.disk.stamps import outwait_tick
from memhelper.errors import ConfigError
from memhelper.model.dates import stamp
from memhelper.model.source_id import is_file
from memhelper.sources.files.mounts import seems_unmounted
from memhelper.sources.files.place import Place, label_of
from memhelper.sources.files.walk import Walk
from memhelper.sources.formats.read import ParsedFile, read_after, read_file
from memhelper.sources.formats.transcripts import Checkpoint
from memhelper.sources.identity import digest, unique_name
from memhelper.sources.model import Content, InputAwayError, Scan, Source
from memhelper.sources.parts import PartMaker
from memhelper.text import normalize


class _Position(Struct):
    """A transcript's checkpoint, with what else its parts depend on."""

    settings: str
    scope: str | None
    checkpoint: Checkpoint


class FolderInput:
    """Makes a source of each file that the walk finds. It implements `Input`."""

    def __init__(self, config: Config, folder: InputFolder, maker: PartMaker, taken_names: Collection[str]) -> None:
        self.name = unique_name(f"files:{label_of(folder)}", taken_names)
        self.has_passages = config.has_passages(folder)
        self._config = config
        self._folder = folder
        self._maker = maker
        self._passed_over: set[Path] = set()

    def file_of(self, source_id: str) -> Path | None:
        return Place.of(self._config, self._folder).file_of(source_id)

    def owns(self, source_id: str) -> bool:
        if not is_file(source_id):
            return False
        try:
            place = Place.of(self._config, self._folder)
        except ConfigError:
            return False
        file = place.file_of(source_id)
        if file is None or not self._passed_over.isdisjoint((file, *file.parents)):
            return False
        holders = [(root, folder) for root, folder in self._roots() if file.is_relative_to(root)]
        return max(holders, key=lambda holder: len(holder[0].parts))[1] == self._folder

    def sources(self, scan: Scan) -> Iterator[Source]:
        try:
            yield from self._sources(Place.of(self._config, self._folder), scan)
        except ConfigError as error:
            raise InputAwayError(str(error)) from None
        except OSError as error:
            advice = "Mount it, make it readable, or correct input_files."
            raise InputAwayError(f"{self._folder.path}: {error.strerror}. {advice}") from None

    def pauses_compaction(self) -> bool:
        return False

    def _sources(self, place: Place, scan: Scan) -> Iterator[Source]:
        config = self._config
        mode = place.root.stat().st_mode
        walk = Walk(place.root, self._exclude(place.root), self._reserved(place.root), scan)
        settings = (self._scope_of(""), config.max_source_bytes, config.redact)
        if stat.S_ISDIR(mode):
            self._check_mounted(place.root, scan.last_cursor or scan.cursor or "")
        count = 0
        for file in [place.root] if stat.S_ISREG(mode) else walk.files():
            try:
                status = file.stat()
            except FileNotFoundError:
                continue
            except OSError as error:
                walk.unreadable(file, error)
                continue
            projects = config.projects if ".jsonl" in file.name.lower() else ()  # they pick a transcript's scope
            signature = digest((status.st_size, status.st_mtime_ns, status.st_ctime_ns, settings, projects))
            read = partial(self._read, file, status, settings)
            read_after = partial(self._read_after, file, status, settings)
            yield Source(place.id_of(file), signature, read, read_after, status.st_mtime)
            count += 1
        self._passed_over = walk.passed_over
        scan.cursor = str(count)

    def _check_mounted(self, root: Path, last_count: str) -> None:
        if seems_unmounted(root, int(last_count) if last_count.isdecimal() else 0):
            raise InputAwayError(
                f"{self._folder.path} is empty, as if its drive were not mounted. Mount it. "
                "If it is meant to be empty, put any file there, such as '.keep'."
            )

    def _read(self, file: Path, status: os.stat_result, settings: object) -> Content:
        _let_settle(status)
        content = self._content(read_file(file, self._maker), status, settings)
        return replace(content, checksum=_checksum(file, status, settings))

    def _read_after(self, file: Path, status: os.stat_result, settings: object, stored: str) -> Content | None:
        position = msgspec.convert(json.loads(stored), _Position)
        if position.settings != digest(settings):
            return None
        _let_settle(status)
        parsed = read_after(file, self._maker, position.checkpoint)
        if parsed is None:
            return None
        content = self._content(parsed, status, settings)
        if content.scope == position.scope:
            return content
        return None

    def _content(self, parsed: ParsedFile, status: os.stat_result, settings: object) -> Content:
        scope = self._scope_of(parsed.working_folder)
        position = None
        if parsed.checkpoint:
            # Python's own JSON can hold a folder name that is no valid Unicode.
            position = json.dumps(msgspec.to_builtins(_Position(digest(settings), scope, parsed.checkpoint)))
        modified = None
        with suppress(ValueError, OverflowError, OSError):
            modified = stamp(datetime.fromtimestamp(status.st_mtime, UTC).astimezone())
        return Content(scope, parsed.parts, modified, position)

    def _scope_of(self, working_folder: str) -> str | None:
        """Return the scope of the project that a transcript was held in, or else that of the input."""
        is_path = os.path.isabs(working_folder) and "\0" not in working_folder
        found = locate(self._config, Path(working_folder)) if is_path else None
        if found:
            return found[0]
        return self._folder.scope and expand(self._folder.scope, "scope")

    def _exclude(self, root: Path) -> Patterns:
        patterns = [each for pattern in self._folder.exclude for each in _spellings(pattern, self._folder.path)]
        try:
            return Patterns.of(root, patterns)
        except Exception as error:  # pathspec's own error, or that of whichever regex engine it picked
            raise ConfigError(f"exclude of {self._folder.path}: {error}. Write patterns as in .gitignore.") from None

    def _roots(self) -> Iterator[tuple[Path, InputFolder]]:
        for folder in self._config.input_files:
            with suppress(ConfigError):
                yield self._config.path(folder.path, "input_files"), folder

    def _reserved(self, root: Path) -> dict[Path, str]:
        """Return what the walk must leave alone, and why. Raises ConfigError when that is the root itself."""
        mine = _real(root)
        memory = _real(self._config.folder)
        name = self._folder.path
        if mine.is_relative_to(memory):
            raise ConfigError(f"{name} lies in the memory folder, which is never a source. Change input_files.")
        if mine == _real(self._config.file):
            raise ConfigError(f"{name} is the config file, which is never a source. Change input_files.")
        roots = [(_real(other), folder) for other, folder in self._roots()]
        if next(folder for other, folder in roots if other == mine) != self._folder:
            raise ConfigError(f"input_files names {name} twice, and only the first is read. Keep one.")
        others = {other: "in another input" for other, _ in roots}
        return others | {memory: "memory folder", _real(self._config.file): "config file"}


def _checksum(file: Path, status: os.stat_result, settings: object) -> str | None:
    """Hash the file with the settings that shape its parts. Return None if it has changed since it had this status."""
    try:
        with file.open("rb") as stream:
            contents = hashlib.file_digest(stream, "sha256").hexdigest()
        if file.stat().st_ctime_ns == status.st_ctime_ns:
            return digest((contents, settings))
    except OSError:
        pass
    return None


def _let_settle(status: os.stat_result) -> None:
    """Wait until a further edit would give the file another time, so that the next pass notices it."""
    outwait_tick(status.st_mtime_ns)
    outwait_tick(status.st_ctime_ns)


def _spellings(pattern: str, folder: str) -> list[str]:
    """Return what a pattern may mean if it was typed on Windows, or from the config's folder."""
    typed = normalize(pattern)
    start = folder.removeprefix("./").rstrip("/") + "/"
    slashed = re.sub(r"(?<=[\w.*])\\(?=[\w.*]|$)", "/", typed).removeprefix("./")
    from_config = ["/" + slashed.removeprefix(start)] if slashed.startswith(start) and slashed != start else []
    return list(dict.fromkeys((slashed, *from_config)))


def _real(path: Path | str) -> Path:
    return Path(os.path.realpath(path))
