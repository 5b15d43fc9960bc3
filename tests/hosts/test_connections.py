"""What the layers above count on from a connection to PostgreSQL."""

from contextlib import closing, suppress

import psycopg
import pytest

from memhelper.config import load_config
from memhelper.database import pools
from memhelper.database.connection import Numbers, Texts
from memhelper.database.postgres import connect
from memhelper.database.sqlite import connect_sqlite
from memhelper.errors import ConfigError, DatabaseAwayError, NewerFormatError, NoStoreError, StoreError

TEXTS = ["", "a", "a\0", "a\0b", "a\x01", "a\x01\x01", "a\x02", "B", "ä", "$1 ? :name %s '", "😀"]


@pytest.fixture
def config(app):
    config = load_config(app.config)
    yield config
    config.pools.close()


def store_id(config):
    with pools.reading(config) as db:
        return db.execute("SELECT id FROM store").fetchone()


def test_a_statement_means_the_same_in_both_databases(config):
    with pools.writing(config):
        pass

    def answers(db):
        db.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT, is_long INTEGER, data BLOB) WITHOUT ROWID")
        rows = [(2**40 + number, text, len(text) > 2, text.encode()) for number, text in enumerate(TEXTS)]
        db.executemany("INSERT INTO notes VALUES (?, ?, ?, ?)", rows)
        by_text = "SELECT notes.id FROM json_each(?2) CROSS JOIN notes ON text = value AND +text != ?1 ORDER BY 1"
        by_id = "SELECT text, ':a ?' FROM notes WHERE id IN (SELECT value FROM json_each(:ids)) OR id = :one"
        return [
            db.execute("SELECT text, is_long, data FROM notes ORDER BY text").fetchall(),
            db.execute(by_text, ("a", Texts(["a", "ä", "a\x01"]))).fetchall(),
            db.execute(by_id, {"ids": Numbers([]), "one": 2**40 + 3}).fetchall(),
        ]

    with closing(connect(config)) as postgres, closing(connect_sqlite(":memory:")) as sqlite:
        found = answers(postgres)
        assert found == answers(sqlite)
    assert [text for text, _, _ in found[0]] == sorted(TEXTS)


def test_a_failure_that_was_swallowed_does_not_pass_for_a_commit(config):
    with pytest.raises(StoreError, match="nothing of its step was saved"), pools.writing(config) as db:  # noqa: SIM117
        with suppress(psycopg.DataError):
            db.execute("SELECT 1 / 0")


def test_reading_an_unused_database_is_an_error_and_makes_nothing(config, database):
    with pytest.raises(NoStoreError, match="Start a worker"):
        store_id(config)
    assert database.sql("SELECT nspname FROM pg_namespace WHERE nspname = 'memhelper'") == []


def test_a_newer_schema_is_refused(config):
    with pools.writing(config) as db:
        db.execute("UPDATE store SET version = version + 1")
    for transaction in (pools.reading, pools.writing):
        with pytest.raises(NewerFormatError, match="newer memhelper"), transaction(config):
            pass


def test_calls_fail_while_the_server_is_down_and_work_at_once_when_it_is_back(config, database, caplog):
    with pools.writing(config):
        pass
    before = store_id(config)
    database.stop()
    database.start()
    assert store_id(config) == before

    database.stop()
    with pytest.raises(DatabaseAwayError, match="Connection refused") as failure:
        store_id(config)
    assert "4711" not in str(failure.value)
    database.start()
    assert store_id(config) == before
    assert caplog.text == ""


def test_a_full_pool_is_told_from_an_outage(config, database, monkeypatch):
    monkeypatch.setattr(pools, "MAX_CONNECTIONS", 1)
    with pools.writing(config):
        pass
    with pools.reading(config):
        with pytest.raises(StoreError, match="stayed in use") as failure:
            store_id(config)
        assert not isinstance(failure.value, DatabaseAwayError)
        database.sql(f"REVOKE CONNECT ON DATABASE {database.name} FROM PUBLIC")
        with pytest.raises(DatabaseAwayError, match="permission denied"):
            store_id(config)


def test_a_timeout_that_is_no_number_is_explained(hosts, database):
    ran = hosts("typo", has_folder=False, url=f"{database.url}?connect_timeout=3s").run("grab", "lunch")
    assert ran.status == 1 and "Give it in seconds" in ran.err


def test_a_server_that_does_not_answer_is_given_up(config, monkeypatch):
    monkeypatch.setattr(pools, "PATIENCE_SECONDS", 1)
    with pytest.raises(DatabaseAwayError, match="no answer came"), pools.writing(config) as db:
        db.execute("SELECT pg_sleep(30)")


@pytest.mark.parametrize(
    "url",
    [
        "mysql://me:hunter2@127.0.0.1/db",
        "postgresql://me:a@hunter2@127.0.0.1/db",
        "postgresql://me:hunter2%zz@127.0.0.1/db",
        "postgresql://me:hunter2/x@127.0.0.1/db",
    ],
)
def test_a_wrong_url_is_explained_without_its_password(hosts, url):
    config = load_config(hosts("typo", has_folder=False, url=url).config)
    with pytest.raises(ConfigError, match="postgresql://USER") as failure:
        store_id(config)
    assert "hunter2" not in str(failure.value)


def test_a_printed_config_has_no_password(tmp_path):
    (tmp_path / "memhelper.yaml").write_text("database: postgresql://ann:hunter2@127.0.0.1/shop")
    config = load_config(tmp_path / "memhelper.yaml")
    assert "hunter2" in config.database
    assert "hunter2" not in f"{config} {config!r}"
