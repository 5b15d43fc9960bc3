"""Matches and scores rows with FTS5 and its `bm25()`. This defines the text score; postings only make it quicker.

One table holds every corpus, and each token starts with its corpus's number. So a search reads only its own rows,
and FTS5 counts a term's rows in that corpus alone. Two of the statistics in `bm25()` still cover the whole table,
and would let one scope change another's results. `Fts5.impacts` takes them out again.
"""

import math
import sqlite3
from collections.abc import Sequence

from memhelper.index.analysis.documents import (
    K1,
    LABEL_WEIGHT,
    QUOTE_WEIGHT,
    TARGET_WEIGHT,
    Document,
    impact_of_saturation,
)

_B = 0.75  # how far FTS5 corrects for a row's length
_LEAST_IDF = 1e-6  # what FTS5 gives a term that half of the rows or more have
_MAX_STOP_WORD_MATCHES = 200

# bm25() divides a term's frequency by this, and it is measured against the average row of the whole table.
# Multiplying each column's weight by it leaves the row's own length prior as the only correction for length.
_LENGTH_NORM = f"(1 - {_B} + {_B} * tokens / :average_tokens)"
_BM25 = f"""
SELECT words.rowid, -bm25(
    words,
    {_LENGTH_NORM} * {LABEL_WEIGHT},
    {_LENGTH_NORM} * length_prior,
    {_LENGTH_NORM} * {TARGET_WEIGHT},
    {_LENGTH_NORM} * {QUOTE_WEIGHT}
)
FROM words CROSS JOIN documents INDEXED BY documents_lengths ON documents.id = words.rowid
WHERE words MATCH :phrase
"""
_DOCUMENT_COLUMNS = ", ".join(Document._fields)


class Fts5:
    """Searches one corpus, as of one state of the index."""

    def __init__(self, db: sqlite3.Connection, corpus: int) -> None:
        self._db = db
        self._corpus = corpus
        self._table_rows, self._table_tokens = db.execute("SELECT row_count, tokens FROM word_totals").fetchone()

    def impacts(self, term: str) -> dict[int, int]:
        """Return the term's BM25 weight in each row that has it, before the corpus's own rarity is counted."""
        values = {"phrase": self._phrase(term), "average_tokens": self._table_tokens / self._table_rows}
        scored = self._db.execute(_BM25, values).fetchall()
        highest_possible = self._table_idf(len(scored)) * (K1 + 1)
        return {row_id: impact_of_saturation(score / highest_possible) for row_id, score in scored}

    def rows_with_stop_words(self, words: list[str], adjacent: bool) -> list[int]:
        """Return the last rows to be indexed that have all these stop words."""
        phrases = [" ".join(words)] if adjacent else words
        wanted = " AND ".join(map(self._phrase, phrases))
        sql = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?"
        return [row_id for (row_id,) in self._db.execute(sql, (wanted, _MAX_STOP_WORD_MATCHES))]

    def _phrase(self, terms: str) -> str:
        return f'"{_tokens(self._corpus, terms)}"'  # a term never has a quotation mark

    def _table_idf(self, rows: int) -> float:
        """Return the inverse document frequency that `bm25()` has multiplied by."""
        idf = math.log((self._table_rows - rows + 0.5) / (rows + 0.5))
        return idf if idf > 0 else _LEAST_IDF


def insert(db: sqlite3.Connection, documents: Sequence[tuple[int, Document]]) -> None:
    """Add rows. They come many at once, because FTS5 starts a new segment after every other statement."""
    if not documents:
        return
    sizes = {row_id: _token_count(document) for row_id, document in documents}
    db.executemany(
        f"INSERT INTO documents (id, tokens, length_prior, {_DOCUMENT_COLUMNS})"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(row_id, sizes[row_id], document.length_prior(), *document) for row_id, document in documents],
    )
    db.executemany(
        "INSERT INTO words (rowid, labels, body, targets, quotes, stop_words) VALUES (?, ?, ?, ?, ?, ?)",
        [(row_id, *_columns(document)) for row_id, document in documents],
    )
    _add_to_totals(db, len(documents), sum(sizes.values()))


def delete(db: sqlite3.Connection, row_id: int) -> Document:
    """Remove a row, and return what it held."""
    sql = f"SELECT {_DOCUMENT_COLUMNS} FROM documents WHERE id = ?"
    document = Document(*db.execute(sql, (row_id,)).fetchone())
    db.execute("DELETE FROM documents WHERE id = ?", (row_id,))
    # The table keeps no copy of its text, so it has to be told what the row held.
    db.execute(
        "INSERT INTO words (words, rowid, labels, body, targets, quotes, stop_words)"
        " VALUES ('delete', ?, ?, ?, ?, ?, ?)",
        (row_id, *_columns(document)),
    )
    _add_to_totals(db, -1, -_token_count(document))
    return document


def _add_to_totals(db: sqlite3.Connection, rows: int, tokens: int) -> None:
    db.execute("UPDATE word_totals SET row_count = row_count + ?, tokens = tokens + ?", (rows, tokens))


def _searched_texts(document: Document) -> tuple[str, ...]:
    return document.labels, document.body, document.targets, document.quotes, document.stop_words


def _columns(document: Document) -> list[str]:
    return [_tokens(document.corpus, terms) for terms in _searched_texts(document)]


def _token_count(document: Document) -> int:
    return len(" ".join(_searched_texts(document)).split())


def _tokens(corpus: int, terms: str) -> str:
    """Put the corpus's number before each term."""
    prefix = f" {corpus:014x}"
    return prefix.join(["", *terms.split()])
