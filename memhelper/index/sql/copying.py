"""Copies an index from one database to the other, row by row. The ids stay, and with them the order of ties."""

from memhelper.database.bulk import copy_table, stream
from memhelper.errors import StoreError
from memhelper.index.analysis.documents import Document
from memhelper.index.keys import MAX_KEY_BYTES, fits
from memhelper.index.sql.storage import Storage, in_batches
from memhelper.index.sql.text_writer import DOCUMENT_COLUMNS
from memhelper.text import one_line

_DOCUMENTS_AT_ONCE = 5000


def copy_rows(source: Storage, target: Storage, columns: dict[str, str]) -> None:
    """Fill the target's empty tables, whose `columns` are given by table. Both must be in a transaction."""
    target.db.execute("DELETE FROM vanished")
    for table, names in columns.items():
        if table != "meta":
            copy_table(source.db, target.db, table, names)
    # Its other rows say how the one back end keeps the index.
    shared = source.db.execute("SELECT key, value FROM meta WHERE key IN ('whole', 'semantic')").fetchall()
    target.insert("meta", "key, value", shared)
    target.save_last_id(source.last_id())


def copy_words(source: Storage, target: Storage) -> None:
    """Fill the target's own full-text index."""
    rows = stream(source.db, f"SELECT id, {DOCUMENT_COLUMNS} FROM documents ORDER BY id")
    for batch in in_batches(rows, _DOCUMENTS_AT_ONCE):
        target.add_words([(row_id, Document(*fields)) for row_id, *fields in batch])


def check_key_lengths(source: Storage) -> None:
    """Raise StoreError if an entry's path or scope is too long for PostgreSQL."""
    for path, scope in source.db.execute("SELECT path, scope FROM entries"):
        if not fits(path) or not fits(scope or ""):
            raise StoreError(
                f"The path or the scope of {one_line(path, 200)} has more than the {MAX_KEY_BYTES:,} bytes that"
                " 'database' allows. Shorten it, run 'memhelper sync' without 'database', and migrate again."
            )
