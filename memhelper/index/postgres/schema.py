"""Makes the index's tables in PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager

from memhelper.database.connection import Texts
from memhelper.database.postgres import SCHEMA, PostgresConnection, explained
from memhelper.index.sql.schema import LINK_COLUMNS, QUOTE_COLUMNS, TABLE_NAMES, TABLES, VANISHED, VERSION

# A link's name, a quote and its source may be too long for a B-tree. Hash and SP-GiST indexes take any length.
_SCRIPT = f"""
CREATE TABLE links ({LINK_COLUMNS});
CREATE TABLE quotes ({QUOTE_COLUMNS});
{TABLES}
CREATE INDEX entries_by_slug ON entries (scope, slug);
CREATE INDEX entries_candidates_by_scope ON entries (scope) WHERE trust = 'candidate';
CREATE INDEX links_by_id ON links (id, type);
CREATE INDEX links_by_target ON links (target, type, id);
CREATE INDEX quotes_by_source ON quotes USING spgist (source);
CREATE INDEX quotes_by_text ON quotes USING hash (quote);
CREATE INDEX quotes_unchecked ON quotes (state) WHERE state IS NULL;
CREATE INDEX quotes_missing ON quotes (state) WHERE state != 'fresh';
CREATE INDEX archive_texts_by_fate ON archive_texts (scope, fate);
CREATE INDEX archive_texts_by_source ON archive_texts USING spgist (source);
CREATE INDEX source_texts_by_scope ON source_texts (scope);
CREATE INDEX documents_with_stop_words ON documents (corpus, id) WHERE stop_words != '';

-- A search by meaning compares bit strings, and finds all that it needs in the index (vectors.py).
ALTER TABLE meanings ADD sign_bits varbit GENERATED ALWAYS AS (CAST('x' || encode(signs, 'hex') AS varbit)) STORED;
DROP INDEX meanings_by_corpus;
CREATE INDEX meanings_by_corpus ON meanings (corpus) INCLUDE (number, id, sign_bits);

-- Where most scopes have one entry, the planner would take any index that starts with the scope,
-- and read all of a large scope for each look-up. So it is told that a scope has 100.
ALTER TABLE entries ALTER scope SET (n_distinct = -0.01);

-- An edit rewrites a block for each of its terms, and compressing those would take most of the time.
ALTER TABLE postings ALTER ids SET STORAGE EXTERNAL, ALTER impacts SET STORAGE EXTERNAL;
"""
_PLAIN_INDEXES = """
SELECT CAST(CAST(indexrelid AS regclass) AS text), pg_get_indexdef(indexrelid) FROM pg_catalog.pg_index
WHERE indrelid = ANY (CAST(? AS regclass[])) AND NOT EXISTS (SELECT 1 FROM pg_constraint WHERE conindid = indexrelid)
"""
_ASIDE = f"{SCHEMA}_next_index"


def has_tables(db: PostgresConnection) -> bool:
    """Tell whether there is an index of any version."""
    return "meta" in _present_tables(db)


def is_current(db: PostgresConnection) -> bool:
    """Tell whether all tables are there, and of this version."""
    if not _present_tables(db).issuperset([*TABLE_NAMES, "vanished"]):
        return False
    return bool(db.execute("SELECT value FROM meta WHERE key = 'version'").fetchone() == (str(VERSION),))


def create_vanished(db: PostgresConnection) -> None:
    db.run_script(VANISHED)


def replace_tables(db: PostgresConnection) -> None:
    """Put empty tables of this version in the place of whatever index there is. Call this in a transaction."""
    _drop_tables(db)
    _create_tables(db)


@contextmanager
def built_aside(db: PostgresConnection) -> Iterator[None]:
    """Let a block fill new tables that readers cannot see, and then put them in the place of the old ones.

    Call this in a transaction. It needs the right to create a schema.
    """
    db.run_script(f"CREATE SCHEMA {_ASIDE}; SET LOCAL search_path = {_ASIDE}, {SCHEMA}")
    _create_tables(db)
    yield
    db.run_script(f"SET LOCAL search_path = {SCHEMA}")
    _drop_tables(db)
    moves = [f"ALTER TABLE {_ASIDE}.{table} SET SCHEMA {SCHEMA};" for table in TABLE_NAMES]
    db.run_script(f"{''.join(moves)} DROP SCHEMA {_ASIDE}")


@contextmanager
def loaded_anew(db: PostgresConnection) -> Iterator[None]:
    """Let a block load rows into new tables, whose indexes are made afterwards. Call this in a transaction."""
    create_vanished(db)
    replace_tables(db)
    indexes = db.execute(_PLAIN_INDEXES, (Texts(TABLE_NAMES),)).fetchall()
    db.run_script(f"DROP INDEX {', '.join(name for name, _ in indexes)}")
    yield
    with explained(db.place):
        for _, definition in indexes:
            db.session.execute(definition)
    db.execute("SELECT setval(pg_get_serial_sequence('meanings', 'number'), max(number)) FROM meanings")
    db.run_script(f"ANALYZE {', '.join(TABLE_NAMES)}")


def _create_tables(db: PostgresConnection) -> None:
    db.run_script(_SCRIPT)
    # The list lets a later version drop the tables that it does not know.
    rows = [("version", str(VERSION)), ("last_id", "0"), ("tables", " ".join(TABLE_NAMES))]
    db.executemany("INSERT INTO meta (key, value) VALUES (?, ?)", rows)


def _drop_tables(db: PostgresConnection) -> None:
    tables = set(TABLE_NAMES)
    if has_tables(db):
        # Each read locks `meta` first. So this waits for the reads under way, and later ones see only the new tables.
        db.run_script("LOCK TABLE meta")
        for (listed,) in db.execute("SELECT value FROM meta WHERE key = 'tables'"):
            tables.update(listed.split())
    db.run_script(f"DROP TABLE IF EXISTS {', '.join(sorted(tables))} CASCADE")


def _present_tables(db: PostgresConnection) -> set[str]:
    sql = "SELECT CAST(tablename AS text) FROM pg_catalog.pg_tables WHERE schemaname = ?"
    return {table for (table,) in db.execute(sql, (SCHEMA,))}
