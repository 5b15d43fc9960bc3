"""Matches and scores rows with FTS5 and its `bm25()`. This defines the text score; postings only make it quicker.

One table holds every corpus, and each token starts with its corpus's number. So a search reads only its own rows,
and FTS5 counts a term's rows in that corpus alone. Two of the statistics in `bm25()` still cover the whole table,
and would let one scope change another's results. `Fts5.impacts` takes them out again.
"""

import math
import sqlite3

from memhelper.index.analysis.documents import (
    K1,
    LABEL_WEIGHT,
    QUOTE_WEIGHT,
    TARGET_WEIGHT,
    impact_of_saturation,
)
from memhelper.index.sql.retriever import MAX_STOP_WORD_MATCHES

_B = 0.75  # how far FTS5 corrects for a row's length
_LEAST_IDF = 1e-6  # what FTS5 gives a term that half of the rows or more have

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
        return [row_id for (row_id,) in self._db.execute(sql, (wanted, MAX_STOP_WORD_MATCHES))]

    def _phrase(self, terms: str) -> str:
        return f'"{tokens_of(self._corpus, terms)}"'  # a term never has a quotation mark

    def _table_idf(self, rows: int) -> float:
        """Return the inverse document frequency that `bm25()` has multiplied by."""
        idf = math.log((self._table_rows - rows + 0.5) / (rows + 0.5))
        return idf if idf > 0 else _LEAST_IDF


def tokens_of(corpus: int, terms: str) -> str:
    """Put the corpus's number before each term."""
    prefix = f" {corpus:014x}"
    return prefix.join(["", *terms.split()])
