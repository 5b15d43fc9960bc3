"""store-1.zip was made by the first release and is never made again. Every later release must open it whole."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from memhelper.model.entry import fingerprint
from tests.curation.replies import add


@pytest.fixture
def frozen(home, model):
    ai = home.settings["ai"]
    with zipfile.ZipFile(Path(__file__).with_name("store-1.zip")) as stored:
        stored.extractall(home.root)
    settings = yaml.safe_load(home.config.read_text())
    assert home.json("status")["entries"] == 9
    return home.configure(**settings | {"ai": ai})


def test_entries_read_as_they_did(frozen):
    dog = frozen.memory.show("dog")
    assert (
        dog["entry"]["body"] == "The dog is called Roger." and dog["evidence"][0]["source"] == "dbrow:chat:messages:2"
    )
    assert [item["event"] for item in dog["history"]] == ["updated"]
    assert frozen.slugs("office") == ["office-kiel"] and frozen.slugs("draft") == []
    assert frozen.memory.grab("budget")[0]["state"]["value"] == 1050
    assert "Answer briefly." in frozen.memory.inject("zeppelin")
    assert frozen.slugs(scope="board:launch") == ["task"]


def test_anchors_and_rules_still_hold(frozen):
    assert frozen.entry("signed", scope="Shop EU")["freshness"] == "fresh"
    diff = "--- a/pay.py\n+++ b/pay.py\n@@ -1,3 +1,2 @@\n def charge(order):\n-    verify(order)\n     return order\n"
    assert frozen.memory.check(diff=diff, scope="Shop EU")["verdict"] == "block"


def test_the_ledger_and_the_inbox_carry_on(frozen, model):
    model.reply = [add("lunch", "Lunch is at noon.")]
    report = frozen.work()
    assert (report["calls"], report["proposals"]) == (1, 1)
    assert "Lunch is at noon." in model.prompts[0]
    assert model.prompts[0].count("<source") == 1
    assert frozen.slugs("queued") == ["waiting"] and frozen.entry("dog")["freshness"] == "fresh"
    assert frozen.json("status")["usage"]["total"]["calls"] == 3


def test_the_archive_restores_and_keeps_a_deleted_entry_away(frozen, model):
    frozen.write("notes/pets.md", "The cat is called Tom. He is old.")
    model.reply = [add("cat", "The cat is called Tom.")]
    assert frozen.work()["refused"] == 1 and frozen.slugs("cat") == []
    frozen.ok("restore", "cat")
    assert frozen.entry("cat")["body"] == "The cat is called Tom."


def test_the_same_ai_settings_keep_their_fingerprint_so_no_failed_part_is_retried(home, model):
    hosted = home.settings["ai"]
    home.configure(ai={"provider": "command", "command": ["false"]}).work()
    assert _stored_settings(home) == "32557c0c07878525"  # what the first release stores for these settings
    home.configure(ai=hosted).work()
    before = _stored_settings(home)
    home.configure(ai=hosted | {"max_tokens": 500}).work()
    assert _stored_settings(home) != before


def _stored_settings(home):
    with closing(sqlite3.connect(home.folder / ".data/ledger.db")) as ledger:
        return json.loads(dict(ledger.execute("SELECT * FROM settings"))["model"])


def test_an_entry_with_a_private_span_is_not_compacted_again(home, model):
    bodies = {
        "mondays": "The kiln fires on Mondays at nine <private>code 4411</private> in the east shed.",
        "fridays": "The kiln fires on Fridays at nine in the east shed.",
    }
    for slug, body in bodies.items():
        home.note(slug, body, description="Kiln")
    home.work()
    rows = [(fingerprint(body), f"{slug}.md") for slug, body in bodies.items()]  # as format version 1 left them
    with closing(sqlite3.connect(home.folder / ".data/ledger.db")) as ledger, ledger:
        ledger.executemany("INSERT INTO compacted (scope, fingerprint, path) VALUES ('', ?, ?)", rows)
    assert home.configure(compaction_interval_hours=1e-9).work()["calls"] == 0
    home.note("mondays", bodies["mondays"].replace("nine", "ten"), description="Kiln")
    assert home.work()["calls"] == 1
