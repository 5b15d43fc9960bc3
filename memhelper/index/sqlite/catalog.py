"""The catalog and the retriever on a SQLite connection, which keep what they have read until the index changes."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar, cast

from memhelper.config import Config
from memhelper.database.sqlite import SqliteConnection
from memhelper.index.analysis.query import Query
from memhelper.index.rating_files import RatingFiles
from memhelper.index.sql.catalog import SqlCatalog
from memhelper.index.sql.passages import passages_statement
from memhelper.index.sql.postings import ScopePostings
from memhelper.index.sql.retriever import ReaderMemory, SqlRetriever
from memhelper.index.sql.scores import Impacts
from memhelper.index.sql.values import unpack
from memhelper.index.sqlite.fts5 import Fts5
from memhelper.model.entry import Entry
from memhelper.store.files import FolderFiles

if TYPE_CHECKING:
    from memhelper.index.sql.vectors import VectorSearch

T = TypeVar("T")
_MAX_KEPT_ANSWERS = 1000


class SqliteCatalog(SqlCatalog):
    db: SqliteConnection

    def __init__(self, db: SqliteConnection, config: Config) -> None:
        super().__init__(db, config, _SqliteRetriever(db, config, self.state))
        self.files = FolderFiles(config.folder)
        self.ratings = RatingFiles(config.folder)
        self._snapshot_version: int | None = None
        self._answers: dict[tuple[str, str | None], Any] = {}
        self._answers_as_of: object = None

    def begin_snapshot(self) -> None:
        """Read from one state of the index, until a rollback. Use this only on a connection that never writes."""
        self.db.execute("BEGIN")
        (version,) = self.db.execute("PRAGMA data_version").fetchone()
        if version != self._snapshot_version:
            self._snapshot_version = version
            self.restart_caches()

    def state(self) -> object:
        if self._snapshot_version is not None:
            return self._snapshot_version
        # The first number tells of other connections' changes, and the second of this one's.
        return self.db.execute("PRAGMA data_version").fetchone()[0], self.db.total_changes

    def has_conflicts(self, scope: str | None) -> bool:
        if self._snapshot_version is None:  # a writer's transaction may be rolled back, which `state` does not show
            return super().has_conflicts(scope)
        return self._kept(super().has_conflicts, scope)  # each search asks

    def checksum(self, scope: str | None) -> int:
        return self._kept(super().checksum, scope)  # an open explorer asks every few seconds

    def _kept(self, look_up: Callable[[str | None], T], scope: str | None) -> T:
        state = self.state()
        if state != self._answers_as_of or len(self._answers) > _MAX_KEPT_ANSWERS:
            self._answers = {}
            self._answers_as_of = state
        key = (look_up.__name__, scope)
        if key not in self._answers:
            self._answers[key] = look_up(scope)
        return cast(T, self._answers[key])

    def _in_turn(self, sql: str, *values: object) -> Iterator[Entry]:
        return (unpack(packed) for (packed,) in self.db.execute(sql, values))


class _SqliteRetriever(SqlRetriever):
    """FTS5 scores the matching rows, or the postings do where that is quicker."""

    passages_of = passages_statement("json_group_array")

    def __init__(self, db: SqliteConnection, config: Config, state: Callable[[], object]) -> None:
        super().__init__(db, config, state, ReaderMemory(config))
        self._sqlite = db
        self._vectors: VectorSearch | None = None

    def vectors(self) -> "VectorSearch":
        if self._vectors is None:
            from memhelper.index.sqlite.vectors import SqliteVectorSearch  # it needs numpy

            self._vectors = SqliteVectorSearch(self._sqlite)
        return self._vectors

    def _rows_with_stop_words(self, corpus: int, words: list[str], adjacent: bool) -> list[int]:
        return Fts5(self._sqlite, corpus).rows_with_stop_words(words, adjacent)

    def _impacts_for_few(self, terms: ScopePostings, query: Query) -> Impacts:
        return Fts5(self._sqlite, terms.corpus).impacts
