"""Carries the passages of sources over a rebuild, so that the sources need not be read again."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

from memhelper.index.source_passages import PassageWriter, SourceText
from memhelper.index.sql.source_passages import unpack_passage
from memhelper.index.sql.source_writer import SOURCES_AT_ONCE
from memhelper.index.sql.storage import in_batches

_KEEP_PASSAGES = """
CREATE TEMP TABLE kept_passages AS
SELECT source, input, source_texts.scope, signature, passage FROM source_texts
LEFT JOIN source_passages ON source_number = number
WHERE input IN (SELECT name FROM kept_inputs) ORDER BY number, position
"""


@contextmanager
def carried_over(db: sqlite3.Connection, passages: PassageWriter) -> Iterator[None]:
    """Keep the passages while the block makes all tables anew, except those that must go. Use a transaction."""
    db.execute("CREATE TEMP TABLE kept_inputs AS SELECT * FROM source_inputs WHERE NOT is_discarded")
    db.execute(_KEEP_PASSAGES)
    yield
    db.execute("INSERT INTO source_inputs SELECT * FROM kept_inputs")
    for texts in in_batches(_kept_texts(db), SOURCES_AT_ONCE):
        passages.write(texts)
    db.execute("DROP TABLE kept_inputs")
    db.execute("DROP TABLE kept_passages")


def _kept_texts(db: sqlite3.Connection) -> Iterator[SourceText]:
    rows = db.execute("SELECT source, input, scope, signature, passage FROM kept_passages ORDER BY rowid")
    for (source, input_name, scope, signature), own in groupby(rows, key=lambda row: row[:-1]):
        passages = [unpack_passage(packed) for *_, packed in own if packed]
        yield SourceText(source, input_name, scope or None, signature, passages)
