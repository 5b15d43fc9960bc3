"""Takes a purged entry out of what memhelper wrote about other entries. What people wrote stays."""

import re
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from msgspec import structs

from memhelper.errors import StoreError
from memhelper.model.entry import Entry, fingerprint, united
from memhelper.model.links import wiki_link
from memhelper.store import archive
from memhelper.store.atomic import read_if_there
from memhelper.store.format.splice import splice
from memhelper.worker.operations.purge.lineage import ArchivedEvent, Lineage
from memhelper.worker.operations.purge.working_state import without_slugs
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.erasure import PLACEHOLDER, Erasure

_CHAINS = ("supersedes", "follows")  # links that close up over a missing entry
_REASONS_WITH_SLUGS = ("by ", "merged with ", "from ")


class _Edit(NamedTuple):
    """What must change in another entry."""

    fields: dict[str, Any]
    body: str | None  # None leaves it as it is


class References:
    """The links, former slugs and reasons by which others still name the purged entry."""

    def __init__(self, changes: Changes, lineage: Lineage, erasure: Erasure) -> None:
        self._changes = changes
        self._lineage = lineage
        self._erasure = erasure

    def clear(self) -> list[str]:
        """Clear the scope's entries and its archive. Returns a note for each file that could not be changed."""
        scope = self._lineage.scope
        notes = []
        for entry in list(self._changes.catalog.newest(scope)):
            if self._changes.latest(entry):
                notes += self._clear_entry(entry)
        for record in self._lineage.others:
            if record.event.scope == scope:
                self._clear_event(record)
                notes += self._clear_version(record)
        for entry in self._changes.catalog.just_vanished():
            if entry.scope == scope and entry.path not in self._changes.explained:
                self._clear_vanished(entry)
        return notes

    def _clear_entry(self, entry: Entry) -> list[str]:
        edit = self._edit(entry)
        if edit:
            try:
                self._changes.update(entry, edit.fields, edit.body)
            except Refusal as refusal:
                return [str(refusal)]
        return []

    def _clear_vanished(self, entry: Entry) -> None:
        """Clear the copy of a file that was just deleted, which is yet to be archived."""
        edit = self._edit(entry)
        if edit:
            with suppress(StoreError):
                data = self._changes.catalog.vanished_data(entry.path)
                self._erasure.vanished[entry.path] = splice(data, edit.fields, edit.body)

    def _clear_event(self, record: ArchivedEvent) -> None:
        event = record.event
        slugs = self._lineage.slugs
        # A reason is the worker's wording, and after a colon, that of whoever asked.
        wording, colon, given = self._erasure.cut_from(event.reason).partition(": ")
        if wording.startswith(_REASONS_WITH_SLUGS) and wording not in ("by a person", "by an agent"):
            wording = without_slugs(wording, slugs)
        cleared = structs.replace(event, reason=wording + colon + without_slugs(given, slugs))
        if event.former in slugs:
            cleared = structs.replace(cleared, former=None)
        if cleared != event:
            _, data = archive.event_file(cleared)
            self._changes.put(record.path, data)

    def _clear_version(self, record: ArchivedEvent) -> list[str]:
        """Clear an archived version. Its file keeps its name, as one with a redacted secret does."""
        edit = self._edit(record.version) if record.version else None
        if edit is None:
            return []
        for path in (record.version_path, archive.unredacted_path(record.event.revision or "")):
            data = read_if_there(self._changes.folder / path)
            if data:
                try:
                    self._changes.put(path, splice(data, edit.fields, edit.body))
                except StoreError as error:
                    return [f"{path} still links to it. {error}"]
        return []

    def _edit(self, entry: Entry) -> _Edit | None:
        """Work out what must change in another entry, if anything."""
        fields: dict[str, Any] = {}
        for link_type in {link.type for link in entry.links if link.type and self._is_purged(link.target)}:
            targets = united(*(self._in_place_of(name, link_type) for name in entry.linked(link_type)))
            fields[f"links.{link_type}"] = [name for name in targets if name != entry.slug]
        if any(map(self._lineage.is_named, entry.former_slugs)):
            fields["former_slugs"] = [slug for slug in entry.former_slugs if not self._lineage.is_named(slug)]
        body = entry.body
        if entry.model_body_hash == fingerprint(body):  # the model wrote it, with its links
            body = re.sub(r"\[\[([^\[\]\n]+)\]\]", partial(self._relinked, entry), body)
        if body != entry.body:
            return _Edit(fields | {"written": fingerprint(body)}, body)
        if fields:
            return _Edit(fields, None)
        return None

    def _relinked(self, entry: Entry, found: re.Match[str]) -> str:
        link = wiki_link(found[1], entry.is_dendron)
        if link is None:
            return found[0]
        target = self._changes.catalog.follow(entry, link)
        leads_elsewhere = target is not None and target != self._lineage.entry
        names = link.names[:1] if leads_elsewhere else link.names
        name = next(filter(self._is_purged, names), None)
        if name is None:
            return found[0]
        heirs = self._in_place_of(name, "")
        return f"[[{heirs[0]}]]" if heirs else PLACEHOLDER

    def _in_place_of(self, name: str, link_type: str) -> list[str]:
        """Return where a link leads once the entry is gone."""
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
