"""Takes a purged entry out of what memhelper wrote about other entries. What people wrote stays."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import structs

from memhelper.errors import StoreError
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.links import target_of
from memhelper.store import archive
from memhelper.store.atomic import read_if_there
from memhelper.store.format.splice import splice
from memhelper.worker.operations.purge.lineage import Lineage, Record
from memhelper.worker.operations.purge.working_state import without_slugs
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.erasure import PLACEHOLDER, Erasure

_CHAINS = ("supersedes", "follows")  # links that close up over a missing entry
_REASONS_WITH_SLUGS = ("by ", "merged with ", "from ")


class Edit(NamedTuple):
    fields: dict[str, Any]
    body: str | None  # None leaves it as it is


class References:
    def __init__(self, changes: Changes, lineage: Lineage, erasure: Erasure) -> None:
        self._changes = changes
        self._lineage = lineage
        self._erasure = erasure

    def clear(self) -> list[str]:
        """Returns a note for each file that could not be changed."""
        changes, scope = self._changes, self._lineage.scope
        notes = []
        for entry in list(changes.catalog.newest(scope)):
            if changes.latest(entry) and (edit := self._edit(entry)):
                try:
                    changes.update(entry, edit.fields, edit.body)
                except Refusal as refusal:
                    notes.append(str(refusal))
        for record in self._lineage.others:
            if record.event.scope == scope:
                self._clear_event(record)
                notes += self._clear_version(record)
        for entry in changes.catalog.just_vanished():
            if entry.scope == scope and entry.path not in changes.explained and (edit := self._edit(entry)):
                with suppress(StoreError):
                    data = changes.catalog.vanished_data(entry.path)
                    self._erasure.vanished[entry.path] = splice(data, edit.fields, edit.body)
        return notes

    def _clear_event(self, record: Record) -> None:
        event, slugs = record.event, self._lineage.slugs
        ours, colon, theirs = self._erasure.cut_from(event.reason).partition(": ")
        if ours.startswith(_REASONS_WITH_SLUGS) and ours not in ("by a person", "by an agent"):
            ours = without_slugs(ours, slugs)
        reason = ours + colon + without_slugs(theirs, slugs)
        cleared = structs.replace(event, reason=reason, former=None if event.former in slugs else event.former)
        if cleared != event:
            self._changes.put(record.path, archive.event_file(cleared)[1])

    def _clear_version(self, record: Record) -> list[str]:
        """The file keeps its name, as one with a redacted secret does."""
        if not (record.version and (edit := self._edit(record.version))):
            return []
        for path in (record.version_path, archive.unredacted_path(record.event.revision or "")):
            if data := read_if_there(self._changes.folder / path):
                try:
                    self._changes.put(path, splice(data, edit.fields, edit.body))
                except StoreError as error:
                    return [f"{path} still links to it. {error}"]
        return []

    def _edit(self, entry: Entry) -> Edit | None:
        """What must change in another entry, if anything."""
        fields: dict[str, Any] = {}
        for link_type in {link.type for link in entry.links if link.type and self._is_purged(link.target)}:
            targets = [new for name in entry.linked(link_type) for new in self._in_place_of(name, link_type)]
            fields[f"links.{link_type}"] = [name for name in dict.fromkeys(targets) if name != entry.slug]
        if any(map(self._lineage.is_named, entry.former_slugs)):
            fields["former_slugs"] = [slug for slug in entry.former_slugs if not self._lineage.is_named(slug)]
        body = entry.body
        if entry.written == fingerprint(body):  # the model wrote it, with its links
            body = re.sub(r"\[\[([^\[\]\n]+)\]\]", self._relinked, body)
        if body != entry.body:
            return Edit(fields | {"written": fingerprint(body)}, body)
        return Edit(fields, None) if fields else None

    def _relinked(self, link: re.Match[str]) -> str:
        name = target_of(link[1])
        if not self._is_purged(name):
            return link[0]
        heirs = self._in_place_of(name, "")
        return f"[[{heirs[0]}]]" if heirs else PLACEHOLDER

    def _in_place_of(self, name: str, link_type: str) -> list[str]:
        """Where a link leads once the entry is gone."""
        if not self._is_purged(name):
            return [name]
        purged = self._lineage.entry
        found = self._changes.catalog.find(self._lineage.scope, name)
        if found and found != purged:  # the entry that it was merged into
            return [found.slug]
        if purged and link_type in _CHAINS:
            return [target for target in purged.linked(link_type) if not self._is_purged(target)]
        return []

    def _is_purged(self, name: str) -> bool:
        if self._lineage.is_named(name):
            return True
        purged = self._lineage.entry
        return purged is not None and self._changes.catalog.find(purged.scope, name) == purged
