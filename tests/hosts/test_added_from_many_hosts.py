"""Several hosts add turns at once."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from memhelper.config import load_config
from memhelper.database import postgres
from memhelper.database.postgres import PostgresConnection
from memhelper.errors import DatabaseAwayError, UsageError
from memhelper.sources.added.backend import open_turn_store


def said(text, **fields):
    return {"role": "user", "content": text} | fields


@pytest.fixture
def turns(home):
    """The added turns as the worker reads them."""
    home.work()
    config = load_config(home.config)
    with closing(postgres.connect(config)) as connection:
        yield open_turn_store(config, connection)


def test_a_reader_that_follows_the_cursor_meets_every_turn_once(hosts, turns):
    def add_many(name):
        memory = hosts(name, has_folder=False).memory
        sources = []
        for number in range(25):
            messages = [said(f"{name} says {number}."), said(f"All say {number}.", id=f"shared-{number}")]
            sources += memory.add(messages, scope="ann", conversation="one")["sources"]
        return sources

    seen = []
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(add_many, name) for name in "abcd"]
        is_done = False
        while not is_done:
            is_done = all(job.done() for job in jobs)
            seen += [turn.source for turn in turns.after(seen[-1] if seen else None, 1000)]
    acknowledged = {source for job in jobs for source in job.result()}
    assert len(seen) == 4 * 25 + 25
    assert set(seen) == acknowledged


def test_a_history_is_recognised_on_a_host_whose_clock_is_wrong(app, hosts, turns, monkeypatch):
    history = [said("Hello."), said("I live in Kiel.")]
    first = app.memory.add(history, scope="ann")
    monkeypatch.setattr(time, "time", lambda now=time.time: now() - 7200)
    other = hosts("other", has_folder=False).memory
    assert other.add(history, scope="ann")["sources"] == first["sources"]
    assert other.add([*history, said("I like tea.")], scope="ann")["added"] == 1
    stored = turns.after(None, 10)
    assert [turn.text for turn in stored] == ["Hello.", "I live in Kiel.", "I like tea."]
    assert stored[2].added_at >= stored[1].added_at
    assert stored[2].time >= stored[1].time


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_commit_whose_answer_is_lost_is_reported_as_it_ended(app, turns, monkeypatch, is_committed):
    app.memory.add([said("Hello.")], scope="ann")

    commit = PostgresConnection._commit

    def lose_connection(db):
        monkeypatch.setattr(PostgresConnection, "_commit", commit)
        if is_committed:
            db.session.commit()
        db.session.close()
        raise DatabaseAwayError("The connection was lost.")

    monkeypatch.setattr(PostgresConnection, "_commit", lose_connection)
    if is_committed:
        assert app.memory.add([said("Yes.")], scope="ann")["added"] == 1
    else:
        with pytest.raises(DatabaseAwayError):
            app.memory.add([said("Yes.")], scope="ann")
    assert len(turns.sources_of("ann")) == 1 + is_committed


def test_a_scope_that_is_too_long_is_refused(app):
    with pytest.raises(UsageError, match="at most 1,000 bytes"):
        app.memory.add([said("Hello.")], scope="ä" * 501)
    assert app.memory.add([said("Hello \0.")], scope="ä" * 500)["added"] == 1
