"""Removes what the index's usual deletions leave of a scope."""

import sqlite3

from memhelper.index.analysis.documents import corpus_of, passage_corpus_of, source_corpus_of
from memhelper.store.archive import scope_archive


def sources_in(db: sqlite3.Connection, scope: str) -> list[str]:
    """Return the sources whose passages belong to the scope."""
    return [source for (source,) in db.execute("SELECT source FROM source_texts WHERE scope = ?", (scope,))]


def remove_remnants(db: sqlite3.Connection, scope: str) -> None:
    """Call this in a transaction, once the scope's entries, passages and archived events are gone."""
    db.execute("DELETE FROM source_scopes WHERE scope = ?", (scope,))
    db.execute("DELETE FROM archive_scopes WHERE folder = ?", (scope_archive(scope),))
    # An embedding outlives its entry, in case the text returns.
    of_entries = [corpus_of(scope), corpus_of(scope, candidates=True)]
    corpora = [*of_entries, *map(passage_corpus_of, of_entries), source_corpus_of(scope)]
    db.executemany("DELETE FROM meanings WHERE corpus = ?", zip(corpora))
    # FTS5 records a deletion by writing the row's words once more. Only a merge of all its segments drops them.
    db.execute("INSERT INTO words (words) VALUES ('optimize')")
