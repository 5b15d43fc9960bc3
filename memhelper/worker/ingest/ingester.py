"""Reads all inputs in each tick, each in a thread of its own. `input_pass.py` has what such a thread does."""

import threading
import time
from functools import partial

from memhelper.sources.added.backend import open_turn_store
from memhelper.sources.added.input import AddedInput
from memhelper.sources.capture.owners import Owners
from memhelper.sources.capture.protocol import is_capturing
from memhelper.sources.capture.transcript_files import has_transcript_name
from memhelper.sources.capture.withheld import withheld_notices
from memhelper.sources.model import (
    Input,
    InputAwayError,
    Reread,
    Rereadable,
    Scan,
)
from memhelper.worker.ingest.added_turns import AddedTurns
from memhelper.worker.ingest.input_pass import Failure, InputPass, record_gone
from memhelper.worker.ingest.source_changes import (
    LastPass,
    clean_inputs,
)
from memhelper.worker.runtime.report import InputStatus, TickProgress
from memhelper.worker.runtime.threads import in_background
from memhelper.worker.write.ledger import PendingPart
from memhelper.worker.write.workspace import Workspace

_PROBLEMS_IN_STATUS = 20


class Ingester:
    """Reads all inputs in each tick, and remembers between ticks what could not be read."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.inputs = clean_inputs(workspace.config, open_turn_store(workspace.config, workspace.connection))
        self._added_input = next(each for each in self.inputs if isinstance(each, AddedInput))
        self.added = AddedTurns(workspace, self._added_input, partial(self._ingest, self._added_input))
        self._failures: dict[str, Failure] = {}  # by source, so that a bad file is parsed only once
        self._threads: dict[str, threading.Thread] = {}
        self._starting = threading.Lock()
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
        with self._starting:
            for source_input in self.inputs:
                if source_input is not self._added_input and source_input.name not in self.unfinished():
                    self._start_pass(source_input, progress)
        self.added.read(progress)

    def start_captured(self, progress: TickProgress) -> bool:
        """Read the captured conversations once more within a tick. Return False if it is too early for that."""
        captured = list(filter(is_capturing, self.inputs))
        with self._starting:
            if any(each.name not in self._threads or each.name in self.unfinished() for each in captured):
                return False
            for source_input in captured:
                self._start_pass(source_input, progress)
        return True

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
        held = self._of_unchecked_transcripts(parts)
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

    def _of_unchecked_transcripts(self, parts: list[PendingPart]) -> set[PendingPart]:
        """Return the parts that may be another project's. Until a pass has ended, they can wait from an earlier run."""
        unchecked: set[str] = set()
        transcripts = [part.source for part in parts if has_transcript_name(part.source)]
        for source_input in self.inputs:
            name = source_input.name
            if transcripts and not is_capturing(source_input) and (name in self._away or name in self.unfinished()):
                unchecked.update(self._workspace.ledger.signatures(name, transcripts))
        if not unchecked or not Owners(self._workspace.config).is_shared:
            return set()
        return {part for part in parts if part.source in unchecked}

    def _start_pass(self, source_input: Input, progress: TickProgress) -> None:
        self._note_advance(source_input.name)
        self._threads[source_input.name] = in_background(partial(self._ingest, source_input, progress))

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
        status = InputStatus(
            name=name,
            away=name in self._away,
            skipped=dict(scan.skipped),
            problems=problems,
            withheld=withheld_notices(name, scan),
            notes=scan.notes,
        )
        progress.inputs[name] = status

    def _catch_up(self, input_pass: InputPass, waiting: set[PendingPart], reread: Reread) -> set[PendingPart]:
        """Bring the ledger up to date with sources that were read again. Return the waiting parts that stand."""
        record_gone(self._workspace, reread.gone, lambda source: source in reread.deleted)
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

    def _new_pass(self, source_input: Input, progress: TickProgress) -> InputPass:
        return InputPass(self._workspace, source_input, progress, self._failures, self._is_read)

    def _is_read(self, source: str) -> bool:
        return any(source_input.owns(source) for source_input in self.inputs)

    def _note_advance(self, name: str) -> None:
        self._advanced[name] = time.monotonic()

    def _forget_removed_inputs(self) -> None:
        ledger = self._workspace.ledger
        names = [source_input.name for source_input in self.inputs]
        for name in set(ledger.get("inputs", [])) - set(names):
            record_gone(self._workspace, ledger.present_sources(name), is_deleted=lambda _: False)
            LastPass().save(ledger, name)
        ledger.put("inputs", names)
