"""Makes the index's tables in PostgreSQL."""

import re

from memhelper.database.postgres import PostgresConnection
from memhelper.index.sql.schema import LINK_COLUMNS, QUOTE_COLUMNS, TABLES, VERSION

# A link's name, a source's id and a quote may be too long for a B-tree. Hash and SP-GiST indexes take any length.
_SCRIPT = f"""
CREATE TABLE links ({LINK_COLUMNS});
CREATE TABLE quotes ({QUOTE_COLUMNS});
{TABLES}
CREATE INDEX entries_by_slug ON entries (scope, slug);
CREATE INDEX links_by_id ON links (id, type);
CREATE INDEX links_by_target ON links (target, type, id);
CREATE INDEX quotes_by_source ON quotes USING spgist (source);
CREATE INDEX quotes_by_text ON quotes USING hash (quote);
CREATE INDEX quotes_unchecked ON quotes (state) WHERE state IS NULL;
CREATE INDEX quotes_missing ON quotes (state) WHERE state != 'fresh';
CREATE INDEX archive_texts_by_fate ON archive_texts (scope, fate);
CREATE INDEX archive_texts_by_source ON archive_texts USING spgist (source);
CREATE INDEX source_texts_by_source ON source_texts USING hash (source);
CREATE INDEX source_texts_by_scope ON source_texts (scope);
CREATE INDEX documents_with_stop_words ON documents (corpus, id) WHERE stop_words != '';

-- An edit rewrites a block for each of its terms, and compressing those would take most of the time.
ALTER TABLE postings ALTER ids SET STORAGE EXTERNAL, ALTER impacts SET STORAGE EXTERNAL;
"""

TABLE_NAMES: list[str] = re.findall(r"CREATE TABLE (\w+)", _SCRIPT)


def create_tables(db: PostgresConnection) -> None:
    """Make empty tables of this version in the first schema of the search path. `vanished` is not among them."""
    db.run_script(_SCRIPT)
    rows = [("version", str(VERSION)), ("last_id", "0"), ("generation", "")]
    db.executemany("INSERT INTO meta (key, value) VALUES (?, ?)", rows)
