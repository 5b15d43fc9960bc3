"""Keeps the passages of long entries as rows of their own."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush

from memhelper.index.analysis.documents import Analyser, Document
from memhelper.index.analysis.passages import MAX_UNCUT, split_passages
from memhelper.index.sql.storage import Storage
from memhelper.index.sql.text_writer import TextWriter
from memhelper.model.entry import Entry


class PassageWriter:
    """Writes the passages of the entries that change in one transaction."""

    def __init__(self, storage: Storage, text: TextWriter, analyser: Analyser) -> None:
        self._storage = storage
        self._text = text
        self._analyser = analyser
        # Scores are kept in arrays with a place for each id, so edits must not use ids up.
        self._free_ids: list[int] = []

    def add(self, entries: Iterable[tuple[int, Entry]], wholes: dict[int, Document]) -> None:
        """Add the passages of those entries that are long. `wholes` has the entries' own rows."""
        rows = []
        documents = []
        for entry_id, entry in entries:
            if len(entry.body) <= MAX_UNCUT:
                continue
            for span in split_passages(entry.body):
                row_id = self._new_id()  # they rise, so ties between passages go by their order
                rows.append((row_id, entry_id, *span))
                documents.append((row_id, self._analyser.passage_of(entry, wholes[entry_id], span)))
        self._storage.insert("passages", "id, entry_id, start, stop, heading", rows)
        self._storage.insert("unembedded", "id", [(row_id,) for row_id, _ in documents])
        self._text.add(documents)

    def remove(self, entry_ids: Sequence[int]) -> None:
        removed = self._storage.select("SELECT id FROM passages WHERE entry_id = ?", zip(entry_ids))
        self._storage.delete("passages", "id = ?", removed)
        self._text.remove([row_id for (row_id,) in removed])
        for (row_id,) in removed:
            heappush(self._free_ids, row_id)

    def _new_id(self) -> int:
        if self._free_ids:
            return heappop(self._free_ids)
        return self._text.new_id()
