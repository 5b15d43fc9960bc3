"""Brings the SQLite index up to date with the memory folder. `index/writer.py` says what each method means."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from msgspec import structs

from memhelper.config import Config
from memhelper.disk.sqlite import inode_of, is_corrupt, wipe
from memhelper.index.files import EntryFile, changed_paths, read_in_batches
from memhelper.index.sql import erasing
from memhelper.index.sql.archived import SqliteArchiveIndex
from memhelper.index.sql.catalog import SqliteCatalog
from memhelper.index.sql.rows import IndexedEntry, RowWriter
from memhelper.index.sql.schema import VERSION
from memhelper.index.sql.source_writer import SqlitePassageWriter
from memhelper.index.sql.values import as_json, pack, unpack
from memhelper.index.sqlite import schema
from memhelper.index.sqlite.file import IndexFile
from memhelper.index.writer import Vanished
from memhelper.model.entry import Anchor, Entry, Evidence, Freshness
from memhelper.store import modes
from memhelper.store.format.parse import parse_entry

_SETTINGS = (
    "journal_mode = WAL",
    "synchronous = NORMAL",
    "journal_size_limit = 16000000",
    "temp_store = MEMORY",
    "cache_size = -64000",
)


class SqliteIndex:
    """An `IndexWriter` on a file, or in memory if it is given none."""

    def __init__(self, config: Config, file: IndexFile | None = None) -> None:
        self._config = config
        self._folder = config.folder
        self._file = file
        location = file.path if file else ":memory:"
        self._db = sqlite3.connect(location, isolation_level=None, check_same_thread=False, timeout=10)
        self.catalog = SqliteCatalog(self._db, config)
        self.archived = SqliteArchiveIndex(self._db, self._folder, self._restrict_access)
        if file is None:
            self.catalog.archived.catch_up = self.archived.catch_up
        self.passages = SqlitePassageWriter(self._db, self.archived, self._restrict_access)
        try:
            self._prepare()
        except sqlite3.Error:
            self._db.close()
            raise
        self._inode = inode_of(file.path) if file else None

    @classmethod
    def stored(cls, config: Config, report_problem: Callable[[str], None]) -> "SqliteIndex":
        """Open the memory folder's own index, or a new one in place of a damaged one."""
        file = IndexFile(config.folder)
        file.repair(report_problem)
        return cls(config, file)

    # Following the folder.

    def signatures(self) -> dict[str, int]:
        return self.catalog.signatures()

    def scan(self) -> int:
        return self.sync(changed_paths(self._folder, self.signatures()), whole=True)

    def sync(self, paths: Iterable[str], *, whole: bool = False, own: bool = False) -> int:
        with self._transaction():
            return self._sync(paths, whole, own)

    def rebuild(self) -> None:
        self._db.execute("PRAGMA secure_delete = ON")
        with self._transaction():
            # A person may have deleted any file since it was indexed, or may do so meanwhile.
            indexed = self.signatures()
            self._keep_as_vanished(indexed)
            with self.passages.carried_over():
                schema.create_tables(self._db)
                self._sync(changed_paths(self._folder, {}), whole=True, own=True)
            self._drop_vanished(path for path in indexed if not self._is_gone(path))
        self.wipe()

    def erase_scope(self, scope: str, paths: Iterable[str]) -> None:
        paths = list(paths)
        self.passages.remove(erasing.sources_in(self._db, scope))
        with self._transaction():
            self._sync(paths, whole=False, own=True)
            self._drop_vanished(paths)
            self.archived.list_scope(scope)
            erasing.remove_remnants(self._db, scope)

    def wipe(self) -> bool:
        return wipe(self._db)

    def set_quote_states(self, states: Iterable[tuple[Evidence, Freshness]]) -> None:
        rows = [(state, evidence.source, evidence.quote) for evidence, state in states]
        with self._transaction():
            self._db.executemany("UPDATE quotes SET state = ? WHERE source = ? AND quote = ?", rows)
            self._db.executemany(
                "UPDATE quotes SET nearest = NULL WHERE ?1 != 'stale' AND source = ?2 AND quote = ?3", rows
            )

    def set_nearest_words(self, nearest: dict[Evidence, str | None]) -> None:
        rows = [(words, evidence.source, evidence.quote) for evidence, words in nearest.items()]
        with self._transaction():
            self._db.executemany("UPDATE quotes SET nearest = ? WHERE source = ? AND quote = ?", rows)

    def hold_anchors(self, entry: Entry, anchors: tuple[Anchor, ...]) -> None:
        with self._transaction():
            old = self._indexed_at([entry.path]).get(entry.path)
            if old is None or old.entry.revision != entry.revision:
                return
            saved = old.entry.saved_anchors or old.entry.anchors
            held = structs.replace(old.entry, anchors=anchors, saved_anchors=() if anchors == saved else saved)
            (data,) = self._db.execute("SELECT data FROM files WHERE id = ?", (old.id,)).fetchone()
            rows = RowWriter(self._db)
            rows.put(held, data, old)
            rows.write()
            rows.finish()

    # Files that are gone.

    def vanished(self) -> list[Vanished]:
        rows = self._db.execute("SELECT entry, data, modified, noticed FROM vanished")
        return [Vanished(unpack(packed), data, modified, noticed) for packed, data, modified, noticed in rows]

    def forget_vanished(self, paths: Iterable[str]) -> None:
        with self._transaction():
            self._drop_vanished(paths)

    def rewrite_vanished(self, files: dict[str, bytes]) -> None:
        with self._transaction():
            for old in self.vanished():
                path = old.entry.path
                data = files.get(path)
                if not data:
                    continue
                entry = parse_entry(data, path, old.entry.scope, old.modified)
                entry = structs.replace(entry, slug=old.entry.slug, mode_limit=old.entry.mode_limit)
                self._db.execute("UPDATE vanished SET entry = ?, data = ? WHERE path = ?", (pack(entry), data, path))

    # Embeddings.

    def has_unembedded(self) -> bool:
        return self._db.execute("SELECT 1 FROM unembedded LIMIT 1").fetchone() is not None

    def embed_rows(self, lock: AbstractContextManager[object], stopping: Callable[[], bool]) -> None:
        if not self._config.semantic:
            return
        from memhelper.index.sql.embedding import embed_pending  # it needs numpy

        @contextmanager
        def writing() -> Iterator[sqlite3.Connection]:
            with lock, self._transaction():
                yield self._db

        embed_pending(self._config, writing, stopping)

    # The stored index itself.

    def was_replaced(self) -> bool:
        return self._file is not None and inode_of(self._file.path) != self._inode

    def is_corrupt(self) -> bool:
        return self._file is not None and is_corrupt(self._file.path)

    def close(self, *, is_sound: bool = False) -> None:
        self._db.close()
        if self._file:
            self._file.note_closed(is_sound)

    def _prepare(self) -> None:
        """Set up the connection, and make the tables anew unless they are of this version."""
        for setting in _SETTINGS:
            self._db.execute(f"PRAGMA {setting}")
        if schema.version_of(self._db) == VERSION:
            return
        with self._transaction():
            with suppress(sqlite3.OperationalError):  # a new file, or tables that we do not know
                self._keep_as_vanished(filter(self._is_gone, self.signatures()))
            schema.create_tables(self._db)

    def _sync(self, paths: Iterable[str], whole: bool, own: bool) -> int:
        rows = RowWriter(self._db)
        changed: list[Entry] = []
        count = 0
        # Entries that changed by another's hand, as they do with a pull, may have brought events with them.
        may_bring_events = not own and self.catalog.is_whole()
        for files in read_in_batches(self._folder, paths):
            of_batch = self._sync_batch(files, rows, own)
            count += len(of_batch)
            if may_bring_events:
                changed += of_batch
        rows.finish()
        self.archived.look_again(changed)
        if whole and self._file:
            self.archived.catch_up_everywhere()
        if whole and not self.catalog.is_whole():
            self._db.execute("INSERT INTO meta (key, value) VALUES ('whole', 1)")
        return count

    def _sync_batch(self, files: list[EntryFile], rows: RowWriter, own: bool) -> list[Entry]:
        """Returns the entries that came, changed or went."""
        indexed = self._indexed_at(file.path for file in files)
        for limit in {file.entry.mode_limit for file in files if file.entry}:
            self._restrict_access(limit)

        changed = []
        for file in files:
            old = indexed.get(file.path)
            if file.entry and (old is None or _differs(old.entry, file.entry)):
                rows.put(file.entry, file.data, old)
                changed.append(file.entry)
            elif file.entry is None and old is not None:
                self._remove(old, rows, own)
                changed.append(old.entry)
        signatures = [(file.path, file.signature) for file in files if file.entry]
        self._db.executemany("INSERT OR REPLACE INTO signatures (path, signature) VALUES (?, ?)", signatures)
        rows.write()
        return changed

    def _indexed_at(self, paths: Iterable[str]) -> dict[str, IndexedEntry]:
        sql = "SELECT entries.path, entries.id, entry FROM json_each(?) CROSS JOIN entries ON entries.path = value"
        rows = self._db.execute(sql, (as_json(paths),))
        return {path: IndexedEntry(entry_id, unpack(packed)) for path, entry_id, packed in rows}

    def _remove(self, old: IndexedEntry, rows: RowWriter, own: bool) -> None:
        if not own:
            self._keep_as_vanished([old.entry.path])
        self._db.execute("DELETE FROM signatures WHERE path = ?", (old.entry.path,))
        rows.remove(old)

    def _restrict_access(self, mode_limit: int) -> None:
        """Close the stored index to those who may not read a text that is about to go into it."""
        if self._file and mode_limit != modes.EVERYONE:
            self._file.restrict(mode_limit)

    def _is_gone(self, path: str) -> bool:
        """Whether the file is known not to exist. One in a folder that cannot be entered may still be there."""
        try:
            os.lstat(self._folder / path)
        except OSError as error:
            return isinstance(error, FileNotFoundError | NotADirectoryError)
        return False

    def _keep_as_vanished(self, paths: Iterable[str]) -> None:
        sql = """
            INSERT OR REPLACE INTO vanished (path, entry, data, modified, noticed)
            SELECT path, entry, data, updated, ? FROM entries JOIN files USING (id) WHERE path = ?
        """
        self._db.executemany(sql, [(time.time(), path) for path in paths])

    def _drop_vanished(self, paths: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM vanished WHERE path = ?", [(path,) for path in paths])

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield


def _differs(old: Entry, new: Entry) -> bool:
    """Whether the file's bytes have changed, or anything that an entry takes from its file's place and status."""
    return (
        old.revision != new.revision
        or old.scope != new.scope
        or old.updated != new.updated
        or old.withheld != new.withheld
        or old.mode_limit != new.mode_limit
    )
