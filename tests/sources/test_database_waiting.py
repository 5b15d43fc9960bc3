"""What happens to rows between being read and being sent to the model, and to tables that are withheld by name."""

from contextlib import contextmanager

import pytest

from memhelper.sources.databases import names
from memhelper.sources.databases.connection import Connection
from tests.curation.replies import add
from tests.sources.reading import scanned

DOG = "The dog is called Roger."
FLAT = "Ann is moving out of the flat."
CAR = "The car is a green Volvo."


def set_budget(home, calls):
    home.configure(ai=home.settings["ai"] | {"daily_calls": calls})


def queue_messages(home, db, key="INTEGER", ids=(1, 2), **settings):
    """Two rows wait, and the cursor has moved past the first."""
    db.sql(
        f"CREATE TABLE messages (id {key} PRIMARY KEY, project VARCHAR(9), content TEXT, shown INT, changed INT)",
        f"INSERT INTO messages VALUES ('{ids[0]}', 'home', '{FLAT}', 1, 1), ('{ids[1]}', 'home', '{DOG}', 1, 2)",
    )
    source = db.config(updated_column="changed", scope_column="project", where={"messages": "shown = 1"})
    home.configure(input_dbs=[source | settings])
    set_budget(home, 0)
    assert home.memory.work()["pending"] == 2
    set_budget(home, 100)


def add_what_is_said(prompt):
    return [add(slug, text) for slug, text in (("dog", DOG), ("flat", FLAT), ("car", CAR)) if text in prompt]


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM messages WHERE id = 1",
        "UPDATE messages SET shown = 0, changed = 3 WHERE id = 1",
        "UPDATE messages SET project = NULL, changed = 3 WHERE id = 1",
        "UPDATE messages SET content = 'removed' WHERE id = 1",
    ],
)
def test_a_row_that_went_while_it_waited_is_not_sent(home, model, db, change):
    queue_messages(home, db)
    db.sql(change)
    model.reply = add_what_is_said
    assert home.memory.work()["pending"] == 0
    assert FLAT not in "".join(model.prompts)
    assert home.slugs(scope="home") == ["dog"]


@pytest.mark.parametrize("ids", [("a", "b"), ("it''s", "x,y%"), ("k" * 210, "b")])
def test_waiting_rows_are_found_whatever_their_key(home, model, db, ids):
    queue_messages(home, db, key="VARCHAR(250)", ids=ids[::-1])
    db.sql("DELETE FROM messages WHERE changed = 1")
    model.reply = add_what_is_said
    assert home.work()["pending"] == 0
    assert home.slugs(scope="home") == ["dog"]


def test_a_row_that_moved_while_it_waited_goes_to_its_new_scope(home, model, db):
    queue_messages(home, db)
    db.sql("UPDATE messages SET project = 'work' WHERE id = 1")
    model.reply = add_what_is_said
    home.work()
    home.work()
    assert home.slugs(scope="home") == ["dog"]
    assert home.slugs(scope="work") == ["flat"]


def test_a_row_that_is_deleted_during_an_earlier_call_is_not_sent(home, model, sqlite):
    sqlite.sql(
        "CREATE TABLE notes (body TEXT)", f"INSERT INTO notes VALUES ('{DOG * 4}'), ('{FLAT * 3}'), ('{CAR * 3}')"
    )
    home.configure(input_dbs=[sqlite.config()], max_source_bytes=100)
    model.reply = lambda _: sqlite.sql("DELETE FROM notes WHERE rowid = 2")
    assert home.work()["pending"] == 0
    assert [(DOG in prompt, CAR in prompt) for prompt in model.prompts] == [(True, False), (False, True)]


def test_rows_wait_while_their_database_is_away(home, model, sqlite):
    queue_messages(home, sqlite)
    home.write("notes/car.md", CAR)
    moved = sqlite.file.rename(sqlite.file.with_name("elsewhere"))
    model.reply = add_what_is_said
    assert home.memory.work()["pending"] == 2
    assert home.slugs() == ["car"]
    moved.rename(sqlite.file)
    assert home.work()["added"] == 2


@pytest.mark.parametrize("key", ["1 AS id,", ""])
def test_a_row_that_reads_differently_each_time_is_still_sent(home, model, sqlite, key):
    sqlite.sql("CREATE TABLE unused (a)")
    home.configure(input_dbs=[sqlite.config(query=f"SELECT {key} 'Lucky number ' || random() AS body")])
    assert home.work()["calls"] == 1


def test_waiting_rows_are_looked_up_by_key(home, model, db, monkeypatch):
    queue_messages(home, db)
    db.sql("DELETE FROM messages WHERE id = 1")
    statements = []
    rows = Connection.rows
    monkeypatch.setattr(Connection, "rows", lambda self, sql: statements.append(sql) or rows(self, sql))
    home.work()
    reads = [sql for sql in statements if "content" in sql]
    assert [sql for sql in reads if " IN ('" in sql] == [sql for sql in reads if ">= 2" not in sql] != []


WITHHELD = ["horizon_jobs", "import_tmp", "page_history", "phinxlog", "sheet_temp", "umzugmigrations"]


def test_tables_and_columns_that_the_php_package_withholds_are_named_in_status(home, model, db):
    for name in (*WITHHELD, "history"):
        db.sql(f"CREATE TABLE {name} (body TEXT)", f"INSERT INTO {name} VALUES ('from {name}')")
    db.sql(
        "CREATE TABLE users (bio TEXT, session_data TEXT, timestamp_seen TEXT)",
        "INSERT INTO users VALUES ('a vet', 'from session_data', 'from timestamp_seen')",
    )
    home.configure(input_dbs=[db.config()]).work()
    [prompt] = model.prompts
    assert "a vet" in prompt
    assert [name for name in (*WITHHELD, "history", "session_data", "timestamp_seen") if f"from {name}" in prompt] == [
        "history"
    ]
    status = home.ok("status")
    assert f"6 table withheld by name ({', '.join(WITHHELD)}; to read one, name it in include_tables)" in status
    assert "2 column withheld by name (users.session_data, users.timestamp_seen;" in status


def test_what_is_withheld_is_read_when_named(sqlite, opened):
    sqlite.sql("CREATE TABLE page_history (a TEXT, session_data TEXT)", "INSERT INTO page_history VALUES ('1', '2')")
    assert scanned(opened(sqlite, include_tables="page_history")).texts == ["1"]
    assert scanned(opened(sqlite, where={"page_history": "a = '1'"})).texts == ["1"]
    assert scanned(opened(sqlite, include_tables="page_history", content_columns="session_data")).texts == ["2"]


def test_a_withheld_table_is_not_read_through_the_one_it_inherits_from(postgres, opened):
    postgres.sql(
        "CREATE TABLE pages (body text)",
        "CREATE TABLE pages_history () INHERITS (pages)",
        "INSERT INTO pages VALUES ('new'); INSERT INTO pages_history VALUES ('old')",
    )
    assert scanned(opened(postgres)).texts == ["new"]


@contextmanager
def nothing_withheld():
    """As in format version 1."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(names, "withholds", lambda *_: False)
        patch.setattr(names, "is_withheld_column", lambda _: False)
        yield


@pytest.fixture
def withheld_texts(home, sqlite):
    sqlite.sql(
        "CREATE TABLE page_history (body TEXT)",
        f"INSERT INTO page_history VALUES ('{FLAT}')",
        "CREATE TABLE users (bio TEXT, session_data TEXT)",
        f"INSERT INTO users VALUES ('{DOG}', '{CAR}')",
        "CREATE TABLE unread (n INTEGER)",
    )
    home.configure(input_dbs=[sqlite.config()])


def test_facts_from_what_is_now_withheld_stay(home, model, sqlite, withheld_texts):
    model.reply = add_what_is_said
    with nothing_withheld():
        assert home.work()["added"] == 3
    sqlite.sql("INSERT INTO unread VALUES (1)")
    for _ in ("with the old index", "with a new one"):
        assert home.work()["calls"] == 0
        states = {fact["slug"]: fact["freshness"] for fact in home.memory.grab("", limit=10)}
        assert states == {"dog": "fresh", "car": "fresh", "flat": "unknown"}
        for file in home.folder.glob(".data/index.db*"):
            file.unlink()
        home.configure()


def test_text_that_waited_before_it_was_withheld_is_not_sent(home, model, sqlite, withheld_texts):
    set_budget(home, 0)
    with nothing_withheld():
        assert home.memory.work()["pending"] == 2
    sqlite.sql("INSERT INTO unread VALUES (1)")
    set_budget(home, 100)
    model.reply = add_what_is_said
    assert home.work()["pending"] == 0
    assert home.slugs() == ["dog"]
