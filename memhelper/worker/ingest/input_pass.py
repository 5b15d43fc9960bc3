"""Makes one pass over an input.

`InputPass.run` shows the steps of a pass, and `InputPass.take_in` what becomes of each source that has changed.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from memhelper.database.limits import why_too_long
from memhelper.disk.repository import Repository
from memhelper.model import clock, dates
from memhelper.model.entry import Entry
from memhelper.model.source_id import is_added, is_file
from memhelper.redact import redact
from memhelper.sources.added.input import AddedInput
from memhelper.sources.capture.checkouts import remember_checkouts
from memhelper.sources.model import (
    Content,
    Input,
    ReaderBugError,
    Scan,
    Source,
    SourceError,
)
from memhelper.store.erased import read_erased
from memhelper.worker.ingest import takeover, upgrade
from memhelper.worker.ingest.erased import without_erased
from memhelper.worker.ingest.extractive import Extractor
from memhelper.worker.ingest.passages import PassageSink
from memhelper.worker.ingest.quote_states import mark_unavailable, quote_states
from memhelper.worker.ingest.reading import Reading, in_batches
from memhelper.worker.ingest.source_changes import (
    LastPass,
    SourceChanges,
    is_extractive,
    pending_parts,
    upgrade_of,
)
from memhelper.worker.ingest.upgrade import CarryOver, ReadingNote, is_from_other_reader, ledger_signature
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.checkout import is_between_commits
from memhelper.worker.write.distilled_record import is_beside_memories
from memhelper.worker.write.ledger import PendingPart
from memhelper.worker.write.mirror import original_file, withdraw
from memhelper.worker.write.workspace import Workspace

FULL_PASS_SECONDS = 3600  # how long a deleted row may go unnoticed behind a cursor, or an edit behind a checkpoint
PAUSE_SECONDS = 180  # added turns go to the model when their conversation has been silent for so long,
ENOUGH_TURNS = 30  # or when so many of them wait
_TURNS_PER_LOCK = 100
_LONGEST_NAME = 600  # of a source in a problem, whose line must still have room for the cause


class Failure(NamedTuple):
    """Why a source could not be read, when it had this signature."""

    signature: str
    problem: str


class InputPass:
    """Reads what has changed in one input, and takes it in. `is_read` says whether any input has a source."""

    def __init__(
        self,
        workspace: Workspace,
        source_input: Input,
        progress: TickProgress,
        failures: dict[str, Failure],
        is_read: Callable[[str], bool],
    ) -> None:
        self._workspace = workspace
        self._config = workspace.config
        self._input = source_input
        self._progress = progress
        self._failures = failures
        self._is_read = is_read
        self._is_copied = is_extractive(workspace.config)
        self._extractor = Extractor(workspace, progress, is_read)
        self._passages = PassageSink(workspace, source_input)
        self._upgrade = upgrade_of(workspace.config, workspace.ledger, source_input.name)
        self._erasures_before = len(workspace.erasures)
        self._erased_in = cache(partial(read_erased, workspace.folder))  # by scope
        self._has_dropped_readings = False
        self._committed_times = cache(_committed_times)
        self._is_between_commits = cache(partial(is_between_commits, workspace.config))

    def run(self, scan: Scan, note_advance: Callable[[], None]) -> None:
        """Take in the new and changed sources, and then note those that are gone. Raises InputAwayError."""
        name = self._input.name
        ledger = self._workspace.ledger
        is_taken_over = takeover.was_read_elsewhere(self._workspace, self._input)
        if is_taken_over:
            takeover.require_known_file(self._workspace, self._input)

        def is_deleted(source: str) -> bool:
            """After a takeover, a missing file may just not have reached this host."""
            return scan.complete and not is_taken_over and self._input.owns(source)

        cited = self._workspace.read(lambda catalog: catalog.unchecked_sources())
        unchecked = set(filter(self._input.owns, cited))  # their quotes have not been looked for yet

        last = LastPass.load(ledger, name)
        scan.last_cursor = last.cursor
        if unchecked or self._needs_full_pass(last):
            full_pass_at = time.time()
        else:
            full_pass_at = last.full_pass_at
            scan.cursor = last.cursor

        whole = unchecked | self._due_for_whole_reading()
        done = 0
        with closing(SourceChanges(self._config, self._input, ledger)) as changes:
            for sources in changes.changed(scan, also=whole, find_outdated=self._passages.outdated):
                note_advance()
                unchecked -= {source.id for source in sources}
                with ledger.look_ahead([source.id for source in sources]):
                    for count in self._read_and_take_in(sources, scan, whole):
                        note_advance()
                        done += count
                        self._progress.advance(f"Reading {name}", done, None)
            if scan.complete:
                for gone in changes.gone():
                    note_advance()
                    self._withdraw_excluded(gone)
                    record_gone(self._workspace, gone, is_deleted)
                self._passages.drop_unseen(changes.unseen)
        newly_deleted = [source for source in scan.deleted if ledger.signature_of(source)]
        record_gone(self._workspace, newly_deleted, is_deleted=lambda _: True)

        mark_unavailable(self._workspace, unchecked, is_deleted)
        if scan.complete:
            takeover.note_read_here(self._workspace, self._input)
        self._passages.mark_complete()
        remember_checkouts(self._workspace.folder, scan.checkouts)
        if not scan.cursor or self._has_dropped_readings:
            full_pass_at = 0
        LastPass(scan.cursor, full_pass_at, self._is_copied, upgrade.READER_VERSION).save(ledger, name)

    def _read_and_take_in(self, sources: list[Source], scan: Scan, whole: set[str]) -> Iterator[int]:
        """Take the sources in, batch by batch, and yield the size of each."""
        if not isinstance(self._input, AddedInput):
            for batch in in_batches(self.read(sources, scan, whole)):
                self.take_in(batch)
                yield len(batch)
            return
        for start in range(0, len(sources), _TURNS_PER_LOCK):
            ids = [source.id for source in sources[start : start + _TURNS_PER_LOCK]]
            # Read under the lock, or a purge or an erase in between would be undone.
            with self._workspace.locked():
                turns = self._input.reread(ids, trusts_last_pass=False).present
                self.take_in(list(self.read(turns, scan, whole)))
            yield len(ids)

    def read(self, sources: list[Source], scan: Scan, whole: set[str]) -> Iterator[Reading]:
        """Read each source as far as needed, and those named in `whole` from their start."""
        for source in sources:
            self._workspace.check()
            if self._workspace.erased_sources.get(source.id) == source.signature:
                continue
            if self._is_between_commits() and is_beside_memories(self._config, source.id):
                continue
            try:
                failure = self._failures.get(source.id)
                if failure and failure.signature == source.signature:
                    raise SourceError(failure.problem)
                appended = None if source.id in whole else self._read_appended(source)
                reading = appended or self._read_whole(source)
                self._check_storable(reading)
            except SourceError as error:
                self._note_failure(source, error, scan)
            else:
                yield reading

    def take_in(self, batch: list[Reading]) -> None:
        """Store the sources' passages, copy their parts or queue them for the model, and check what is quoted."""
        with self._workspace.locked():  # so that no erase comes in between
            self._take_in([reading for reading in batch if not self._is_erased(reading)])

    def _is_erased(self, reading: Reading) -> bool:
        """Whether nothing of the source may be kept, not even its id. Otherwise it is read again in the next pass."""
        source = reading.source
        scope = reading.content.scope
        if is_added(source.id):  # it was read under the lock
            return False
        if self._workspace.was_erased(scope, self._erasures_before):
            self._has_dropped_readings = True
            return True
        if reading.parts or not self._erased_in(scope) or self._workspace.ledger.signature_of(source.id):
            return False
        self._workspace.erased_sources[source.id] = source.signature
        return True

    def _take_in(self, batch: list[Reading]) -> None:
        taken = []
        for reading in batch:
            if reading.source.is_withheld:
                self._passages.remove(reading.source)
            else:
                self._leave_old_scope(reading)
                taken.append(reading)
        self._passages.write(taken)
        if self._is_copied:
            self._copy(taken)
        with self._workspace.locked():
            states = []
            for reading in batch:
                states += quote_states(self._workspace, reading)
            self._workspace.set_quote_states(states)
            quoted = {evidence.source for evidence, _ in states}
            with self._workspace.ledger.transaction():
                for reading in batch:
                    if is_added(reading.source.id):
                        self._record_added(reading)
                    else:
                        self._record(reading, is_quoted=reading.source.id in quoted)
        self._progress.count("sources", len(taken))

    def _needs_full_pass(self, last: LastPass) -> bool:
        if last.is_copied != self._is_copied or last.reader_version != upgrade.READER_VERSION:
            return True
        if self._passages.lacks_sources():
            return True
        if isinstance(self._input, AddedInput):  # nothing changes behind its cursor but by the worker's own hand
            return False
        return clock.has_elapsed(FULL_PASS_SECONDS, since=last.full_pass_at)

    def _due_for_whole_reading(self) -> set[str]:
        """Return the transcripts of which only the end was read for a while. Samples can miss an edit."""
        appended = self._workspace.ledger.appended_since()
        return {source for source, since in appended.items() if clock.has_elapsed(FULL_PASS_SECONDS, since)}

    def _read_appended(self, source: Source) -> Reading | None:
        """Read what the source has gained at its end. Return None if it has to be read whole."""
        ledger = self._workspace.ledger
        if source.read_after is None or self._is_copied:  # copies are matched against all of a source's parts
            return None
        if source.is_withheld:
            return None
        checkpoint = ledger.checkpoint(source.id)
        signature = ledger.signature_of(source.id)
        if checkpoint is None or is_from_other_reader(signature) or not self._passages.may_append(source, signature):
            return None
        content = source.read_after(checkpoint)
        if content is None:
            return None
        content = without_erased(source.id, content, self._erased_in(content.scope))
        parts = pending_parts(source.id, content, self._time_of(source, content), ledger.keys_of(source.id))
        return Reading(source, content, parts, carry_over=None)

    def _read_whole(self, source: Source) -> Reading:
        if source.is_withheld and not self._citing(source.id):  # there is no quote to look for
            return Reading(source, Content(None, ()), [], CarryOver(source.id, ReadingNote()))
        content = source.read()
        content = without_erased(source.id, content, self._erased_in(content.scope))
        parts = pending_parts(source.id, content, self._time_of(source, content))
        carry_over = self._upgrade.carry_over(source, content, parts, partial(self._citing, source.id))
        return Reading(source, content, parts, carry_over)

    def _check_storable(self, reading: Reading) -> None:
        if self._config.database:
            problem = why_too_long(reading.content.scope, reading.source.id)
            if problem:
                raise SourceError(problem)

    def _time_of(self, source: Source, content: Content) -> str:
        """Return when the source last spoke: a file's last commit, else its last edit, else now."""
        if content.began and self._workspace.ledger.signature_of(source.id) is None:
            return content.began
        if content.modified:
            file = original_file(self._config, source.id)
            committed = self._committed_times(file.parent).get(file.name)
            for moment in (committed, content.modified):
                if moment and not clock.is_future(dates.seconds(moment) or 0):
                    return moment
        return dates.stamp()

    def _note_failure(self, source: Source, error: SourceError, scan: Scan) -> None:
        if isinstance(error, ReaderBugError):
            self._config.log.exception(f"Reading {source.id} failed.", error.__cause__ or error)
        self._workspace.ledger.drop_checkpoint(source.id)
        self._passages.remove(source)
        self._failures[source.id] = Failure(source.signature, str(error))
        scan.problems.append(f"{source.id[:_LONGEST_NAME]}: {error}")
        scan.skipped["unreadable"] += 1
        mark_unavailable(self._workspace, [source.id], is_deleted=lambda _: False)

    def _leave_old_scope(self, reading: Reading) -> None:
        """Withdraw a source's facts from the scope that it has left, as whoever moved it does not want them there."""
        source = reading.source.id
        for scope in self._workspace.ledger.scope_changed(source, reading.content.scope):
            entries = [entry for entry in self._citing(source) if entry.scope == scope]
            plan = partial(withdraw, entries, "its source left the scope")
            for entry in self._workspace.change(plan, self._progress):
                self._progress.problem(f"{source} has another scope now, and {entry.path} stays. Move or forget it.")

    def _copy(self, batch: list[Reading]) -> None:
        for reading in batch:
            if not self._keeps_old_copies(reading):
                self._extractor.add_source(reading.source.id, reading.content.scope, reading.parts)
        self._extractor.write()

    def _keeps_old_copies(self, reading: Reading) -> bool:
        """Whether an older reader's copies stay. They do not if one shows what now counts as a secret."""
        if not (reading.carry_over and reading.carry_over.note.keeps_copies):
            return False
        bodies = [entry.body for entry in self._copies_of(reading.source.id)]
        return all(redact(body, self._config.redact) == body for body in bodies)

    def _record(self, reading: Reading, is_quoted: bool) -> None:
        """Write the reading to the ledger, which queues the parts that it did not have."""
        ledger = self._workspace.ledger
        source = reading.source
        content = reading.content
        signature = ledger_signature(source, self._is_copied)
        appended_at = None
        if reading.carry_over is None:
            ledger.record_appended(source.id, signature, reading.parts)
            appended_at = time.time()
        else:
            reading.carry_over.record(ledger)
            if self._was_distilled_as_first_read(reading, is_quoted):
                ledger.replace_keys(source.id, [part.key for part in reading.parts])
            needs_no_call = self._is_copied or source.is_withheld
            ledger.record(self._input.name, source.id, signature, content.scope, [] if needs_no_call else reading.parts)
        if content.checkpoint and not self._is_copied and not source.is_withheld:
            ledger.record_checkpoint(source.id, signature, content.checkpoint, appended_at)
        elif source.read_after:
            ledger.drop_checkpoint(source.id)

    def _record_added(self, reading: Reading) -> None:
        """Queue a new turn, and let it wait for others of its conversation, so that they share a call."""
        ledger = self._workspace.ledger
        source = reading.source
        if ledger.signature_of(source.id) == ledger_signature(source, self._is_copied):
            return  # only a purge can have changed its text, and what that leaves is no news
        self._record(reading, is_quoted=False)
        if reading.parts:
            until = (source.modified_at or 0) + PAUSE_SECONDS
            ledger.defer(reading.parts[0], until, ENOUGH_TURNS, self._config.max_source_bytes)

    def _was_distilled_as_first_read(self, reading: Reading, is_quoted: bool) -> bool:
        """Whether the model has seen this row as the first release spelled it, which is seen enough.

        Where that release's ledger is there and the row is unchanged, `Upgrade` knows this already. A clone has none.
        """
        source = reading.source.id
        if self._is_copied or is_file(source) or reading.content.first_reading is None:
            return False
        if not is_quoted and not is_from_other_reader(self._workspace.ledger.signature_of(source)):
            return False
        parts = reading.parts_as_first_read()
        return bool(parts) and all(map(self._was_distilled, parts))

    def _was_distilled(self, part: PendingPart) -> bool:
        if self._workspace.ledger.had_facts(part) is not None:
            return True
        holders = self._workspace.read(lambda catalog: catalog.look_up(part.scope, "digest", part.digest))
        return any(not entry.copied_body_hash for entry in holders)

    def _withdraw_excluded(self, gone: list[str]) -> None:
        """Archive the word-for-word copies of files that are excluded now."""
        for source in gone:
            if is_file(source) and not self._is_read(source):
                plan = partial(withdraw, self._copies_of(source), f"{source} is excluded")
                self._workspace.change(plan, self._progress)

    def _citing(self, source: str) -> list[Entry]:
        return self._workspace.read(lambda catalog: catalog.citing(source))

    def _copies_of(self, source: str) -> list[Entry]:
        return [entry for entry in self._citing(source) if entry.copied_body_hash]


def record_gone(workspace: Workspace, sources: list[str], is_deleted: Callable[[str], bool]) -> None:
    """Note that no input has these sources any more."""
    if not sources:
        return
    with workspace.locked():
        mark_unavailable(workspace, sources, is_deleted)
        workspace.index.passages.remove(sources)
        with workspace.ledger.transaction():
            for source in sources:
                workspace.ledger.record_gone(source)


def _committed_times(folder: Path) -> dict[str, str]:
    """Return, by name, when each file of the folder was last committed."""
    if not folder.is_dir():
        return {}
    repository = Repository.around(folder)
    if repository is None:
        return {}
    return repository.committed_times()
