"""Reads the inputs: queues what is new for the model, and checks that quoted evidence is still there."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from memhelper.config import Config
from memhelper.sources.model import Content, Input, InputAwayError, Reread, Rereadable, Scan, Source, SourceError
from memhelper.store import dates
from memhelper.store.entry import Evidence, Freshness
from memhelper.worker.curation.quotes import canonical
from memhelper.worker.extractive import Extractor, source_file, withdraw
from memhelper.worker.git import Repository
from memhelper.worker.ledger import Pending
from memhelper.worker.report import InputStatus, Tally
from memhelper.worker.source_changes import SourceChanges, clean_inputs, is_extractive, pending_parts, signature_of
from memhelper.worker.threads import in_background
from memhelper.worker.workspace import Workspace

FULL_PASS_SECONDS = 3600  # how long a deleted row may go unnoticed behind a cursor
_PARTS_PER_WRITE = 300

Read = tuple[Source, Content, list[Pending]]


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

    def start(self, tally: Tally) -> None:
        """Read each input in a thread of its own, so that one which hangs holds up no other."""
        self._forget_removed_inputs()
        self._away.clear()
        self._requeued.clear()
        for each in self.inputs:
            if each.name not in self.unfinished():
                self._advanced[each.name] = time.monotonic()
                self._threads[each.name] = in_background(partial(self._ingest, each, tally))

    def wait(self, stall_seconds: float) -> None:
        """Return when each input is done, or has made no progress for that long."""
        for name, thread in self._threads.items():
            while thread.is_alive() and time.monotonic() - self._advanced[name] < stall_seconds:
                thread.join(0.2)
                self._workspace.check()

    def unfinished(self) -> list[str]:
        return [name for name, thread in self._threads.items() if thread.is_alive()]

    def still_current(self, parts: list[Pending], tally: Tally) -> list[Pending]:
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
                    tally.problem(str(error))
            own = {part for part in parts if part.source in ids}
            held |= own - self._catch_up(each.name, own, reread, tally)
        return [part for part in parts if part not in held]

    def _catch_up(self, name: str, waiting: set[Pending], reread: Reread, tally: Tally) -> set[Pending]:
        """Bring the ledger up to date with sources that were read again. Returns the waiting parts that stand."""
        self._record_gone(reread.gone, reread.deleted.__contains__)
        standing: set[Pending] = set()
        for read in self._read(reread.present, Scan(), lambda *_: dates.stamp()):
            source, content, parts = read
            own = {part for part in waiting if part.source == source.id}
            same = {part for part in own if part.scope == content.scope}
            if source.id not in self._requeued:  # or a row that reads differently each time would never be sent
                keys = {part.key for part in parts}
                same = {part for part in same if part.key in keys}
            if same != own:
                self._requeued.add(source.id)
                self._take_in(name, [read], Extractor(self._workspace, tally, self._is_read), tally)
            standing |= same
        return standing

    def _ingest(self, source_input: Input, tally: Tally) -> None:
        scan, away = Scan(), False
        with self._workspace.step(f"Reading {source_input.name}", tally):
            try:
                self._pass_over(source_input, scan, Extractor(self._workspace, tally, self._is_read), tally)
            except InputAwayError as error:
                scan.problems.append(str(error))
                self._away.add(source_input.name)
                away = True
        for problem in scan.problems:
            tally.problem(problem)
        tally.count("skipped", scan.skipped.total())
        problems = scan.problems[:20]
        tally.inputs.append(
            InputStatus(name=source_input.name, away=away, skipped=dict(scan.skipped), problems=problems)
        )

    def _pass_over(self, source_input: Input, scan: Scan, extractor: Extractor, tally: Tally) -> None:
        workspace, name, mode = self._workspace, source_input.name, is_extractive(self._config)
        with workspace.locked():
            unchecked = set(filter(source_input.owns, workspace.catalog.unchecked_sources()))
            cursor, full_at, last_mode = workspace.ledger.get(f"cursor {name}") or (None, 0, mode)
        scan.last_cursor = cursor
        if not unchecked and last_mode == mode and time.time() - full_at < FULL_PASS_SECONDS:
            scan.cursor = cursor
        else:
            full_at = time.time()
        time_of, done = partial(_source_time, self._config, cache(_committed_times)), 0
        with closing(SourceChanges(self._config, source_input, workspace.ledger, workspace.locked)) as changes:
            for sources in changes.changed(scan, unchecked):
                self._advanced[name] = time.monotonic()
                unchecked -= {source.id for source in sources}
                for batch in _in_batches(self._read(sources, scan, time_of)):
                    self._take_in(name, batch, extractor, tally)
                    self._advanced[name] = time.monotonic()
                    done += len(batch)
                    tally.progress(f"Reading {name}", done, None)
            if scan.complete:
                for gone in changes.gone():
                    self._advanced[name] = time.monotonic()
                    self._withdraw_excluded(gone, tally)
                    self._record_gone(gone, source_input.owns)
        self._record_gone(unchecked, lambda source: scan.complete and source_input.owns(source), in_ledger=False)
        with workspace.locked():
            workspace.ledger.put(f"cursor {name}", [scan.cursor, full_at if scan.cursor else 0, mode])

    def _read(self, sources: list[Source], scan: Scan, time_of: Callable[[str, Content], str]) -> Iterator[Read]:
        for source in sources:
            self._workspace.check()
            try:
                signature, problem = self._unusable.get(source.id, ("", ""))
                if problem and signature == source.signature:
                    raise SourceError(problem)
                content = source.read()
            except SourceError as error:
                self._unusable[source.id] = source.signature, str(error)
                scan.problems.append(f"{source.id}: {error}")
                scan.skipped["unreadable"] += 1
                self._record_gone([source.id], lambda _: False, in_ledger=False)
            else:
                yield source, content, pending_parts(source.id, content, time_of(source.id, content))

    def _take_in(self, name: str, batch: list[Read], extractor: Extractor, tally: Tally) -> None:
        workspace, copies = self._workspace, is_extractive(self._config)
        self._leave_old_scopes(batch, tally)
        if copies:
            extractor.copy([(source.id, content.scope, parts) for source, content, parts in batch])
        with workspace.locked():
            workspace.index.set_quote_states([state for read in batch for state in self._quote_states(read)])
            with workspace.ledger.transaction():
                for source, content, parts in batch:
                    signature = signature_of(source, self._config)
                    waiting = [] if copies or self._was_distilled_unabridged(source, content) else parts
                    workspace.ledger.record(name, source.id, signature, content.scope, waiting)
        tally.count("sources", len(batch))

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

    def _leave_old_scopes(self, batch: list[Read], tally: Tally) -> None:
        """Whoever moves a source to another scope does not want its facts to stay behind."""
        workspace = self._workspace
        with workspace.locked():
            for source, content, _ in batch:
                for scope in workspace.ledger.scope_changed(source.id, content.scope):
                    entries = workspace.catalog.marked(scope, "source", source.id)
                    for entry in workspace.change(partial(withdraw, entries, "its source left the scope"), tally):
                        tally.problem(f"{source.id} has another scope now, and {entry.path} stays. Move or forget it.")

    def _withdraw_excluded(self, gone: list[str], tally: Tally) -> None:
        """Word-for-word copies of a file go once that file is excluded."""
        workspace = self._workspace
        for source in gone:
            if source.startswith("attached:") and not self._is_read(source):
                with workspace.locked():
                    copies = [entry for entry in workspace.catalog.citing(source) if entry.extracted]
                    workspace.change(partial(withdraw, copies, f"{source} is excluded"), tally)

    def _quote_states(self, read: Read) -> list[tuple[Evidence, Freshness]]:
        source, content, parts = read
        if not (quotes := self._workspace.catalog.quotes_from(source.id)):
            return []
        parts = [*parts, *_unabridged_parts(source, content)]
        # With and without headings, as a quote may run across a place where the source is now split.
        text = canonical(" ".join([*(part.whole_text for part in parts), *(part.text for part in parts)]))
        return [(evidence, "fresh" if canonical(evidence.quote) in text else "stale") for evidence in quotes]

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
                self._record_gone(ledger.sources_of(name), lambda _: False)
                ledger.put(f"cursor {name}", None)
            ledger.put("inputs", names)


def _unabridged_parts(source: Source, content: Content) -> list[Pending]:
    return pending_parts(source.id, Content(content.scope, content.unabridged), time="")


def _in_batches(reads: Iterator[Read]) -> Iterator[list[Read]]:
    batch, size = list[Read](), 0
    for read in reads:
        batch.append(read)
        size += len(read[2])
        if size >= _PARTS_PER_WRITE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _source_time(config: Config, committed: Callable[[Path], dict[str, str]], source_id: str, content: Content) -> str:
    if not content.modified:
        return dates.stamp()
    file = source_file(config, source_id)
    return committed(file.parent).get(file.name) or content.modified


def _committed_times(folder: Path) -> dict[str, str]:
    repository = Repository.around(folder) if folder.is_dir() else None
    return repository.committed_times() if repository else {}
