"""The ledger by itself, which must behave alike on both databases."""

import math
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext

import pytest

from memhelper.config import load_config
from memhelper.database import postgres, schema
from memhelper.worker.write.erasure import ScopeErasure
from memhelper.worker.write.ledger import PartName, PendingPart, SettledPart, Written
from memhelper.worker.write.sql_ledger import open_ledger, scratch_ledger
from memhelper.worker.write.sql_ledger.turns import _moment_of


@pytest.fixture(params=["sqlite", "postgres"])
def ledger(request):
    if request.param == "sqlite":
        with closing(scratch_ledger()) as ledger:
            yield ledger
        return
    config = load_config(request.getfixturevalue("home").config)
    with closing(postgres.connect(config)) as connection:
        schema.create_if_missing(connection)
        yield open_ledger(config, nullcontext, print, connection)


def part(source, key, said="2024-01-01T10:00:00+00:00", **fields):
    return PendingPart(source, key, "ann", ("Heading",), f"Text \0 {key}", said, has_own_time=True, **fields)


def due_keys(ledger):
    return [each.key for each in ledger.parts(ledger.due("ann", time.time(), after=0))]


def test_conversations_go_oldest_first_and_each_in_its_order(ledger):
    parts = [
        part("s", "note", "2024-01-01T10:30:00+00:00"),
        part("s", "answer", "2024-01-01T11:00:00+00:00", conversation="chat"),
        part("s", "question", "2024-01-01T12:00:00+02:00", conversation="chat"),
    ]
    ledger.record("files", "s", "1/4", "ann", parts)
    assert due_keys(ledger) == ["question", "answer", "note"]
    assert ledger.turn_before(PartName("s", "answer")) == ("s", "question")
    assert ledger.turn_before(PartName("s", "question")) is None
    assert ledger.due_sources("ann", time.time(), ["files"]) == [("s", [1, 2, 3], 1704106800)]
    assert ledger.parts([1])[0].text == "Text \0 note"


def test_parts_are_held_postponed_deferred_and_settled(ledger):
    ledger.record("files", "s", "1/4", "ann", [part("s", key) for key in "abcd"])
    ledger.settle([SettledPart("s", "a", "ann", True), SettledPart("s", "b", "ann", True, held="[]")])
    ledger.settle([SettledPart("s", "a", "ann", False)])
    ledger.postpone(ledger.parts([3]), math.inf, "No.", attempts=5)
    ledger.postpone(ledger.parts([4]), time.time() + 60, "Later.")
    assert ledger.had_facts(part("s", "a")) is True
    assert ledger.due_scopes(time.time()) == []
    assert ledger.held_scopes() == ["ann"]
    assert ledger.next_held("ann", 0).part.key == "b"
    assert ledger.backlog() == (2, 1)
    assert ledger.parked(5) == [("s", "No.")]
    assert ledger.postponed(5) == [("s", "Later.")]
    ledger.retry()
    turn = part("t", "e", conversation="chat")
    ledger.record("added", "t", "1/4", "ann", [turn])
    ledger.defer(turn, time.time() + 60, enough_parts=2, enough_bytes=100)
    assert due_keys(ledger) == ["c", "d"]
    ledger.end_deferrals(["t"])
    assert due_keys(ledger) == ["c", "d", "e"]
    ledger.record_gone("s")
    assert ledger.held_scopes() == []
    assert ledger.keys_of("s") == "a"
    ledger.erase_scope(ScopeErasure("ann", (), (), ()), will_commit=False)
    assert ledger.sources_of("ann") == []
    assert ledger.backlog() == (0, 0)


def test_what_was_fetched_ahead_follows_changes_and_rollbacks(ledger):
    ledger.record("files", "old", "1/4", "ann", [part("old", "a")])
    ledger.record_checkpoint("old", "1/4", "here", None)
    with ledger.look_ahead(["old", "new"]):
        assert ledger.checkpoint("old") == "here"
        assert ledger.signature_of("new") is None
        with pytest.raises(ZeroDivisionError), ledger.transaction():
            ledger.record("files", "new", "1/4", "ann", [part("new", "b")])
            ledger.put("reading new", {"checksum": "1"})
            assert ledger.signature_of("new") == "1/4"
            raise ZeroDivisionError
        assert ledger.signature_of("new") is None
        assert ledger.get("reading new") is None
        ledger.record_appended("old", "2/4", [part("old", "c")])
        assert ledger.keys_of("old") == "a c"
        assert ledger.checkpoint("old") is None


def test_files_wait_for_a_commit_in_order_however_long_their_paths(ledger):
    deep = "/".join(f"{number * 7919:x}" for number in range(700))
    ledger.record_written([Written(deep, "2", "first", "1"), Written("a.md", "1", "new", None)])
    ledger.record_written([Written(deep, "3", "second", "2"), Written("a.md", None, "gone", "5")])
    assert ledger.uncommitted() == [(deep, "3", "second", "1"), ("a.md", None, "gone", "5")]
    ledger.record_committed([Written(deep, "2", "first", "1"), Written("a.md", None, "gone", "5")])
    assert [file.path for file in ledger.uncommitted()] == [deep]
    ledger.record_compacted(None, {deep: "1", "a.md": "1"})
    ledger.record_compacted(None, {deep: "2"}, gone=["a.md"])
    assert ledger.compacted(None) == {deep: "2"}
    ledger.spend(1, 10)
    ledger.spend(2, 5)
    assert ledger.spent() == (3, 15)
    assert ledger.spent("2001-01-01") == (0, 0)


def test_the_pings_of_another_thread_disturb_no_transaction(home):
    config = load_config(home.config)
    with closing(postgres.connect(config)) as connection, ThreadPoolExecutor() as pool:
        schema.create_if_missing(connection)
        ledger = open_ledger(config, nullcontext, print, connection)

        def count_up():
            for number in range(300):
                with ledger.transaction():
                    ledger.put("count", number)

        counting = pool.submit(count_up)
        while not counting.done():
            connection.ping()
        counting.result()
        assert ledger.get("count") == 299


@pytest.mark.parametrize("said", ["2024-03-09T10:11:12+05:30", "1969-12-31T23:59:59+00:00", "2024-03-09"])
def test_a_turn_has_the_moment_that_sqlite_gave_to_earlier_ones(said):
    with closing(sqlite3.connect(":memory:")) as db:
        assert (_moment_of(part("s", "a", said)),) == db.execute("SELECT julianday(?)", (said,)).fetchone()
