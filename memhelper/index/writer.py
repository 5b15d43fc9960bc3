"""The writing side of the index, as every back end offers it."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from memhelper.index.archived import ArchiveIndex
from memhelper.index.catalog import Catalog
from memhelper.index.source_passages import PassageWriter
from memhelper.model.entry import Anchor, Entry, Evidence, Freshness


class Vanished(NamedTuple):
    """A file that is gone. It is kept until the worker has worked out whether a person deleted it."""

    entry: Entry
    data: bytes
    modified: float
    noticed: float


class IndexWriter(Protocol):
    """Brings the index up to date with the memory folder. It is not thread-safe: the worker calls it under a lock."""

    @property
    def catalog(self) -> Catalog:
        """Look-ups that see each write at once."""

    @property
    def archived(self) -> ArchiveIndex:
        """Look-ups in the archive."""

    @property
    def passages(self) -> PassageWriter:
        """The passages of sources."""

    # Following the folder.

    def signatures(self) -> dict[str, int]:
        """Return each indexed path with the signature that its file had, for `files.changed_paths`."""

    def scan(self) -> int:
        """Index whatever changed in the whole folder, and return how many entries did."""

    def sync(self, paths: Iterable[str], *, whole: bool = False, own: bool = False) -> int:
        """Read these files again, in one transaction, and return how many entries changed.

        `whole` says that no other file differs, so readers may trust the index. `own` says that the worker removed
        those that are gone.
        """

    def rebuild(self, purged_scopes: Iterable[str | None] = ()) -> None:
        """Leave no trace of earlier text in the index. Readers see no gap.

        The passages of sources stay, except for those that were purged or discarded. `purged_scopes` are those whose
        archived files a purge has just rewritten. SQLite builds all anew, and has no need of them.
        """

    def erase_scope(self, scope: str, paths: Iterable[str]) -> None:
        """Drop all of a scope whose files, at these paths, are gone. No other scope is indexed again."""

    def wipe(self) -> bool:
        """Leave no trace of deleted rows in storage. Returns False if a reader still prevents that."""

    def set_quote_states(self, states: Iterable[tuple[Evidence, Freshness]]) -> None:
        """Record whether each quote is still in its source."""

    def set_nearest_words(self, nearest: dict[Evidence, str | None]) -> None:
        """Record what each stale quote's source says in its place."""

    def hold_anchors(self, entry: Entry, anchors: tuple[Anchor, ...]) -> None:
        """Give the entry other anchors than its file has, until that file changes or the index is rebuilt."""

    # Files that are gone.

    def vanished(self) -> list[Vanished]:
        """Return the files that left by another hand than the worker's."""

    def forget_vanished(self, paths: Iterable[str]) -> None:
        """Drop the copies of vanished files that have been dealt with."""

    def rewrite_vanished(self, files: dict[str, bytes]) -> None:
        """Replace the copies of vanished files, by path, as a purge must."""

    # Embeddings.

    def has_unembedded(self) -> bool:
        """Whether any entry waits to be embedded."""

    def embed_rows(self, lock: AbstractContextManager[object], stopping: Callable[[], bool]) -> None:
        """Embed the entries that wait for it, if `semantic` is on.

        The worker calls this from a background thread, without its lock. It takes `lock` for each short use of the
        index, and returns early when `stopping` says so.
        """

    # The stored index itself.

    def was_replaced(self) -> bool:
        """Whether the stored index was deleted or exchanged since it was opened. This is quick."""

    def is_corrupt(self) -> bool:
        """Read all of the stored index, to find damage where only readers would meet it. This is slow."""

    def close(self, *, is_sound: bool = False) -> None:
        """Close the index. `is_sound` says that no damage was met, so the next start need not look for any."""
