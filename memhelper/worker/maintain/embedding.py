"""Embeds edits as they come, so that an entry is not missing from a search by meaning until the next tick."""

import threading

from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.runtime.threads import in_background
from memhelper.worker.write.workspace import Workspace


class EmbeddingJob:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._running = workspace, threading.Lock()
        self._is_working = False  # after a failure, only a tick tries again

    def run(self, progress: TickProgress) -> None:
        workspace = self._workspace
        with self._running, workspace.step("Embedding", progress):
            self._is_working = False
            workspace.index.upkeep(workspace.lock, workspace.stopping.is_set)
            self._is_working = True

    def start_if_due(self, progress: TickProgress) -> None:
        workspace = self._workspace
        if workspace.config.semantic and self._is_working and not self._running.locked():
            with workspace.locked():
                if workspace.index.has_unembedded():
                    in_background(lambda: self.run(progress))
