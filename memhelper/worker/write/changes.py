"""Stages changes to entries, so that `writer.py` can write them together or not at all."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct, structs

from memhelper.database.connection import Connection
from memhelper.database.limits import why_too_long
from memhelper.errors import MemhelperError, StoreError
from memhelper.index.catalog import Catalog
from memhelper.model import dates, policy
from memhelper.model.entry import Entry, fingerprint, is_board, revision_of
from memhelper.model.event import REMOVALS, Event
from memhelper.model.links import loose_key
from memhelper.store import archive, inbox, modes, obstacles
from memhelper.store.atomic import read_if_there
from memhelper.store.erased import scope_hash
from memhelper.store.format.parse import parse_entry
from memhelper.store.format.render import render_entry
from memhelper.store.format.splice import splice
from memhelper.store.layout import IGNORE_ALL, SCOPE_FILE, folder_of_scope, safe_slug, scope_file_data, stem_of
from memhelper.store.leases import Lease, current_leases
from memhelper.worker.runtime.report import Count
from memhelper.worker.write.erasure import COMMIT_NOTE, Erasure, ScopeErasure
from memhelper.worker.write.ledger import SettledPart

# The attributes of `Changes` that a refusal puts back.
_UNDOABLE = ("files", "counts", "leases", "explained", "_staged", "_by_slug", "_scope_folders")


class Refusal(MemhelperError):
    """A change is not allowed. The message goes to whoever asked for it."""


class ConcurrentEdit(Exception):
    """A file is not as the index says, so the plan must be made again."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} keeps changing")
        self.path = path


class FileChange(Struct, frozen=True):
    """What is to become of one file. The journal stores these, so the field names are fixed."""

    data: bytes | None  # None removes the file
    is_entry: bool = False
    expected: str | None = None  # the revision that an entry must still have; None if it must not exist
    scope: str | None = None
    note: str = ""  # for the git commit
    modified: float | None = None  # the time that an imported file had where it came from
    mode_limit: int = modes.EVERYONE  # of the entries whose text it holds


class Changes:
    """A plan of changes to files. Nothing is written yet, but look-ups see the plan on top of the index."""

    def __init__(self, catalog: Catalog, connection: Connection | None = None) -> None:
        self.catalog = catalog
        self.connection = connection  # the worker's own, on PostgreSQL
        self.config = catalog.config
        self.folder = catalog.config.folder
        self.files: dict[str, FileChange] = {}
        self.settled: list[SettledPart] = []
        self.counts = Counter[Count]()
        self.leases: list[Lease] = current_leases(catalog.files)
        self.explained: list[str] = []  # vanished files whose fate these changes settle
        self.erasure: Erasure | None = None
        self.scope_erasure: ScopeErasure | None = None
        self._staged: dict[str, Entry | None] = {}
        self._by_slug: dict[tuple[str | None, str], str] = {}
        self._scope_folders: dict[str | None, str] = {None: ""}

    def find(self, scope: str | None, name: str) -> Entry | None:
        """Return the entry that a link with this name would lead to."""
        for key in (name, loose_key(name)):
            if (scope, key) in self._by_slug:
                return self._staged[self._by_slug[scope, key]]
        found = self.catalog.find(scope, name)
        if found is None:
            return None
        return self.latest(found)

    def named(self, scope: str | None, slug: str) -> Entry | None:
        """Return the entry with this slug. An alias is too vague for choosing what to change."""
        found = self.find(scope, slug)
        if found and loose_key(found.slug) == loose_key(slug):
            return found
        return None

    def latest(self, entry: Entry) -> Entry | None:
        """Return the entry as it is by now, or None if it is gone."""
        if entry.path in self._staged:
            return self._staged[entry.path]
        return self.catalog.at_path(entry.path)

    def with_body(self, scope: str | None, body: str) -> list[Entry]:
        """Return the scope's entries that have this text."""
        wanted = fingerprint(body)
        indexed = [entry for entry in self.catalog.with_body(body) if entry.path not in self._staged]
        staged = [entry for entry in self.staged_in(scope) if fingerprint(entry.body) == wanted]
        return [entry for entry in (*indexed, *staged) if entry.scope == scope]

    def staged_in(self, scope: str | None) -> list[Entry]:
        """Return the scope's entries that this plan adds or changes."""
        return [entry for entry in self._staged.values() if entry and entry.scope == scope]

    def free_slug(self, scope: str | None, wanted: str, text: str = "") -> str:
        """Return the wanted slug if it is free, else with a number, else with a hash of the entry's text."""
        safe = safe_slug(wanted)
        numbered = [f"{safe}-{number}" for number in range(2, 20)]
        for slug in (safe, *numbered, f"{safe}-{fingerprint(text)[:8]}"):
            if self._is_free(scope, slug):
                return slug
        return f"{safe}-{os.urandom(4).hex()}"

    def _is_free(self, scope: str | None, slug: str) -> bool:
        found = self.find(scope, slug)
        if found and loose_key(slug) in map(loose_key, (found.slug, *found.former_slugs)):
            return False
        path = f"{self.scope_folder(scope)}{slug}.md"
        return path in self._staged or not os.path.lexists(self.folder / path)

    def create(self, scope: str | None, slug: str, description: str, body: str, **metadata: Any) -> Entry:
        """Add an entry."""
        when = metadata.pop("updated", None) or dates.stamp()
        stamps = {"created": metadata.pop("created", None) or when, "updated": when}
        return self.create_from(scope, slug, render_entry(slug, description, body, stamps | metadata))

    def create_from(
        self, scope: str | None, slug: str, data: bytes, path: str | None = None, origin: Entry | None = None
    ) -> Entry:
        """Add an entry from the bytes of its file. `origin` is the entry or version that the text is copied from."""
        folder = self._open_scope(scope)
        path = path or f"{folder}{slug}.md"
        if self._staged.get(path) or (path not in self._staged and os.path.lexists(self.folder / path)):
            raise Refusal(f"The file {path} is in the way. Rename it, or choose another slug.")
        self.counts["added"] += 1
        return self._stage(path, scope, slug, data, None, f"Add {slug}", origin)

    def adopt(self, scope: str | None, path: str, data: bytes, modified: float | None, expected: str | None) -> None:
        """Write a person's file from elsewhere as it is, even if it is only partly readable."""
        note = f"Import {stem_of(path)}"
        change = FileChange(data, is_entry=True, expected=expected, scope=scope, note=note, modified=modified)
        self._stage_file(path, change)
        self._open_scope(scope)
        self._staged[path] = parse_entry(data, path, scope, modified or 0)
        self.counts["updated" if expected else "added"] += 1

    def update(self, entry: Entry, fields: dict[str, Any], body: str | None = None, reason: str | None = None) -> Entry:
        """Change fields in place. With a reason, the version before goes to the archive."""
        refusal = obstacles.why_not_write_through(self.folder, entry) or policy.why_not_write(entry)
        if refusal:
            raise Refusal(refusal)
        try:
            data = splice(self.read(entry), fields, body)
        except StoreError as error:
            raise Refusal(f"{entry.slug} cannot be changed. {error}") from None
        return self.replace(entry, data, reason)

    def replace(self, entry: Entry, data: bytes, reason: str | None = None, origin: Entry | None = None) -> Entry:
        """Replace an entry's whole file. With a reason, the version before goes to the archive."""
        if revision_of(data) == entry.revision:
            return entry
        if reason is not None:
            self.archive(entry, self.read(entry), "updated", reason)
            self.counts["updated"] += 1
        return self._stage(entry.path, entry.scope, entry.slug, data, entry.revision, f"Update {entry.slug}", origin)

    def remove(self, entry: Entry, event: str | None, reason: str = "", as_of: str | None = None) -> None:
        """Move the entry to the archive. Only a purge has no event."""
        data = self.read(entry)
        note = COMMIT_NOTE
        if event:
            self.archive(entry, data, event, reason, as_of)
            note = f"Archive {entry.slug}: {event}"
        removal = FileChange(None, is_entry=True, expected=entry.revision, scope=entry.scope, note=note)
        self._stage_file(entry.path, removal)
        self._staged[entry.path] = None
        if event and "/" in entry.path:
            self._keep_folder(entry.path.rpartition("/")[0])

    def archive(self, entry: Entry, data: bytes, event: str, reason: str, as_of: str | None = None) -> None:
        """Keep a version of an entry in the archive, with the event that ended it."""
        limit = self._mode_limit(entry)
        for path, version in archive.version_files(entry.scope, entry.slug, data, self.config.redact).items():
            self.put(path, version, mode_limit=limit)
        revision = revision_of(data)
        at = archive.next_stamp(self.folder, entry.scope, entry.slug)
        self.add_event(Event(entry.slug, at, event, reason, entry.scope, entry.path, revision, as_of), limit)

    def record(self, scope: str | None, slug: str, event: str, reason: str, **details: Any) -> None:
        """Add an event to a slug's history."""
        self.add_event(Event(slug, archive.next_stamp(self.folder, scope, slug), event, reason, scope, **details))

    def add_event(self, event: Event, mode_limit: int = modes.EVERYONE) -> None:
        """Add an event that is already dated to the archive."""
        if event.event in REMOVALS:
            self.counts["deleted"] += 1
        self._keep_out_of_git(event.scope, f"{archive.scope_archive(event.scope)}/")
        note = ""
        if event.event not in ("updated", "renamed", "purged"):
            note = f"Archive {event.slug}: {event.event}"
        path, data = archive.event_file(event)
        self.put(path, data, note, mode_limit)

    def answer(self, receipt: inbox.Receipt, request: inbox.Request | None = None) -> None:
        """Give a request its receipt and take it out of the inbox, in the same write as its changes."""
        stored = dict(receipt)
        if request:
            stored[inbox.SCOPE_HASH] = scope_hash(request.scope)
        self.put(inbox.receipt_path(receipt["id"]), msgspec.json.encode(stored))
        self.put(inbox.request_path(receipt["id"]), None)

    def put(self, path: str, data: bytes | None, note: str = "", mode_limit: int = modes.EVERYONE) -> None:
        """Write or remove a file that is no entry."""
        self.files[path] = FileChange(data, note=note, mode_limit=mode_limit)

    def read(self, entry: Entry) -> bytes:
        """Return an entry's file. Raises ConcurrentEdit if that is no longer the revision that the index has."""
        staged = self.files.get(entry.path)
        data = staged.data if staged else read_if_there(self.folder / entry.path)
        if data is None or revision_of(data) != entry.revision:
            raise ConcurrentEdit(entry.path)
        return data

    @contextmanager
    def undone_on_refusal(self) -> Iterator[None]:
        """Drop whatever a `with` block has staged if it raises Refusal, which is passed on."""
        before = {name: getattr(self, name).copy() for name in _UNDOABLE}
        try:
            yield
        except Refusal:
            for name, value in before.items():
                setattr(self, name, value)
            raise

    def _stage(
        self,
        path: str,
        scope: str | None,
        slug: str,
        data: bytes,
        expected: str | None,
        note: str,
        origin: Entry | None,
    ) -> Entry:
        """Stage an entry's file, provided that it reads back whole and in its scope."""
        entry = structs.replace(parse_entry(data, path, scope, dates.now().timestamp()), slug=slug)
        if entry.withheld or entry.damaged or entry.scope != scope:
            cause = entry.withheld or " ".join(entry.warnings).rstrip(".") or "it would be in another scope"
            raise Refusal(f"{slug} would not read back as written: {cause}.")
        limit = modes.EVERYONE
        if path in self.files:
            limit = self.files[path].mode_limit
        for other in filter(None, (origin, *self._taken_over(entry))):
            limit &= self._mode_limit(other)
        entry = structs.replace(entry, mode_limit=limit & modes.limit_of(self.folder, path))
        self._stage_file(
            path, FileChange(data, is_entry=True, expected=expected, scope=scope, note=note, mode_limit=limit)
        )
        self._staged[path] = entry
        self._by_slug[scope, slug] = path
        self._by_slug[scope, loose_key(slug)] = path
        return entry

    def _taken_over(self, entry: Entry) -> list[Entry | None]:
        """Return the entries that are merged into this one, or that a new one succeeds. It may have their text."""
        before = self.latest(entry)
        if before is None:
            slugs = [*entry.former_slugs, *entry.linked("supersedes")]
        else:
            slugs = [slug for slug in entry.former_slugs if slug not in before.former_slugs]
        return [self.named(entry.scope, slug) for slug in slugs]

    def _mode_limit(self, entry: Entry) -> int:
        """Return how open a copy of the entry may be. Its file may have been closed since it was indexed."""
        return entry.mode_limit & modes.limit_of(self.folder, entry.path)

    def _stage_file(self, path: str, change: FileChange) -> None:
        """Stage a change to an entry's file, provided that the worker may write there."""
        folder = next(folder for folder in (self.folder / path).parents if folder.exists())
        if self.folder.exists() and not folder.resolve().is_relative_to(self.folder.resolve()):
            raise Refusal(f"{path} lies outside the memory folder.")
        refusal = obstacles.why_folder_is_closed(self.folder, path)
        if refusal:
            raise Refusal(refusal)
        if path in self.files:  # the file on disk is still what the first change expected
            change = structs.replace(change, expected=self.files[path].expected)
        self.files[path] = change

    def scope_folder(self, scope: str | None) -> str:
        """Return the folder that holds a scope's entries, or would hold them."""
        if scope not in self._scope_folders:
            paths = (entry.path for entry in self.catalog.newest(scope))
            self._scope_folders[scope] = folder_of_scope(self.folder, scope, paths)
        return self._scope_folders[scope]

    def _open_scope(self, scope: str | None) -> str:
        """Return the scope's folder, which is made if it is new."""
        problem = why_too_long(scope) if self.config.database else None
        if problem:
            raise Refusal(problem)
        folder = self.scope_folder(scope)
        if scope is not None and not (self.folder / folder).exists():
            self.put(folder + SCOPE_FILE, scope_file_data(scope))
        self._keep_out_of_git(scope, folder)
        return folder

    def _keep_folder(self, folder: str) -> None:
        """Keep a folder whose last file is archived. Git would take it for renamed, and move a clone's new notes."""
        if (self.folder / folder / SCOPE_FILE).exists() or not (self.folder / folder).is_dir():
            return
        paths = [f"{folder}/{name}" for name in os.listdir(self.folder / folder)]
        if all(path in self._staged and self._staged[path] is None for path in paths):
            self.put(f"{folder}/.gitkeep", b"")

    def _keep_out_of_git(self, scope: str | None, folder: str) -> None:
        """Have git ignore a folder that belongs to a board."""
        if is_board(scope) and not (self.folder / folder / ".gitignore").exists():
            self.put(f"{folder}.gitignore", IGNORE_ALL)
