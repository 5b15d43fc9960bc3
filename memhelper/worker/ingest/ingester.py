"""Reads the inputs: queues what is new for the model, and checks that quoted evidence is still there."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from memhelper.config import Config
from memhelper.disk.repository import Repository
from memhelper.model import clock, dates
from memhelper.model.entry import Evidence, Freshness
from memhelper.model.quotes import canonical
from memhelper.model.source_id import is_file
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
from memhelper.worker.ingest.extractive import Extractor
from memhelper.worker.ingest.redacted_quotes import holds_quote
from memhelper.worker.ingest.redaction_upgrade import adopt_digests
from memhelper.worker.ingest.source_changes import (
    SourceChanges,
    clean_inputs,
    is_extractive,
    pending_parts,
    signature_of,
)
from memhelper.worker.runtime.report import InputStatus, TickProgress
from memhelper.worker.runtime.threads import in_background
from memhelper.worker.write.ledger import Pending
from memhelper.worker.write.mirror import original_file, withdraw
from memhelper.worker.write.workspace import Workspace

FULL_PASS_SECONDS = 3600  # how long a deleted row may go unnoticed behind a cursor, or an edit behind a checkpoint
_PARTS_PER_WRITE = 300


class Read(NamedTuple):
    source: Source
    content: Content
    parts: list[Pending]
    is_appended: bool  # the content is only what follows the source's checkpoint


class Ingester:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._config = workspace, workspace.config
        self.inputs = clean_inputs(workspace.config)
        self._unusable: dict[str, tuple[str, str]] = {}  # signature and problem, so a bad file is parsed only once
        self._threads: dict[str, threading.Thread] = {}
        self._advanced: dict[str, float] = {}  # when each input last made progress
        self._away: set[str] = set()  # the inputs that could not be reached in this tick
        self._requeued: set[str] = set()  # the sources that were found edited just before a call, in this tick

    def retry(self) -> None:
        self._unusable.clear()

    def start(self, progress: TickProgress) -> None:
        """Read each input in a thread of its own, so that one which hangs holds up no other."""
        self._forget_removed_inputs()
        self._away.clear()
        self._requeued.clear()
        for each in self.inputs:
            if each.name not in self.unfinished():
                self._advanced[each.name] = time.monotonic()
                self._threads[each.name] = in_background(partial(self._ingest, each, progress))

    def wait(self, stall_seconds: float) -> None:
        """Return when each input is done, or has made no progress for that long."""
        for name, thread in self._threads.items():
            while thread.is_alive() and time.monotonic() - self._advanced[name] < stall_seconds:
                thread.join(0.2)
                self._workspace.check()

    def unfinished(self) -> list[str]:
        return [name for name, thread in self._threads.items() if thread.is_alive()]

    def still_current(self, parts: list[Pending], progress: TickProgress) -> list[Pending]:
        """The waiting parts that may go to the model now. Since a row was read, it may have gone, changed or moved.

        Rows that cannot be looked up go on waiting.
        """
        held: set[Pending] = set()
        for each in self.inputs:
            if not isinstance(each, Rereadable):
                continue
            with self._workspace.locked():
                ids = self._workspace.ledger.signatures(each.name, [part.source for part in parts])
            if not ids:
                continue
            reread = Reread()
            if each.name not in self._away and each.name not in self.unfinished():
                try:
                    reread = each.reread(ids)
                except InputAwayError as error:
                    self._away.add(each.name)
                    progress.problem(str(error))
            own = {part for part in parts if part.source in ids}
            held |= own - self._catch_up(each.name, own, reread, progress)
        return [part for part in parts if part not in held]

    def _catch_up(self, name: str, waiting: set[Pending], reread: Reread, progress: TickProgress) -> set[Pending]:
        """Bring the ledger up to date with sources that were read again. Returns the waiting parts that stand."""
        self._record_gone(reread.gone, reread.deleted.__contains__)
        standing = {part for part in waiting if part.source in reread.trusted}
        for read in self._read(reread.present, set(), Scan(), lambda *_: dates.stamp()):
            source, content, parts, _ = read
            own = {part for part in waiting if part.source == source.id}
            same = {part for part in own if part.scope == content.scope}
            if source.id not in self._requeued:  # or a row that reads differently each time would never be sent
                keys = {part.key for part in parts}
                same = {part for part in same if part.key in keys}
            if same != own:
                self._requeued.add(source.id)
                self._take_in(name, [read], Extractor(self._workspace, progress, self._is_read), progress)
            standing |= same
        return standing

    def _ingest(self, source_input: Input, progress: TickProgress) -> None:
        scan, away = Scan(), False
        with self._workspace.step(f"Reading {source_input.name}", progress):
            try:
                self._pass_over(source_input, scan, Extractor(self._workspace, progress, self._is_read), progress)
            except InputAwayError as error:
                scan.problems.append(str(error))
                self._away.add(source_input.name)
                away = True
        for problem in scan.problems:
            progress.problem(problem)
        progress.count("skipped", scan.skipped.total())
        problems = scan.problems[:20]
        progress.inputs.append(
            InputStatus(name=source_input.name, away=away, skipped=dict(scan.skipped), problems=problems)
        )

    def _pass_over(self, source_input: Input, scan: Scan, extractor: Extractor, progress: TickProgress) -> None:
        workspace, name, mode = self._workspace, source_input.name, is_extractive(self._config)
        with workspace.locked():
            unchecked = set(filter(source_input.owns, workspace.catalog.unchecked_sources()))
            cursor, full_at, last_mode = workspace.ledger.get(f"cursor {name}") or (None, 0, mode)
        scan.last_cursor = cursor
        if not unchecked and last_mode == mode and not clock.has_elapsed(FULL_PASS_SECONDS, since=full_at):
            scan.cursor = cursor
        else:
            full_at = time.time()
        time_of, done = partial(_source_time, self._config, cache(_committed_times)), 0
        with closing(SourceChanges(self._config, source_input, workspace.ledger, workspace.locked)) as changes:
            whole = unchecked | self._due_for_whole_reading()
            for sources in changes.changed(scan, whole):
                self._advanced[name] = time.monotonic()
                unchecked -= {source.id for source in sources}
                for batch in _in_batches(self._read(sources, whole, scan, time_of)):
                    self._take_in(name, batch, extractor, progress)
                    self._advanced[name] = time.monotonic()
                    done += len(batch)
                    progress.advance(f"Reading {name}", done, None)
            if scan.complete:
                for gone in changes.gone():
                    self._advanced[name] = time.monotonic()
                    self._withdraw_excluded(gone, progress)
                    self._record_gone(gone, source_input.owns)
        self._record_gone(unchecked, lambda source: scan.complete and source_input.owns(source), in_ledger=False)
        with workspace.locked():
            workspace.ledger.put(f"cursor {name}", [scan.cursor, full_at if scan.cursor else 0, mode])

    def _due_for_whole_reading(self) -> set[str]:
        """Transcripts of which only the end was read for a while. Samples can miss an edit that keeps the length."""
        with self._workspace.locked():
            appended = self._workspace.ledger.appended_since()
        return {source for source, since in appended.items() if clock.has_elapsed(FULL_PASS_SECONDS, since)}

    def _read_appended(self, source: Source, time_of: Callable[[str, Content], str]) -> Read | None:
        """What the source has gained at its end, or None if it has to be read whole."""
        workspace = self._workspace
        # Word-for-word copies are matched against all of a source's parts.
        if source.read_after is None or is_extractive(self._config):
            return None
        with workspace.locked():
            checkpoint = workspace.ledger.checkpoint(source.id)
            if checkpoint is None:
                return None
            earlier_keys = workspace.ledger.keys_of(source.id)
        content = source.read_after(checkpoint)
        if content is None:
            return None
        parts = pending_parts(source.id, content, time_of(source.id, content), earlier_keys)
        return Read(source, content, parts, is_appended=True)

    def _read_whole(self, source: Source, time_of: Callable[[str, Content], str]) -> Read:
        content = source.read()
        parts = pending_parts(source.id, content, time_of(source.id, content))
        return Read(source, content, parts, is_appended=False)

    def _read(
        self, sources: list[Source], whole: set[str], scan: Scan, time_of: Callable[[str, Content], str]
    ) -> Iterator[Read]:
        """Read each source as far as needed, and those named in `whole` from their start."""
        for source in sources:
            self._workspace.check()
            try:
                signature, problem = self._unusable.get(source.id, ("", ""))
                if problem and signature == source.signature:
                    raise SourceError(problem)
                appended = None if source.id in whole else self._read_appended(source, time_of)
                read = appended or self._read_whole(source, time_of)
            except SourceError as error:
                if isinstance(error, ReaderBugError):
                    self._config.log.exception(f"Reading {source.id} failed.", error.__cause__ or error)
                with self._workspace.locked():
                    self._workspace.ledger.drop_checkpoint(source.id)
                self._unusable[source.id] = source.signature, str(error)
                scan.problems.append(f"{source.id}: {error}")
                scan.skipped["unreadable"] += 1
                self._record_gone([source.id], lambda _: False, in_ledger=False)
            else:
                yield read

    def _take_in(self, name: str, batch: list[Read], extractor: Extractor, progress: TickProgress) -> None:
        workspace, copies = self._workspace, is_extractive(self._config)
        self._leave_old_scopes(batch, progress)
        if copies:
            for read in batch:
                extractor.add_source(read.source.id, read.content.scope, read.parts)
            extractor.write()
        with workspace.locked():
            workspace.index.set_quote_states([state for read in batch for state in self._quote_states(read)])
            with workspace.ledger.transaction():
                for read in batch:
                    self._record(name, read)
        progress.count("sources", len(batch))

    def _record(self, name: str, read: Read) -> None:
        ledger = self._workspace.ledger
        source, content, parts, is_appended = read
        signature = signature_of(source, self._config)
        copies = is_extractive(self._config)
        if is_appended:
            ledger.record_appended(source.id, signature, parts)
        else:
            waiting = [] if copies or self._was_distilled_unabridged(source, content) else parts
            adopt_digests(ledger, source.id, signature, waiting)
            ledger.record(name, source.id, signature, content.scope, waiting)
        if content.checkpoint and not copies:
            ledger.record_checkpoint(source.id, signature, content.checkpoint, time.time() if is_appended else None)
        elif source.read_after:
            ledger.drop_checkpoint(source.id)

    def _was_distilled_unabridged(self, source: Source, content: Content) -> bool:
        """Leaving a column out of a row that the model has seen whole is no reason to send it again."""
        parts = _unabridged_parts(source, content)
        for part in parts:
            holders = self._workspace.catalog.marked(part.scope, "digest", part.digest)
            if self._workspace.ledger.had_facts(part) is None and all(entry.extracted for entry in holders):
                return False
        return bool(parts)

    def _is_read(self, source: str) -> bool:
        return any(each.owns(source) for each in self.inputs)

    def _leave_old_scopes(self, batch: list[Read], progress: TickProgress) -> None:
        """Whoever moves a source to another scope does not want its facts to stay behind."""
        workspace = self._workspace
        with workspace.locked():
            for source, content, *_ in batch:
                for scope in workspace.ledger.scope_changed(source.id, content.scope):
                    entries = workspace.catalog.marked(scope, "source", source.id)
                    for entry in workspace.change(partial(withdraw, entries, "its source left the scope"), progress):
                        progress.problem(
                            f"{source.id} has another scope now, and {entry.path} stays. Move or forget it."
                        )

    def _withdraw_excluded(self, gone: list[str], progress: TickProgress) -> None:
        """Word-for-word copies of a file go once that file is excluded."""
        workspace = self._workspace
        for source in gone:
            if is_file(source) and not self._is_read(source):
                with workspace.locked():
                    copies = [entry for entry in workspace.catalog.citing(source) if entry.extracted]
                    workspace.change(partial(withdraw, copies, f"{source} is excluded"), progress)

    def _quote_states(self, read: Read) -> list[tuple[Evidence, Freshness]]:
        source, content, parts, is_appended = read
        catalog = self._workspace.catalog
        # What a source gains at its end takes no quote away.
        quotes = catalog.missing_quotes_from(source.id) if is_appended else catalog.quotes_from(source.id)
        if not quotes:
            return []
        parts = [*parts, *_unabridged_parts(source, content)]
        # With and without headings, as a quote may run across a place where the source is now split.
        text = canonical(" ".join([*(part.whole_text for part in parts), *(part.text for part in parts)]))
        return [(evidence, "fresh" if holds_quote(text, evidence.quote) else "stale") for evidence in quotes]

    def _record_gone(self, sources: Iterable[str], is_deleted: Callable[[str], bool], in_ledger: bool = True) -> None:
        """A source that is merely excluded or unreadable leaves its evidence unknown, not orphaned."""
        workspace = self._workspace
        if not (sources := list(sources)):
            return
        with workspace.locked():
            quotes = [evidence for source in sources for evidence in workspace.catalog.quotes_from(source)]
            workspace.index.set_quote_states([(e, "orphaned" if is_deleted(e.source) else "unknown") for e in quotes])
            with workspace.ledger.transaction():
                for source in sources if in_ledger else ():
                    workspace.ledger.record_gone(source)

    def _forget_removed_inputs(self) -> None:
        ledger, names = self._workspace.ledger, [each.name for each in self.inputs]
        with self._workspace.locked():
            for name in set(ledger.get("inputs", [])) - set(names):
                self._record_gone(ledger.present_sources(name), lambda _: False)
                ledger.put(f"cursor {name}", None)
            ledger.put("inputs", names)


def _unabridged_parts(source: Source, content: Content) -> list[Pending]:
    return pending_parts(source.id, Content(content.scope, content.unabridged), time="")


def _in_batches(reads: Iterator[Read]) -> Iterator[list[Read]]:
    batch, size = list[Read](), 0
    for read in reads:
        batch.append(read)
        size += len(read.parts)
        if size >= _PARTS_PER_WRITE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _source_time(config: Config, committed: Callable[[Path], dict[str, str]], source_id: str, content: Content) -> str:
    if not content.modified:
        return dates.stamp()
    file = original_file(config, source_id)
    known = (committed(file.parent).get(file.name), content.modified)
    credible = (each for each in known if each and not clock.is_future(dates.seconds(each) or 0))
    return next(credible, None) or dates.stamp()


def _committed_times(folder: Path) -> dict[str, str]:
    repository = Repository.around(folder) if folder.is_dir() else None
    return repository.committed_times() if repository else {}
