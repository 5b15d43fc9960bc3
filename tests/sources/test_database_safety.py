"""Reading leaves the user's database as it was, and needs no more than SELECT."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

import psycopg
import pytest

from memhelper.sources.databases.connection import Connection
from memhelper.sources.databases.sqlite_file import SQLiteFile
from memhelper.sources.identity import digest
from memhelper.sources.model import InputAwayError, Scan
from tests.databases import PASSWORD, USER, Database, PgBouncer
from tests.sources.conftest import SQLite
from tests.sources.reading import scanned

NOTES = ("CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)", "INSERT INTO notes VALUES (1, 'one')")
MANY_NOTES = """
    WITH RECURSIVE numbers (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2500)
    INSERT INTO notes SELECT n, 'more' FROM numbers"""
APPLICATION, READER = 54321, 54322  # user ids


def files_beside(db):
    return sorted(file.name for file in db.file.parent.iterdir())


def test_a_resting_wal_database_gets_no_files_beside_it(sqlite, opened):
    sqlite.sql("PRAGMA journal_mode = WAL", *NOTES)
    source = opened(sqlite, compaction_pause_when="SELECT 1 FROM notes")
    assert scanned(source).texts == ["one"] and source.pauses_compaction()
    assert files_beside(sqlite) == ["chat.db"]


def test_a_resting_database_may_be_written_during_a_pass(sqlite, opened):
    sqlite.sql("PRAGMA journal_mode = WAL", *NOTES, MANY_NOTES)
    rows = opened(sqlite).sources(Scan())
    next(rows)
    sqlite.sql("UPDATE notes SET body = body || ' and longer than before'")
    rest = list(rows)
    assert [row.id for row in rest] == [f"dbrow:chat:notes:{n}" for n in range(2, 2501)]
    assert rest[-1].read().parts[0].text == "more and longer than before"
    assert files_beside(sqlite) == ["chat.db"]


def test_a_read_that_a_write_may_have_torn_is_done_again(sqlite, opened, monkeypatch):
    sqlite.sql("PRAGMA journal_mode = WAL", *NOTES, MANY_NOTES)
    batches = Connection._batches
    writes = ["UPDATE notes SET body = 'rewritten'"]

    def interrupted(self, sql):
        for batch in batches(self, sql):
            yield batch
            if writes:
                sqlite.sql(writes.pop())

    monkeypatch.setattr(Connection, "_batches", interrupted)
    assert scanned(opened(sqlite, query="SELECT * FROM notes")).texts == ["rewritten"] * 2500


@contextmanager
def as_user(uid):
    os.seteuid(uid)
    try:
        yield
    finally:
        os.seteuid(0)


@pytest.fixture
def foreign(opened):
    """A WAL database of another user, in a folder where anyone may create files."""
    if os.name != "posix" or os.geteuid() != 0:
        pytest.skip("only root can act as two users")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        db = SQLite(Path(folder) / "chat.db")
        with as_user(APPLICATION):
            db.sql("PRAGMA journal_mode = WAL", *NOTES)
        scanned(opened(db))  # imports what the reader may have no right to
        yield db


@pytest.mark.parametrize("closes_just_before", [False, True])
def test_another_users_application_can_still_write(foreign, opened, monkeypatch, closes_just_before):
    source = opened(foreign)
    if closes_just_before:
        answers = [False]
        is_at_rest = SQLiteFile._is_at_rest
        monkeypatch.setattr(SQLiteFile, "_is_at_rest", lambda self: answers.pop() if answers else is_at_rest(self))
    with as_user(READER):
        assert scanned(source).texts == ["one"]
    assert files_beside(foreign) == ["chat.db"]
    with as_user(APPLICATION):
        foreign.sql("INSERT INTO notes VALUES (2, 'two')")


def test_another_users_log_is_read_and_gets_no_index_of_ours(foreign, opened):
    source = opened(foreign)
    copy = SQLite(foreign.file.with_name("copy.db"))
    with closing(sqlite3.connect(foreign.file, isolation_level=None)) as application:
        application.execute("INSERT INTO notes VALUES (2, 'two')")
        with as_user(READER):
            assert scanned(source).texts == ["one", "two"]
        for ending in ("", "-wal"):
            shutil.copy(f"{foreign.file}{ending}", f"{copy.file}{ending}")
    source = opened(copy)
    with as_user(READER), pytest.raises(InputAwayError, match="Open the database once with its application"):
        scanned(source)
    assert files_beside(foreign) == ["chat.db", "copy.db", "copy.db-wal"]


@pytest.mark.parametrize("encoding", ["UTF8", "SQL_ASCII"])
def test_nothing_stays_in_a_session_that_pgbouncer_lends_to_others(postgres, opened, encoding):
    db = Database(postgres.server, f"ENCODING '{encoding}' TEMPLATE template0")
    db.sql(f"ALTER DATABASE {db.name} SET DateStyle = German")
    db.sql(*(f"CREATE TABLE notes{n} (body text, created_at timestamp)" for n in range(9)))
    db.sql("INSERT INTO notes0 VALUES ('one', '2024-05-06 07:08:09')")
    state = """
        SELECT pg_backend_pid(), (SELECT count(*) FROM pg_prepared_statements), (SELECT count(*) FROM pg_cursors),
            (SELECT md5(string_agg(name || setting, '' ORDER BY name)) FROM pg_settings)"""
    with closing(PgBouncer(postgres.server)) as pooler:
        address = {"host": "127.0.0.1", "port": pooler.port, "user": USER, "password": PASSWORD, "dbname": db.name}
        with psycopg.connect(**address, autocommit=True, prepare_threshold=None) as other_client:
            before = other_client.execute(state).fetchall()
            [row] = scanned(opened(db, port=str(pooler.port))).sources.values()
            assert row.read().parts[0].time.startswith("2024-05-06")
            query = "SELECT current_setting('statement_timeout') AS body"
            assert scanned(opened(db, port=str(pooler.port), query=query)).texts == ["2min"]
            assert other_client.execute(state).fetchall() == before


@contextmanager
def server_zone(db, zone):
    db.sql(f"SET GLOBAL time_zone = '{zone}'")
    try:
        yield
    finally:
        db.sql("SET GLOBAL time_zone = DEFAULT")


@pytest.mark.parametrize("zone", ["+09:00", "-08:00"])
def test_now_in_a_mysql_condition_is_the_servers(mariadb, opened, zone):
    with server_zone(mariadb, zone):
        mariadb.sql(
            "CREATE TABLE notes (body TEXT, said DATETIME)",
            "INSERT INTO notes VALUES ('past', NOW() - INTERVAL 1 HOUR), ('future', NOW() + INTERVAL 1 HOUR)",
        )
        assert scanned(opened(mariadb, where={"notes": "said < NOW()"})).texts == ["past"]


@pytest.mark.parametrize("keys", [{}, {"query": "SELECT * FROM notes"}, {"primary_key": "due"}])
def test_mysql_timestamps_give_the_same_rows_in_any_zone(mariadb, opened, keys):
    mariadb.sql(
        "SET time_zone = '+00:00'",
        "CREATE TABLE notes (id INT PRIMARY KEY, body TEXT, due TIMESTAMP(3) NULL, created_at TIMESTAMP NULL)",
        "INSERT INTO notes VALUES (1, 'a', '2024-01-02 03:04:05.6', '2024-05-06 07:08:09'), (2, 'b', 0, 0),"
        " (3, 'c', NULL, NULL)",
    )
    signatures = []
    for zone in ("+00:00", "+09:00"):
        with server_zone(mariadb, zone):
            found = scanned(opened(mariadb, **keys))
        signatures.append({name: source.signature[8:] for name, source in found.sources.items()})
    assert signatures[0] == signatures[1]
    if "query" in keys:
        first = (1, b"a", b"2024-01-02 03:04:05.600", datetime(2024, 5, 6, 7, 8, 9))
        zero = (2, b"b", b"0000-00-00 00:00:00.000", "0000-00-00 00:00:00")
        assert list(signatures[1].values()) == [digest(first), digest(zero), digest((3, b"c", None, None))]


@pytest.mark.parametrize("zone", ["+09:00", "-08:00"])
def test_a_mysql_timestamp_serves_as_cursor_in_any_zone(mariadb, opened, zone):
    with server_zone(mariadb, zone):
        mariadb.sql(
            "CREATE TABLE notes (id INT PRIMARY KEY, body TEXT, updated_at TIMESTAMP NULL)",
            "INSERT INTO notes VALUES (1, 'old', NOW() - INTERVAL 2 HOUR), (2, 'last', NOW() - INTERVAL 1 HOUR)",
        )
        source = opened(mariadb, updated_column="updated_at")
        first = scanned(source)
        mariadb.sql("INSERT INTO notes VALUES (3, 'new', NOW())")
        assert scanned(source, first.scan.cursor).texts == ["last", "new"]


def test_a_mariadb_view_needs_only_select(mariadb, opened):
    name = f"reader_{mariadb.name}"
    mariadb.sql(
        "CREATE TABLE notes (id INT, body TEXT, mood ENUM('glad'), title VARCHAR(9), n DECIMAL(4, 1), raw BLOB)",
        "INSERT INTO notes VALUES (1, 'one', 'glad', 'first', 2, 'x')",
        "CREATE VIEW shown AS SELECT * FROM notes",
        f"CREATE USER {name}@'127.0.0.1' IDENTIFIED BY 'pw'",
        f"GRANT SELECT ON shown TO {name}@'127.0.0.1'",
    )
    found = scanned(opened(mariadb, user=name, password="pw", include_tables="shown"))
    assert found.scan.problems == []
    assert (found.ids, found.texts) == (["dbrow:chat:shown:1"], ["body: one\nmood: glad\ntitle: first"])


@pytest.mark.parametrize("schema", ["", "app."])
def test_postgres_foreign_tables_and_materialized_views_are_read_when_included(postgres, opened, schema):
    postgres.sql(
        *NOTES,
        "CREATE SCHEMA app; CREATE EXTENSION postgres_fdw",
        "CREATE SERVER other FOREIGN DATA WRAPPER postgres_fdw"
        f" OPTIONS (host '127.0.0.1', port '{postgres.server.port}', dbname '{postgres.name}')",
        f"CREATE USER MAPPING FOR {USER} SERVER other OPTIONS (user '{USER}', password '{PASSWORD}')",
        f"CREATE FOREIGN TABLE {schema}far (id int, body text) SERVER other"
        " OPTIONS (schema_name 'public', table_name 'notes')",
        f"CREATE MATERIALIZED VIEW {schema}kept AS SELECT id, upper(body) AS body FROM notes",
    )
    found = scanned(opened(postgres, include_tables=[f"{schema}far", f"{schema}kept"]))
    assert (found.texts, found.scan.problems) == (["one", "ONE"], [])
    assert scanned(opened(postgres)).ids == ["dbrow:chat:notes:1"]
