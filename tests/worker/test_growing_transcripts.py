"""A transcript that grows is read on from where the last reading ended, with the same result as a whole reading."""

import json
import time
from unittest import mock

import pytest

from memhelper.sources.conversations import coding
from tests.curation.replies import add
from tests.home import Home

DOG = "My dog is called Roger."


def claude(text, role="user"):
    return json.dumps({"type": role, "sessionId": "s", "message": {"content": text}}) + "\n"


def codex_event(text):
    return json.dumps({"type": "event_msg", "payload": {"type": "user_message", "message": text}}) + "\n"


def codex_input(text):
    return json.dumps({"type": "response_item", "payload": {"role": "user", "content": text}}) + "\n"


def chatter(count):
    return "".join(claude(f"This is remark number {number}.") for number in range(count))


def append(file, text):
    with file.open("a") as stream:
        stream.write(text)


def queued(home):
    """After a tick without a model: the keys of all parts, and the waiting parts."""
    home.memory.work()
    [(keys,)] = home.ledger_sql("SELECT parts FROM sources")
    return keys.split(), sorted(home.ledger_sql("SELECT key, scope, text FROM pending"))


@pytest.mark.parametrize("size", [30, 300])
def test_a_new_turn_costs_one_line(home, size):
    file = home.configure(input_files=["notes"]).write("notes/s.jsonl", chatter(size))
    queued(home)
    append(file, claude(DOG))
    with mock.patch.object(coding, "turn_of", wraps=coding.turn_of) as parse:
        keys, _ = queued(home)
    assert parse.call_count == 1
    assert len(keys) == size + 1


@pytest.mark.parametrize(
    "pieces",
    [
        [claude("yes") + claude("Go on?", "assistant"), claude("yes"), claude("yes"), claude("no") + claude("yes")],
        [claude("one") + claude("two")[:30], claude("two")[30:-1], "\n" + claude("three")],
        [codex_input("context"), codex_input("one"), codex_event("one"), codex_input("two") + codex_event("two")],
    ],
    ids=["repeats", "half-written lines", "events after model input"],
)
def test_reading_in_pieces_gives_the_parts_of_a_whole_reading(home, tmp_path, pieces):
    file = home.configure(input_files=["notes"]).write("notes/s.jsonl", "")
    for number, piece in enumerate(pieces):
        append(file, piece)
        fresh = Home(tmp_path / str(number)).configure(input_files=["notes"])
        fresh.write("notes/s.jsonl", file.read_bytes())
        assert queued(home) == queued(fresh)


def distill_dog(home, model, text):
    file = home.write("notes/s.jsonl", text)
    model.reply = lambda prompt: [add("dog", DOG)] if f"user: {DOG}" in prompt else []
    home.work()
    return file


def test_a_new_turn_is_all_that_is_sent_and_leaves_facts_fresh(home, model):
    file = distill_dog(home, model, claude(DOG) + chatter(5))
    append(file, claude("Lunch is at noon."))
    assert home.work()["distilled"] == 1
    assert home.entry("dog")["freshness"] == "fresh"


@pytest.mark.parametrize(
    "rewritten",
    [chatter(2), chatter(9), claude(DOG.replace("Roger", "Rufus")) + chatter(5), ""],
    ids=["shorter", "longer", "as long", "emptied"],
)
def test_a_rewritten_transcript_is_read_whole(home, model, rewritten):
    file = distill_dog(home, model, claude(DOG) + chatter(5))
    file.write_text(rewritten)
    home.work()
    assert home.entry("dog")["freshness"] == "stale"
    append(file, claude(DOG))
    home.work()
    assert home.entry("dog")["freshness"] == "fresh"


def test_an_edit_between_the_samples_shows_within_an_hour(home, model):
    tool_output = json.dumps({"type": "progress", "sessionId": "s", "data": "x" * 10_000}) + "\n"
    file = distill_dog(home, model, tool_output + claude(DOG) + tool_output * 50)
    file.write_text(file.read_text().replace("Roger", "Rufus") + claude("Hello."))
    home.work()
    with mock.patch("time.time", return_value=time.time() + 3601):
        home.work()
    assert home.entry("dog")["freshness"] == "stale"
