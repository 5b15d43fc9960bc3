"""Chat files that an earlier release distilled as records cost only what they have gained, and stay fresh."""

import json
import shutil
from functools import partial

import pytest

from memhelper.sources import inputs
from memhelper.worker.ingest import upgrade
from tests.conversations.chats import chatgpt, slack, zipped
from tests.conversations.test_context import Log, new_turns
from tests.curation.replies import add

CHAT = chatgpt("pets", "Hello", "I have a dog.")
DAY = [slack("U1", "<@U2> has the pager", 0)]


@pytest.fixture
def log(home, model, monkeypatch):
    log = Log(home)
    for role, text in [("assistant", "Are you vegetarian?"), ("user", "Yes"), ("assistant", "Do you cycle?")]:
        log.say(role, text)
    home.write("notes/conversations.json", json.dumps([CHAT]))
    home.write("notes/ops/2024-03-01.json", json.dumps(DAY))
    home.write("notes/ops/2024-03-02.json", json.dumps([slack("U3", "<@U3> joined", 9e4, subtype="channel_join")]))
    model.reply = [
        add("diet", "The user is vegetarian.", quote="role: user content: Yes"),
        add("pager", "U2 has the pager.", quote="<@U2> has the pager"),
        add("member", "U3 is a member.", quote="<@U3> joined"),
    ]
    with monkeypatch.context() as earlier:
        earlier.setattr(upgrade, "READER_VERSION", upgrade.READER_VERSION - 1)
        earlier.setattr(inputs, "PartMaker", partial(inputs.PartMaker, finds_turns=False))
        assert home.configure().work()["added"] == 3
    model.reply = []
    model.prompts.clear()
    home.configure()
    return log


def freshness(home):
    return {fact["freshness"] for fact in home.memory.grab("", 100)}


def test_unchanged_files_cost_nothing_and_neither_does_their_archive(home, log):
    home.write("notes/export.zip", zipped({"conversations.json": [CHAT]}))
    assert home.work()["calls"] == 0
    assert freshness(home) == {"fresh"}


def test_files_that_have_grown_send_only_their_new_turns(home, model, log):
    log.say("user", "Yes")
    home.write("notes/conversations.json", json.dumps([chatgpt("new", "Welcome"), CHAT]))
    home.write("notes/ops/2024-03-01.json", json.dumps([*DAY, slack("U2", "Not today", 5)]))
    home.work()
    [prompt] = model.prompts
    assert sorted(new_turns(prompt)) == ["U2: Not today", "assistant: Welcome", "user: Yes"]
    assert "Do you cycle?" in prompt
    assert freshness(home) == {"fresh"}


def test_without_a_ledger_the_turns_that_gave_facts_are_not_sent_again(home, model, log):
    shutil.rmtree(home.folder / ".data")
    home.configure().work()
    sent = [turn for prompt in model.prompts for turn in new_turns(prompt)]
    assert not {"user: Yes", "U1: @U2 has the pager"} & set(sent)
    assert freshness(home) == {"fresh"}
