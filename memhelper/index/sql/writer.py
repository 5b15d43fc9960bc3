"""Brings the index up to date with the memory folder. `index/writer.py` says what each method means."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

from msgspec import structs

from memhelper.config import Config
from memhelper.database.connection import Connection
from memhelper.index.analysis.documents import corpus_of, passage_corpus_of, source_corpus_of
from memhelper.index.files import EntryFile, changed_paths, read_in_batches
from memhelper.index.sql.archived import SqlArchiveIndex
from memhelper.index.sql.rows import IndexedEntry, RowWriter
from memhelper.index.sql.source_writer import SqlPassageWriter
from memhelper.index.sql.storage import Storage, in_batches
from memhelper.index.sql.values import pack, unpack
from memhelper.index.writer import Vanished
from memhelper.model.entry import Anchor, Entry, Evidence, Freshness
from memhelper.store.archive import scope_archive
from memhelper.store.format.parse import parse_entry

_FILES_AT_ONCE = 500
_INDEXED_FILE = (
    "SELECT path, entry, data, updated FROM entries CROSS JOIN files ON files.id = entries.id WHERE path = ?"
)


class SqlIndex:
    """The part of an `IndexWriter` that is the same on both databases."""

    def __init__(self, config: Config, storage: Storage) -> None:
        self._config = config
        self._folder = config.folder
        self._storage = storage
        self.archived = SqlArchiveIndex(storage, self._folder, self._note_archive_changed)
        self.passages = SqlPassageWriter(storage, self.archived)

    # What a back end may add.

    def _note_files_read(self, files: list[EntryFile]) -> None:
        """Learn, inside the transaction, of entry files that were read or found gone, whether they changed or not."""

    def _note_archive_changed(self, slug_folders: set[str]) -> None:
        """Learn, inside the transaction, of the archive's folders in which events came, went or were read anew."""

    def _follow_whole_archive(self) -> None:
        self.archived.catch_up_everywhere()

    # Following the folder.

    def signatures(self) -> dict[str, int]:
        return dict(self._storage.db.execute("SELECT path, signature FROM signatures").fetchall())

    def scan(self) -> int:
        return self.sync(changed_paths(self._config, self.signatures()), whole=True)

    def sync(self, paths: Iterable[str], *, whole: bool = False, own: bool = False) -> int:
        db = self._storage.db
        with db.transaction():
            # Entries that changed by another's hand, as they do with a pull, may have brought events with them.
            may_bring_events = not own and self._is_whole()
            rows = RowWriter(self._storage)
            changed: list[Entry] = []
            count = 0
            for files in filter(None, read_in_batches(self._config, paths)):
                of_batch = self._sync_batch(files, rows, own)
                count += len(of_batch)
                if may_bring_events:
                    changed += of_batch
            rows.finish()
            self.archived.look_again(changed)
            if whole:
                self._follow_whole_archive()
            if whole and not self._is_whole():
                db.execute("INSERT INTO meta (key, value) VALUES ('whole', '1')")
            return count

    def erase_scope(self, scope: str, paths: Iterable[str]) -> None:
        paths = list(paths)
        with self._storage.db.transaction():
            self.passages.remove_scope(scope)
            self.sync(paths, own=True)
            self.forget_vanished(paths)
            self.archived.list_scope(scope)
            self._storage.delete("archive_scopes", "folder = ?", [(scope_archive(scope),)])
            # An embedding outlives its entry, in case the text returns.
            of_entries = [corpus_of(scope), corpus_of(scope, candidates=True)]
            corpora = [*of_entries, *map(passage_corpus_of, of_entries), source_corpus_of(scope)]
            self._storage.delete("meanings", "corpus = ?", zip(corpora))

    def set_quote_states(self, states: Iterable[tuple[Evidence, Freshness]]) -> None:
        rows = [(state, evidence.source, evidence.quote) for evidence, state in dict(states).items()]
        assignments = "state = ?1, nearest = CASE WHEN ?1 = 'stale' THEN nearest END"
        if rows:
            with self._storage.db.transaction():
                self._storage.update("quotes", assignments, "source = ?2 AND quote = ?3", rows)

    def set_nearest_words(self, nearest: dict[Evidence, str | None]) -> None:
        rows = [(words, evidence.source, evidence.quote) for evidence, words in nearest.items()]
        with self._storage.db.transaction():
            self._storage.update("quotes", "nearest = ?", "source = ? AND quote = ?", rows)

    def hold_anchors(self, entry: Entry, anchors: tuple[Anchor, ...]) -> None:
        db = self._storage.db
        with db.transaction():
            old = self._indexed_at([entry.path]).get(entry.path)
            if old is None or old.entry.revision != entry.revision:
                return
            saved = old.entry.saved_anchors or old.entry.anchors
            held = structs.replace(old.entry, anchors=anchors, saved_anchors=() if anchors == saved else saved)
            (data,) = db.execute("SELECT data FROM files WHERE id = ?", (old.id,)).fetchone()
            rows = RowWriter(self._storage)
            rows.put(held, data, old)
            rows.write()
            rows.finish()

    # Files that are gone.

    def vanished(self) -> list[Vanished]:
        rows = self._storage.db.execute("SELECT entry, data, modified, noticed FROM vanished ORDER BY noticed, path")
        return [Vanished(unpack(packed), data, modified, noticed) for packed, data, modified, noticed in rows]

    def forget_vanished(self, paths: Iterable[str]) -> None:
        rows = list(zip(paths))
        if rows:
            with self._storage.db.transaction():
                self._storage.delete("vanished", "path = ?", rows)

    def rewrite_vanished(self, files: dict[str, bytes]) -> None:
        with self._storage.db.transaction():
            rows = []
            for old in self.vanished():
                path = old.entry.path
                data = files.get(path)
                if not data:
                    continue
                entry = parse_entry(data, path, old.entry.scope, old.modified)
                entry = structs.replace(entry, slug=old.entry.slug, mode_limit=old.entry.mode_limit)
                rows.append((pack(entry), data, path))
            self._storage.update("vanished", "entry = ?, data = ?", "path = ?", rows)

    # Embeddings.

    def has_unembedded(self) -> bool:
        return self._storage.db.execute("SELECT 1 FROM unembedded LIMIT 1").fetchone() is not None

    def embed_rows(self, lock: AbstractContextManager[object], stopping: Callable[[], bool]) -> None:
        if not self._config.semantic:
            return
        from memhelper.index.sql.embedding import embed_pending  # it needs numpy

        @contextmanager
        def writing() -> Iterator[Connection]:
            with lock, self._storage.db.transaction():
                yield self._storage.db

        embed_pending(self._config, writing, stopping)

    def _is_whole(self) -> bool:
        return self._storage.db.execute("SELECT 1 FROM meta WHERE key = 'whole'").fetchone() is not None

    def _sync_batch(self, files: list[EntryFile], rows: RowWriter, own: bool) -> list[Entry]:
        """Returns the entries that came, changed or went."""
        indexed = self._indexed_at(file.path for file in files)
        for limit in {file.entry.mode_limit for file in files if file.entry}:
            self._storage.restrict_access(limit)

        changed = []
        gone = []
        for file in files:
            old = indexed.get(file.path)
            if file.entry and (old is None or _differs(old.entry, file.entry)):
                rows.put(file.entry, file.data, old)
                changed.append(file.entry)
            elif file.entry is None and old is not None:
                rows.remove(old)
                gone.append(file.path)
                changed.append(old.entry)
        if not own:
            self._keep_as_vanished(gone)
        self._storage.delete("signatures", "path = ?", zip(gone))
        signatures = [(file.path, file.signature) for file in files if file.entry]
        update = "(path) DO UPDATE SET signature = excluded.signature"
        self._storage.insert("signatures", "path, signature", signatures, update)
        rows.write()
        self._note_files_read(files)
        return changed

    def _indexed_at(self, paths: Iterable[str]) -> dict[str, IndexedEntry]:
        rows = self._storage.select("SELECT path, id, entry FROM entries WHERE path = ?", zip(paths))
        return {path: IndexedEntry(entry_id, unpack(packed)) for path, entry_id, packed in rows}

    def _is_gone(self, path: str) -> bool:
        """Whether the file is known not to exist. One in a folder that cannot be entered may still be there."""
        try:
            os.lstat(self._folder / path)
        except OSError as error:
            return isinstance(error, FileNotFoundError | NotADirectoryError)
        return False

    def _keep_as_vanished(self, paths: Iterable[str]) -> None:
        for batch in in_batches(paths, _FILES_AT_ONCE):
            rows = [(*file, time.time()) for file in self._storage.select(_INDEXED_FILE, zip(batch))]
            self._storage.delete("vanished", "path = ?", [(path,) for path, *_ in rows])
            self._storage.insert("vanished", "path, entry, data, modified, noticed", rows)


def _differs(old: Entry, new: Entry) -> bool:
    """Whether the file's bytes have changed, or anything that an entry takes from its file's place and status."""
    return (
        old.revision != new.revision
        or old.scope != new.scope
        or old.updated != new.updated
        or old.withheld != new.withheld
        or old.mode_limit != new.mode_limit
    )
