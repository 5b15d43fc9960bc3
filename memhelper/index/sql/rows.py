"""Writes the rows of the entries that change in one transaction."""

from collections.abc import Iterator
from typing import NamedTuple

from memhelper.index.analysis.documents import Analyser, source_of
from memhelper.index.keys import bounded
from memhelper.index.sql.contradictions import ContradictionWriter
from memhelper.index.sql.feature_writer import write_features
from memhelper.index.sql.link_writer import LinkWriter
from memhelper.index.sql.passage_writer import PassageWriter
from memhelper.index.sql.source_passages import quote_key
from memhelper.index.sql.storage import Storage
from memhelper.index.sql.text_writer import TextWriter
from memhelper.index.sql.values import pack
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry, Evidence, fingerprint
from memhelper.model.state import state_key
from memhelper.model.timeline import created_at
from memhelper.store.layout import stem_of

_UNCITED_QUOTE = """
source = ? AND quote = ? AND NOT EXISTS (SELECT 1 FROM lookup_keys WHERE kind = 'quote' AND value = ?)
"""


class IndexedEntry(NamedTuple):
    """An entry with the id of its row."""

    id: int
    entry: Entry


class _EntryRow(NamedTuple):
    """A row of the table `entries`. The fields are named after its columns."""

    id: int
    path: str
    scope: str | None
    stem: str
    slug: str
    trust: str
    kind: str | None
    status: str | None
    pinned: int
    created: float
    updated: float | None
    valid_until: str | None
    fingerprint: str
    state_key: str | None
    flawed: int
    source: int
    entry: bytes


class RowWriter:
    """Call `write` after each batch of changes and `finish` after the last: slugs and links depend on other entries."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._text = TextWriter(storage)
        self._analyser = Analyser()
        self._passages = PassageWriter(storage, self._text, self._analyser)
        self._contradictions = ContradictionWriter(storage)
        self._links = LinkWriter(storage)
        # What waits for `write`, by id.
        self._old: dict[int, Entry] = {}
        self._new: dict[int, Entry] = {}
        self._file_data: dict[int, bytes] = {}
        # What waits for `finish`.
        self._removed_evidence: set[Evidence] = set()
        self._changed_ids: set[int] = set()

    def put(self, entry: Entry, data: bytes, old: IndexedEntry | None) -> None:
        """Add an entry to the batch, in place of the old version if there is one."""
        if old is None:
            entry_id = self._text.new_id()
        else:
            entry_id = old.id
            self._old[entry_id] = old.entry
        self._links.note_change(self._old.get(entry_id), entry)
        self._new[entry_id] = entry
        self._file_data[entry_id] = data

    def remove(self, old: IndexedEntry) -> None:
        self._links.note_change(old.entry, None)
        self._old[old.id] = old.entry

    def write(self) -> None:
        """Write the batch. A withheld entry gets a row in `entries` only, so that nothing leads to it."""
        replaced = self._old.keys() & self._new.keys()
        self._links.note_candidacy((entry_id, self._old[entry_id], self._new[entry_id]) for entry_id in replaced)
        self._storage.delete("entries", "id = ?", zip(self._old))
        self._delete_details(_readable(self._old))
        rows = [_entry_row(entry_id, entry) for entry_id, entry in self._new.items()]
        self._storage.insert("entries", ", ".join(_EntryRow._fields), rows)
        self._add_details(_readable(self._new))
        self._old = {}
        self._new = {}
        self._file_data = {}

    def finish(self) -> None:
        """Write what depends on all of the transaction's entries."""
        quotes = [(each.source, each.quote, quote_key(each)) for each in self._removed_evidence]
        self._storage.delete("quotes", _UNCITED_QUOTE, quotes)
        relinked = self._links.finish()
        self._contradictions.finish()
        write_features(self._storage, self._changed_ids | relinked)
        self._text.flush()

    def _add_details(self, entries: list[IndexedEntry]) -> None:
        ids = [each.id for each in entries]
        self._changed_ids.update(ids)
        self._links.add(entries)
        self._storage.insert("lookup_keys", "kind, value, id", _lookup_rows(entries))
        self._add_quotes(entries)
        self._contradictions.add(entries)
        self._storage.insert("files", "id, data", [(entry_id, self._file_data[entry_id]) for entry_id in ids])
        self._storage.insert("unembedded", "id", zip(ids))
        documents = {each.id: self._analyser.document(each.entry) for each in entries}
        self._text.add(list(documents.items()))
        self._passages.add(entries, documents)

    def _add_quotes(self, entries: list[IndexedEntry]) -> None:
        """Add the quotes that no other entry has. One that is known keeps its state."""
        cited = {(evidence.source, evidence.quote) for _, entry in entries for evidence in entry.evidence}
        known = self._storage.select("SELECT source, quote FROM quotes WHERE source = ? AND quote = ?", cited)
        self._storage.insert("quotes", "source, quote", sorted(cited.difference(known)))

    def _delete_details(self, entries: list[IndexedEntry]) -> None:
        ids = [each.id for each in entries]
        self._changed_ids.update(ids)
        self._removed_evidence.update(evidence for _, entry in entries for evidence in entry.evidence)
        self._links.remove(entries)
        self._storage.delete("lookup_keys", "kind = ? AND value = ? AND id = ?", _lookup_rows(entries))
        self._contradictions.remove(entries)
        self._storage.delete("files", "id = ?", zip(ids))
        self._text.remove(ids)
        self._passages.remove(ids)


def _readable(entries: dict[int, Entry]) -> list[IndexedEntry]:
    return [IndexedEntry(entry_id, entry) for entry_id, entry in entries.items() if not entry.withheld]


def _entry_row(entry_id: int, entry: Entry) -> _EntryRow:
    scope: str | None = entry.scope or ""
    if entry.withheld:
        scope = None
    key = None
    if entry.assertion:
        key = bounded(state_key(entry.assertion.subject, entry.assertion.attribute))
    return _EntryRow(
        id=entry_id,
        path=entry.path,
        scope=scope,
        stem=stem_of(entry.path),
        slug=entry.slug,
        trust=entry.trust,
        kind=entry.kind and bounded(entry.kind),
        status=entry.status and bounded(entry.status),
        pinned=int(entry.pinned),
        created=created_at(entry),
        updated=seconds(entry.updated),
        valid_until=entry.valid_until,
        fingerprint=fingerprint(entry.body),
        state_key=key,
        flawed=int(bool(entry.flaws)),
        source=source_of(entry),
        entry=pack(entry),
    )


def _lookup_rows(entries: list[IndexedEntry]) -> list[tuple[str, str, int]]:
    rows = ((kind, bounded(value), entry_id) for entry_id, entry in entries for kind, value in _lookup_keys(entry))
    return list(dict.fromkeys(rows))


def _lookup_keys(entry: Entry) -> Iterator[tuple[str, str]]:
    """Give the kind and value of each key by which the entry is looked up. Some may come twice."""
    for evidence in entry.evidence:
        yield "source", evidence.source
        yield "quote", quote_key(evidence)
        if not entry.digests and not entry.copied_body_hash:
            yield "source_without_digest", evidence.source
    for digest in entry.digests:
        yield "digest", digest
    for anchor in entry.anchors:
        yield "anchor", anchor.path
    if entry.rules:
        yield "rules", ""
    if entry.profile:
        yield "profile", fingerprint(entry.scope or "")  # so that a look-up meets no other scope's
