"""Embeds edits as they come, so that an entry is not missing from a search by meaning until the next tick."""

import threading
from functools import partial

from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.runtime.threads import in_background
from memhelper.worker.write.workspace import Workspace


class EmbeddingJob:
    """Gives an embedding to each entry that lacks one, in one thread at a time."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._running = threading.Lock()
        self._last_run_worked = False  # after a failure, only a tick tries again

    def run(self) -> None:
        """Embed now, in this thread."""
        with self._running:
            self._last_run_worked = False
            self._workspace.embed()
            self._last_run_worked = True

    def start_if_due(self, progress: TickProgress) -> None:
        """Embed in the background, if there is something new and no run is under way."""
        if not self._workspace.config.semantic or not self._last_run_worked or self._running.locked():
            return
        if self._workspace.has_unembedded():
            in_background(partial(self._run_as_step, progress))

    def _run_as_step(self, progress: TickProgress) -> None:
        with self._workspace.step("Embedding", progress):
            self.run()
