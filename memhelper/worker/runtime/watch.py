"""Wakes the worker when files change. Events are only hints: the periodic scan is the truth."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from memhelper.filenames import from_os
from memhelper.store.inbox import INBOX
from memhelper.store.layout import SCOPE_FILE, is_entry_path, walk

_WRITES = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
]
_MAX_FOLDERS = 20  # each takes a thread, and on Linux may take one of a user's 128 inotify instances


class Watcher(events.FileSystemEventHandler):
    def __init__(self, folder: Path, wake: threading.Event) -> None:
        """Raises OSError when the system has no watches left."""
        self._root, self._wake, self._lock = os.path.realpath(folder), wake, threading.Lock()
        self._paths: set[str] = set()
        self._folders: set[str] = set()  # new, or with a new scope, so that each file in them counts as changed
        self._needs_scan = self._has_new_folders = False
        self._observer = self._started()

    def stop(self) -> None:
        self._observer.stop()
        self._observer.join(timeout=5)

    def take(self) -> tuple[set[str], bool]:
        """The files that changed since the last call, and whether it takes a whole scan to find the others."""
        with self._lock:
            paths, self._paths = self._paths, set()
            folders, self._folders = self._folders, set()
            needs_scan, self._needs_scan = self._needs_scan, False
            has_new_folders, self._has_new_folders = self._has_new_folders, False
        for folder in folders:
            paths.update(path for path, _ in walk(Path(self._root), [], folder))
        if has_new_folders:
            with suppress(OSError):  # the old watches then stay, and the periodic scan covers the rest
                old, self._observer = self._observer, self._started()
                old.stop()
        return paths, needs_scan

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for absolute in filter(None, (event.src_path, event.dest_path)):
            path = from_os(os.fsdecode(absolute)[len(self._root) + 1 :]).replace(os.sep, "/")
            with self._lock:
                if event.is_directory or path.endswith(f"/{SCOPE_FILE}"):
                    if "/." in f"/{path.removesuffix(SCOPE_FILE)}":
                        continue
                    self._note_folder(event, path)
                elif is_entry_path(path):
                    self._paths.add(path)
                elif not path.startswith(INBOX):
                    continue
            self._wake.set()

    def _note_folder(self, event: events.FileSystemEvent, path: str) -> None:
        """A new scope must not cost a scan of all the others."""
        if not event.is_directory:
            self._folders.add(path.removesuffix(SCOPE_FILE))
        elif isinstance(event, events.DirCreatedEvent) and "/" in path:
            self._folders.add(f"{path}/")
        else:
            self._needs_scan = True
            self._has_new_folders |= "/" not in path

    def _started(self) -> BaseObserver:
        """Hidden folders are left out: the archive gains a folder with each slug, and a watch for each would add up."""
        with os.scandir(self._root) as children:
            folders = [each.path for each in children if each.is_dir(follow_symlinks=False) and each.name[0] != "."]
        watched = {self._root: False, os.path.join(self._root, INBOX): False, **dict.fromkeys(folders, True)}
        observer = Observer()
        observer.start()
        try:
            for path, recursive in watched.items() if len(folders) <= _MAX_FOLDERS else [(self._root, True)]:
                with suppress(FileNotFoundError):
                    observer.schedule(self, path, recursive=recursive, event_filter=_WRITES)
        except OSError:
            observer.stop()
            raise
        return observer
