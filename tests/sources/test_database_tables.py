"""Which tables and rows are read, and what is said about the rest."""

import time
from datetime import UTC, datetime

import pytest

from memhelper.errors import ConfigError
from memhelper.sources.model import InputAwayError
from tests.databases import PASSWORD
from tests.sources.reading import scanned

EVENTS = (
    "CREATE TABLE events (id int PRIMARY KEY, body text) PARTITION BY RANGE (id)",
    "CREATE TABLE early PARTITION OF events FOR VALUES FROM (0) TO (10)",
    "CREATE TABLE late PARTITION OF events FOR VALUES FROM (10) TO (99) PARTITION BY RANGE (id)",
    "CREATE TABLE latest PARTITION OF late DEFAULT",
    "INSERT INTO events VALUES (1, 'one'), (11, 'eleven')",
)


def notes(*tables):
    for name in tables:
        yield f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, body TEXT)"
        yield f"INSERT INTO {name} VALUES (1, '{name}')"


def test_an_exclusion_that_matches_nothing_is_reported_and_holds_near_tables_back(db, opened):
    db.sql(*notes("messages", "private_notes"))
    for slip in ("private_note", "Privat-Notes", "private", "privte_*", "public.private_notes"):
        source = opened(db, exclude_tables=[slip])
        found = scanned(source)
        [problem] = found.scan.problems
        assert found.texts == ["messages"] and not source.owns("dbrow:chat:private_notes:1")
        assert problem.startswith(f"db:chat: exclude_tables names '{slip}'") and "not read: private_notes" in problem
    found = scanned(opened(db, exclude_tables=["invoices"]))
    assert len(found.ids) == 2 and "'invoices', which is no table" in found.scan.problems[0]


def test_a_condition_that_would_not_apply_holds_the_whole_input(db, opened):
    db.sql(*notes("messages", "books"), "CREATE VIEW recent AS SELECT * FROM messages")
    for keys in ({"where": {"msgs": "id = 2"}}, {"where": {"messages": "id = 2"}, "include_tables": "recent"}):
        found = scanned(opened(db, **keys))
        assert (found.ids, found.scan.complete) == ([], False) and "nothing is read" in found.scan.problems[0]
    assert scanned(opened(db, where={"books": "id = 2"}, exclude_tables="books")).texts == ["messages"]


@pytest.mark.parametrize("keys", [{"where": {"a": "id = 2"}}, {"include_tables": "a"}, {"exclude_tables": "a"}])
def test_a_query_takes_no_table_filters(sqlite, opened, keys):
    with pytest.raises(ConfigError, match=rf"input_dbs\[0\]: '{next(iter(keys))}' does not apply to a 'query'"):
        opened(sqlite, query="SELECT 1", **keys)


def test_a_column_that_no_table_has_is_reported(db, opened):
    db.sql(*notes("messages", "books"))
    for setting in ("primary_key", "scope_column", "time_column", "updated_column", "content_columns"):
        assert scanned(opened(db, scope=None, **{setting: "nope"})).scan.problems == [
            f"db:chat: {setting} names 'nope', which no table has. Correct it in input_dbs."
        ]
    assert scanned(opened(db, primary_key=["ID", "body"])).scan.problems == []


@pytest.mark.parametrize(
    ("columns", "lead", "keys"),
    [
        ('"key" VARCHAR(40) PRIMARY KEY, value TEXT', "", {}),
        ('"key" VARCHAR(40) PRIMARY KEY, value TEXT', "", {"content_columns": "value"}),
        ('"key" VARCHAR(40) PRIMARY KEY, value TEXT', "", {"query": "SELECT * FROM settings"}),
        ("name VARCHAR(40) PRIMARY KEY, value TEXT", "", {}),
        ("knob VARCHAR(40) PRIMARY KEY, body TEXT", "", {}),
        ('user_id INTEGER, "key" VARCHAR(40), value TEXT, PRIMARY KEY (user_id, "key")', "7,", {}),
        ("user_id INTEGER, meta_key TEXT, meta_value TEXT", "7,", {}),
        ("site_id INTEGER, option_name TEXT, option_value TEXT", "7,", {}),
    ],
)
def test_a_value_stands_beside_its_name(db, opened, columns, lead, keys):
    is_mysql = db.config()["driver"] == "mysql"
    db.sql(
        f"CREATE TABLE settings ({columns})".replace('"', "`" if is_mysql else '"'),
        f"INSERT INTO settings VALUES ({lead} 'favourite_colour', 'green'), ({lead} 'smtp_password', 'hunter2xyz')",
    )
    colour, password = sorted(scanned(opened(db, **keys)).texts)
    assert colour == "favourite_colour: green"
    assert password.startswith("smtp_password: [REDACTED") and "hunter2xyz" not in password


def test_an_id_or_a_secret_names_no_value(sqlite, opened):
    sqlite.sql(
        "CREATE TABLE a (id TEXT PRIMARY KEY, body TEXT)",
        "INSERT INTO a VALUES ('first', 'one')",
        "CREATE TABLE b (key TEXT PRIMARY KEY, value TEXT)",
        "INSERT INTO b VALUES ('3f2504e0-4f89-11d3-9a0c-0305e82c3301', 'two'), ('9Xk2mQ7pL4vB8nR1', 'three')",
        "CREATE TABLE c (api_key TEXT PRIMARY KEY, value TEXT)",
        "INSERT INTO c VALUES ('opensesame', 'four')",
    )
    assert scanned(opened(sqlite)).texts == ["one", "two", "three", "four"]


def test_a_secretary_is_no_secret(db, opened):
    db.sql(
        "CREATE TABLE clubs (name TEXT, secretary TEXT, clientsecret TEXT)",
        "INSERT INTO clubs VALUES ('Go', 'Ann', 'x')",
    )
    assert scanned(opened(db)).texts == ["name: Go\nsecretary: Ann"]


def test_a_partitioned_row_is_read_once_and_filters_reach_it(postgres, opened):
    postgres.sql(*EVENTS)
    for keys, ids in (
        ({}, ["events:1", "events:11"]),
        ({"include_tables": "*"}, ["events:1", "events:11"]),
        ({"include_tables": "public.*"}, ["public.events:1", "public.events:11"]),
        ({"include_tables": "early"}, ["early:1"]),
        ({"where": {"events": "id > 5"}}, ["events:11"]),
        ({"exclude_tables": "late"}, ["events:1"]),
        ({"exclude_tables": "events"}, []),
    ):
        found = scanned(opened(postgres, **keys))
        assert ([each.removeprefix("dbrow:chat:") for each in found.ids], found.scan.problems) == (ids, []), keys


def test_an_inherited_row_is_read_once(postgres, opened):
    postgres.sql(
        *notes("cities"),
        "CREATE TABLE capitals (state text) INHERITS (cities)",
        "INSERT INTO capitals VALUES (2, 'a', 'b')",
    )
    assert scanned(opened(postgres)).texts == ["body: a\nstate: b", "cities"]
    assert scanned(opened(postgres, include_tables="cities")).texts == ["cities", "a"]


def test_postgres_enums_and_rare_types_are_read_without_a_warning(postgres, opened, recwarn):
    postgres.sql(
        "CREATE TYPE mood AS ENUM ('calm'); CREATE TYPE pair AS (x int, y int)",
        "CREATE TABLE notes (a mood, b pair, c xml[], d int)",
        "INSERT INTO notes VALUES ('calm', ROW(1, 2), NULL, 4)",
    )
    assert scanned(opened(postgres)).texts == ["a: calm\nb: (1,2)"]
    assert not recwarn.list


def test_a_mariadb_column_of_a_rare_type_gives_no_warning(mariadb, opened, recwarn):
    mariadb.sql("CREATE TABLE notes (body TEXT, place POINT)", "INSERT INTO notes VALUES ('one', NULL)")
    assert scanned(opened(mariadb)).texts == ["body: one"]
    assert not recwarn.list


def test_postgres_domains_and_xml_are_read_without_a_warning(postgres, opened, recwarn):
    postgres.sql(
        "CREATE DOMAIN phrase AS varchar(80); CREATE DOMAIN remark AS phrase; CREATE DOMAIN amount AS int",
        "CREATE TABLE notes (a phrase, b remark, c amount, d xml)",
        "INSERT INTO notes VALUES ('one', 'two', 3, '<p>four</p>')",
    )
    assert scanned(opened(postgres)).texts == ["a: one\nb: two\nd: <p>four</p>"]
    assert not recwarn.list


def test_tables_in_another_schema_are_pointed_out(postgres, opened):
    postgres.sql("CREATE SCHEMA app", *notes("app.notes", "app.diary", "schema_migrations"))
    [problem] = scanned(opened(postgres)).scan.problems
    assert problem.startswith("db:chat: ") and "include_tables: ['app.*']" in problem
    found = scanned(opened(postgres, include_tables="app.*", exclude_tables="diary"))
    assert (found.texts, found.scan.problems) == (["app.notes"], [])


@pytest.mark.parametrize("server", ["postgres", "mariadb"])
def test_a_table_without_a_grant_hides_no_deletion_in_another(request, server, opened):
    db = request.getfixturevalue(server)
    name = f"reader_{db.name}"
    user, login = (name, "PASSWORD") if server == "postgres" else (f"{name}@'127.0.0.1'", "IDENTIFIED BY")
    db.sql(*notes("books", "diary"), f"CREATE USER {user} {login} 'pw'", f"GRANT SELECT ON books TO {user}")
    source = opened(db, user=name, password="pw")
    found = scanned(source)
    assert found.texts == ["books"] and found.scan.complete
    assert source.owns("dbrow:chat:books:2") and not source.owns("dbrow:chat:diary:1")
    if server == "postgres":  # MariaDB does not list the table
        assert found.scan.problems == ["db:chat: diary: permission denied for table diary."]
    db.sql(f"GRANT SELECT ON diary TO {user}")
    assert scanned(source, found.scan.cursor).texts == ["books", "diary"] and source.owns("dbrow:chat:diary:2")


def test_the_rows_of_a_dropped_table_are_deleted(postgres, opened):
    postgres.sql(*notes("books"))
    source = opened(postgres)
    assert scanned(source).scan.complete and source.owns("dbrow:chat:dropped:1")


@pytest.mark.parametrize(
    ("kind", "spelled"),
    [
        ("TIMESTAMP", lambda moment: f"'{datetime.fromtimestamp(moment, UTC):%Y-%m-%d %H:%M:%S}'"),
        ("VARCHAR(30)", lambda moment: f"'{datetime.fromtimestamp(moment, UTC):%Y-%m-%dT%H:%M:%SZ}'"),
        ("BIGINT", int),
        ("BIGINT", lambda moment: int(moment * 1000)),
    ],
)
def test_a_time_in_the_future_does_not_hide_changes(db, opened, kind, spelled):
    now, hour = time.time(), 3600
    kind = kind.replace("TIMESTAMP", "DATETIME") if db.config()["driver"] == "mysql" else kind
    times = {"old": now - 99 * hour, "last": now - 9 * hour, "future": now + 70 * 8760 * hour}
    db.sql(
        f"CREATE TABLE notes (body TEXT, updated_at {kind})",
        *(f"INSERT INTO notes VALUES ('{text}', {spelled(moment)})" for text, moment in times.items()),
    )
    source = opened(db, updated_column="updated_at")
    first = scanned(source)
    db.sql(f"INSERT INTO notes VALUES ('new, in Pacific time', {spelled(now - 8 * hour)})")
    assert sorted(scanned(source, first.scan.cursor).texts) == ["future", "last", "new, in Pacific time"]


def test_infinity_does_not_hide_changes(postgres, opened):
    postgres.sql(
        "CREATE TABLE notes (body text, updated_at timestamptz)",
        "INSERT INTO notes VALUES ('a', '2020-01-01'), ('b', '2021-01-01'), ('d', 'infinity')",
    )
    source = opened(postgres, updated_column="updated_at")
    first = scanned(source)
    postgres.sql("INSERT INTO notes VALUES ('c', now())")
    assert scanned(source, first.scan.cursor).texts == ["b", "c", "d"]


@pytest.mark.parametrize("server", ["postgres", "mariadb"])
def test_an_error_reads_the_same_whatever_the_password(request, server, opened):
    db = request.getfixturevalue(server)

    def error(**keys):
        with pytest.raises(InputAwayError, match=r"^db:chat: ") as caught:
            scanned(opened(db, **keys))
        return str(caught.value)

    [message] = {error(password=guess) for guess in ("a", "tester", "password", "1", "wrong-guess")}
    assert "tester" in message and "***" not in message and "REDACTED" not in message
    assert "4711" not in error(database=f"db://tester:{PASSWORD}@here")
