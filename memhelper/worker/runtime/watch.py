"""Wakes the worker when files change. Events are only hints: the periodic scan is the truth."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from memhelper.filenames import from_os
from memhelper.store.layout import INBOX, SCOPE_FILE, is_entry_path, walk

_WRITES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]
_MAX_FOLDERS = 20  # each takes a thread, and on Linux may take one of a user's 128 inotify instances


class Edits(NamedTuple):
    """The entries' files that have changed, and whether it takes a whole scan to find the others."""

    paths: set[str]
    needs_scan: bool
    gone_folders: set[str]  # deleted, or moved away with files of which no event tells


class _Hints:
    """What the events have said since the worker last asked."""

    def __init__(self) -> None:
        self.paths: set[str] = set()
        self.folders: set[str] = set()  # new, or with a new scope, so that each file in them counts as changed
        self.gone_folders: set[str] = set()
        self.needs_scan = False
        self.needs_new_watches = False


class Watcher(events.FileSystemEventHandler):
    """Sets `wake` when an entry or the inbox changes. Making one raises OSError if the system has no watches left."""

    def __init__(self, folder: Path, wake: threading.Event) -> None:
        self._root = os.path.realpath(folder)
        self._wake = wake
        self._lock = threading.Lock()
        self._hints = _Hints()
        self._observer = self._start_observer()

    def stop(self) -> None:
        self._observer.stop()
        self._observer.join(timeout=5)

    def take(self) -> Edits:
        """Return the edits since the last call."""
        with self._lock:
            hints = self._hints
            self._hints = _Hints()
        for folder in hints.folders:
            hints.paths.update(path for path, _ in walk(Path(self._root), [], folder))
        if hints.needs_new_watches:
            with suppress(OSError):  # the old watches then stay, and the periodic scan covers the rest
                old = self._observer
                self._observer = self._start_observer()
                old.stop()
        return Edits(hints.paths, hints.needs_scan, hints.gone_folders)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for absolute in (event.src_path, event.dest_path):
            if not absolute:
                continue
            relative = os.fsdecode(absolute)[len(self._root) + 1 :]
            path = from_os(relative).replace(os.sep, "/")
            with self._lock:
                is_relevant = self._note(event, path)
            if is_relevant:
                self._wake.set()

    def _note(self, event: events.FileSystemEvent, path: str) -> bool:
        """Keep what an event says of a path, and tell whether it is worth waking the worker."""
        if event.is_directory or path.endswith(f"/{SCOPE_FILE}"):
            is_hidden = "/." in f"/{path.removesuffix(SCOPE_FILE)}"
            if not is_hidden:
                self._note_folder(event, path)
            return not is_hidden
        if is_entry_path(path):
            self._hints.paths.add(path)
            return True
        return path.startswith(INBOX)

    def _note_folder(self, event: events.FileSystemEvent, path: str) -> None:
        """Note a folder by itself where that is enough, so that a new scope does not cost a scan of all the others."""
        is_top_level = "/" not in path
        if not event.is_directory:
            self._hints.folders.add(path.removesuffix(SCOPE_FILE))
        elif isinstance(event, events.DirCreatedEvent) and not is_top_level:
            self._hints.folders.add(f"{path}/")
        elif isinstance(event, events.DirDeletedEvent) and not is_top_level:
            self._hints.gone_folders.add(path)
        else:
            self._hints.needs_scan = True
            if is_top_level:
                self._hints.needs_new_watches = True

    def _start_observer(self) -> BaseObserver:
        watches = self._wanted_watches()
        observer = Observer()
        observer.start()
        try:
            for path, recursive in watches.items():
                with suppress(FileNotFoundError):
                    observer.schedule(self, path, recursive=recursive, event_filter=_WRITES)
        except OSError:
            observer.stop()
            raise
        return observer

    def _wanted_watches(self) -> dict[str, bool]:
        """Return each folder to watch, and whether to watch those below it too."""
        # Hidden folders are left out: the archive gains a folder with each slug, and a watch for each would add up.
        with os.scandir(self._root) as children:
            visible = [child for child in children if not child.name.startswith(".")]
        folders = [child.path for child in visible if child.is_dir(follow_symlinks=False)]
        if len(folders) > _MAX_FOLDERS:
            return {self._root: True}
        return {self._root: False, os.path.join(self._root, INBOX): False, **dict.fromkeys(folders, True)}
