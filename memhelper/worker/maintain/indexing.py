"""Scans the memory folder for files that people have added, edited or removed."""

import threading
import time
from collections.abc import Callable, Iterator

from memhelper.index.files import changed_paths
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.workspace import Interrupted, Workspace

_REPORT_EVERY = 500  # files


def index_folder(
    workspace: Workspace, progress: TickProgress, stop: threading.Event, serve: Callable[[], None] | None = None
) -> float:
    """Bring the index up to date with every file, and return the processor time that it took to find the changes.

    The walk over the folder does not hold the lock. It pauses for `serve`, unless the index may be far behind.
    """
    serving_seconds = 0.0

    def pause() -> None:
        nonlocal serving_seconds
        if serve and workspace.has_caught_up:
            paused = time.thread_time()
            serve()
            serving_seconds += time.thread_time() - paused

    started = time.thread_time()
    with workspace.locked():
        signatures = workspace.index.signatures()
    paths = changed_paths(workspace.config, signatures, pause)
    seconds = time.thread_time() - started - serving_seconds
    workspace.reindex(_with_progress(paths, progress, stop), progress, whole=True)
    workspace.has_caught_up = True
    workspace.note_known_paths()
    return seconds


def _with_progress(paths: list[str], progress: TickProgress, stop: threading.Event) -> Iterator[str]:
    for done, path in enumerate(paths, 1):
        yield path
        if done % _REPORT_EVERY == 0:
            progress.advance("Indexing", done, len(paths))
            if stop.is_set():
                raise Interrupted
