"""A time in the future, from a file, a row or a clock that ran ahead, holds nothing up."""

import json
import os
import sqlite3
import time
from contextlib import closing, contextmanager
from datetime import UTC, date, timedelta
from unittest import mock

import pytest

from memhelper.model import dates
from memhelper.store import inbox
from memhelper.store.files import FolderFiles
from memhelper.store.leases import LEASES, current_leases
from tests.curation.replies import add, chat, retire, update

HOUR = 3600
DAY = 24 * HOUR
YEAR = 365 * DAY
PLUM = "The locker opens with plum."
FIG = "The locker opens with fig."


@contextmanager
def clock_ahead(seconds):
    real_time = time.time
    real_now = dates.now
    with (
        mock.patch("time.time", lambda: real_time() + seconds),
        mock.patch("time.time_ns", lambda: int(time.time() * 1e9)),
        mock.patch.object(dates, "now", lambda: real_now() + timedelta(seconds=seconds)),
        mock.patch.object(dates, "utc_stamp", lambda: dates.now().astimezone(UTC).isoformat()),
    ):
        yield


def command_a_year_ahead(home, *words):
    """The file system keeps the true time, so the command's receipt would count as a year old."""
    with clock_ahead(YEAR), mock.patch.object(inbox, "RECEIPT_SECONDS", 2 * YEAR):
        home.ok(*words)


def stamp_in(seconds):
    return dates.stamp(dates.now() + timedelta(seconds=seconds))


def set_time_ahead(file, seconds):
    os.utime(file, (time.time() + seconds,) * 2)


def bodies(home):
    return [fact["body"] for fact in home.memory.grab("locker")]


@pytest.mark.parametrize("ahead", [8 * HOUR, YEAR])
@pytest.mark.parametrize("origin", ["file", "row", "stored entry", "hand-written file"])
def test_what_was_dated_in_the_future_can_be_corrected(home, model, origin, ahead):
    model.reply = [add("locker", PLUM)]
    if origin == "file":
        set_time_ahead(home.write("notes/a.md", PLUM), ahead)
    elif origin == "row":
        chat(home, (PLUM, stamp_in(ahead)))
    elif origin == "stored entry":
        home.note("locker", PLUM, observed=stamp_in(ahead))
    else:
        set_time_ahead(home.note("locker", PLUM), ahead)
    home.work()
    home.write("notes/a.md", FIG)
    model.reply = [update("locker", FIG)]
    home.work()
    assert bodies(home) == [FIG]
    assert stamp_in(YEAR)[:10] not in model.prompts[-1]


def test_a_row_from_the_future_keeps_its_place_among_the_others(home, model):
    chat(home, (PLUM, stamp_in(YEAR)), (FIG, stamp_in(-HOUR)))
    model.reply = [add("locker", PLUM), update("locker", FIG)]
    home.work()
    assert bodies(home) == [FIG]
    assert model.prompts[0].index(PLUM) < model.prompts[0].index(FIG)


def test_rows_in_an_eastern_local_time_keep_their_order(home, model):
    chat(home, (FIG, stamp_in(8 * HOUR)))
    model.reply = [add("locker", FIG)]
    home.work()
    chat(home, (PLUM, stamp_in(7 * HOUR)))
    model.reply = [update("locker", PLUM)]
    home.work()
    assert bodies(home) == [FIG]


def test_a_retirement_from_the_future_does_not_keep_a_fact_away(home, model):
    home.note("locker", PLUM, observed=stamp_in(-DAY))
    with clock_ahead(YEAR):
        chat(home, ("I gave up the locker.", stamp_in(0)))
        model.reply = [retire("locker", "I gave up the locker.")]
        assert home.work()["retired"] == 1
    chat(home, FIG)
    model.reply = [add("locker", FIG)]
    home.work()
    assert bodies(home) == [FIG]


@pytest.mark.parametrize("ahead", [8 * HOUR, YEAR])
def test_a_call_that_failed_while_the_clock_ran_ahead_is_retried(home, model, ahead):
    home.write("notes/a.md", PLUM)
    model.reply = "no JSON"
    for failure in range(3):  # after which all calls pause
        with clock_ahead(ahead + 20 * failure):
            assert home.memory.work()["calls"] == 1
    model.reply = [add("locker", PLUM)]
    home.work()
    assert bodies(home) == [PLUM]


def test_compaction_and_full_passes_go_on_after_a_jump(home, model):
    chat(home, PLUM, "Hello.", updated_column="id")
    model.reply = [add("locker", PLUM)]
    with clock_ahead(YEAR):
        home.work()
    home.note("a", "The crate holds copper nails from the harbour shed.")
    home.note("b", "The crate holds copper nails from the harbour shed today.")
    with closing(sqlite3.connect(home.root / "chat.db")) as db, db:
        db.execute("DELETE FROM messages WHERE id = 1")
    model.reply = []
    assert home.work()["calls"] == 1
    assert home.entry("locker")["freshness"] == "orphaned"


def test_calls_on_a_future_day_do_not_use_up_todays_budget(home, model):
    home.configure(ai=home.settings["ai"] | {"daily_calls": 5}).work()
    with closing(sqlite3.connect(home.folder / ".data/ledger.db")) as db, db:
        db.execute("INSERT INTO usage VALUES (?, 5, 100)", [str(date.today() + timedelta(365))])
    home.write("notes/a.md", PLUM)
    assert home.work()["calls"] == 1


def test_a_lease_from_the_future_is_void(home):
    home.note("locker", PLUM)
    home.ok("reserve", "locker", "--holder", "ann")
    assert len(current_leases(FolderFiles(home.folder))) == 1
    with clock_ahead(8 * HOUR):
        home.ok("reserve", "locker", "--holder", "ann")
    assert current_leases(FolderFiles(home.folder)) == []
    without_start = {"scope": None, "slug": "locker", "holder": "ann", "slugs": ["locker"]}
    for ahead, count in ((HOUR, 1), (YEAR, 0)):
        (home.folder / LEASES).write_text(json.dumps([without_start | {"until": stamp_in(ahead)}]))
        assert len(current_leases(FolderFiles(home.folder))) == count


def test_an_assertion_from_the_future_is_overridden_by_the_next(home):
    command_a_year_ahead(home, "assert", "locker", "word", "plum")
    home.ok("assert", "locker", "word", "fig")
    assert [found["state"]["value"] for found in home.json("state", "locker")] == ["fig"]


def test_history_keeps_its_order_across_a_jump(home):
    home.note("locker", PLUM)
    command_a_year_ahead(home, "update", "locker", FIG)
    home.ok("forget", "locker")
    home.ok("restore", "locker")
    assert bodies(home) == [FIG]


def test_a_request_follows_one_that_was_left_while_the_clock_ran_ahead(home):
    inbox.prepare(home.folder)
    with clock_ahead(YEAR):
        first = inbox.FolderInbox(home.folder).new_id()
    (home.folder / inbox.request_path(first)).write_text("{}")
    assert inbox.FolderInbox(home.folder).new_id() > first


def test_receipts_and_boards_with_future_file_times_still_age(home):
    home.ok("remember", PLUM, "--scope", "board:job")
    receipt = home.write(f"memory/{inbox.RECEIPTS}/1.json", "{}")
    for file in (receipt, *home.folder.glob("scopes/*/*.md")):
        set_time_ahead(file, YEAR)
    assert home.work()["expired"] == 0
    assert receipt.exists()
    with clock_ahead(100 * DAY):
        assert home.work()["expired"] == 1
    assert not receipt.exists()


def test_an_entry_from_the_future_does_not_rank_as_the_most_recent(home):
    home.note("a", PLUM, updated=stamp_in(YEAR))
    home.note("b", FIG, updated=stamp_in(-DAY))
    home.work()
    assert home.slugs("locker") == ["b", "a"]
