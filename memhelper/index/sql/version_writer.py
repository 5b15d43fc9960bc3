"""Keeps the words of archived versions as a corpus of each scope."""

from collections.abc import Sequence
from heapq import heappop, heappush

from memhelper.index.analysis.documents import Analyser, Document, archive_corpus_of
from memhelper.index.keys import bounded
from memhelper.index.sql.storage import Row, Storage
from memhelper.index.sql.text_writer import TextWriter
from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.model.event import EARLIER_TEXTS, Event


class VersionWriter:
    """Follows the archive's events. Call `write` after each batch and `finish` after the last.

    No other text may be written in between.
    """

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._text = TextWriter(storage)
        self._analyser = Analyser()
        self._free_ids: list[int] = []  # so that reading an archive again uses no ids up
        self._renamings: list[Row] = []
        self._versions: list[Row] = []
        self._documents: list[tuple[int, Document]] = []

    def add(self, event_id: int, event: Event, entry: Entry | None) -> bool:
        """Returns whether the entry's words are stored."""
        corpus = archive_corpus_of(event.scope)
        at = bounded(event.at)
        if event.former:
            self._renamings.append((event_id, corpus, bounded(event.former), event.slug, at))
        if entry is None or event.event not in EARLIER_TEXTS or not policy.was_ever_visible(entry):
            return False
        row_id = heappop(self._free_ids) if self._free_ids else self._text.new_id()
        self._versions.append((row_id, event_id, corpus, event.slug, at, entry.revision))
        self._documents.append((row_id, self._analyser.document(entry)._replace(corpus=corpus)))
        return True

    def remove(self, event_ids: Sequence[int]) -> None:
        self._storage.delete("archive_renamings", "event_id = ?", zip(event_ids))
        removed = self._storage.select("SELECT id FROM archive_versions WHERE event_id = ?", zip(event_ids))
        self._storage.delete("archive_versions", "id = ?", removed)
        self._text.remove([row_id for (row_id,) in removed])
        for (row_id,) in removed:
            heappush(self._free_ids, row_id)

    def write(self) -> None:
        self._storage.insert("archive_renamings", "event_id, corpus, former, slug, at", self._renamings)
        self._storage.insert("archive_versions", "id, event_id, corpus, slug, at, revision", self._versions)
        self._text.add(self._documents)
        self._renamings = []
        self._versions = []
        self._documents = []

    def finish(self) -> None:
        self._text.flush()
