"""Changes to entries, staged so that they can be written together or not at all."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct, structs

from memhelper.errors import MemhelperError, StoreError
from memhelper.index.catalog import Catalog
from memhelper.model import dates
from memhelper.model.entry import Entry, fingerprint, is_board, revision_of
from memhelper.model.event import Event
from memhelper.model.links import loose_key
from memhelper.store import archive, inbox, modes
from memhelper.store.atomic import read_if_there
from memhelper.store.format.parse import parse_entry
from memhelper.store.format.render import render_entry
from memhelper.store.format.splice import splice
from memhelper.store.layout import IGNORE_ALL, SCOPE_FILE, folder_of_scope, safe_slug, stem_of
from memhelper.store.leases import Lease, current_leases
from memhelper.worker.runtime.report import Count
from memhelper.worker.write.erasure import COMMIT_NOTE, Erasure
from memhelper.worker.write.ledger import Settled


class Refusal(MemhelperError):
    """A change is not allowed. The message goes to whoever asked for it."""


class ConcurrentEdit(Exception):
    """A file is not as the index says, so the plan must be made again."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} keeps changing")
        self.path = path


class FileChange(Struct, frozen=True):
    data: bytes | None  # None removes the file
    is_entry: bool = False
    expected: str | None = None  # the revision that an entry must still have; None if it must not exist
    scope: str | None = None
    note: str = ""  # for the git commit
    modified: float | None = None  # the time that an imported file had where it came from
    mode_limit: int = modes.EVERYONE  # of the entries whose text it holds


class Changes:
    """Look-ups see the staged changes on top of the index."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.config, self.folder = catalog, catalog.config, catalog.config.folder
        self.files: dict[str, FileChange] = {}
        self.settled: list[Settled] = []
        self.counts = Counter[Count]()
        self.leases: list[Lease] = current_leases(self.folder)
        self.explained: list[str] = []  # vanished files whose fate these changes settle
        self.erasure: Erasure | None = None
        self._staged: dict[str, Entry | None] = {}
        self._by_slug: dict[tuple[str | None, str], str] = {}
        self._scope_folders: dict[str | None, str] = {None: ""}

    def find(self, scope: str | None, name: str) -> Entry | None:
        """The entry that a link with this name would lead to."""
        if (path := self._by_slug.get((scope, name))) or (path := self._by_slug.get((scope, loose_key(name)))):
            return self._staged[path]
        found = self.catalog.find(scope, name)
        return found and self.latest(found)

    def named(self, scope: str | None, slug: str) -> Entry | None:
        """The entry with this slug. An alias is too vague for choosing what to change."""
        found = self.find(scope, slug)
        return found if found and loose_key(found.slug) == loose_key(slug) else None

    def latest(self, entry: Entry) -> Entry | None:
        """The entry as it is by now, or None if it is gone."""
        return self._staged[entry.path] if entry.path in self._staged else self.catalog.at_path(entry.path)

    def with_body(self, scope: str | None, body: str) -> list[Entry]:
        wanted = fingerprint(body)
        indexed = [entry for entry in self.catalog.with_body(body) if entry.path not in self._staged]
        staged = [entry for entry in self._staged.values() if entry and fingerprint(entry.body) == wanted]
        return [entry for entry in (*indexed, *staged) if entry.scope == scope]

    def free_slug(self, scope: str | None, wanted: str, text: str = "") -> str:
        """The wanted slug if it is free, else with a number, else with a hash of the entry's text."""
        safe = safe_slug(wanted)
        for slug in (safe, *(f"{safe}-{number}" for number in range(2, 20)), f"{safe}-{fingerprint(text)[:8]}"):
            found = self.find(scope, slug)
            taken = found and loose_key(slug) in map(loose_key, (found.slug, *found.former_slugs))
            path = f"{self.scope_folder(scope)}{slug}.md"
            if not taken and (path in self._staged or not os.path.lexists(self.folder / path)):
                return slug
        return f"{safe}-{os.urandom(4).hex()}"

    def create(self, scope: str | None, slug: str, description: str, body: str, **metadata: Any) -> Entry:
        when = metadata.pop("updated", None) or dates.stamp()
        stamps = {"created": metadata.pop("created", None) or when, "updated": when}
        return self.create_from(scope, slug, render_entry(slug, description, body, stamps | metadata))

    def create_from(
        self, scope: str | None, slug: str, data: bytes, path: str | None = None, origin: Entry | None = None
    ) -> Entry:
        """`origin` is the entry or version that the text is copied from."""
        folder = self._open_scope(scope)
        path = path or f"{folder}{slug}.md"
        if self._staged.get(path) or (path not in self._staged and os.path.lexists(self.folder / path)):
            raise Refusal(f"The file {path} is in the way. Rename it, or choose another slug.")
        self.counts["added"] += 1
        return self._stage(path, scope, slug, data, None, f"Add {slug}", origin)

    def adopt(self, scope: str | None, path: str, data: bytes, modified: float | None, expected: str | None) -> None:
        """Write a person's file from elsewhere as it is, even if it is only partly readable."""
        self._stage_file(path, FileChange(data, True, expected, scope, f"Import {stem_of(path)}", modified))
        self._open_scope(scope)
        self._staged[path] = parse_entry(data, path, scope, modified or 0)
        self.counts["updated" if expected else "added"] += 1

    def update(self, entry: Entry, fields: dict[str, Any], body: str | None = None, reason: str | None = None) -> Entry:
        """Change fields in place. With a reason, the version before goes to the archive."""
        if (self.folder / entry.path).is_symlink():
            raise Refusal(f"{entry.slug} is a symbolic link, which memhelper does not write through. Edit it by hand.")
        if entry.damaged:
            raise Refusal(f"{entry.slug} cannot be changed. {entry.warnings[0]}")
        try:
            data = splice(self.read(entry), fields, body)
        except StoreError as error:
            raise Refusal(f"{entry.slug} cannot be changed. {error}") from None
        return self.replace(entry, data, reason)

    def replace(self, entry: Entry, data: bytes, reason: str | None = None, origin: Entry | None = None) -> Entry:
        if revision_of(data) == entry.revision:
            return entry
        if reason is not None:
            self.archive(entry, self.read(entry), "updated", reason)
            self.counts["updated"] += 1
        return self._stage(entry.path, entry.scope, entry.slug, data, entry.revision, f"Update {entry.slug}", origin)

    def remove(self, entry: Entry, event: str | None, reason: str = "", as_of: str | None = None) -> None:
        """Move the entry to the archive. Only a purge has no event."""
        data = self.read(entry)
        if event:
            self.archive(entry, data, event, reason, as_of)
        note = f"Archive {entry.slug}: {event}" if event else COMMIT_NOTE
        self._stage_file(entry.path, FileChange(None, True, entry.revision, entry.scope, note))
        self._staged[entry.path] = None
        if event and "/" in entry.path:
            self._keep_folder(entry.path.rpartition("/")[0])

    def archive(self, entry: Entry, data: bytes, event: str, reason: str, as_of: str | None = None) -> None:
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
        self.counts["deleted"] += event.event in archive.REMOVALS
        self._keep_out_of_git(event.scope, f"{archive.scope_archive(event.scope)}/")
        note = "" if event.event in ("updated", "renamed", "purged") else f"Archive {event.slug}: {event.event}"
        self.put(*archive.event_file(event), note, mode_limit)

    def answer(self, receipt: inbox.Receipt) -> None:
        """Give a request its receipt and take it out of the inbox, in the same write as its changes."""
        self.put(inbox.receipt_path(receipt["id"]), msgspec.json.encode(receipt))
        self.put(inbox.request_path(receipt["id"]), None)

    def put(self, path: str, data: bytes | None, note: str = "", mode_limit: int = modes.EVERYONE) -> None:
        """Write or remove a file that is no entry."""
        self.files[path] = FileChange(data, note=note, mode_limit=mode_limit)

    def read(self, entry: Entry) -> bytes:
        data = self.files[entry.path].data if entry.path in self.files else read_if_there(self.folder / entry.path)
        if data is None or revision_of(data) != entry.revision:
            raise ConcurrentEdit(entry.path)
        return data

    @contextmanager
    def undone_on_refusal(self) -> Iterator[None]:
        before = self.files.copy(), self._staged.copy(), self._by_slug.copy(), self.counts.copy()
        leases, explained, folders = self.leases.copy(), self.explained.copy(), self._scope_folders.copy()
        try:
            yield
        except Refusal:
            self.files, self._staged, self._by_slug, self.counts = before
            self.leases, self.explained, self._scope_folders = leases, explained, folders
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
        entry = structs.replace(parse_entry(data, path, scope, dates.now().timestamp()), slug=slug)
        if entry.withheld or entry.damaged or entry.scope != scope:
            cause = entry.withheld or " ".join(entry.warnings).rstrip(".") or "it would be in another scope"
            raise Refusal(f"{slug} would not read back as written: {cause}.")
        limit = self.files[path].mode_limit if path in self.files else modes.EVERYONE
        for other in filter(None, (origin, *self._taken_over(entry))):
            limit &= self._mode_limit(other)
        entry = structs.replace(entry, mode_limit=limit & modes.limit_of(self.folder, path))
        self._stage_file(path, FileChange(data, True, expected, scope, note, mode_limit=limit))
        self._staged[path] = entry
        self._by_slug[scope, slug] = self._by_slug[scope, loose_key(slug)] = path
        return entry

    def _taken_over(self, entry: Entry) -> list[Entry | None]:
        """The entries that are being merged into this one, or that a new one succeeds. It may have their text."""
        before = self.latest(entry)
        if before is None:
            slugs = [*entry.former_slugs, *entry.linked("supersedes")]
        else:
            slugs = [slug for slug in entry.former_slugs if slug not in before.former_slugs]
        return [self.named(entry.scope, slug) for slug in slugs]

    def _mode_limit(self, entry: Entry) -> int:
        """The file may have been closed since it was indexed."""
        return entry.mode_limit & modes.limit_of(self.folder, entry.path)

    def _stage_file(self, path: str, change: FileChange) -> None:
        folder = next(folder for folder in (self.folder / path).parents if folder.exists())
        if self.folder.exists() and not folder.resolve().is_relative_to(self.folder.resolve()):
            raise Refusal(f"{path} lies outside the memory folder.")
        if not os.access(folder, os.W_OK):
            raise Refusal(f"The worker may not write to {folder}. Fix its permissions.")
        earlier = self.files.get(path)
        self.files[path] = structs.replace(change, expected=earlier.expected) if earlier else change

    def scope_folder(self, scope: str | None) -> str:
        if scope not in self._scope_folders:
            paths = (entry.path for entry in self.catalog.newest(scope))
            self._scope_folders[scope] = folder_of_scope(self.folder, scope, paths)
        return self._scope_folders[scope]

    def _open_scope(self, scope: str | None) -> str:
        """The scope's folder, which is made if it is new."""
        folder = self.scope_folder(scope)
        if scope is not None and not (self.folder / folder).exists():
            self.put(folder + SCOPE_FILE, f"{scope}\n".encode())
        self._keep_out_of_git(scope, folder)
        return folder

    def _keep_folder(self, folder: str) -> None:
        """Git takes a folder whose last file was archived for renamed, and would move a clone's new notes after it."""
        if (self.folder / folder / SCOPE_FILE).exists() or not (self.folder / folder).is_dir():
            return
        if all(self._staged.get(f"{folder}/{name}", True) is None for name in os.listdir(self.folder / folder)):
            self.put(f"{folder}/.gitkeep", b"")

    def _keep_out_of_git(self, scope: str | None, folder: str) -> None:
        if is_board(scope) and not (self.folder / folder / ".gitignore").exists():
            self.put(f"{folder}.gitignore", IGNORE_ALL)
