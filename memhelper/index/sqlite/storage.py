"""The `Storage` for SQLite, where a statement for each row costs next to nothing."""

from collections.abc import Iterable, Sequence
from typing import Any

from memhelper.database.sqlite import SqliteConnection
from memhelper.index.analysis.documents import Document
from memhelper.index.sql.storage import Row
from memhelper.index.sqlite.file import IndexFile
from memhelper.index.sqlite.fts5 import tokens_of
from memhelper.store import modes

_WORD_COLUMNS = "rowid, labels, body, targets, quotes, stop_words"


class SqliteStorage:
    """`index/sql/storage.py` says what each method means."""

    joining_function = "group_concat"

    def __init__(self, db: SqliteConnection, file: IndexFile | None) -> None:
        self.db = db
        self._file = file

    def select(self, sql: str, rows: Iterable[Row]) -> list[Any]:
        cursor = self.db.cursor()
        return [found for row in rows for found in cursor.execute(sql, row)]

    def insert(self, table: str, columns: str, rows: Iterable[Row], on_conflict: str = "") -> None:
        parameters = ", ".join("?" for _ in columns.split(","))
        sql = f"INSERT INTO {table} ({columns}) VALUES ({parameters})"
        if on_conflict:
            sql += f" ON CONFLICT {on_conflict}"
        self.db.executemany(sql, rows)

    def update(self, table: str, assignments: str, condition: str, rows: Iterable[Row]) -> None:
        self.db.executemany(f"UPDATE {table} SET {assignments} WHERE {condition}", rows)

    def delete(self, table: str, condition: str, rows: Iterable[Row]) -> None:
        self.db.executemany(f"DELETE FROM {table} WHERE {condition}", rows)

    def scope_key(self, scope: str | None) -> str:
        return scope or ""

    def restrict_access(self, mode_limit: int) -> None:
        if self._file and mode_limit != modes.EVERYONE:
            self._file.restrict(mode_limit)

    def last_id(self) -> int:
        (last_id,) = self.db.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = 'entries'").fetchone()
        return int(last_id or 0)

    def save_last_id(self, last_id: int) -> None:
        self.db.execute("DELETE FROM sqlite_sequence WHERE name = 'entries'")
        self.db.execute("INSERT INTO sqlite_sequence (name, seq) VALUES ('entries', ?)", (last_id,))

    def add_words(self, documents: Sequence[tuple[int, Document]]) -> None:
        # Rows come many at once, because FTS5 starts a new segment after every other statement.
        self.insert("words", _WORD_COLUMNS, [(row_id, *_columns(document)) for row_id, document in documents])
        self._add_to_totals(documents, 1)

    def remove_words(self, documents: Sequence[tuple[int, Document]]) -> None:
        # The table keeps no copy of its text, so it has to be told what each row held.
        rows = [("delete", row_id, *_columns(document)) for row_id, document in documents]
        self.insert("words", f"words, {_WORD_COLUMNS}", rows)
        self._add_to_totals(documents, -1)

    def _add_to_totals(self, documents: Sequence[tuple[int, Document]], sign: int) -> None:
        tokens = sum(document.token_count() for _, document in documents)
        sql = "UPDATE word_totals SET row_count = row_count + ?, tokens = tokens + ?"
        self.db.execute(sql, (sign * len(documents), sign * tokens))


def _columns(document: Document) -> list[str]:
    return [tokens_of(document.corpus, terms) for terms in document.searched_texts()]
