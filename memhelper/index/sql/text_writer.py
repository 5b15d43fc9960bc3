"""Writes the rows of the text index, and keeps the postings and the vocabulary in step with them."""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from memhelper.database.connection import Numbers
from memhelper.index.analysis.documents import Document
from memhelper.index.sql.postings import BLOCK, NO_POSTINGS, Postings
from memhelper.index.sql.storage import Storage, in_batches

_MAX_PENDING = 500_000
_BLOCKS_AT_ONCE = 5000
_REMOVED = 0

DOCUMENT_COLUMNS = ", ".join(Document._fields)
_DOCUMENTS = f"SELECT documents.id, {DOCUMENT_COLUMNS} FROM json_each(?) CROSS JOIN documents ON documents.id = value"
_ONE_BLOCK = "corpus = ? AND term = ? AND block = ?"
_ADD_TO_COUNT = "(corpus, term) DO UPDATE SET row_count = vocabulary.row_count + excluded.row_count"

_Changes = dict[int, int]  # a term's new impact in each row
_BlockKey = tuple[int, str, int]  # corpus, term and block


class TextWriter:
    """Writes one transaction's rows. Call `flush` after the last change."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._last_id: int | None = None  # known once a new id is needed
        self._pending: dict[tuple[int, int], defaultdict[str, _Changes]] = {}  # by corpus and block, then by term
        self._pending_size = 0

    def new_id(self) -> int:
        """Return the id for a new row. Entries and all other rows share one sequence."""
        if self._last_id is None:
            self._last_id = self._storage.last_id()
        self._last_id += 1
        return self._last_id

    def add(self, documents: Sequence[tuple[int, Document]]) -> None:
        if not documents:
            return
        rows = [(row_id, document.token_count(), document.length_prior(), *document) for row_id, document in documents]
        self._storage.insert("documents", f"id, tokens, length_prior, {DOCUMENT_COLUMNS}", rows)
        self._storage.add_words(documents)
        for row_id, document in documents:
            self._note(document.corpus, row_id, document.impacts())

    def remove(self, ids: Sequence[int]) -> None:
        """Remove these rows. Their embeddings stay without an id, in case their text returns."""
        if not ids:
            return
        rows = self._storage.db.execute(_DOCUMENTS, (Numbers(sorted(ids)),))
        documents = [(row_id, Document(*fields)) for row_id, *fields in rows]
        self._storage.delete("documents", "id = ?", zip(ids))
        self._storage.delete("unembedded", "id = ?", zip(ids))
        self._storage.update("meanings", "id = NULL", "id = ?", zip(ids))
        self._storage.remove_words(documents)
        for row_id, document in documents:
            self._note(document.corpus, row_id, dict.fromkeys(document.impacts(), _REMOVED))

    def flush(self) -> None:
        for blocks in in_batches(self._pending_blocks(), _BLOCKS_AT_ONCE):
            self._write_blocks(dict(blocks))
        self._pending.clear()
        self._pending_size = 0
        if self._last_id is not None:
            self._storage.save_last_id(self._last_id)

    def _note(self, corpus: int, row_id: int, impacts: dict[str, int]) -> None:
        changes = self._pending.setdefault((corpus, row_id // BLOCK), defaultdict(dict))
        for term, impact in impacts.items():
            changes[term][row_id] = impact
        self._pending_size += len(impacts)
        if self._pending_size > _MAX_PENDING:
            self.flush()

    def _pending_blocks(self) -> Iterator[tuple[_BlockKey, _Changes]]:
        for (corpus, block), changes in self._pending.items():
            for term in sorted(changes):
                yield (corpus, term, block), changes[term]

    def _write_blocks(self, blocks: dict[_BlockKey, _Changes]) -> None:
        """Apply the changes to the stored blocks, and count each term's rows anew."""
        rows = self._storage.select(
            f"SELECT corpus, term, block, ids, impacts FROM postings WHERE {_ONE_BLOCK}", blocks
        )
        stored = {(corpus, term, block): Postings(ids, impacts) for corpus, term, block, ids, impacts in rows}
        added = []
        changed = []
        emptied = []
        growth: Counter[tuple[int, str]] = Counter()
        for key, changes in blocks.items():
            old = stored.get(key, NO_POSTINGS)
            new = _changed(old, changes)
            if new == old:
                continue
            if not new.ids:
                emptied.append(key)
            elif not old.ids:
                added.append((*key, *new))
            else:
                changed.append((*new, *key))
            corpus, term, _ = key
            growth[corpus, term] += len(new.impacts) - len(old.impacts)
        self._storage.delete("postings", _ONE_BLOCK, emptied)
        self._storage.update("postings", "ids = ?, impacts = ?", _ONE_BLOCK, changed)
        self._storage.insert("postings", "corpus, term, block, ids, impacts", added)
        self._count(growth)

    def _count(self, growth: Counter[tuple[int, str]]) -> None:
        rows = [(*key, more) for key, more in growth.items() if more]
        self._storage.insert("vocabulary", "corpus, term, row_count", rows, _ADD_TO_COUNT)
        shrunk = [key for key, more in growth.items() if more < 0]
        self._storage.delete("vocabulary", "corpus = ? AND term = ? AND row_count = 0", shrunk)


def _changed(postings: Postings, changes: _Changes) -> Postings:
    """Return the postings with the changes made, still in the order of their ids."""
    ids = array("I", postings.ids)
    impacts = bytearray(postings.impacts)
    changed_ids = sorted(changes)
    only_appends = _REMOVED not in changes.values() and (not ids or ids[-1] < changed_ids[0])
    if only_appends:
        ids.extend(changed_ids)
        impacts.extend([changes[row_id] for row_id in changed_ids])
        return Postings(ids.tobytes(), bytes(impacts))
    for row_id in changed_ids:
        place = bisect_left(ids, row_id)
        if place < len(ids) and ids[place] == row_id:
            del ids[place]
            del impacts[place]
        if changes[row_id] != _REMOVED:
            ids.insert(place, row_id)
            impacts.insert(place, changes[row_id])
    return Postings(ids.tobytes(), bytes(impacts))
