"""Reads a memhelper export, and fits its files to the scope that they go to."""

import codecs
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import structs

from memhelper.config import explain
from memhelper.errors import StoreError, UsageError
from memhelper.exchange.batch import ImportBatch
from memhelper.model import exchange
from memhelper.model.entry import revision_of
from memhelper.model.exchange import EntryRecord, ExportHeader, HistoryRecord, content_fields
from memhelper.store.format.parse import MAX_ENTRY_BYTES, parse_entry
from memhelper.store.format.splice import splice
from memhelper.store.layout import checked_scope
from memhelper.text import decode, decode_as_saved

_START_BYTES = 1000


class _Version(msgspec.Struct):
    version: int


def is_export(file: Path) -> bool:
    first = decode(_start(file)).lstrip().partition("\n")[0]
    return first.startswith("{") and f'"format":"{exchange.FORMAT}"' in first.replace(" ", "")


def read_export(batch: ImportBatch, file: Path, keep_scope: bool) -> None:
    lines = _lines(file)
    heading = _heading(file, next(lines)[1])
    batch.scope = checked_scope(heading.scope) if keep_scope else batch.scope
    batch.origin = f"{heading.store} {heading.scope or ''}"
    decoder = msgspec.json.Decoder(EntryRecord | HistoryRecord)
    count = 0
    for number, line in lines:
        count += 1
        try:
            batch.records.append(_fitted(batch, decoder.decode(line)))
        except msgspec.ValidationError as error:
            batch.problem(f"{file}, line {number}", f"{explain(error)}.")
        except (msgspec.DecodeError, ValueError, StoreError, RecursionError) as error:
            batch.problem(f"{file}, line {number}", f"{str(error).rstrip('.')}.")
    if count < heading.records:
        batch.problem(file, f"it is cut short: it has {count} of {heading.records} records. Copy or export it again.")
    batch.records = _with_lineage(batch.records)


def _start(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(_START_BYTES)


def _lines(file: Path) -> Iterator[tuple[int, bytes]]:
    """Windows PowerShell saves redirected output as UTF-16."""
    saved = decode_as_saved(file.read_bytes())
    # JSON is UTF-8 otherwise. The bytes go to its parser as they are, so that a damaged line spoils no other.
    data = saved.text.encode() if saved.is_wide else saved.data
    numbered = enumerate(data.removeprefix(codecs.BOM_UTF8).split(b"\n"), 1)
    return ((number, line) for number, line in numbered if line.strip())


def _heading(file: Path, line: bytes) -> ExportHeader:
    try:
        version = msgspec.json.decode(line, type=_Version).version
        if version > exchange.VERSION:
            raise UsageError(f"{file} has format version {version}, from a newer memhelper than this one. Upgrade it.")
        return msgspec.json.decode(line, type=ExportHeader)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"The first line of {file} is damaged ({error}). Export it again.") from None


def _fitted(batch: ImportBatch, record: EntryRecord | HistoryRecord) -> EntryRecord | HistoryRecord:
    """The bytes change only where they hold a secret or name another scope."""
    data = record.data
    if data is not None:
        if len(data) > MAX_ENTRY_BYTES:
            raise ValueError(f"its file is larger than {MAX_ENTRY_BYTES:,} bytes")
        text = decode(data)
        if text != (clean := batch.without_secrets(text)):
            data = clean.encode()
        if parse_entry(data, "entry.md", batch.scope, 0).scope not in (None, batch.scope):
            data = splice(data, {"scope": batch.scope})
    if isinstance(record, EntryRecord):
        if data is None:
            raise ValueError("the entry has no text")
        return structs.replace(record, **content_fields(data))
    revision = None if data is None else revision_of(data)
    event = structs.replace(record.event, reason=batch.without_secrets(record.event.reason), revision=revision)
    return structs.replace(record, event=event, **content_fields(data))


def _with_lineage(records: list[EntryRecord | HistoryRecord]) -> list[EntryRecord | HistoryRecord]:
    """History first, then the entries, each with the revisions that it has had."""
    history = [record for record in records if isinstance(record, HistoryRecord)]
    revisions: dict[str, list[str]] = {}
    for record in history:
        revisions.setdefault(record.event.slug, []).extend(filter(None, [record.event.revision]))
    entries = (record for record in records if isinstance(record, EntryRecord))
    return [*history, *(structs.replace(entry, earlier=tuple(revisions.get(entry.slug, ()))) for entry in entries)]
