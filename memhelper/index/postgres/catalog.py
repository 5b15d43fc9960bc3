"""The catalog and the retriever on a connection to PostgreSQL."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memhelper.config import Config
from memhelper.database.connection import Connection, Texts
from memhelper.database.snapshot import Snapshot
from memhelper.index.postgres.look_ahead import PostgresLookAhead
from memhelper.index.rating_files import RatingFiles, StoredRatings
from memhelper.index.sql.catalog import SqlCatalog
from memhelper.index.sql.passages import passages_statement
from memhelper.index.sql.retriever import MAX_STOP_WORD_MATCHES, ReaderMemory, SqlRetriever
from memhelper.model.entry import Entry
from memhelper.store.files import FolderFiles
from memhelper.store.postgres.files import PostgresFiles

if TYPE_CHECKING:
    from memhelper.index.sql.vectors import VectorSearch

_FIRST_PAGE = 128  # entries
_PAGE_GROWTH = 8

_WITH_STOP_WORDS = f"""
SELECT id FROM documents WHERE corpus = ?1 AND stop_words != ''
AND ' ' || stop_words || ' ' LIKE ALL (?2) ORDER BY id DESC LIMIT {MAX_STOP_WORD_MATCHES}
"""


class _Catalog(SqlCatalog):
    def __init__(self, db: Connection, config: Config, memory: ReaderMemory) -> None:
        super().__init__(db, config, _PostgresRetriever(db, config, self.state, memory))

    def _in_turn(self, sql: str, *values: object) -> Iterator[Entry]:
        start = 0
        size = _FIRST_PAGE
        while True:
            page = self._entries(f"{sql} LIMIT {size} OFFSET {start}", *values)
            yield from page
            if len(page) < size:
                return
            start += size
            size *= _PAGE_GROWTH


class PostgresCatalog(_Catalog):
    """The worker's catalog. It keeps nothing, since the worker writes between its look-ups."""

    def __init__(self, db: Connection, config: Config) -> None:
        super().__init__(db, config, ReaderMemory(config))
        self.files = FolderFiles(config.folder)
        self.ratings = RatingFiles(config.folder)

    def state(self) -> object:
        return object()


class SnapshotCatalog(_Catalog):
    """The catalog for one read, which keeps all that it has fetched."""

    def __init__(self, db: Snapshot, config: Config, memory: ReaderMemory) -> None:
        super().__init__(db, config, memory)
        self.files = PostgresFiles(db)
        self.ratings = StoredRatings(self.files)
        self.look_ahead = PostgresLookAhead(db, self)
        self.restart_caches()

    def state(self) -> object:
        return "unchanging"


class _PostgresRetriever(SqlRetriever):
    passages_of = passages_statement("json_agg")

    def vectors(self) -> "VectorSearch":
        from memhelper.index.postgres.vectors import PostgresVectorSearch  # it needs numpy

        return PostgresVectorSearch(self._db)

    def _rows_with_stop_words(self, corpus: int, words: list[str], adjacent: bool) -> list[int]:
        phrases = [" ".join(words)] if adjacent else words
        patterns = Texts(f"% {phrase} %" for phrase in phrases)  # a stop word has nothing but letters
        return [row_id for (row_id,) in self._db.execute(_WITH_STOP_WORDS, (corpus, patterns))]
