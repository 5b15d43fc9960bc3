import sqlite3
from contextlib import closing

import pytest

from memhelper.sources.model import InputAwayError, Scan
from tests.databases import PASSWORD, Database
from tests.sources.reading import inputs, scanned

MESSAGES = (
    "CREATE TABLE messages (id INTEGER PRIMARY KEY, project VARCHAR(20), content TEXT, changed INTEGER)",
    "INSERT INTO messages VALUES (10, 'shop', '50% off :today', 2), (2, 'home', 'Roger is my dog', 1)",
)
DIGITS = "(" + " UNION ALL ".join(f"SELECT {n} AS n" for n in range(10)) + ")"


def test_discovery_reads_text_and_leaves_out_housekeeping_and_secrets(db, opened):
    db.sql(
        "CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT, bio TEXT, passwordHash TEXT, api_key TEXT,"
        " remember_token TEXT, team_id TEXT, created_at TIMESTAMP)",
        "INSERT INTO users VALUES (1, 'Zoë 🐕', 'vet', 'a', 'b', 'c', 'd', '2024-05-06 07:08:09')",
        *(f"CREATE TABLE {name} (note TEXT)" for name in ("schema_migrations", "cache", "jobs", "error_log", "blog")),
        *(f"INSERT INTO {name} VALUES ('{name}')" for name in ("jobs", "blog")),
    )
    found = scanned(opened(db))
    assert found.texts == ["blog", "name: Zoë 🐕\nbio: vet"]
    assert found.sources["dbrow:chat:users:1"].read().parts[0].time.startswith("2024-05-06T")
    assert (found.scan.skipped, found.scan.complete, found.scan.problems) == ({"housekeeping table": 4}, True, [])
    assert scanned(opened(db, include_tables=["JOBS"])).texts == ["jobs"]
    assert scanned(opened(db, exclude_tables=["users"])).texts == ["blog"]


def test_user_sql_keeps_percent_signs_colons_and_comments(db, opened):
    db.sql(*MESSAGES)
    condition = "content LIKE '%:today%' OR content = '%s %(x)s' -- only offers"
    query = f"SELECT id, content FROM messages WHERE {condition}\n; -- done"
    assert scanned(opened(db, where={"messages": condition})).ids == ["dbrow:chat:messages:10"]
    found = scanned(opened(db, query=query, primary_key="id"))
    assert (found.ids, found.texts) == (["dbrow:chat:query:10"], ["50% off :today"])


def test_rows_without_a_scope_are_withheld_and_are_no_deletion(db, opened):
    db.sql(*MESSAGES, "INSERT INTO messages VALUES (3, NULL, 'a', 1), (4, '', 'b', 1)")
    source = opened(db, scope_column="project")
    found = scanned(source)
    assert list(found.scopes.items()) == [("dbrow:chat:messages:2", "home"), ("dbrow:chat:messages:10", "shop")]
    assert [problem[:34] for problem in found.scan.problems] == ["db:chat: messages: 2 rows withheld"]
    assert not source.owns("dbrow:chat:messages:3") and source.owns("dbrow:chat:messages:99")
    for scope in (None, "rest"):
        assert scanned(opened(db, scope_column="project", scope=scope)).scopes["dbrow:chat:messages:3"] == scope


def test_composite_missing_repeated_and_secret_keys(db, opened):
    db.sql(
        "CREATE TABLE pairs (a VARCHAR(9), b VARCHAR(9), note TEXT, PRIMARY KEY (a, b))",
        "INSERT INTO pairs VALUES ('x,y', 'z', 'one'), ('x', 'y,z', 'two')",
        "CREATE TABLE loose (note TEXT)",
        "INSERT INTO loose VALUES ('same'), ('other'), ('same')",
        "CREATE TABLE invites (token VARCHAR(20) PRIMARY KEY, note TEXT)",
        "INSERT INTO invites VALUES ('opensesame', 'for Ann')",
    )
    assert scanned(opened(db, include_tables="pairs")).ids == ["dbrow:chat:pairs:x,y%2Cz", "dbrow:chat:pairs:x%2Cy,z"]
    assert set(scanned(opened(db, include_tables="loose")).texts) == {"same", "other"}
    assert "opensesame" not in scanned(opened(db, include_tables="invites")).ids[0]
    found = scanned(opened(db, query="SELECT 1 AS id, note FROM pairs"))
    assert sorted(found.texts) == ["one", "two"] and "key of another" in found.scan.problems[0]


def test_the_cursor_reads_changes_and_ties_until_the_config_changes(db, opened):
    db.sql(*MESSAGES)
    source = opened(db, updated_column="changed", content_columns="content")
    first = scanned(source)
    db.sql("INSERT INTO messages VALUES (11, 'x', 'tie', 2), (12, 'x', 'later', 3), (13, 'x', 'never set', NULL)")
    second = scanned(source, first.scan.cursor)
    assert second.texts == ["50% off :today", "tie", "later", "never set"]
    assert first.scan.complete and not second.scan.complete
    assert second.sources[first.ids[1]].signature == first.sources[first.ids[1]].signature
    for other in (scanned(opened(db, updated_column="changed"), second.scan.cursor), scanned(source, "junk")):
        assert len(other.ids) == 5 and other.scan.complete


def test_a_timestamp_serves_as_cursor_and_epochs_date_rows(db, opened):
    db.sql(
        "CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT, said BIGINT, updated_at TIMESTAMP)",
        "INSERT INTO notes VALUES (1, 'a', 1700000000, '2024-01-01'), (2, 'b', 1700000000123, '2024-01-02 10:00:00')",
    )
    source = opened(db, updated_column="updated_at", time_column="said")
    first = scanned(source)
    assert {row.read().parts[0].time for row in first.sources.values()} == {"2023-11-14T22:13:20+00:00"}
    db.sql("INSERT INTO notes VALUES (3, 'c', 0, '2024-01-03 00:00:00')")
    assert scanned(source, first.scan.cursor).texts == ["b", "c"]


def test_one_bad_table_does_not_stop_the_others(db, opened):
    db.sql(*MESSAGES, "CREATE TABLE books (title TEXT)")
    source = opened(db, where={"books": "titel = 'x'"}, include_tables=["books", "messages", "mesages"])
    found = scanned(source)
    assert len(found.ids) == 2 and found.scan.complete
    assert [source.owns(f"dbrow:chat:{table}:1") for table in ("messages", "books", "mesages")] == [True, False, False]
    assert "Did you mean 'messages'?" in found.scan.problems[0] and "titel" in found.scan.problems[1]


def test_a_misspelled_filter_or_column_reads_nothing(db, opened):
    db.sql(*MESSAGES)
    for keys in ({"where": {"message": "id = 2"}}, {"query": "SELECT * FROM messages", "scope_column": "projekt"}):
        found = scanned(source := opened(db, **keys))
        assert (found.ids, len(found.scan.problems)) == ([], 1)
        assert not source.owns("dbrow:chat:messages:2") and not source.owns("dbrow:chat:query:2")


def test_nothing_can_write(db, opened):
    db.sql(*MESSAGES)
    for sql in (
        "DELETE FROM messages RETURNING id",
        "SELECT 1) AS a; COMMIT; DELETE FROM messages; SELECT * FROM (SELECT 1",
    ):
        assert scanned(opened(db, query=sql)).scan.problems
        with pytest.raises(InputAwayError, match="compaction_pause_when failed"):
            opened(db, compaction_pause_when=sql).pauses_compaction()
    assert db.sql("SELECT COUNT(*) FROM messages") == [(2,)]


@pytest.mark.parametrize(("server", "call"), [("postgres", "nextval('counter')"), ("mariadb", "NEXTVAL(counter)")])
def test_a_select_with_a_side_effect_is_refused(request, server, call, opened):
    db = request.getfixturevalue(server)
    db.sql("CREATE SEQUENCE counter")
    found = scanned(opened(db, query=f"SELECT {call} AS id, 'x' AS note"))
    assert found.ids == [] and "read only" in found.scan.problems[0].lower().replace("-", " ")


def test_compaction_pauses_while_the_query_is_not_zero(db, opened):
    db.sql(*MESSAGES)
    answers = {
        "SELECT COUNT(*) FROM messages WHERE content LIKE '%dog';": True,
        "SELECT COUNT(*) FROM messages WHERE id = 0": False,
        "SELECT id FROM messages WHERE id = 0": False,
        "SELECT EXISTS (SELECT 1 FROM messages)": True,
        "SELECT 1 = 0": False,
    }
    assert {sql: opened(db, compaction_pause_when=sql).pauses_compaction() for sql in answers} == answers


@pytest.mark.parametrize("server", ["postgres", "mariadb"])
def test_a_server_that_drops_mid_scan_is_away_and_then_back(request, server, opened):
    db = request.getfixturevalue(server)
    db.sql(
        "CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)",
        "INSERT INTO notes SELECT a.n + 10 * b.n + 100 * c.n + 1000 * d.n, REPEAT('word ', 800)"
        f" FROM {DIGITS} a, {DIGITS} b, {DIGITS} c, {DIGITS} d",
    )
    source, scan = opened(db), Scan()
    rows = source.sources(scan)
    next(rows)
    db.stop()
    for attempt in (rows, source.sources(Scan())):
        with pytest.raises(InputAwayError, match="Check that the database is up"):
            list(attempt)
    assert scan.cursor is None
    db.start()
    assert len(scanned(source).ids) == 10_000
    abandoned = source.sources(Scan())
    next(abandoned)
    abandoned.close()


@pytest.mark.parametrize("server", ["postgres", "mariadb"])
def test_bad_settings_name_the_cause_but_no_password(request, server, opened):
    db = request.getfixturevalue(server)
    for keys, cause in (
        ({"password": "wröng-guess"}, "denied|authentication"),
        ({"password": "${NO_SUCH_VARIABLE}"}, "NO_SUCH_VARIABLE"),
        ({"database": "absent"}, "absent"),
        ({"port": "x"}, "port"),
    ):
        with pytest.raises(InputAwayError, match=cause) as caught:
            scanned(opened(db, **keys))
        assert "guess" not in str(caught.value) and PASSWORD not in str(caught.value)


def test_invalid_text_is_survived(sqlite, postgres, mariadb, opened):
    legacy = Database(postgres.server, "ENCODING 'SQL_ASCII' TEMPLATE template0")
    for db, value, text in (
        (sqlite, "CAST(x'636166e9' AS TEXT)", "café"),
        (legacy, r"E'caf\xe9'", "café"),
        (mariadb, "x'636166eda080'", "caf"),
    ):
        db.sql(
            "CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)", f"INSERT INTO notes VALUES (1, {value}), (2, 'b')"
        )
        first, second = scanned(opened(db)).texts
        assert first.startswith(text) and second == "b"


def test_postgres_schemas_views_json_and_infinite_times(postgres, opened):
    postgres.sql(
        "CREATE SCHEMA app",
        'CREATE TABLE app."My 100% Notes" (id serial PRIMARY KEY, data jsonb, created_at timestamptz)',
        """INSERT INTO app."My 100% Notes" VALUES (1, '{"pet": "Roger"}', 'infinity')""",
        "CREATE VIEW recent AS SELECT 7 AS id, 'seen'::text AS body",
    )
    found = scanned(opened(postgres, include_tables=["app.My 100% Notes", "recent"]))
    assert found.scan.problems == []
    assert found.texts == ["pet: Roger", "seen"]


def test_a_missing_or_foreign_sqlite_file_is_away_and_never_created(sqlite, opened):
    source = opened(sqlite, compaction_pause_when="SELECT 1")
    for attempt in (lambda: scanned(source), source.pauses_compaction):
        with pytest.raises(InputAwayError):
            attempt()
    assert not sqlite.file.exists()
    sqlite.file.write_text("not a database" * 100)
    with pytest.raises(InputAwayError, match="not a database"):
        scanned(source)


@pytest.mark.parametrize("mode", ["WAL", "DELETE"])
def test_an_unchanged_sqlite_file_is_not_read_again(sqlite, opened, mode):
    sqlite.sql(f"PRAGMA journal_mode = {mode}", *MESSAGES, "INSERT INTO messages VALUES (3, NULL, 'a', 1)")
    source = opened(sqlite, scope_column="project")
    with closing(sqlite3.connect(sqlite.file, isolation_level=None)) as application:
        first = scanned(source)
        idle = scanned(source, first.scan.cursor)
        assert (idle.ids, idle.scan.complete, idle.scan.problems) == ([], False, first.scan.problems)
        application.execute("UPDATE messages SET content = 'Rufus is my dog' WHERE id = 2")
        assert "Rufus is my dog" in scanned(source, idle.scan.cursor).texts


def test_a_slow_reader_does_not_lock_sqlite_writers_out(sqlite, opened):
    sqlite.sql(
        "CREATE TABLE notes (body)",
        f"INSERT INTO notes SELECT 'x' FROM {DIGITS} a, {DIGITS} b, {DIGITS} c, {DIGITS} d",
        "CREATE VIRTUAL TABLE search USING fts5(body)",
        "INSERT INTO search VALUES ('x')",
    )
    rows = opened(sqlite).sources(Scan())
    next(rows)
    sqlite.sql("INSERT INTO notes VALUES ('y')")
    assert [row.id for row in rows] == [*(f"dbrow:chat:notes:{n}" for n in range(2, 10_002)), "dbrow:chat:search:1"]


def test_two_inputs_never_share_an_id(sqlite, tmp_path):
    sqlite.sql(*MESSAGES)
    items = [
        sqlite.config(scope="a"),
        sqlite.config(scope="b"),
        sqlite.config(query="SELECT id, content FROM messages"),
    ]
    first, second, third = opened = inputs(tmp_path, input_dbs=items)
    assert len({each.name for each in opened}) == 3
    assert set(scanned(first).scopes.values()) == {"a"} and len(scanned(third).ids) == 2
    assert scanned(second).ids == [] and "'key' of its own" in scanned(second).scan.problems[0]
    assert [each.owns("dbrow:chat:messages:2") for each in opened] == [True, False, False]


def test_a_view_without_a_key_is_read_when_included(db, opened):
    db.sql(*MESSAGES, "CREATE VIEW pets AS SELECT content FROM messages WHERE id = 2")
    assert scanned(opened(db, include_tables="pets")).texts == ["Roger is my dog"]
