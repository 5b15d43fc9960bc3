"""Applies one `Import` operation: another tool's notes, or the records of an export."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from memhelper.model import operations as ops
from memhelper.model.entry import Entry
from memhelper.model.exchange import EntryRecord, HistoryRecord, Note
from memhelper.worker.operations.context import Context
from memhelper.worker.operations.import_notes import NoteImporter, dropped_notes
from memhelper.worker.operations.import_records import RecordImporter
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.mirror import MirrorOutcome


class _ReportLine(NamedTuple):
    outcome: MirrorOutcome | Literal["renamed", "archived", "history", "old_history"]
    slug: str


def take_in(context: Context, op: ops.Import) -> None:
    """Stage the import, and fill the context's report with the slugs of each outcome."""
    changes = context.changes
    for entry in dropped_notes(changes, context.scope, op.present):
        _attempt(context, entry.slug, partial(_archive, changes, entry))
    if op.notes:
        notes = NoteImporter(changes, context.scope)
        # Known notes go first, so that a new one is not mistaken for a text that is about to change.
        for note in sorted(op.notes, key=lambda note: notes.copy_of(note.label) is None):
            _attempt(context, f"{note.source}, {note.label.slug}", partial(_import_note, notes, note))
    if op.records:
        records = RecordImporter(changes, context.scope, op.origin)
        for record in op.records:
            _attempt(context, "A record of the export", partial(_import_record, records, record))
        records.save_log()


def _attempt(context: Context, name: str, step: Callable[[], _ReportLine]) -> None:
    """Report one step's outcome. A refusal stops nothing else."""
    try:
        line = step()
    except Refusal as refusal:
        context.report.setdefault("problems", []).append(f"{name}: {refusal}")
    else:
        context.report.setdefault(line.outcome, []).append(line.slug)


def _archive(changes: Changes, entry: Entry) -> _ReportLine:
    changes.remove(entry, "replaced", f"{entry.sources[0]} no longer has it")
    return _ReportLine("archived", entry.slug)


def _import_note(notes: NoteImporter, note: Note) -> _ReportLine:
    mirrored = notes.import_note(note)
    if mirrored.copy is None:
        return _ReportLine(mirrored.outcome, note.label.slug)
    return _ReportLine(mirrored.outcome, mirrored.copy.slug)


def _import_record(records: RecordImporter, record: EntryRecord | HistoryRecord) -> _ReportLine:
    if isinstance(record, HistoryRecord):
        is_new = records.import_history(record)
        return _ReportLine("history" if is_new else "old_history", record.event.slug)
    mirrored = records.import_entry(record)
    if mirrored.copy is None:
        return _ReportLine(mirrored.outcome, record.slug)
    if mirrored.outcome == "added" and mirrored.copy.slug != record.slug:
        return _ReportLine("renamed", mirrored.copy.slug)
    return _ReportLine(mirrored.outcome, mirrored.copy.slug)
