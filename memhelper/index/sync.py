"""The writing side of the index: brings it up to date with the memory folder."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack, structs

from memhelper.config import Config
from memhelper.index.archived import ArchiveIndex
from memhelper.index.catalog import Catalog, unpack
from memhelper.index.files import File, read_in_batches
from memhelper.index.files import changed_paths as changed_paths
from memhelper.index.sqlite import schema
from memhelper.index.sqlite.rows import Rows
from memhelper.index.sqlite.text.shelf import as_json
from memhelper.model.entry import Entry, Evidence, Freshness
from memhelper.store import modes
from memhelper.store.format.parse import parse_entry

_KEEP_AS_VANISHED = """
INSERT OR REPLACE INTO vanished SELECT path, entry, data, updated, ? FROM entries JOIN files USING (id) WHERE path = ?
"""


class Vanished(NamedTuple):
    """A file that is gone, until the worker has worked out whether a person deleted it."""

    entry: Entry
    data: bytes
    modified: float
    noticed: float


class Index:
    """Not thread-safe: the worker calls it under its own lock."""

    def __init__(self, config: Config, location: Path | str) -> None:
        self._config, self._folder = config, config.folder
        self._db = sqlite3.connect(location, isolation_level=None, check_same_thread=False, timeout=10)
        try:
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = NORMAL")
            self._db.execute("PRAGMA journal_size_limit = 16000000")
            self._db.execute("PRAGMA temp_store = MEMORY")
            self._db.execute("PRAGMA cache_size = -64000")
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            if version != schema.VERSION:
                with self._transaction():
                    with suppress(sqlite3.OperationalError):  # a new file, or tables that we do not know
                        self._keep_as_vanished(filter(self._is_gone, self.signatures()))
                    self._create_tables()
        except sqlite3.Error:
            self._db.close()
            raise
        self._is_stored = location != ":memory:"
        self.catalog = Catalog(self._db, config)
        self.archived = ArchiveIndex(self._db, self._folder, self._is_stored)

    def close(self) -> None:
        self._db.close()

    def signatures(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT path, signature FROM signatures"))

    def scan(self) -> int:
        """Index whatever changed in the whole folder. Returns how many entries did."""
        return self.sync(changed_paths(self._folder, self.signatures()), whole=True)

    def sync(self, paths: Iterable[str], *, whole: bool = False, own: bool = False) -> int:
        """Read these files again, in one transaction. Returns how many entries changed.

        `whole` says that no other file differs, so readers may trust the index. `own` says that the worker removed
        those that are gone.
        """
        with self._transaction():
            return self._sync(paths, whole, own)

    def rebuild(self) -> None:
        """Build it anew and leave no trace of earlier text in the file. Readers see no gap."""
        self._db.execute("PRAGMA secure_delete = ON")
        with self._transaction():
            # A person may have deleted any file since it was indexed, or may do so meanwhile.
            indexed = self.signatures()
            self._keep_as_vanished(indexed)
            self._create_tables()
            self._sync(changed_paths(self._folder, {}), whole=True, own=True)
            still_there = [(path,) for path in indexed if not self._is_gone(path)]
            self._db.executemany("DELETE FROM vanished WHERE path = ?", still_there)
        self._db.execute("VACUUM")
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def upkeep(self, lock: AbstractContextManager[object], stopping: Callable[[], bool]) -> None:
        """Finish slow work that no edit waits for: embeddings.

        The worker calls this from a background thread, without the lock. It takes `lock` for each
        short use of the database and returns early when `stopping` says so.
        """

        @contextmanager
        def writing() -> Iterator[sqlite3.Connection]:
            with lock, self._transaction():
                yield self._db

        if self._config.semantic:
            from memhelper.index.sqlite.meaning.embedding import embed_pending

            embed_pending(self._config, writing, stopping)

    def has_unembedded(self) -> bool:
        return self._db.execute("SELECT 1 FROM unembedded LIMIT 1").fetchone() is not None

    def vanished(self) -> list[Vanished]:
        rows = self._db.execute("SELECT entry, data, modified, noticed FROM vanished")
        return [Vanished(unpack(entry), *rest) for entry, *rest in rows]

    def forget_vanished(self, paths: Iterable[str]) -> None:
        with self._transaction():
            self._db.executemany("DELETE FROM vanished WHERE path = ?", [(path,) for path in paths])

    def rewrite_vanished(self, files: dict[str, bytes]) -> None:
        with self._transaction():
            for old in self.vanished():
                if data := files.get(old.entry.path):
                    entry = parse_entry(data, old.entry.path, old.entry.scope, old.modified)
                    entry = structs.replace(entry, slug=old.entry.slug, mode_limit=old.entry.mode_limit)
                    sql = "UPDATE vanished SET entry = ?, data = ? WHERE path = ?"
                    self._db.execute(sql, (msgpack.encode(entry), data, entry.path))

    def set_quote_states(self, states: Iterable[tuple[Evidence, Freshness]]) -> None:
        with self._transaction():
            self._db.executemany(
                "UPDATE quotes SET state = ? WHERE source = ? AND quote = ?",
                [(state, evidence.source, evidence.quote) for evidence, state in states],
            )

    def _sync(self, paths: Iterable[str], whole: bool, own: bool) -> int:
        rows, changed = Rows(self._db), 0
        for files in read_in_batches(self._folder, paths):
            changed += self._sync_files(files, rows, own)
        rows.finish()
        if whole and not self.catalog.is_whole():
            self._db.execute("INSERT INTO meta VALUES ('whole', 1)")
        return changed

    def _sync_files(self, files: list[File], rows: Rows, own: bool) -> int:
        sql = "SELECT entries.path, entries.id, entry FROM json_each(?) CROSS JOIN entries ON entries.path = value"
        found = self._db.execute(sql, (as_json(file.path for file in files),))
        indexed, changed = {path: (entry_id, unpack(entry)) for path, entry_id, entry in found}, 0
        if self._is_stored:
            for limit in {file.entry.mode_limit for file in files if file.entry} - {modes.EVERYONE}:
                modes.restrict_databases(self._folder, limit)
        # An entry that comes or goes by another's hand may have brought events along.
        has_news = self._is_stored and not own and self.catalog.is_whole()
        for path, entry, data, _ in files:
            old = indexed.get(path)
            if has_news and entry and not old:
                self.archived.look_again(entry)
            elif has_news and old and not entry:
                self.archived.look_again(old[1])
            if entry and not (old and _identity(old[1]) == _identity(entry)):
                rows.put(entry, data, old)
                changed += 1
            elif old and not entry:
                self._remove(*old, rows, own)
                changed += 1
        signatures = [(file.path, file.signature) for file in files if file.entry]
        self._db.executemany("INSERT OR REPLACE INTO signatures VALUES (?, ?)", signatures)
        rows.write()
        return changed

    def _remove(self, entry_id: int, entry: Entry, rows: Rows, own: bool) -> None:
        if not own:
            self._keep_as_vanished([entry.path])
        self._db.execute("DELETE FROM signatures WHERE path = ?", (entry.path,))
        rows.remove(entry_id, entry)

    def _is_gone(self, path: str) -> bool:
        """A file in a folder that cannot be entered is not."""
        try:
            os.lstat(self._folder / path)
        except OSError as error:
            return isinstance(error, FileNotFoundError | NotADirectoryError)
        return False

    def _keep_as_vanished(self, paths: Iterable[str]) -> None:
        self._db.executemany(_KEEP_AS_VANISHED, [(time.time(), path) for path in paths])

    def _create_tables(self) -> None:
        # Virtual tables first: dropping one drops the tables behind it.
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rootpage"
        for (name,) in self._db.execute(tables).fetchall():
            if name != "vanished":
                self._db.execute(f'DROP TABLE IF EXISTS "{name}"')
        for statement in schema.TABLES.split(";\n"):
            self._db.execute(statement)
        self._db.execute(f"PRAGMA user_version = {schema.VERSION}")

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield


def _identity(entry: Entry) -> tuple[object, ...]:
    return entry.revision, entry.scope, entry.updated, entry.withheld, entry.mode_limit
