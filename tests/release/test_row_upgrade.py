"""Chat rows that the first release distilled as raw JSON or as lines cost no call now, and turn nothing stale.

That release made `rows-1-*.zip`, from tables like those of the OpenAI Agents SDK, LangChain, Open WebUI and iMessage.
Its facts quote escapes, keys and column names, and one quotes the result of a tool, which is no longer read.
"""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.release.test_reader_upgrade import entry_files, freshness

FACTS = ("bees", "hive", "home", "bike", "sister", "oboe", "editor")


def restore(home, kind):
    with zipfile.ZipFile(Path(__file__).with_name(f"rows-1-{kind}.zip")) as stored:
        stored.extractall(home.root)
    home.configure(input_dbs=[{"driver": "sqlite", "path": "chat.db"}])


def sql(home, statement, *values):
    with closing(sqlite3.connect(home.root / "chat.db")) as db, db:
        return db.execute(statement, values).fetchall()


def add_turn(home):
    [(stored,)] = sql(home, "SELECT chat FROM chat")
    chat = json.loads(stored)
    chat["messages"].append({"role": "user", "content": "I sold my car.", "timestamp": 1781000000})
    sql(home, "UPDATE chat SET chat = ?", json.dumps(chat))


@pytest.mark.parametrize("is_clone", [False, True])
def test_distilled_rows_cost_no_call_and_stay_fresh(home, model, is_clone):
    restore(home, "distilled")
    if is_clone:
        sql(home, "DELETE FROM agent_messages WHERE id = 3")  # it gave no fact, which only the ledger knows
        shutil.rmtree(home.folder / ".data")
    else:
        assert home.json("sync", "--dry-run")["calls"] == 0
    home.work()
    assert model.prompts == []
    assert set(freshness(home, *FACTS)) == {"fresh"}

    add_turn(home)
    (home.folder / ".data/index.db").unlink()
    assert home.configure().work()["distilled"] == 1
    assert set(freshness(home, *FACTS)) == {"fresh"}

    sql(home, "UPDATE turns SET content = 'I sing.'")
    assert home.work()["distilled"] == 1
    assert freshness(home, "oboe") == ["stale"]


def test_a_turn_from_before_the_first_new_run_is_not_lost(home, model):
    restore(home, "distilled")
    add_turn(home)
    home.work()
    assert "I sold my car." in model.prompts[0]
    assert set(freshness(home, *FACTS)) == {"fresh"}


def test_copies_of_rows_stay(home):
    restore(home, "copied")
    before = entry_files(home)
    home.configure(ai={"provider": "extractive"}).work()
    assert entry_files(home) == before
    assert set(freshness(home, *home.slugs())) == {"fresh"}
