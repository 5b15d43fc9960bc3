"""Writes a whole scope as the lines of an export file."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec import structs

from memhelper.index.catalog import Catalog
from memhelper.model import exchange
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.event import Event
from memhelper.model.exchange import EntryRecord, ExportHeader, HistoryRecord, content_fields
from memhelper.store import archive
from memhelper.store.files import StoredFiles
from memhelper.store.layout import SCOPE_FILE, scope_folder_of, scope_in_file


class Export(NamedTuple):
    lines: list[str]
    entries: int
    events: int
    problems: list[str]
    mode_limit: int  # of the most private file that went into it


def export(catalog: Catalog, scope: str | None) -> Export:
    """Return the scope's entries and history as lines. The catalog must be up to date with the folder."""
    files = catalog.files
    live = sorted(catalog.newest(scope), key=lambda entry: entry.path)
    files.expect([entry.path for entry in live], [archive.scope_archive(scope)])
    events = archive.scope_history(files, scope)
    entries = [_entry_record(files, entry) for entry in live]
    history = list(_history_records(files, events))
    store = fingerprint(files.identity())
    heading = ExportHeader(exchange.FORMAT, exchange.VERSION, scope, store, len(entries) + len(history))
    problems = [
        f"{entry.path} is left out: {entry.withheld}."
        for entry in catalog.flawed()
        if entry.withheld and _scope_of(files, entry.path) == scope
    ]
    # ASCII only, which neither a terminal nor a code page can garble.
    lines = [json.dumps(msgspec.to_builtins(record)) + "\n" for record in (heading, *entries, *history)]
    return Export(lines, len(entries), len(history), problems, _mode_limit(files, live, events))


def _scope_of(files: StoredFiles, path: str) -> str | None:
    """Return the scope in whose folder a file lies."""
    scope_folder = scope_folder_of(path)
    if not scope_folder:
        return None
    return scope_in_file(scope_folder, files.read(scope_folder + SCOPE_FILE) or b"")


def _mode_limit(files: StoredFiles, entries: list[Entry], events: list[Event]) -> int:
    versions = (archive.version_path(event.scope, event.slug, event.revision) for event in events if event.revision)
    limit = files.outside_limit()
    for path in (*(entry.path for entry in entries), *versions):
        limit &= files.mode_limit(path)
    return limit


def _entry_record(files: StoredFiles, entry: Entry) -> EntryRecord:
    content = content_fields(files.read(entry.path))
    return EntryRecord(_inner(entry.path), entry.slug, files.modified(entry.path), **content)


def _history_records(files: StoredFiles, events: list[Event]) -> Iterator[HistoryRecord]:
    for event in events:
        portable = structs.replace(event, scope=None, path=event.path and _inner(event.path))
        yield HistoryRecord(portable, **content_fields(archive.version_data(files, event)))


def _inner(path: str) -> str:
    return path[len(scope_folder_of(path)) :]
