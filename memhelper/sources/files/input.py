"""Lists and reads one item of `input_files`: a folder or a single file."""

import hashlib
import json
import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path

import msgspec
from msgspec import Struct

from memhelper.config import Config, InputFolder, expand
from memhelper.disk.ignore import Patterns
from memhelper.disk.stamps import outwait_tick
from memhelper.errors import ConfigError
from memhelper.model.dates import stamp
from memhelper.model.source_id import is_file
from memhelper.sources.capture.owners import Owners
from memhelper.sources.capture.transcript_files import OTHER_PROJECTS, latest_transcripts, workplace_of
from memhelper.sources.files.mounts import seems_unmounted
from memhelper.sources.files.place import Place, label_of
from memhelper.sources.files.walk import Walk
from memhelper.sources.formats.read import ParsedFile, read_after, read_as_records, read_endings, read_file
from memhelper.sources.formats.transcripts import Checkpoint
from memhelper.sources.identity import digest, unique_name
from memhelper.sources.model import Content, InputAwayError, Part, Scan, Source, Workplace
from memhelper.sources.parts import PartMaker
from memhelper.text import normalize


class _Position(Struct):
    """A transcript's checkpoint, with what else its parts depend on."""

    settings: str
    scope: str | None
    checkpoint: Checkpoint


@dataclass(frozen=True, slots=True)
class _Listed:
    """A file as a pass found it."""

    file: Path
    status: os.stat_result
    settings: object  # that shape its parts
    owners: Owners
    workplace: Workplace | None
    is_withheld: bool
    scan: Scan


class FolderInput:
    """Makes a source of each file that the walk finds. It implements `Input` and `ReadableFromEnd`."""

    def __init__(self, config: Config, folder: InputFolder, maker: PartMaker, taken_names: Collection[str]) -> None:
        self.name = unique_name(f"files:{label_of(folder)}", taken_names)
        self.has_passages = config.has_passages(folder)
        self.captures = folder.capture
        self._config = config
        self._folder = folder
        self._maker = maker
        self._passed_over: set[Path] = set()

    def is_coding_conversation(self, source_id: str) -> bool:
        file = self.file_of(source_id) if self.owns(source_id) else None
        return file is not None and workplace_of(file) is not None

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
        if self.captures and not file.exists():  # clients clear old conversations away, which takes back no fact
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

    def endings(self, source_id: str) -> Iterator[tuple[Part, ...]]:
        file = self.file_of(source_id)
        if file:
            yield from read_endings(file, self._maker)

    def pauses_compaction(self) -> bool:
        return False

    def _sources(self, place: Place, scan: Scan) -> Iterator[Source]:
        config = self._config
        walk = Walk(place.root, self._exclude(place.root), self._reserved(place.root), scan)
        settings = (self._folder.scope and expand(self._folder.scope, "scope"), config.max_source_bytes, config.redact)
        owners = Owners(config)
        scan.checkouts = owners.seen_checkouts
        count = 0
        for file in self._files(walk, scan):
            try:
                status = file.stat()
            except FileNotFoundError:
                continue
            except OSError as error:
                walk.unreadable(file, error)
                continue
            if self.captures and status.st_mtime < scan.since:
                scan.complete = False
                break
            count += 1
            workplace = workplace_of(file) if owners.guards(self._folder) else None
            is_withheld = workplace is not None and owners.withholds(workplace, self._folder)
            if self.captures and workplace is None:
                scan.skipped["unreadable, or no conversation"] += 1
            elif self.captures and is_withheld:
                scan.skipped[OTHER_PROJECTS] += 1
            else:
                source = self._source(place, _Listed(file, status, settings, owners, workplace, is_withheld, scan))
                if is_withheld:
                    scan.withheld.append(source)
                else:
                    yield source
        self._passed_over = walk.passed_over
        scan.cursor = str(count)

    def _files(self, walk: Walk, scan: Scan) -> Iterable[Path]:
        if self.captures and not walk.root.is_file():
            return latest_transcripts(walk.root, walk.exclude)
        mode = walk.root.stat().st_mode
        if stat.S_ISREG(mode):
            return [walk.root]
        if stat.S_ISDIR(mode):
            self._check_mounted(walk.root, scan.last_cursor or scan.cursor or "")
        return walk.files()

    def _source(self, place: Place, listed: _Listed) -> Source:
        status = listed.status
        picks_scope: object = ()
        if self.captures and listed.workplace:  # so that a further project has no transcript read again
            picks_scope = listed.owners.scope_of(listed.workplace, self._folder)
        elif ".jsonl" in listed.file.name.lower():
            picks_scope = self._config.projects
        source_id = place.id_of(listed.file)
        return Source(
            source_id,
            digest((status.st_size, status.st_mtime_ns, status.st_ctime_ns, listed.settings, picks_scope)),
            partial(self._read, source_id, listed),
            partial(self._read_after, listed),
            status.st_mtime,
            listed.workplace,
            listed.is_withheld,
        )

    def _check_mounted(self, root: Path, last_count: str) -> None:
        if seems_unmounted(root, int(last_count) if last_count.isdecimal() else 0):
            raise InputAwayError(
                f"{self._folder.path} is empty, as if its drive were not mounted. Mount it. "
                "If it is meant to be empty, put any file there, such as '.keep'."
            )

    def _read(self, source_id: str, listed: _Listed) -> Content:
        def report(problem: str) -> None:
            listed.scan.problems.append(f"{source_id}: {self._maker.clean(problem)}")

        _let_settle(listed.status)
        content = self._content(read_file(listed.file, replace(self._maker, report=report)), listed)
        has_chats = any(part.turn_id for part in content.parts)  # the turns of a transcript have no id
        may_have_only_notices = not content.parts and listed.file.suffix.lower() == ".json"
        if has_chats or may_have_only_notices:
            content = replace(content, first_reading=cache(partial(read_as_records, listed.file, self._maker)))
        return replace(content, checksum=_checksum(listed.file, listed.status, listed.settings))

    def _read_after(self, listed: _Listed, stored: str) -> Content | None:
        position = msgspec.convert(json.loads(stored), _Position)
        if position.settings != digest(listed.settings):
            return None
        _let_settle(listed.status)
        parsed = read_after(listed.file, self._maker, position.checkpoint)
        if parsed is None:
            return None
        content = self._content(parsed, listed)
        if content.scope == position.scope:
            return content
        return None

    def _content(self, parsed: ParsedFile, listed: _Listed) -> Content:
        workplace = listed.workplace
        if workplace is None or workplace.folder != parsed.working_folder:
            workplace = Workplace(parsed.working_folder)
        scope = listed.owners.scope_of(workplace, self._folder)
        if not listed.is_withheld and listed.owners.withholds(workplace, self._folder):
            return Content(scope, ())  # it has only named its folder since it was listed
        position = None
        if parsed.checkpoint:
            # Python's own JSON can hold a folder name that is no valid Unicode.
            position = json.dumps(msgspec.to_builtins(_Position(digest(listed.settings), scope, parsed.checkpoint)))
        modified = None
        with suppress(ValueError, OverflowError, OSError):
            modified = stamp(datetime.fromtimestamp(listed.status.st_mtime, UTC).astimezone())
        return Content(scope, parsed.parts, modified, position)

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
