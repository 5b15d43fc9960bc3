"""Reads a path, and sends what it holds to the worker through the inbox, in chunks."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypedDict, TypeVar

import msgspec

from memhelper.client.submit import send_and_wait
from memhelper.client.worker_settings import redacting_like, worker_settings
from memhelper.config import Config
from memhelper.exchange.batch import ImportBatch
from memhelper.exchange.read import read_path
from memhelper.index.backend import open_reader
from memhelper.index.catalog import Catalog
from memhelper.model import dates
from memhelper.model.operations import Import
from memhelper.store import inbox
from memhelper.store.inbox import Request
from memhelper.worker.operations.context import Context
from memhelper.worker.operations.imports import take_in
from memhelper.worker.write.changes import Changes

T = TypeVar("T")
# Small enough that an agent's proposal does not wait long behind one.
CHUNK_ITEMS = 200
CHUNK_BYTES = 2_000_000


class ImportReport(TypedDict):
    scope: str | None
    dry_run: bool
    added: list[str]
    updated: list[str]
    unchanged: list[str]
    kept: list[str]  # a person has edited them, so they no longer follow the original
    left_out: list[str]  # a person has removed them
    renamed: list[str]  # added beside another entry of the same name
    archived: list[str]  # the original no longer has them
    ignored: list[str]  # files that git ignores, which are read only when they are named
    history: int  # events that were added to the archive
    redacted: list[str]
    problems: list[str]


def import_path(config: Config, path: Path, scope: str | None, keep_scope: bool, dry_run: bool) -> ImportReport:
    batch = ImportBatch(redacting_like(worker_settings(config), config), scope)
    read_path(batch, path, keep_scope)
    requests = [Request(inbox.VERSION, "person", dates.utc_stamp(), (op,), batch.scope) for op in _operations(batch)]
    if dry_run:
        reports = open_reader(config).read_afresh(lambda catalog: _rehearse(catalog, requests))
    else:
        reports = list(_send(config, requests))

    def every(outcome: str) -> list[str]:
        return [item for report in reports for item in report.get(outcome, ())]

    return ImportReport(
        scope=batch.scope,
        dry_run=dry_run,
        added=every("added"),
        updated=every("updated"),
        unchanged=every("unchanged"),
        kept=every("kept"),
        left_out=every("left_out"),
        renamed=every("renamed"),
        archived=every("archived"),
        ignored=batch.ignored,
        history=len(every("history")),
        redacted=sorted(batch.redacted),
        problems=batch.problems + every("problems"),
    )


def _operations(batch: ImportBatch) -> Iterator[Import]:
    present = {source: set[str]() for source in batch.whole}
    for note in batch.notes:
        present.get(note.source, set()).add(note.label.key)
    if present:  # first, so that a section that moved to another file is not taken for a repeat and then archived
        yield Import(present=present)
    yield from (Import(notes=notes) for notes in _chunks(batch.notes))
    yield from (Import(records=records, origin=batch.origin) for records in _chunks(batch.records))


def _chunks(items: Sequence[T]) -> Iterator[tuple[T, ...]]:
    chunk = list[T]()
    size = 0
    for item in items:
        chunk.append(item)
        size += len(msgspec.json.encode(item))
        if len(chunk) == CHUNK_ITEMS or size > CHUNK_BYTES:
            yield tuple(chunk)
            chunk = []
            size = 0
    if chunk:
        yield tuple(chunk)


def _send(config: Config, requests: list[Request]) -> Iterator[dict[str, Any]]:
    for request in requests:
        receipt = send_and_wait(config, request)
        if receipt["status"] != "applied":
            yield {"problems": [f"The import stopped, and can be run again. {receipt['status']}: {receipt['reason']}"]}
            return
        yield receipt.get("report", {})


def _rehearse(catalog: Catalog, requests: list[Request]) -> list[dict[str, Any]]:
    """Stage the changes, and write none of them."""
    changes = Changes(catalog)
    contexts = [Context(changes, request) for request in requests]
    for context in contexts:
        operation = context.request.operations[0]
        assert isinstance(operation, Import)
        take_in(context, operation)
    return [context.report for context in contexts]
