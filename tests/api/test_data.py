"""An entry's `data`, the caller's own mapping."""

import pytest

from memhelper.config import load_config
from memhelper.console import Console
from memhelper.server.access import FULL_ACCESS
from memhelper.server.tools import Tools
from tests.curation.replies import update

DATA = {
    "order": 12,
    "price": 1.0,
    "big": 10**30,
    "paid": False,
    "note": None,
    "texts": ["no", "010", "1e3", "", " it's ", "a\r\nb", "e\u0301", "“x”\u00a0：", "[[link]]", "scope: #1", "\0\x85"],
    "scope": "other",
    "trust": {"grid": [[1], []], "": {}},
    "token_count": 512,
}


def remembered(memory, home, content="The order arrived.", **fields):
    with home.worker():
        receipt = memory.propose("remember", content=content, slug="order", **fields)
    assert receipt["status"] == "applied", receipt
    return receipt


def test_types_come_back_exactly(memory, home):
    remembered(memory, home, data=DATA)
    [fact] = memory.grab("order")
    assert repr(fact["data"]) == repr(DATA)
    assert fact["warnings"] == []
    assert memory.entries()[0]["data"] == memory.show("order")["entry"]["data"] == DATA
    assert "price" not in memory.inject("The order arrived")


def test_an_update_keeps_replaces_or_clears_it_and_leaves_a_notes_own_key(memory, home):
    note = home.write("memory/order.md", "---\ndata: 5 de maio # the date\n---\nThe order arrived.\n")
    with home.worker():
        for fields, expected in [({"data": DATA}, DATA), ({"content": "It came."}, DATA), ({"data": {}}, {})]:
            revision = memory.show("order")["entry"]["revision"]
            assert memory.propose("update", slug="order", revision=revision, **fields)["status"] == "applied"
            assert memory.show("order")["entry"]["data"] == expected
    assert "data: 5 de maio # the date\n" in note.read_text()


def test_secrets_are_redacted(memory, home):
    data = {"password": "hunter2-Xk9!", "log": ["key AKIAIOSFODNN7QUOKKA1"], "order": 12}
    assert remembered(memory, home, data=data)["redacted"]
    stored = (home.folder / "order.md").read_text()
    assert "hunter2" not in stored and "QUOKKA" not in stored
    assert memory.grab("order")[0]["data"]["order"] == 12


@pytest.mark.parametrize("data", [[1], {1: 2}, {"a": float("nan")}, {"a": b"x"}, {"a": "x" * 20_000}, {"a": "\ud800"}])
def test_what_json_cannot_hold_is_refused(home, data):
    receipt = home.memory.propose("remember", content="The order arrived.", data=data)
    assert receipt["status"] == "rejected" and "data" in receipt["reason"]


def test_a_person_can_edit_it_and_is_told_of_a_mistake(home):
    remembered(home.memory, home, data={"order": 12})
    note = home.folder / "order.md"
    note.write_text(note.read_text().replace('"order": 12', '"order": 13, "paid": true'))
    home.work()
    assert home.entry("order")["data"] == {"order": 13, "paid": True}
    note.write_text(note.read_text().replace("true", "yes"))
    home.work()
    assert "data_json" in home.entry("order")["warnings"][0]


@pytest.mark.parametrize(("other", "slugs"), [('{"shelf": 7}', ["a"]), ('{"ticket": 99}', ["a", "b"])])
def test_a_merge_joins_it_unless_a_value_would_be_lost_and_no_model_sees_it(home, model, other, slugs):
    home.note("a", "Backups run nightly to the vault.", data_json='{"ticket": 4711}')
    home.note("b", "Backups go to the vault nightly.", data_json=other)
    model.reply = [update("a", "Backups run to the vault nightly.", replaces=["b"])]
    home.configure(compaction_interval_hours=0).work()

    assert [fact["slug"] for fact in home.memory.entries()] == slugs
    assert home.entry("a")["data"] == ({"ticket": 4711, "shelf": 7} if slugs == ["a"] else {"ticket": 4711})
    assert model.prompts and "ticket" not in str(model.prompts)
    tools = Tools(Console(load_config(home.config)))
    for name, arguments in [("grab", {"query": "backups"}), ("show", {"slug": "a"})]:
        assert "ticket" not in str(tools.call_for_model(name, arguments, FULL_ACCESS))
        assert "ticket" in str(tools.call(name, arguments, FULL_ACCESS))


def test_the_merge_driver_merges_it_key_by_key(home):
    versions = {"base": '{"a": 1, "b": 1}', "ours": '{"a": true, "b": 1}', "theirs": '{"a": 1, "c": null}'}
    text = "---\nmetadata:\n  data_json: '{}'\n---\nThe order arrived.\n"
    files = [home.write(name, text.format(data)) for name, data in versions.items()]
    home.ok("merge-driver", *files)
    assert files[1].read_text() == text.format('{"a": true, "c": null}')
