"""Retirements past `max_retirements` wait for a later run, and an entry's own words never retire it."""

import sqlite3
from contextlib import closing

import pytest

from tests.curation.replies import add, chat, retire, update

GONE = "No dog lives here now."
KILN = "The kiln fires on Mondays."


def dogs(home, count):
    for number in range(count):
        home.note(f"dog{number}", f"Dog number {number} lives here.")


def retire_five_dogs(home, model):
    home.configure(max_retirements=2)
    dogs(home, 5)
    home.write("notes/a.md", GONE)
    model.reply = [retire(f"dog{number}", GONE) for number in range(5)]
    return home.work()


def test_retirements_past_the_cap_follow_without_another_call(home, model):
    reports = [retire_five_dogs(home, model), home.work(), home.work(), home.work()]
    assert [report["retired"] for report in reports] == [2, 2, 1, 0]
    assert [report["pending"] for report in reports] == [1, 1, 0, 0]
    assert sum(report["refused"] for report in reports) == 0
    assert home.slugs() == []
    assert len(model.prompts) == 1


def test_status_says_why_they_wait(home, model):
    retire_five_dogs(home, model)
    assert "max_retirements" in home.ok("status")
    home.work()
    home.work()
    assert "max_retirements" not in home.ok("status")


def test_dating_entries_out_waits_too(home, model):
    home.configure(max_retirements=2)
    dogs(home, 3)
    home.write("notes/a.md", GONE)
    model.reply = [
        update(f"dog{number}", f"Dog number {number} lives here.", quote=GONE, valid_until="2000-01-01")
        for number in range(3)
    ]
    home.work()
    assert home.slugs() == ["dog2"]
    home.work()
    assert home.slugs() == []
    assert len(model.prompts) == 1


def test_each_scope_has_its_own_cap(home, model):
    with closing(sqlite3.connect(home.root / "chat.db")) as db, db:
        db.execute("CREATE TABLE messages (id INTEGER PRIMARY KEY, usr TEXT, body TEXT)")
        db.executemany("INSERT INTO messages (usr, body) VALUES (?, ?)", [(user, GONE) for user in "abc"])
    for user in "abc":
        home.note(f"scopes/{user}/dog", "The dog lives here.")
    home.configure(max_retirements=1, input_dbs=[{"driver": "sqlite", "path": "chat.db", "scope_column": "usr"}])
    model.reply = [retire("dog", GONE)]
    assert home.work()["retired"] == 3


def test_an_entry_that_was_edited_meanwhile_stays(home, model):
    retire_five_dogs(home, model)
    home.note("dog2", "Dog number 2 is back.")
    home.work()
    assert home.work()["pending"] == 0
    assert home.slugs() == ["dog2"]


def test_a_retraction_that_leaves_its_source_stops_waiting(home, model):
    retire_five_dogs(home, model)
    (home.root / "notes/a.md").write_text("Hello.")
    model.reply = []
    assert home.work()["pending"] == 0
    assert len(home.slugs()) == 3


@pytest.mark.parametrize("quote", [KILN, "the kiln fires on Mondays", "kiln fires", "We fire it each Monday"])
@pytest.mark.parametrize("action", ["retire", "date out"])
def test_an_entrys_own_words_do_not_remove_it(home, model, quote, action):
    chat(home, "We fire it each Monday.")
    model.reply = [add("kiln", KILN, quote="We fire it each Monday.")]
    home.work()
    chat(home, f"As I said, the kiln fires on Mondays. {KILN} We fire it each Monday.")
    dating_out = update("kiln", KILN, quote=quote, valid_until="2000-01-01")
    model.reply = [retire("kiln", quote) if action == "retire" else dating_out]
    assert home.work()["refused"] == 1
    assert home.slugs() == ["kiln"]


@pytest.mark.parametrize("quote", ["The kiln no longer fires on Mondays.", f"Scrap this: {KILN}", f"~~{KILN}~~"])
def test_a_retraction_may_repeat_what_it_takes_back(home, model, quote):
    home.note("kiln", KILN)
    home.write("notes/a.md", quote)
    model.reply = [retire("kiln", quote)]
    assert home.work()["retired"] == 1


def test_a_purge_leaves_no_slug_among_the_waiting_actions(home, model):
    retire_five_dogs(home, model)
    home.ok("purge", "dog4")
    assert not any(b"dog4" in file.read_bytes() for file in (home.folder / ".data").glob("ledger.db*"))
    assert home.tables_with("dog4") == []
    home.work()
    assert home.slugs() == []
