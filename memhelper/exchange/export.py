"""Writes a whole scope as the lines of an export file."""

import json
import platform
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import structs

from memhelper.index.catalog import Catalog
from memhelper.model import exchange
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.event import Event
from memhelper.model.exchange import EntryRecord, ExportHeader, HistoryRecord, content_fields
from memhelper.store import archive, modes
from memhelper.store.layout import scope_folder_of, scope_of_folder


class Export(NamedTuple):
    lines: list[str]
    entries: int
    events: int
    problems: list[str]
    mode_limit: int  # of the most private file that went into it


def export(catalog: Catalog, scope: str | None) -> Export:
    """Return the scope's entries and history as lines. The catalog must be up to date with the folder."""
    folder = catalog.config.folder
    live = sorted(catalog.newest(scope), key=lambda entry: entry.path)
    events = archive.scope_history(folder, scope)
    entries = [_entry_record(folder, entry) for entry in live]
    history = list(_history_records(folder, events))
    store = fingerprint(f"{platform.node()} {folder}")
    heading = ExportHeader(exchange.FORMAT, exchange.VERSION, scope, store, len(entries) + len(history))
    problems = [
        f"{entry.path} is left out: {entry.withheld}."
        for entry in catalog.flawed()
        if entry.withheld and scope_of_folder(folder, scope_folder_of(entry.path)) == scope
    ]
    # ASCII only, which neither a terminal nor a code page can garble.
    lines = [json.dumps(msgspec.to_builtins(record)) + "\n" for record in (heading, *entries, *history)]
    return Export(lines, len(entries), len(history), problems, _mode_limit(folder, live, events))


def _mode_limit(folder: Path, entries: list[Entry], events: list[Event]) -> int:
    versions = (archive.version_path(event.scope, event.slug, event.revision) for event in events if event.revision)
    limit = modes.folder_limit(folder.parent, folder.name)  # an export leaves the shelter of the memory folder
    for path in (*(entry.path for entry in entries), *versions):
        limit &= modes.limit_of(folder, path)
    return limit


def _entry_record(folder: Path, entry: Entry) -> EntryRecord:
    file = folder / entry.path
    return EntryRecord(_inner(entry.path), entry.slug, file.stat().st_mtime, **content_fields(file.read_bytes()))


def _history_records(folder: Path, events: list[Event]) -> Iterator[HistoryRecord]:
    for event in events:
        portable = structs.replace(event, scope=None, path=event.path and _inner(event.path))
        yield HistoryRecord(portable, **content_fields(archive.version_data(folder, event)))


def _inner(path: str) -> str:
    return path[len(scope_folder_of(path)) :]
