"""Writes to the memory folder, which no other module does.

A set of changes goes into a journal first. Whatever stops the worker, the next write finishes the journal, so the
set is applied exactly once.
"""

import errno
import os
from contextlib import AbstractContextManager, closing, nullcontext, suppress

import msgspec
from msgspec import Struct

from memhelper.config import Config
from memhelper.database.connection import Connection
from memhelper.index.writer import IndexWriter
from memhelper.model import dates
from memhelper.model.entry import revision_of
from memhelper.model.event import Event
from memhelper.sources.added.backend import open_turn_store
from memhelper.store import archive, inbox, modes, tokens
from memhelper.store.atomic import flush_folder, read_if_there, remove_leftovers, replace_file
from memhelper.store.folder_copy import FolderCopy
from memhelper.store.heartbeat import STATUS, open_heartbeat
from memhelper.store.layout import ARCHIVE, DATA, INBOX, stem_of
from memhelper.store.overlap import overlapped
from memhelper.worker.write.changes import Changes, ConcurrentEdit, FileChange
from memhelper.worker.write.erasure import UNWIPED, Erasure, ScopeErasure
from memhelper.worker.write.journal import JOURNAL, open_journal
from memhelper.worker.write.ledger import Ledger, SettledPart, Written
from memhelper.worker.write.purged_turns import purge_turns

_ANSWERS = (inbox.RECEIPTS, INBOX)
# Waiting does not cure these, and one such file must not block every later write.
_LASTING = (errno.EACCES, errno.EPERM, errno.ENAMETOOLONG, errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.EINVAL)


class Journal(Struct, frozen=True):
    """A set of changes as it is stored until all of them are made."""

    files: dict[str, FileChange]
    settled: list[SettledPart]
    explained: list[str]
    erasure: Erasure | None = None
    erased: list[str] = []  # how format version 1 marks a purge
    scope_erasure: ScopeErasure | None = None


class Writer:
    """Writes a plan to the files, the index and the ledger."""

    def __init__(self, config: Config, connection: Connection | None, index: IndexWriter, ledger: Ledger) -> None:
        self._config = config
        self._folder = config.folder
        self._connection = connection
        self._inbox = inbox.open_inbox(config, connection)
        self._heartbeat = open_heartbeat(config, connection)
        self._tokens = tokens.open_tokens(config, connection)
        self._journal = open_journal(self._folder, connection)
        self._copy = FolderCopy(connection, self._folder) if connection else None
        self._index = index
        self._ledger = ledger
        self.erasures: list[ScopeErasure] = []  # those since it was opened, in order

    def write(self, changes: Changes) -> None:
        """Journal the changes and make them. Raises ConcurrentEdit, with nothing written, if an entry has changed."""
        for path, change in changes.files.items():
            if change.is_entry and self._revision(path) != change.expected:
                raise ConcurrentEdit(path)
        journal = Journal(changes.files, changes.settled, changes.explained, changes.erasure, [], changes.scope_erasure)
        if journal.files:
            self._journal.save(msgspec.msgpack.encode(journal), self._journal_limit(journal))
        if journal.files or journal.settled or journal.explained:
            self._apply(journal)

    def finish_interrupted(self) -> None:
        """Make the changes of a journal that an earlier write left behind."""
        journal = self._unfinished()
        if journal is None:
            return
        for path in journal.files:
            remove_leftovers(self._folder / path)
        self._apply(journal)

    def unfinished_paths(self) -> set[str]:
        """Return the files that `finish_interrupted` would write or remove."""
        journal = self._unfinished()
        if journal is None:
            return set()
        return set(journal.files)

    def _unfinished(self) -> Journal | None:
        data = self._journal.load()
        if data is None:
            return None
        try:
            return msgspec.msgpack.decode(data, type=Journal)
        except (msgspec.DecodeError, UnicodeDecodeError):
            self._write(f"{JOURNAL}.damaged", data, modes.OWNER)
            self._journal.clear()
            self._config.log.warning(
                f"{JOURNAL} is damaged and was set aside; the last write before a crash may be incomplete."
            )
            return None

    def _journal_limit(self, journal: Journal) -> int:
        """Return how open the journal's file may be, as it holds the text of all its files."""
        limit = modes.OWNER if journal.erasure or journal.scope_erasure else modes.EVERYONE
        for path, change in journal.files.items():
            limit &= _mode_limit(path, change.mode_limit)
            if change.is_entry:
                limit &= modes.limit_of(self._folder, path)
        return limit

    def _apply(self, journal: Journal) -> None:
        """Make a journal's changes. Every step may be repeated, and their order is what makes a crash harmless.

        Text reaches the archive before it leaves an entry, and a receipt appears once its entry is searchable.
        """
        entries = {path: change for path, change in journal.files.items() if change.is_entry}
        answers = {path: change for path, change in journal.files.items() if path.startswith(_ANSWERS)}
        others = {path: change for path, change in journal.files.items() if path not in entries and path not in answers}
        destroys = bool(journal.erasure or journal.scope_erasure)
        self._write_files(others, entries)
        with self._one_commit(destroys):
            if self._copy:
                self._copy.record(others)
            self._index.sync(entries, own=True)
            self._index.forget_vanished(journal.explained)
            if destroys:
                self._destroy(journal)
                # Whoever gets the receipt must find the destroyed text neither in the journal nor in the request.
                self._flush(journal)
                answers = _removals(answers) | _writes(answers)
                self._journal.save(msgspec.msgpack.encode(Journal(answers, settled=[], explained=[])), modes.EVERYONE)
            else:
                self._record(journal)
            self._inbox.answer({path: change.data for path, change in answers.items()})
            self._flush(journal)
            if journal.files:
                self._journal.clear()

    def _write_files(self, others: dict[str, FileChange], entries: dict[str, FileChange]) -> None:
        with self._index.archived.own_writes(others):
            for path, change in others.items():
                if path == STATUS and change.data:
                    self._heartbeat.write(change.data)
                else:
                    self._write(path, change.data, change.mode_limit)
        overlapped(lambda path: self._write_entry(path, entries[path]), _writes(entries))
        for path, change in _removals(entries).items():
            self._write_entry(path, change)

    def _one_commit(self, destroys: bool) -> AbstractContextManager[None]:
        """Join the steps in PostgreSQL, so that other hosts see a write whole. Wiping works only between commits."""
        if self._connection and not destroys:
            return self._connection.transaction()
        return nullcontext()

    def _destroy(self, journal: Journal) -> None:
        """Take a purged entry or an erased scope out of the databases."""
        if self._copy:
            self._copy.forget_removed_names()
        self._record(journal)
        if journal.scope_erasure:
            self._erase_scope(journal.scope_erasure)

    def _flush(self, journal: Journal) -> None:
        overlapped(flush_folder, {(self._folder / path).parent for path in journal.files})

    def _record(self, journal: Journal) -> None:
        """Record the write in the ledger, and take a purged entry out of the databases."""
        with self._ledger.transaction():
            self._ledger.settle(journal.settled)
            if self._config.git.commit:
                self._ledger.record_written(
                    Written(path, _revision(change.data), change.note, base=change.expected)
                    for path, change in journal.files.items()
                    if not path.startswith(f"{DATA}/")
                )
            if journal.erasure:
                self._ledger.erase(journal.erasure, will_commit=self._config.git.commit)
        if journal.erasure:
            self._index.rewrite_vanished(journal.erasure.vanished)
            with closing(open_turn_store(self._config, self._connection)) as turns:
                purge_turns(turns, self._index.catalog, journal.erasure)
        if journal.erasure or journal.erased:
            self._ledger.wipe()
            self._index.rebuild([journal.erasure.scope] if journal.erasure else [])

    def _erase_scope(self, erasure: ScopeErasure) -> None:
        """Remove what is left of a scope once its files are gone."""
        self.erasures.append(erasure)
        for folder in erasure.folders:
            with suppress(OSError):  # it is gone, or has another scope's file
                (self._folder / folder).rmdir()
            flush_folder((self._folder / folder).parent)
        with suppress(*tokens.UNREADABLE):  # the receipt says so
            tokens.drop_scope_from_tokens(self._tokens, erasure.scope)
        with closing(open_turn_store(self._config, self._connection)) as turns:
            turns.erase(erasure.scope)
        self._ledger.erase_scope(erasure, will_commit=self._config.git.commit)
        self._index.erase_scope(erasure.scope, erasure.paths)
        self._config.log.clear_if_under(self._folder)
        self._write(UNWIPED, b"")
        self.finish_wiping()

    def finish_wiping(self) -> None:
        """Clear the databases' files after an erase. A reader in a long transaction puts that off."""
        if (self._folder / UNWIPED).exists() and all([self._ledger.wipe(), self._index.wipe()]):
            self._write(UNWIPED, None)

    def _write_entry(self, path: str, change: FileChange) -> None:
        """Write or remove an entry's file. If a person's edit came first, that stays, and ours goes to the archive."""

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
            self.set_aside(path, change.scope, change.data, reason, change.mode_limit)

    def set_aside(self, path: str, scope: str | None, data: bytes, reason: str, limit: int) -> None:
        """Keep a change that could not be made in the archive."""
        limit &= modes.limit_of(self._folder, path)
        slug = stem_of(path)
        versions = archive.version_files(scope, slug, data, self._config.redact)
        for file, version in versions.items():
            self._write(file, version, limit)
        event = Event(slug, dates.utc_stamp(), "outdated", reason, scope, path, revision_of(data))
        event_path, event_data = archive.event_file(event)
        self._write(event_path, event_data)
        if self._copy:
            self._copy.record([*versions, event_path])

    def _write(self, path: str, data: bytes | None, limit: int = modes.EVERYONE) -> None:
        """Write a file, or remove it if `data` is None."""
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


def _writes(files: dict[str, FileChange]) -> dict[str, FileChange]:
    return {path: change for path, change in files.items() if change.data is not None}


def _removals(files: dict[str, FileChange]) -> dict[str, FileChange]:
    return {path: change for path, change in files.items() if change.data is None}


def _mode_limit(path: str, limit: int) -> int:
    """Return how open a file may be. A copy that is kept for its secret is the owner's alone."""
    if path.startswith(archive.UNREDACTED):
        return modes.OWNER
    return limit


def _revision(data: bytes | None) -> str | None:
    if data is None:
        return None
    return revision_of(data)
