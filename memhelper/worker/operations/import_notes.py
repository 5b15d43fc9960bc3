"""Imports another tool's notes, each as an entry that mirrors its original.

An imported entry's `digests` hold the note's key and a signature of all that was written. Nothing in the entry comes
from the clock, so two clones that import one file write the same bytes.
"""

import os
from typing import Any

from memhelper.model import policy
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.event import REMOVALS
from memhelper.model.exchange import Label, Note
from memhelper.store import archive
from memhelper.store.format.parse import parse_entry
from memhelper.store.format.render import render_entry
from memhelper.worker.write.changes import Changes
from memhelper.worker.write.mirror import Mirrored, mirror, original_file, review_fields

_DEPARTURES = (*REMOVALS, "expired", "retired")


def dropped_notes(changes: Changes, scope: str | None, present: dict[str, set[str]]) -> list[Entry]:
    """Return the untouched entries whose file no longer has them. `present` gives the keys of each file's notes."""
    if not present:
        return []
    dropped = []
    for entry in changes.catalog.newest(scope):
        if len(entry.sources) != 1 or entry.sources[0] not in present:
            continue
        if present[entry.sources[0]].isdisjoint(entry.digests) and _is_as_imported(entry):
            dropped.append(entry)
    return dropped


class NoteImporter:
    """Stages the notes of one request in one scope."""

    def __init__(self, changes: Changes, scope: str | None) -> None:
        self.changes = changes
        self.scope = scope
        self.removed = _removed_digests(changes, scope)

    def import_note(self, note: Note) -> Mirrored[Entry]:
        if self.copy_of(note.label) is None:
            same = self._with_same_text(note)
            if same:
                self._follow_move(same, note)
                return Mirrored("unchanged", same)
        return mirror(_OriginalNote(self, note))

    def copy_of(self, label: Label) -> Entry | None:
        """Return the entry that an earlier import made of the note."""
        for entry in self.changes.catalog.look_up(self.scope, "digest", label.key):
            latest = self.changes.latest(entry)
            if latest:
                return latest
        return None

    def slug_of(self, label: Label) -> str:
        """Return the slug that a note has or will get, whichever request brings it."""
        copy = self.copy_of(label)
        if copy:
            return copy.slug
        holder = self.changes.named(self.scope, label.slug)
        if holder and holder.copied_body_hash and holder.description == label.description:
            return holder.slug
        if self.changes.free_slug(self.scope, label.slug) == label.slug:
            return label.slug
        return _slug_with_key(label)

    def _with_same_text(self, note: Note) -> Entry | None:
        """Find an entry that already says this. Two sections that both say "Use pnpm" are two notes all the same."""
        for entry in self.changes.with_body(self.scope, note.body):
            if not entry.copied_body_hash or entry.description == note.label.description:
                return entry
        return None

    def _follow_move(self, entry: Entry, note: Note) -> None:
        """Give the entry to the note, if the file that it was imported from is gone."""
        if _is_as_imported(entry) and not os.path.exists(original_file(self.changes.config, entry.sources[0])):
            self.changes.update(entry, {"sources": [note.source], "digests": [note.label.key, _signature(entry)]})


class _OriginalNote:
    """Another tool's note, as `mirror` needs to know it."""

    def __init__(self, importer: NoteImporter, note: Note) -> None:
        self._importer = importer
        self._changes = importer.changes
        self._note = note
        self._fields = self._header_fields()

    def find_copy(self) -> Entry | None:
        copy = self._importer.copy_of(self._note.label)
        if copy:
            self._changes.read(copy)  # notices a hand edit or a deletion that the index has not seen yet
        return copy

    def was_removed(self) -> bool:
        return not self._importer.removed.isdisjoint(self._fields["digests"])

    def matches(self, copy: Entry) -> bool:
        return set(self._fields["digests"]) <= set(copy.digests)

    def may_update(self, copy: Entry) -> bool:
        return _is_as_imported(copy)

    def add(self) -> Entry:
        scope = self._importer.scope
        label = self._note.label
        slug = self._importer.slug_of(label)
        if self._changes.named(scope, slug):
            slug = self._changes.free_slug(scope, _slug_with_key(label))
        data = render_entry(slug, label.description, self._note.body, self._fields)
        return self._changes.create_from(scope, slug, data)

    def update(self, copy: Entry) -> Entry:
        fields = self._fields | {"description": self._note.label.description}
        return self._changes.update(copy, fields, self._note.body, f"{self._note.source} changed")

    def _header_fields(self) -> dict[str, Any]:
        note = self._note
        links = {}
        for link_type, labels in note.links.items():
            links[link_type] = list(dict.fromkeys(map(self._importer.slug_of, labels)))
        fields: dict[str, Any] = {
            "kind": note.kind,
            "tags": note.tags,
            "aliases": note.aliases,
            "links": links,
            "pinned": note.pinned,
            "updated": note.updated,
            "sources": [note.source],
        }
        # The signature is taken from the entry as it reads back, since that is what a later run compares it with.
        read_back = parse_entry(render_entry("note", note.label.description, note.body, fields), "note.md", None, 0)
        fields["digests"] = [note.label.key, _signature(read_back)]
        fields["extracted"] = fingerprint(read_back.body)
        return fields | review_fields(self._changes.config)


def _slug_with_key(label: Label) -> str:
    return f"{label.slug}-{label.key[:6]}"


def _signature(entry: Entry) -> str:
    """Hash everything in an entry that an import writes."""
    links = sorted((link.target, link.type) for link in entry.links)
    written = (entry.description, fingerprint(entry.body), entry.kind, entry.tags, entry.aliases, entry.pinned, links)
    return fingerprint(ascii(written))


def _is_as_imported(entry: Entry) -> bool:
    """Whether the entry is untouched in its header too, which an import would overwrite."""
    return policy.may_follow_original(entry) and bool(entry.sources) and _signature(entry) in entry.digests


def _removed_digests(changes: Changes, scope: str | None) -> set[str]:
    """Return the keys and signatures of entries that must not come back."""
    by_slug: dict[str, set[str]] = {}
    for event in archive.scope_history(changes.catalog.files, scope):
        if event.event == "restored":
            by_slug.pop(event.slug, None)
        elif event.event in _DEPARTURES:
            digests = by_slug.setdefault(event.slug, set())
            digests.update(event.hashes)
            version = archive.version(changes.catalog.files, event)
            if version:
                digests.update(version.digests)
    removed = set[str]().union(*by_slug.values())
    for entry in changes.catalog.just_vanished():
        if entry.scope == scope:
            removed.update(entry.digests)
    return removed
