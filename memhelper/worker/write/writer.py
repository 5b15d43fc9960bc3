"""The one place that writes to the memory folder.

A set of changes goes into a journal first. Whatever stops the worker, the next write finishes the journal, so the
set is applied exactly once.
"""

import errno
import os
from contextlib import suppress

import msgspec
from msgspec import Struct

from memhelper.config import Config
from memhelper.index.writer import IndexWriter
from memhelper.model import dates
from memhelper.model.entry import revision_of
from memhelper.model.event import Event
from memhelper.store import archive, inbox, modes
from memhelper.store.atomic import flush_folder, read_if_there, remove_leftovers, replace_file, write_file
from memhelper.store.layout import ARCHIVE, DATA, stem_of
from memhelper.worker.write.changes import Changes, ConcurrentEdit, FileChange
from memhelper.worker.write.erasure import Erasure
from memhelper.worker.write.ledger import Ledger, Settled, Written

JOURNAL = f"{DATA}/journal"
_ANSWERS = (inbox.RECEIPTS, inbox.INBOX)
# Waiting does not cure these, and one such file must not block every later write.
_LASTING = (errno.EACCES, errno.EPERM, errno.ENAMETOOLONG, errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.EINVAL)


class Journal(Struct, frozen=True):
    files: dict[str, FileChange]
    settled: list[Settled]
    explained: list[str]
    erasure: Erasure | None = None
    erased: list[str] = []  # how format version 1 marks a purge


class Writer:
    def __init__(self, config: Config, index: IndexWriter, ledger: Ledger) -> None:
        self._folder, self._index, self._ledger = config.folder, index, ledger
        self._config = config

    def write(self, changes: Changes) -> None:
        """Raises Overtaken, with nothing written, if a person has changed one of the entries."""
        for path, change in changes.files.items():
            if change.is_entry and self._revision(path) != change.expected:
                raise ConcurrentEdit(path)
        journal = Journal(changes.files, changes.settled, changes.explained, changes.erasure)
        if journal.files:
            write_file(self._folder / JOURNAL, msgspec.msgpack.encode(journal), self._journal_limit(journal))
        if journal.files or journal.settled or journal.explained:
            self._apply(journal)

    def finish_interrupted(self) -> None:
        if (data := read_if_there(self._folder / JOURNAL)) is None:
            return
        try:
            journal = msgspec.msgpack.decode(data, type=Journal)
        except (msgspec.DecodeError, UnicodeDecodeError):
            (self._folder / JOURNAL).replace(self._folder / f"{JOURNAL}.damaged")
            self._config.log.warning(
                f"{JOURNAL} is damaged and was set aside; the last write before a crash may be incomplete."
            )
            return
        for path in journal.files:
            remove_leftovers(self._folder / path)
        self._apply(journal)

    def _journal_limit(self, journal: Journal) -> int:
        limit = modes.OWNER if journal.erasure else modes.EVERYONE
        for path, change in journal.files.items():
            limit &= _mode_limit(path, change.mode_limit)
            if change.is_entry:
                limit &= modes.limit_of(self._folder, path)
        return limit

    def _apply(self, journal: Journal) -> None:
        """Text reaches the archive before it leaves an entry, and a receipt appears once its entry is searchable."""
        entries = {path: change for path, change in journal.files.items() if change.is_entry}
        answers = {path: change for path, change in journal.files.items() if path.startswith(_ANSWERS)}
        with self._index.archived.own_writes(journal.files):
            for path, change in journal.files.items():
                if path not in entries and path not in answers:
                    self._write(path, change.data, change.mode_limit)
        for path, change in sorted(entries.items(), key=lambda item: item[1].data is None):
            self._write_entry(path, change)
        self._index.sync(entries, own=True)
        self._index.forget_vanished(journal.explained)
        self._book(journal, [path for path in journal.files if not path.startswith(f"{DATA}/")])
        if journal.erasure:
            # Whoever gets a purge's receipt must find its text neither in the journal nor in the request.
            self._flush(journal)
            answers = dict(sorted(answers.items(), key=lambda item: item[1].data is not None))
            write_file(self._folder / JOURNAL, msgspec.msgpack.encode(Journal(answers, [], [])))
        for path, change in answers.items():
            self._write(path, change.data)
        self._flush(journal)
        if journal.files:
            self._write(JOURNAL, None)

    def _flush(self, journal: Journal) -> None:
        for folder in {(self._folder / path).parent for path in journal.files}:
            flush_folder(folder)

    def _book(self, journal: Journal, written: list[str]) -> None:
        with self._ledger.transaction():
            self._ledger.settle(journal.settled)
            if self._config.git.commit:
                changes = ((path, journal.files[path]) for path in written)
                self._ledger.record_written(
                    Written(path, _revision(each.data), each.note, each.expected) for path, each in changes
                )
            if journal.erasure:
                self._ledger.erase(journal.erasure, will_commit=self._config.git.commit)
        if journal.erasure:
            self._index.rewrite_vanished(journal.erasure.vanished)
        if journal.erasure or journal.erased:
            self._ledger.wipe()
            self._index.rebuild()

    def _write_entry(self, path: str, change: FileChange) -> None:
        def unchanged() -> bool:
            return self._revision(path) == change.expected

        try:
            if self._revision(path) == _revision(change.data):
                return
            if change.data is None:
                if unchanged():
                    self._write(path, None)
                return
            if replace_file(self._folder / path, change.data, change.mode_limit, only_if=unchanged):
                with suppress(OSError, OverflowError, ValueError):
                    if change.modified is not None:
                        os.utime(self._folder / path, (change.modified, change.modified))
                return
            reason = "a hand edit came first"
        except OSError as error:
            if error.errno not in _LASTING:
                raise
            reason = f"{path} could not be written: {error.strerror}"
        self._config.log.warning(f"A change to {path} was not applied, as {reason}.")
        if change.data is not None:
            self._set_aside(path, change.scope, change.data, reason, change.mode_limit)

    def _set_aside(self, path: str, scope: str | None, data: bytes, reason: str, limit: int) -> None:
        limit &= modes.limit_of(self._folder, path)
        slug, revision = stem_of(path), revision_of(data)
        for file, version in archive.version_files(scope, slug, data, self._config.redact).items():
            self._write(file, version, limit)
        self._write(*archive.event_file(Event(slug, dates.utc_stamp(), "outdated", reason, scope, path, revision)))

    def _write(self, path: str, data: bytes | None, limit: int = modes.EVERYONE) -> None:
        file = self._folder / path
        if data is not None:
            replace_file(file, data, _mode_limit(path, limit))
            return
        file.unlink(missing_ok=True)
        if path.startswith(f"{ARCHIVE}/"):
            with suppress(OSError):  # the folder is named after a purged entry
                file.parent.rmdir()

    def _revision(self, path: str) -> str | None:
        return _revision(read_if_there(self._folder / path))


def _mode_limit(path: str, limit: int) -> int:
    """A copy that is kept for its secret is the owner's alone."""
    return modes.OWNER if path.startswith(archive.UNREDACTED) else limit


def _revision(data: bytes | None) -> str | None:
    return None if data is None else revision_of(data)
