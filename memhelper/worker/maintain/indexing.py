"""Scans the memory folder for files that people have added, edited or removed."""

import threading
import time
from collections.abc import Iterator

from memhelper.index.files import changed_paths
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.workspace import Interrupted, Workspace

_REPORT_EVERY = 500  # files
_REST_FACTOR = 100  # a scan that is only a precaution takes at most about 1% of the time


class FolderScans:
    """Decides when a tick scans the folder. While events tell of edits, a large folder is not scanned in each."""

    def __init__(self) -> None:
        self.is_watched = False
        self._rest_until = 0.0

    def demand(self) -> None:
        """Have the next tick scan, however long that takes."""
        self._rest_until = 0

    def run_if_due(self, workspace: Workspace, progress: TickProgress, stop: threading.Event) -> None:
        if time.monotonic() < self._rest_until:
            return
        seconds = index_folder(workspace, progress, stop)
        if self.is_watched:
            self._rest_until = time.monotonic() + _REST_FACTOR * seconds


def index_folder(workspace: Workspace, progress: TickProgress, stop: threading.Event) -> float:
    """Bring the index up to date with every file, and return the processor time that it took to find the changes.

    The walk over the folder does not hold the lock.
    """
    started = time.thread_time()
    with workspace.locked():
        signatures = workspace.index.signatures()
    paths = changed_paths(workspace.folder, signatures)
    seconds = time.thread_time() - started
    workspace.reindex(_with_progress(paths, progress, stop), progress, whole=True)
    workspace.note_known_paths()
    return seconds


def _with_progress(paths: list[str], progress: TickProgress, stop: threading.Event) -> Iterator[str]:
    for done, path in enumerate(paths, 1):
        yield path
        if done % _REPORT_EVERY == 0:
            progress.advance("Indexing", done, len(paths))
            if stop.is_set():
                raise Interrupted
