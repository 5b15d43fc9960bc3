"""Imports another tool's notes. An entry follows its original until a person edits or removes it.

Its `digests` hold the note's key and a signature of what was written. Nothing in it comes from the clock, so two clones
that import one file write the same bytes.
"""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from msgspec import structs

from memhelper.model import operations as ops
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.exchange import Label, Note
from memhelper.model.source_id import name_of
from memhelper.store import archive
from memhelper.store.format.parse import parse_entry
from memhelper.store.format.render import render_entry
from memhelper.worker.operations.context import Context
from memhelper.worker.operations.exports import GONE, Copier, Outcome
from memhelper.worker.write.changes import Changes, Refusal


def take_in(context: Context, op: ops.Import) -> None:
    """Fills the context's report with the slugs of each outcome. One refusal stops nothing else."""
    changes, scope = context.changes, context.scope

    def attempt(name: str, step: Callable[[], tuple[Outcome, str]]) -> None:
        try:
            outcome, slug = step()
            context.report.setdefault(outcome, []).append(slug)
        except Refusal as refusal:
            context.report.setdefault("problems", []).append(f"{name}: {refusal}")

    for entry in _dropped(changes, scope, op.present):
        attempt(entry.slug, partial(_archive, changes, entry))
    if op.notes:
        follower = _Follower(changes, scope)
        # Known notes go first, so that a new one is not mistaken for a text that is about to change.
        for note in sorted(op.notes, key=lambda note: not follower.known(note.label)):
            attempt(f"{note.source}, {note.label.slug}", partial(follower.take, note))
    if op.records:
        copier = Copier(changes, scope, op.origin)
        for record in op.records:
            attempt("A record of the export", partial(copier.take, record))
        copier.finish()


def _dropped(changes: Changes, scope: str | None, present: dict[str, set[str]]) -> Iterator[Entry]:
    for entry in list(changes.catalog.newest(scope)) if present else ():
        keys = present.get(entry.sources[0]) if len(entry.sources) == 1 else None
        if keys is not None and keys.isdisjoint(entry.digests) and _is_untouched(entry):
            yield entry


def _archive(changes: Changes, entry: Entry) -> tuple[Outcome, str]:
    changes.remove(entry, "replaced", f"{entry.sources[0]} no longer has it")
    return "archived", entry.slug


class _Follower:
    def __init__(self, changes: Changes, scope: str | None) -> None:
        self._changes, self._scope = changes, scope
        self._removed = _removed_by_people(changes, scope)

    def known(self, label: Label) -> Entry | None:
        found = map(self._changes.latest, self._changes.catalog.marked(self._scope, "digest", label.key))
        return next(filter(None, found), None)

    def take(self, note: Note) -> tuple[Outcome, str]:
        changes, label, fields = self._changes, note.label, self._fields(note)
        entry = self.known(label)
        if entry:
            changes.read(entry)  # notices a hand edit or a deletion that the index has not seen yet
            if set(fields["digests"]) <= set(entry.digests):
                return "unchanged", entry.slug
            if not _is_untouched(entry):
                return "kept", entry.slug
            fields |= {"description": label.description}
            return "updated", changes.update(entry, fields, note.body, f"{note.source} changed").slug
        if same := self._same_text(note):
            if _is_untouched(same) and not self._exists(same.sources[0]):  # the original has moved
                changes.update(same, {"sources": [note.source], "digests": [label.key, _signature(same)]})
            return "unchanged", same.slug
        if not self._removed.isdisjoint(fields["digests"]):
            return "left_out", label.slug
        slug = self._slug(label)
        if changes.named(self._scope, slug):
            slug = changes.free_slug(self._scope, f"{label.slug}-{label.key[:6]}")
        data = render_entry(slug, label.description, note.body, fields)
        return "added", changes.create_from(self._scope, slug, data).slug

    def _fields(self, note: Note) -> dict[str, Any]:
        links = {name: list(dict.fromkeys(map(self._slug, labels))) for name, labels in note.links.items()}
        fields: dict[str, Any] = {"kind": note.kind, "tags": note.tags, "aliases": note.aliases, "links": links}
        fields |= {"pinned": note.pinned, "updated": note.updated, "sources": [note.source]}
        written = parse_entry(render_entry("note", note.label.description, note.body, fields), "note.md", None, 0)
        fields |= {"digests": [note.label.key, _signature(written)], "extracted": fingerprint(written.body)}
        return fields | ({"trust": "candidate"} if self._changes.config.review == "all" else {})

    def _slug(self, label: Label) -> str:
        """The slug that a note has or will get, whichever request brings it."""
        if entry := self.known(label):
            return entry.slug
        holder = self._changes.named(self._scope, label.slug)
        if holder and holder.extracted and label.description == holder.description:
            return holder.slug
        is_free = self._changes.free_slug(self._scope, label.slug) == label.slug
        return label.slug if is_free else f"{label.slug}-{label.key[:6]}"

    def _same_text(self, note: Note) -> Entry | None:
        """Two people who both live in Berlin, or two sections that both say "Use pnpm", are not one note."""
        same = self._changes.with_body(self._scope, note.body)
        return next((e for e in same if not e.extracted or e.description == note.label.description), None)

    def _exists(self, source: str) -> bool:
        return os.path.exists(self._changes.config.base / os.path.expanduser(name_of(source)))


def _signature(entry: Entry) -> str:
    links = sorted(structs.astuple(link) for link in entry.links)
    said = (entry.description, fingerprint(entry.body), entry.kind, entry.tags, entry.aliases, entry.pinned, links)
    return fingerprint(ascii(said))


def _is_untouched(entry: Entry) -> bool:
    is_theirs = entry.trust == "promoted" or entry.damaged or not entry.sources
    return not is_theirs and _signature(entry) in entry.digests


def _removed_by_people(changes: Changes, scope: str | None) -> set[str]:
    """The keys and signatures of entries that must not come back."""
    by_slug: dict[str, set[str]] = {}
    for event in archive.scope_history(changes.folder, scope):
        if event.event == "restored":
            by_slug.pop(event.slug, None)
        elif event.event in GONE:
            entry = archive.version(changes.folder, event)
            by_slug.setdefault(event.slug, set()).update(event.hashes, entry.digests if entry else ())
    just_deleted = (entry.digests for entry in changes.catalog.just_vanished() if entry.scope == scope)
    return set[str]().union(*by_slug.values(), *just_deleted)
