"""Reads the inputs, queues what is new for the model, and checks that quoted evidence is still there.

`Ingester` runs a thread for each input. `InputPass.run` shows the steps of a pass, and `InputPass.take_in` what becomes
of each source that has changed.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from memhelper.disk.repository import Repository
from memhelper.index.catalog import Catalog
from memhelper.model import clock, dates
from memhelper.model.entry import Entry, Evidence, Freshness
from memhelper.model.quotes import canonical
from memhelper.model.source_id import is_file
from memhelper.redact import redact
from memhelper.sources.model import (
    Content,
    Input,
    InputAwayError,
    ReaderBugError,
    Reread,
    Rereadable,
    Scan,
    Source,
    SourceError,
)
from memhelper.worker.ingest import upgrade
from memhelper.worker.ingest.extractive import Extractor
from memhelper.worker.ingest.redacted_quotes import holds_quote
from memhelper.worker.ingest.source_changes import (
    LastPass,
    SourceChanges,
    clean_inputs,
    is_extractive,
    pending_parts,
    upgrade_of,
)
from memhelper.worker.ingest.upgrade import CarryOver, is_from_other_reader, ledger_signature
from memhelper.worker.runtime.report import InputStatus, TickProgress
from memhelper.worker.runtime.threads import in_background
from memhelper.worker.write.ledger import PendingPart
from memhelper.worker.write.mirror import original_file, withdraw
from memhelper.worker.write.workspace import Workspace

FULL_PASS_SECONDS = 3600  # how long a deleted row may go unnoticed behind a cursor, or an edit behind a checkpoint
_PARTS_PER_WRITE = 300
_PROBLEMS_IN_STATUS = 20


class Reading(NamedTuple):
    """A source that was just read, with its redacted parts as the ledger queues them."""

    source: Source
    content: Content
    parts: list[PendingPart]
    carry_over: CarryOver | None  # None if the content is only what follows the source's checkpoint

    @property
    def is_appended(self) -> bool:
        return self.carry_over is None


class _Failure(NamedTuple):
    signature: str
    problem: str


class Ingester:
    """Reads all inputs in each tick, and remembers between ticks what could not be read."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.inputs = clean_inputs(workspace.config)
        self._failures: dict[str, _Failure] = {}  # by source, so that a bad file is parsed only once
        self._threads: dict[str, threading.Thread] = {}
        self._advanced: dict[str, float] = {}  # when each input last made progress
        self._away: set[str] = set()  # the inputs that could not be reached in this tick
        self._requeued: set[str] = set()  # the sources that were found edited just before a call, in this tick

    def retry(self) -> None:
        """Have the sources that could not be read tried again."""
        self._failures.clear()

    def start(self, progress: TickProgress) -> None:
        """Read each input in a thread of its own, so that one which hangs holds up no other."""
        self._forget_removed_inputs()
        self._away.clear()
        self._requeued.clear()
        for source_input in self.inputs:
            if source_input.name not in self.unfinished():
                self._note_advance(source_input.name)
                self._threads[source_input.name] = in_background(partial(self._ingest, source_input, progress))

    def wait(self, stall_seconds: float) -> None:
        """Return when each input is done, or has made no progress for that long."""
        for name, thread in self._threads.items():
            while thread.is_alive() and time.monotonic() - self._advanced[name] < stall_seconds:
                thread.join(0.2)
                self._workspace.check()

    def unfinished(self) -> list[str]:
        """Return the names of the inputs that are still being read."""
        return [name for name, thread in self._threads.items() if thread.is_alive()]

    def still_current(self, parts: list[PendingPart], progress: TickProgress) -> list[PendingPart]:
        """Return the waiting parts that may go to the model now.

        Since a row was read, it may have gone, changed or moved. Rows that cannot be looked up go on waiting.
        """
        held: set[PendingPart] = set()
        for source_input in self.inputs:
            if not isinstance(source_input, Rereadable):
                continue
            name = source_input.name
            ids = self._workspace.ledger.signatures(name, [part.source for part in parts])
            if not ids:
                continue
            reread = Reread()
            if name not in self._away and name not in self.unfinished():
                try:
                    reread = source_input.reread(ids)
                except InputAwayError as error:
                    self._away.add(name)
                    progress.problem(str(error))
            own = {part for part in parts if part.source in ids}
            held |= own - self._catch_up(self._new_pass(source_input, progress), own, reread)
        return [part for part in parts if part not in held]

    def _ingest(self, source_input: Input, progress: TickProgress) -> None:
        """Make one pass over the input, and report how it went."""
        name = source_input.name
        scan = Scan()
        with self._workspace.step(f"Reading {name}", progress):
            try:
                self._new_pass(source_input, progress).run(scan, partial(self._note_advance, name))
            except InputAwayError as error:
                scan.problems.append(str(error))
                self._away.add(name)
        for problem in scan.problems:
            progress.problem(problem)
        progress.count("skipped", scan.skipped.total())
        problems = scan.problems[:_PROBLEMS_IN_STATUS]
        status = InputStatus(name=name, away=name in self._away, skipped=dict(scan.skipped), problems=problems)
        progress.inputs.append(status)

    def _catch_up(self, input_pass: "InputPass", waiting: set[PendingPart], reread: Reread) -> set[PendingPart]:
        """Bring the ledger up to date with sources that were read again. Return the waiting parts that stand."""
        _record_gone(self._workspace, reread.gone, lambda source: source in reread.deleted)
        standing = {part for part in waiting if part.source in reread.trusted}
        for reading in input_pass.read(reread.present, Scan(), whole=set()):
            source = reading.source.id
            own = {part for part in waiting if part.source == source}
            same = {part for part in own if part.scope == reading.content.scope}
            if source not in self._requeued:  # or a row that reads differently each time would never be sent
                keys = {part.key for part in reading.parts}
                same = {part for part in same if part.key in keys}
            if same != own:
                self._requeued.add(source)
                input_pass.take_in([reading])
            standing |= same
        return standing

    def _new_pass(self, source_input: Input, progress: TickProgress) -> "InputPass":
        return InputPass(self._workspace, source_input, progress, self._failures, self._is_read)

    def _is_read(self, source: str) -> bool:
        return any(source_input.owns(source) for source_input in self.inputs)

    def _note_advance(self, name: str) -> None:
        self._advanced[name] = time.monotonic()

    def _forget_removed_inputs(self) -> None:
        ledger = self._workspace.ledger
        names = [source_input.name for source_input in self.inputs]
        for name in set(ledger.get("inputs", [])) - set(names):
            _record_gone(self._workspace, ledger.present_sources(name), is_deleted=lambda _: False)
            LastPass().save(ledger, name)
        ledger.put("inputs", names)


class InputPass:
    """Reads what has changed in one input, and takes it in. `is_read` says whether any input has a source."""

    def __init__(
        self,
        workspace: Workspace,
        source_input: Input,
        progress: TickProgress,
        failures: dict[str, _Failure],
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
        self._upgrade = upgrade_of(workspace.config, workspace.ledger, source_input.name)
        self._committed_times = cache(_committed_times)

    def run(self, scan: Scan, note_advance: Callable[[], None]) -> None:
        """Take in the new and changed sources, and then note those that are gone. Raises InputAwayError."""
        name = self._input.name
        ledger = self._workspace.ledger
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
            for sources in changes.changed(scan, also=whole):
                note_advance()
                unchecked -= {source.id for source in sources}
                for batch in _in_batches(self.read(sources, scan, whole)):
                    self.take_in(batch)
                    note_advance()
                    done += len(batch)
                    self._progress.advance(f"Reading {name}", done, None)
            if scan.complete:
                for gone in changes.gone():
                    note_advance()
                    self._withdraw_excluded(gone)
                    _record_gone(self._workspace, gone, is_deleted=self._input.owns)

        _mark_unavailable(self._workspace, unchecked, lambda source: scan.complete and self._input.owns(source))
        if not scan.cursor:
            full_pass_at = 0
        LastPass(scan.cursor, full_pass_at, self._is_copied, upgrade.READER_VERSION).save(ledger, name)

    def read(self, sources: list[Source], scan: Scan, whole: set[str]) -> Iterator[Reading]:
        """Read each source as far as needed, and those named in `whole` from their start."""
        for source in sources:
            self._workspace.check()
            try:
                failure = self._failures.get(source.id)
                if failure and failure.signature == source.signature:
                    raise SourceError(failure.problem)
                appended = None if source.id in whole else self._read_appended(source)
                reading = appended or self._read_whole(source)
            except SourceError as error:
                self._note_failure(source, error, scan)
            else:
                yield reading

    def take_in(self, batch: list[Reading]) -> None:
        """Copy the sources' parts or queue them for the model, and check the quotes that were taken from them."""
        for reading in batch:
            self._leave_old_scope(reading)
        if self._is_copied:
            self._copy(batch)
        with self._workspace.locked():
            states = []
            for reading in batch:
                states += self._quote_states(reading)
            self._workspace.set_quote_states(states)
            with self._workspace.ledger.transaction():
                for reading in batch:
                    self._record(reading)
        self._progress.count("sources", len(batch))

    def _needs_full_pass(self, last: LastPass) -> bool:
        if last.is_copied != self._is_copied or last.reader_version != upgrade.READER_VERSION:
            return True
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
        checkpoint = ledger.checkpoint(source.id)
        if checkpoint is None or is_from_other_reader(ledger.signature_of(source.id)):
            return None
        content = source.read_after(checkpoint)
        if content is None:
            return None
        parts = pending_parts(source.id, content, self._time_of(source, content), ledger.keys_of(source.id))
        return Reading(source, content, parts, carry_over=None)

    def _read_whole(self, source: Source) -> Reading:
        content = source.read()
        parts = pending_parts(source.id, content, self._time_of(source, content))
        carry_over = self._upgrade.carry_over(source, content, parts, partial(self._citing, source.id))
        return Reading(source, content, parts, carry_over)

    def _time_of(self, source: Source, content: Content) -> str:
        """Return when the source last spoke: a file's last commit, else its last edit, else now."""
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
        self._failures[source.id] = _Failure(source.signature, str(error))
        scan.problems.append(f"{source.id}: {error}")
        scan.skipped["unreadable"] += 1
        _mark_unavailable(self._workspace, [source.id], is_deleted=lambda _: False)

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

    def _quote_states(self, reading: Reading) -> list[tuple[Evidence, Freshness]]:
        """Look for each quote that entries have taken from the source."""
        source = reading.source.id
        if reading.is_appended:  # what a source gains at its end takes no quote away
            quotes = self._workspace.read(lambda catalog: catalog.missing_quotes_from(source))
        else:
            quotes = self._workspace.read(lambda catalog: catalog.quotes_from(source))
        if not quotes:
            return []
        parts = reading.parts + _unabridged_parts(reading)
        keys = {part.key for part in parts}
        # With and without headings, as a quote may run across a place where the source is now split.
        text = canonical(" ".join([part.whole_text for part in parts] + [part.text for part in parts]))
        states: list[tuple[Evidence, Freshness]] = []
        for evidence in quotes:
            is_carried = reading.carry_over and reading.carry_over.vouches_for(evidence.quote, keys)
            is_fresh = is_carried or holds_quote(text, evidence.quote)
            states.append((evidence, "fresh" if is_fresh else "stale"))
        return states

    def _record(self, reading: Reading) -> None:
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
            needs_no_call = self._is_copied or self._was_distilled_unabridged(reading)
            reading.carry_over.record(ledger)
            ledger.record(self._input.name, source.id, signature, content.scope, [] if needs_no_call else reading.parts)
        if content.checkpoint and not self._is_copied:
            ledger.record_checkpoint(source.id, signature, content.checkpoint, appended_at)
        elif source.read_after:
            ledger.drop_checkpoint(source.id)

    def _was_distilled_unabridged(self, reading: Reading) -> bool:
        """Whether the model has seen this row with the columns that are withheld now, which is seen enough."""
        parts = _unabridged_parts(reading)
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


def _mark_unavailable(workspace: Workspace, sources: Iterable[str], is_deleted: Callable[[str], bool]) -> None:
    """Mark the quotes of a deleted source as orphaned, and those of one that is excluded or unreadable as unknown."""
    states: list[tuple[Evidence, Freshness]] = []
    for source in sources:
        quotes = workspace.read(partial(_quotes_from, source))
        if quotes:
            state: Freshness = "orphaned" if is_deleted(source) else "unknown"
            states += [(evidence, state) for evidence in quotes]
    if states:
        workspace.set_quote_states(states)


def _quotes_from(source: str, catalog: Catalog) -> list[Evidence]:
    return catalog.quotes_from(source)


def _record_gone(workspace: Workspace, sources: list[str], is_deleted: Callable[[str], bool]) -> None:
    if not sources:
        return
    with workspace.locked():
        _mark_unavailable(workspace, sources, is_deleted)
        with workspace.ledger.transaction():
            for source in sources:
                workspace.ledger.record_gone(source)


def _unabridged_parts(reading: Reading) -> list[PendingPart]:
    return pending_parts(reading.source.id, Content(reading.content.scope, reading.content.unabridged), time="")


def _in_batches(readings: Iterator[Reading]) -> Iterator[list[Reading]]:
    """Group readings, so that many small sources share one write."""
    batch: list[Reading] = []
    parts = 0
    for reading in readings:
        batch.append(reading)
        parts += len(reading.parts)
        if parts >= _PARTS_PER_WRITE:
            yield batch
            batch = []
            parts = 0
    if batch:
        yield batch


def _committed_times(folder: Path) -> dict[str, str]:
    """Return, by name, when each file of the folder was last committed."""
    if not folder.is_dir():
        return {}
    repository = Repository.around(folder)
    if repository is None:
        return {}
    return repository.committed_times()
