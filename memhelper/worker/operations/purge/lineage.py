"""Finds all that an entry has been: its versions under each of its names, and the entries merged into it."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from memhelper.filenames import from_os
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.event import Event
from memhelper.model.links import loose_key
from memhelper.store import archive
from memhelper.worker.maintain.deletions import renamed_to
from memhelper.worker.write.changes import Changes

_DISTINCTIVE_FROM = 20  # characters; two notes that both say "TODO" are not one note


class ArchivedEvent(Struct, frozen=True):
    """An event in the archive, with its file and the version that is kept beside it."""

    path: str
    event: Event
    version: Entry | None

    @property
    def version_path(self) -> str:
        return archive.version_path(self.event.scope, self.event.slug, self.event.revision or "")


class Lineage:
    """All that belongs to one entry. `records` holds its events, and `others` the rest of the scope's archive."""

    def __init__(self, changes: Changes, scope: str | None, slug: str) -> None:
        self.scope = scope
        self.entry = changes.named(scope, slug)
        self.slugs: set[str] = set()  # the names that belong to it alone
        self.versions: list[Entry] = []  # with the current one
        self.records: list[ArchivedEvent] = []
        self.vanished: list[Entry] = []  # its files that were deleted or renamed a moment ago
        self._changes = changes
        self._just_vanished = [entry for entry in changes.catalog.just_vanished() if entry.scope == scope]
        everything = sorted(_records(changes, scope), key=lambda record: record.event.at)
        self._histories: dict[str, list[ArchivedEvent]] = defaultdict(list)
        for record in everything:
            if record.event.scope == scope and record.event.slug != archive.PURGED:
                self._histories[record.event.slug].append(record)
        self._trace(self.entry.slug if self.entry else slug)
        taken = {record.path for record in self.records}
        self.others = [record for record in everything if record.path not in taken]

    def is_named(self, name: str) -> bool:
        """Whether a link with this name means the entry."""
        return loose_key(name) in map(loose_key, self.slugs)

    def _trace(self, slug: str) -> None:
        """Follow the entry back from name to earlier name, until no new one turns up."""
        if self.entry:
            self.versions.append(self.entry)
        found = {slug}
        while found:
            for name in sorted(found):
                self._take_slug(name)
            found = {name for name in self._earlier_names() if name not in self.slugs and self._is_free(name)}
        # Another entry's history may hold the very same text.
        bodies = {fingerprint(version.body) for version in self.versions if version.body}
        for history in list(self._histories.values()):
            for record in list(history):
                if record.version and fingerprint(record.version.body) in bodies:
                    self._take(record)

    def _take_slug(self, slug: str) -> None:
        self.slugs.add(slug)
        vanished = [entry for entry in self._just_vanished if entry.slug == slug]
        self.vanished += vanished
        self.versions += vanished
        for record in list(self._histories[slug]):
            self._take(record)

    def _take(self, record: ArchivedEvent) -> None:
        """Count an event as the entry's, and with a rename, what came before it."""
        history = self._histories[record.event.slug]
        if record not in history:
            return
        history.remove(record)
        self.records.append(record)
        if record.version:
            self.versions.append(record.version)
        if record.event.former:
            # What happened under that name after the rename is another entry's.
            for earlier in list(self._histories[record.event.former]):
                if earlier.event.at <= record.event.at:
                    self._take(earlier)

    def _earlier_names(self) -> Iterator[str]:
        """Yield the slugs that the entry may once have had, going by what is known of it so far."""
        for version in self.versions:
            yield from version.former_slugs
        for record in self.records:
            if record.event.former and not self._histories[record.event.former]:
                yield record.event.former
        for entry in self._just_vanished:
            is_renamed = self.entry is not None and renamed_to(self._changes.catalog, entry) == self.entry
            if is_renamed or self._is_same_entry(entry):
                yield entry.slug
        # A file that was renamed and edited at once, or renamed by an earlier release, left no event that says so.
        for slug, history in self._histories.items():
            last = next((record for record in reversed(history) if record.version), None)
            if not last or last.event.event not in ("updated", "deleted"):
                continue
            if last.version and self._is_same_entry(last.version):
                yield slug

    def _is_same_entry(self, other: Entry) -> bool:
        """Whether the other has the header or the distinctive body of one of the entry's versions."""
        has_header = bool(other.name and other.name != other.title and (other.created or other.evidence))
        for version in self.versions:
            if has_header and (other.name, other.created) == (version.name, version.created):
                return True
            if len(other.body) >= _DISTINCTIVE_FROM and other.body == version.body:
                return True
        return False

    def _is_free(self, slug: str) -> bool:
        return self._changes.named(self.scope, slug) is None


def _records(changes: Changes, scope: str | None) -> Iterator[ArchivedEvent]:
    for path in paths_matching(changes.folder, archive.scope_archive(scope), "*/*.json"):
        event = archive.read_event(changes.folder / path)
        if event:
            yield ArchivedEvent(path, event, archive.version(changes.catalog.files, event))


def paths_matching(folder: Path, inner: str, pattern: str) -> list[str]:
    """List the files below `inner` that match, as paths inside the memory folder."""
    files = (file for file in (folder / inner).glob(pattern) if file.is_file())
    return [from_os(file.relative_to(folder).as_posix()) for file in files]
