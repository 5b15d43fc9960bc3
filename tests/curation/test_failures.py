import re
import threading

import pytest

from tests.curation.replies import add, chat
from tests.openai_stand_in import completion, error

DOG = "The dog is called Roger."
OVERFLOW = error(400, "too long", code="context_length_exceeded")


def let_time_pass(home):
    home.ledger_sql("UPDATE pending SET due = due - 7200")
    home.ledger_sql("DELETE FROM settings WHERE key = 'backoff'")


@pytest.mark.parametrize(
    "failure",
    [
        error(429, headers={"retry-after": "600"}),
        503,
        completion(None, refusal="I cannot help."),
        completion('{"actions": [{"action": "add", "slug": "x"', "length"),
        "You have hit your usage limit. Try again at 5pm.",
        {"actions": "none"},
    ],
)
def test_a_failure_leaves_the_source_pending_with_backoff(home, model, failure):
    home.write("notes/a.md", DOG)
    model.reply = failure
    report = home.memory.work()
    assert report["pending"] == 1 and report["problems"] and home.slugs() == []
    assert len(home.ledger_sql("UPDATE pending SET due = due + 600 WHERE due > 0 RETURNING id")) == 1
    assert home.memory.work()["calls"] == 0
    model.reply = [add("dog", DOG)]
    let_time_pass(home)
    assert home.work()["pending"] == 0 and home.slugs() == ["dog"]


def test_an_outage_costs_one_call_however_much_waits(home, model):
    chat(home, *(f"Message {number}." for number in range(500)))
    model.reply = error(429, headers={"retry-after": "600"})
    assert home.memory.work()["calls"] == 1
    assert home.memory.work()["calls"] == 0


def test_a_part_that_keeps_failing_is_parked_alone_and_retried_on_request(home, model):
    chat(home, *(f"Message {number}." for number in range(20)), "Poison.", "Last.")
    model.reply = lambda prompt: "I will not." if "Poison" in prompt else []
    for _ in range(7):
        report = home.memory.work()
        let_time_pass(home)
    assert (report["calls"], report["pending"], report["parked"]) == (0, 0, 1)
    assert [each["source"] for each in home.json("status")["parked"]] == ["dbrow:chat:messages:21"]
    model.reply = []
    assert home.json("sync", "--retry")["parked"] == 0


def test_an_overflow_splits_the_batch_and_then_the_text(home, model):
    sentences = [f"Fact number {number} holds." for number in range(300)]
    home.write("notes/a.md", " ".join(sentences[:150]))
    home.write("notes/b.md", " ".join(sentences[150:]))
    model.reply = lambda prompt: OVERFLOW if len(prompt) > 1500 else []
    assert home.work()["pending"] == 0
    answered = " ".join(prompt for prompt in model.prompts if len(prompt) <= 1500)
    assert re.findall(r"Fact number \d+ holds\.", answered) == sentences


@pytest.mark.parametrize(("budget", "calls"), [({"daily_calls": 2}, 2), ({"daily_tokens": 10}, 0)])
def test_the_daily_budget_holds_across_ticks(home, model, budget, calls):
    home.configure(ai=home.settings["ai"] | budget)
    chat(home, *(f"Message {number}." for number in range(500)))
    for _ in range(2):
        assert next(iter(budget)) in home.memory.work()["problems"][0]
    assert len(model.prompts) == calls


def test_scopes_run_side_by_side_within_the_bound(home, model):
    home.configure(input_files=[{"path": f"s{number}", "scope": f"s{number}"} for number in range(6)])
    for number in range(6):
        home.write(f"s{number}/a.md", DOG)
    pair, running, peaks = threading.Barrier(2, timeout=30), [], []

    def reply(prompt):
        running.append(prompt)
        pair.wait()
        peaks.append(len(running))
        pair.wait()
        running.pop()
        return []

    model.reply = reply
    assert home.work()["calls"] == 6 and max(peaks) == 2
