"""When, in which order and with which prompt the model gets the conversations of coding agents."""

import re

import pytest

from memhelper.config import load_config
from memhelper.model.clock import DAY
from memhelper.model.operations import Sync
from memhelper.worker.runtime.loop import Worker
from tests.curation.replies import add
from tests.sources.chats import claude_says


@pytest.fixture
def says(home, model, tmp_path):
    home.configure(input_files=["notes", {"path": str(tmp_path / "chats"), "capture": True}], projects=["."])
    return lambda name, text, **options: claude_says(tmp_path / f"chats/{name}.jsonl", home.root, text, **options)


def topics(model):
    """The topics of each call, without those that it shows only as context."""
    seen = []
    for prompt in model.prompts:
        earlier = {topic for call in seen for topic in call}
        seen.append([topic for topic in re.findall(r"topic (\w+)", prompt) if topic not in earlier])
    return seen


def test_the_latest_conversation_goes_first_and_old_ones_leave_half_the_budget(home, model, says):
    home.configure(ai=home.settings["ai"] | {"daily_calls": 10})
    for days in range(2, 12):
        says(f"old{days}", f"topic old{days}", ago=days * DAY)
    says("today", "topic today")
    home.work()
    assert topics(model) == [["today"], ["old2"], ["old3"], ["old4"]]
    assert home.work()["calls"] == 1
    assert home.work()["calls"] == 0
    says("later", "topic later")
    home.work()
    assert topics(model)[-1] == ["later"]


def test_an_open_conversation_waits_until_it_fills_a_call(home, model, says):
    home.configure(max_source_bytes=1000)
    says("paused", "topic paused", ago=3600)
    says("open", "topic first " + "word " * 120)
    patient_worker = Worker(load_config(home.config))
    patient_worker.once(Sync(patient=True))
    assert topics(model) == [["paused"]]
    says("open", "topic second " + "word " * 120)
    patient_worker.once(Sync(patient=True))
    assert topics(model)[1:] == [["first"]]
    home.work()
    assert topics(model)[2:] == [["second"]]


def test_a_lesson_is_anchored_to_the_one_file_that_has_the_name_which_was_said(home, model, says):
    for path in ("src/auth/tokens.py", "src/auth/util.py", "src/pay/util.py", "src/pay/card.py"):
        home.write(path, "def refresh():\n    pass\n")
    home.commit()
    says("one", "Never retry in refresh.")
    files = ["tokens.py::refresh", "util.py", "ard.py"]
    model.reply = [add("no-retry", "Never retry in refresh.", files=files)]
    home.work()
    anchors = home.memory.show("no-retry")["anchors"]
    assert [(each["path"], each["symbol"]) for each in anchors] == [("src/auth/tokens.py", "refresh")]
