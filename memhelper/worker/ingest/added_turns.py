"""Takes in added turns as soon as they come, and keeps them from the model while their conversation goes on."""

import threading
from collections.abc import Callable, Collection
from contextlib import suppress

from memhelper.errors import StoreError
from memhelper.sources.added.input import AddedInput
from memhelper.worker.ingest.source_changes import LastPass
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.runtime.threads import in_background
from memhelper.worker.write.workspace import Workspace


class AddedTurns:
    """Runs the passes over the added turns, one at a time, within a tick or beside it."""

    def __init__(
        self, workspace: Workspace, source_input: AddedInput, run_pass: Callable[[TickProgress], None]
    ) -> None:
        self._workspace = workspace
        self._input = source_input
        self._run_pass = run_pass
        self._reading = threading.Lock()
        self._newest: str | None = None  # when the last pass began

    def read(self, progress: TickProgress) -> None:
        """Take in every turn that has been added by now."""
        with self._reading:
            with suppress(StoreError):  # the pass reports it
                self._newest = self._input.store.newest()
                if self._newest is None and LastPass.load(self._workspace.ledger, self._input.name).cursor is None:
                    return
            self._run_pass(progress)

    def start_if_new(self, progress: TickProgress) -> None:
        """Begin a pass in a thread of its own if a turn has come, so that it is searchable before the next tick."""
        with suppress(StoreError):  # the next tick reports it
            if not self._reading.locked() and self._input.store.newest() != self._newest:
                in_background(lambda: self.read(progress))

    def close(self) -> None:
        self._input.store.close()


def why_unfinished(workspace: Workspace, sources: Collection[str], pause: str | None) -> str | None:
    """Say why some of these turns have not been read or distilled, or return None if all have."""
    ledger = workspace.ledger
    for source in sources:
        if not ledger.signature_of(source):
            return "The worker has not read them. 'memhelper status' says why."
        if workspace.config.ai and ledger.waiting_keys(source):
            return pause or ledger.last_error(source) or "They wait for the next tick. 'memhelper status' says why."
    return None
